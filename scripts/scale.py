#!/usr/bin/env python3
"""Prints the time and peak memory of `check` on one file of 100,000 levels, and of a million.

Usage: scripts/scale.py [BINARY]    (Linux; the default is target/release/puzzlepipe)
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BOARD = "10/2b~~~~~2/3~~1~~2/2~~~~~~2/2c~c~~~2/2acb~a~2/10/10"

# All levels of a file are one puzzle, so each but the first has a duplicate warning as well.
LEVELS = {
    "palm": f"[Level]\nboard={BOARD}\nsolution=cEcBcFdFeF\ntitle=Level NUMBER\n",
    "palm, all errors": f"[Level]\nboard={BOARD}\nsolution=cEcBaAdFeF\ntitle=Level NUMBER\n",
    "android, all errors": "Level NUMBER;b...../X..X../....../c.c.../ac..a.;5\n",
    "ballsort, all errors": '{"title": "NUMBER", "tubes": ["abca", "bcab", "cabc", "", ""], "solution": "1>2"}\n',
}


def measure(binary: str, pack: Path) -> str:
    started = time.perf_counter()
    check = subprocess.Popen([binary, "check", str(pack), "--report", "json"], stdout=subprocess.DEVNULL)
    _, _, usage = os.wait4(check.pid, 0)
    return f"{time.perf_counter() - started:6.2f} s {usage.ru_maxrss / 1024:5.0f} MiB"


def main() -> None:
    binary = sys.argv[1] if len(sys.argv) > 1 else "target/release/puzzlepipe"
    with tempfile.TemporaryDirectory() as folder:
        pack = Path(folder) / "pack"
        for name, level in LEVELS.items():
            for count in (100_000, 1_000_000):
                with pack.open("w") as out:
                    out.writelines(level.replace("NUMBER", str(number)) for number in range(count))
                print(f"{name:22}{count:>10,} levels {measure(binary, pack)}", flush=True)


if __name__ == "__main__":
    main()
