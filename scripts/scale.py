#!/usr/bin/env python3
"""Prints the time and peak memory of `check --quick` on one file of 100,000 distinct levels, and of a million.

Usage: scripts/scale.py [BINARY]    (Linux; the default is target/release/puzzlepipe)
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def walls(number: int, wall: str, floor: str, width: int) -> str:
    """Three rows that spell `number` in binary, so that no two boards are the same."""
    cells = f"{number:0{3 * width}b}".replace("0", floor).replace("1", wall)
    return "/".join(cells[start : start + width] for start in range(0, 3 * width, width))


def palm(number: int, solution: str = "bFgF") -> str:
    top = "/".join(f"1{row}1" for row in walls(number, "#", "~", 8).split("/"))
    board = f"10/{top}/1~~~~~~~~1/1a~a~~b~b1/10/10".replace("#", "1")
    # This notation gives each run of walls as its length.
    board = re.sub("1{2,}", lambda run: str(len(run[0])), board)
    return f"[Level]\nboard={board}\nsolution={solution}\ntitle=Level {number}\n"


def android(number: int) -> str:
    """The one block of colour `c` can never be cleared."""
    return f"Level {number};{walls(number, 'X', '.', 8)}/......../a.a.b.bc;5\n"


def ball_sort(number: int) -> str:
    """A shuffle of 12 colours, whose stored move is onto a full tube."""
    balls = "".join(random.Random(number).sample("abcdefghijkl" * 4, 48))
    tubes = [balls[start : start + 4] for start in range(0, 48, 4)]
    return json.dumps({"title": str(number), "tubes": [*tubes, "", ""], "solution": "1>2"}) + "\n"


LEVELS: dict[str, Callable[[int], str]] = {
    "palm": palm,
    "palm, all errors": lambda number: palm(number, "aAgF"),
    "android, all errors": android,
    "ballsort, all errors": ball_sort,
}


def measure(binary: str, pack: Path) -> str:
    started = time.perf_counter()
    command = [binary, "check", "--quick", str(pack), "--report", "json"]
    check = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, _, usage = os.wait4(check.pid, 0)
    return f"{time.perf_counter() - started:6.2f} s {usage.ru_maxrss / 1024:5.0f} MiB"


def main() -> None:
    binary = sys.argv[1] if len(sys.argv) > 1 else "target/release/puzzlepipe"
    with tempfile.TemporaryDirectory() as folder:
        pack = Path(folder) / "pack"
        for name, level in LEVELS.items():
            for count in (100_000, 1_000_000):
                with pack.open("w") as out:
                    out.writelines(map(level, range(count)))
                print(f"{name:22}{count:>10,} levels {measure(binary, pack)}", flush=True)


if __name__ == "__main__":
    main()
