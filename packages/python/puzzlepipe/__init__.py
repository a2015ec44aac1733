"""Check, solve and convert puzzle level packs, with the `puzzlepipe` binary that comes in this wheel."""

from __future__ import annotations

import base64
import json
import os
import tempfile
from pathlib import Path
from typing import Any, Mapping, Sequence, Union

from ._binary import Error, call
from ._results import Diagnostic, Level, Result

__all__ = ["Diagnostic", "Error", "Level", "Result", "analyse", "check", "convert", "hint", "run", "solve"]

StrPath = Union[str, "os.PathLike[str]"]
Content = Union[str, bytes]
Input = Union[StrPath, Sequence[Any], Mapping[str, Any]]
"""A path, or Ball Sort as data: a list of tubes, a level as a dict, or a list of such levels."""
Option = Union[bool, int, float, StrPath, Sequence[StrPath], None]


def run(config: StrPath | Mapping[str, Any], files: Mapping[str, Content] | None = None) -> Result:
    """Runs a config: TOML text, the same as a dict, or the `Path` of a file.

    It reads only `files`, if they are given. Otherwise its paths start from the config's folder, or from
    the working folder. It runs no program.
    """
    folder = None
    if isinstance(config, os.PathLike):
        path = Path(config)
        folder = path.parent
        try:
            config = path.read_text("utf-8")
        except (OSError, UnicodeError) as cause:
            raise Error(f"can't read {path}: {cause}") from cause
    contents = None if files is None else {name: _content(file) for name, file in files.items()}
    request = json.dumps({"config": config, "files": contents}, default=os.fspath)
    reply = json.loads(call(["job"], request.encode(), folder))
    made = {name: base64.b64decode(file["base64"]) for name, file in reply["files"].items()}
    return Result(reply["report"], made)


def check(path: Input | None = None, *, text: Content | None = None, **options: Option) -> Result:
    """Checks the packs at `path`, or the pack in `text`, and replays their stored solutions."""
    return Result(_report("check", path, text, options))


def solve(path: Input | None = None, *, text: Content | None = None, **options: Option) -> Result:
    """Finds shortest solutions, or the best next flip."""
    return Result(_report("solve", path, text, options))


def hint(path: Input | None = None, *, text: Content | None = None, **options: Option) -> str | None:
    """The next move of one level in the game's notation, or `None` if it is won, lost or not solved within the budget."""
    result = solve(path, text=text, hint=True, **options)
    if len(result.levels) != 1 or result.levels[0].status is None:
        causes = [found.message for found in result.diagnostics if found.severity == "error"]
        raise Error(causes[0] if causes else f"a hint is for one level, and there are {len(result.levels)}")
    return result.levels[0].hint


def analyse(path: Input | None = None, *, text: Content | None = None, **options: Option) -> Result:
    """Counts positions and solutions, finds spare parts, and rates difficulty."""
    return Result(_report("analyse", path, text, options))


def convert(path: Input | None = None, *, text: Content | None = None, **options: Option) -> Result:
    """Makes files in the format that the option `to` names. A pack with an error gives none."""
    with tempfile.TemporaryDirectory() as folder:
        output = options.pop("output", None) or ""
        report = _report("convert", path, text, {**options, "output": f"{folder}/{output}"})
        made = sorted(file for file in Path(folder).rglob("*") if file.is_file())
        return Result(report, {file.relative_to(folder).as_posix(): file.read_bytes() for file in made})


def _content(file: Content) -> str | dict[str, str]:
    return file if isinstance(file, str) else {"base64": base64.b64encode(file).decode()}


def _flags(name: str, value: Option) -> list[str]:
    flag = "--" + name.rstrip("_").replace("_", "-")
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    values = value if isinstance(value, (list, tuple)) else [value]
    return [f"{flag}={each}" for each in values]


def _report(
    command: str, path: Input | None, text: Content | None, options: Mapping[str, Option]
) -> dict[str, Any]:
    if (path is None) == (text is None):
        raise TypeError("give either a path or `text`")
    if path is not None and not isinstance(path, (str, os.PathLike)):
        is_level_or_pack = isinstance(path, Mapping) or any(isinstance(each, Mapping) for each in path)
        path, text = None, json.dumps(path if is_level_or_pack else {"tubes": path})
    flags = [flag for name, value in options.items() for flag in _flags(name, value)]
    source = "-" if path is None else os.fspath(path)
    given = text.encode() if isinstance(text, str) else text or b""
    report: dict[str, Any] = json.loads(call([command, "--report=json", *flags, "--", source], given))
    return report
