#!/usr/bin/env python3
"""An `exec` plugin that keeps a pack's titles fit for a menu.

It warns of titles that repeat or are longer than the option `longest`. With the option
`fill = true` it also gives each untitled level its number as a title.
"""

import json
import sys
from typing import Any

Json = dict[str, Any]


def warning(code: str, level: int, message: str) -> Json:
    return {"code": code, "severity": "warning", "level": level, "field": "title", "message": message}


def answer(question: Json) -> Json:
    options, pack = question["options"], question["pack"]
    longest = options.get("longest", 24)
    first_with: dict[str, int] = {}
    diagnostics: list[Json] = []
    for number, level in enumerate(pack["levels"], 1):
        if options.get("fill"):
            level.setdefault("title", f"Level {number}")
        title = level.get("title")
        if title is None:
            continue
        if len(title) > longest:
            diagnostics.append(warning("long-title", number, f"the title has more than {longest} characters"))
        first = first_with.setdefault(title.casefold(), number)
        if first != number:
            diagnostics.append(warning("repeated-title", number, f"level {first} has the same title"))
    return {"protocol": 1, "diagnostics": diagnostics, "pack": pack if options.get("fill") else None}


def main() -> None:
    question = json.load(sys.stdin.buffer)
    if question["protocol"] != 1:
        sys.exit("this plugin speaks protocol 1")
    json.dump(answer(question), sys.stdout)


if __name__ == "__main__":
    main()
