"""Finds the binary of this wheel, and calls it."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
from importlib import metadata
from pathlib import Path

NAME = "puzzlepipe.exe" if os.name == "nt" else "puzzlepipe"
# With both, the run was made. The second says that a pack has an error.
EXITS_OF_A_RUN = (0, 1)


class Error(Exception):
    """The run could not be made. What is wrong in a pack is in the report instead."""


@functools.lru_cache(maxsize=None)
def binary() -> Path:
    """The installer has noted where it put the binary. `PATH` may lead to another version, so it comes last."""
    try:
        files = metadata.files("puzzlepipe") or []
    except metadata.PackageNotFoundError:
        files = []
    noted = [Path(str(file.locate())) for file in files if file.name == NAME]
    # `pip install --target` moves it after making that note.
    for path in [*noted, Path(__file__).parents[1] / "bin" / NAME]:
        if path.is_file():
            return path.resolve()
    on_path = shutil.which(NAME)
    if on_path:
        return Path(on_path)
    raise Error(f"{NAME} is neither in this installation nor on PATH; install the wheel again")


def call(arguments: list[str], given: bytes, folder: Path | None = None) -> bytes:
    """What the binary prints for these arguments, with `given` as its input."""
    command = [str(binary()), "--color=never", "--quiet", *arguments]
    ended = subprocess.run(command, input=given, cwd=folder, capture_output=True, check=False)
    if ended.returncode not in EXITS_OF_A_RUN:
        message = ended.stderr.decode(errors="replace").strip()
        raise Error(message or f"puzzlepipe ended with the code {ended.returncode}")
    return ended.stdout
