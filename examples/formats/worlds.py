"""Reads a game's own level file, whose levels lie in worlds, and prints the JSON model.

    {"worlds": [{"name": "Meadow", "stages": [{"id": "m1", "goal": 2, "map": {"w": 4, "h": 2, "tiles": [...]}}]}]}

A tile is 0 for air, 1 for stone, and from 10 up for a block.
"""

import json
import sys
from typing import Any

FIRST_BLOCK = 10
CELLS = {0: ".", 1: "X"} | {FIRST_BLOCK + n: chr(ord("a") + n) for n in range(26)}


def board(tiles: list[int], width: int) -> str:
    cells = "".join(CELLS[tile] for tile in tiles)
    return "/".join(cells[start : start + width] for start in range(0, len(cells), width))


def line_of(text: str, word: str) -> int:
    """The line on which a string first appears, so that diagnostics can point at it."""
    return text.count("\n", 0, max(text.find(json.dumps(word)), 0)) + 1


def levels(text: str) -> list[dict[str, Any]]:
    return [
        {
            "title": f"{world['name']} {number}",
            "puzzle": board(stage["map"]["tiles"], stage["map"]["w"]),
            "par": stage["goal"],
            "line": line_of(text, stage["id"]),
        }
        for world in json.loads(text)["worlds"]
        for number, stage in enumerate(world["stages"], start=1)
    ]


def main() -> None:
    try:
        found = levels(sys.stdin.buffer.read().decode("utf-8-sig"))
    except (KeyError, TypeError, ValueError) as error:
        # The user sees this as the file's syntax error.
        sys.exit(f"not a file of worlds: {error!r}")
    json.dump({"version": 1, "game": "vexed", "levels": found}, sys.stdout)


if __name__ == "__main__":
    main()
