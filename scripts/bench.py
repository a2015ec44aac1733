#!/usr/bin/env python3
"""Prints the time, states and memory of each solver on seeded levels, beside the plain strategies,
and then what generating, analysing and reading take.

It needs Unix. Packs that are not in this repository are timed with --analyse and --browser.
"""

import argparse
import json
import os
import re
import resource
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

# A plain strategy gives up on a level after this many states.
PLAIN_STATES = 300_000


@dataclass
class Size:
    name: str
    recipe: str
    count: int
    flags: str = ""
    plain: str | None = None


@dataclass
class Cost:
    seconds: float
    states: int
    mebibytes: float
    finished: int


def ball_sort(colours: int, height: int, rule: str) -> Size:
    recipe = f"ballsort --colours {colours} --height {height} --rule {rule}"
    return Size(f"Ball Sort {colours}×{height}, {rule}", recipe, 20, plain="dfs")


SIZES = [
    Size("Vexed 8×6, 4 colours", "vexed --colours 4", 200, plain="bfs"),
    Size("Vexed 8×6, 8 colours", "vexed --colours 8 --min-par 18", 20, plain="bfs"),
    Size("Vexed 10×8, 8 colours", "vexed --width 10 --height 8 --colours 8 --min-par 22", 10, plain="bfs"),
    *(ball_sort(colours, 4, rule) for colours in (9, 14, 20) for rule in ("ball", "water")),
    ball_sort(12, 5, "ball"),
    *(Size(f"Voltorb level {level}", f"voltorb --level {level}", 20, "--objective win") for level in (1, 4, 7)),
]


# Each is a name and a command. They run in one folder, so a command can read what an earlier one has made.
TASKS = [
    ("Generate 200 Vexed levels", "generate vexed --count 200 --seed 1 -o caves.ini"),
    ("Generate 5 of par 40", "generate vexed --min-par 40 --count 5 --seed 1"),
    ("Generate 5 of difficulty 15", "generate vexed --min-difficulty 15 --count 5 --seed 1"),
    ("Generate 5 of par 12 with one solution", "generate vexed --min-par 12 --max-solutions 1 --count 5 --seed 1"),
    ("Generate 2 of par 16 with one solution", "generate vexed --min-par 16 --max-solutions 1 --count 2 --seed 1"),
    ("Generate 200 Ball Sort levels on a curve", "generate ballsort --colours 3-10 --height 4 --count 200 -o curve.json"),
    ("Analyse those Vexed levels", "analyse caves.ini"),
    ("Analyse those Ball Sort levels", "analyse curve.json"),
    ("Animate 20 of the Vexed levels as GIF", "convert caves.ini --level 1-20 --to gif -o gifs/{level}.gif"),
    ("Generate 1,000 files of one level", "generate ballsort --colours 9 --height 4 --count 1000 -o files/{level}.json"),
    ("`fix --set` on those files", "fix files --set world=1"),
    ("Generate 50,000 Ball Sort shuffles", "generate ballsort --colours 12 --height 4 --count 50000 --seed 1 -o many.json"),
    ("Check those with `--quick`", "check many.json --quick"),
]


def mebibytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def measure(binary: str, pack: Path, flags: list[str]) -> Cost:
    """Solves the pack on one thread. Start-up, reading and the report are part of the time."""
    with tempfile.TemporaryFile("w+") as report, tempfile.TemporaryFile("w+") as log:
        command = [binary, "solve", str(pack), "--jobs", "1", "--report", "json", "-v", *flags]
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=report, stderr=log).pid, 0)
        report.seek(0)
        log.seek(0)
        trace = log.read()
        try:
            levels = json.load(report)["packs"][0]["levels"]
        except ValueError:
            sys.exit(f"{' '.join(command)} gave no report:\n{trace}")
    return Cost(
        seconds=usage.ru_utime + usage.ru_stime,
        states=sum(int(states) for states in re.findall(r"searched states=(\d+)", trace)),
        mebibytes=mebibytes(usage),
        finished=sum("stopped_by" not in level["outcome"] for level in levels),
    )


def cell(cost: Cost, count: int) -> str:
    unfinished = f", {count - cost.finished} unfinished" if cost.finished < count else ""
    return f"{cost.seconds:.2f} s, {cost.states:,}, {cost.mebibytes:.0f} MiB{unfinished}"


def row(size: Size, binary: str, other: str | None, pack: Path) -> list[str]:
    recipe = [*size.recipe.split(), "--count", str(size.count), "--seed", "1", "--to", "json"]
    levels = json.loads(subprocess.run([binary, "generate", *recipe], capture_output=True, check=True).stdout)
    # A stored solution would spare the search half of its work.
    for level in levels["levels"]:
        level.pop("solution", None)
        level.pop("par", None)
    pack.write_text(json.dumps(levels))
    flags = size.flags.split()
    ours = measure(binary, pack, flags)
    cells = [f"{size.name}, {size.count} levels", cell(ours, size.count)]
    if size.plain:
        plain = measure(binary, pack, [*flags, "--strategy", size.plain, "--max-states", str(PLAIN_STATES)])
        cells.append(f"`{size.plain}`: {cell(plain, size.count)}")
    else:
        cells.append("")
    if other:
        cells.append(f"{measure(other, pack, flags).seconds / ours.seconds:.1f}×")
    return cells


def task_rows(binary: str, folder: Path, tasks: list[tuple[str, str]]) -> None:
    for name, command in tasks:
        words = [str(Path(binary).resolve()), *shlex.split(command), "--jobs", "1", "--quiet"]
        task = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(task.pid, 0)
        if status:
            sys.exit(f"{command} has failed")
        print(f"| {name} | {usage.ru_utime + usage.ru_stime:.2f} s, {mebibytes(usage):.0f} MiB |", flush=True)


def browser_row(pack: Path) -> None:
    script = Path(__file__).parent.parent / "web/tests/bench.js"
    timed = subprocess.run(["node", script, pack.resolve()], stdout=subprocess.PIPE, text=True, check=True)
    print(f"| Solve {pack.stem} in Chromium, wall time on all cores | {timed.stdout.strip()} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", nargs="?", default="target/release/puzzlepipe")
    parser.add_argument("other", nargs="?", help="another build, to compare the solvers with")
    parser.add_argument("--analyse", type=Path, metavar="PACK", help="also solve and analyse this pack")
    parser.add_argument("--browser", type=Path, metavar="PACK", help="also solve it in the static site at $SITE")
    args = parser.parse_args()
    binary, other = args.binary, args.other
    tasks = list(TASKS)
    if args.analyse:
        path = shlex.quote(str(args.analyse.resolve()))
        tasks += [(f"`{command}` {args.analyse.stem}", f"{command} {path}") for command in ("solve", "analyse")]
    heads = ["Levels", "CPU, states, memory", "Plain strategy", *(["Against the other"] if other else [])]
    print("|", " | ".join(heads), "|\n|" + " --- |" * len(heads))
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            print("|", " | ".join(row(size, binary, other, Path(folder) / "pack.json")), "|", flush=True)
        print("\n| Work | CPU, memory |\n| --- | --- |")
        task_rows(binary, Path(folder), tasks)
    if args.browser:
        browser_row(args.browser)


if __name__ == "__main__":
    main()
