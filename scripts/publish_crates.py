#!/usr/bin/env python3
"""Publishes the crates of this checkout that the registry lacks, each after those that it depends on.

The registry takes five new crates at once and then one in ten minutes, and cargo does not try again. So
this waits, and a second run continues where the first has stopped.
"""

import argparse
import graphlib
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ATTEMPTS = 3
RELATIVE_LINK = re.compile(r"(?P<text>(?P<picture>!?)\[[^\]]*\])\((?![a-z]+:|#)(?P<path>[^)]+)\)")


def with_absolute_links(markdown: str, repository: str, tag: str) -> str:
    """On a registry's page, a relative link leads nowhere."""

    def absolute(link: re.Match[str]) -> str:
        view = "raw" if link["picture"] else "blob"
        return f"{link['text']}({repository}/{view}/{tag}/{link['path']})"

    return RELATIVE_LINK.sub(absolute, markdown)


def crates_in_order() -> list[tuple[str, str]]:
    """The name and the version of each crate to publish."""
    command = ["cargo", "metadata", "--no-deps", "--locked", "--format-version", "1"]
    packages = json.loads(subprocess.check_output(command))["packages"]
    public = {package["name"]: package for package in packages if package["publish"] != []}
    # Cargo leaves out a dev-dependency that has no version.
    needs = {
        name: [need["name"] for need in package["dependencies"] if need["name"] in public and need["req"] != "*"]
        for name, package in public.items()
    }
    return [(name, public[name]["version"]) for name in graphlib.TopologicalSorter(needs).static_order()]


def is_published(name: str, version: str) -> bool:
    # Inside the workspace, cargo would find the crate there.
    with tempfile.TemporaryDirectory() as elsewhere:
        command = ["cargo", "info", "--quiet", f"{name}@{version}"]
        return subprocess.run(command, cwd=elsewhere, capture_output=True, check=False).returncode == 0


def publish(name: str, version: str, wait: float) -> None:
    for attempt in range(ATTEMPTS):
        if attempt:
            print(f"waiting {wait:.0f} s before trying {name} again", flush=True)
            time.sleep(wait)
        # An upload may have arrived although cargo has failed.
        if is_published(name, version):
            print(f"{name} {version} is there already", flush=True)
            return
        command = ["cargo", "publish", "--locked", "--allow-dirty", "--package", name]
        if subprocess.run(command, check=False).returncode == 0:
            return
    sys.exit(f"{name} {version} could not be published; run this again to continue")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", help="its URL, for the links of the README")
    parser.add_argument("--wait", type=float, default=620, help="seconds between attempts")
    arguments = parser.parse_args()
    crates = crates_in_order()
    readme = Path("README.md")
    original = readme.read_bytes()
    linked = with_absolute_links(original.decode(), arguments.repository, f"v{crates[-1][1]}")
    readme.write_bytes(linked.encode())
    try:
        for name, version in crates:
            publish(name, version, arguments.wait)
    finally:
        readme.write_bytes(original)


if __name__ == "__main__":
    main()
