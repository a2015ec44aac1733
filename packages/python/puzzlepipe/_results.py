"""What a run gives, with types."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Diagnostic:
    """An error, a warning or a note."""

    code: str
    severity: str
    message: str
    line: int | None


@dataclass(frozen=True)
class Level:
    """One level, and what was found out about it. What no stage has found is `None`."""

    path: str
    number: int
    title: str | None
    par: int | None
    status: str | None
    length: int | None
    solution: str | None
    hint: str | None
    difficulty: float | None
    diagnostics: list[Diagnostic]


def _level(path: str, entry: dict[str, Any]) -> Level:
    outcome = entry["outcome"] or {}
    return Level(
        path=path,
        number=entry["index"],
        title=entry["title"],
        par=entry["par"],
        status=outcome.get("status"),
        length=outcome.get("length"),
        solution=outcome.get("solution"),
        hint=outcome.get("hint"),
        difficulty=entry.get("analysis", {}).get("difficulty"),
        diagnostics=[_diagnostic(found) for found in entry["diagnostics"]],
    )


def _diagnostic(entry: dict[str, Any]) -> Diagnostic:
    return Diagnostic(entry["code"], entry["severity"], entry["message"], entry["line"])


@dataclass(frozen=True)
class Result:
    """What a run found and made. Nothing has been written."""

    report: dict[str, Any]
    """The JSON report."""
    files: dict[str, bytes] = field(default_factory=dict)
    """Each file that the run made, by its name."""

    @property
    def passes(self) -> bool:
        """Whether no pack has an error."""
        return not self.report["summary"]["errors"]

    @cached_property
    def levels(self) -> list[Level]:
        """The levels of all packs."""
        return [_level(pack["path"], entry) for pack in self.report["packs"] for entry in pack["levels"]]

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """The diagnostics of whole files, and then those of the levels."""
        of_files = [_diagnostic(found) for pack in self.report["packs"] for found in pack["diagnostics"]]
        return of_files + [found for level in self.levels for found in level.diagnostics]
