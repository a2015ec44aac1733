"""The wheel and the archive work away from the checkout, with no Rust."""

import hashlib
import os
import re
import sys
import time
import unittest

from harness import DIST, EXE, Case, released


class Install(Case):
    def test_every_file_has_its_checksum(self):
        files = [released("*.whl"), released("*.tar.gz", "*.zip")]
        for file in files:
            stated = (DIST / f"{file.name}.sha256").read_text().split()[0]
            self.assertEqual(stated, hashlib.sha256(file.read_bytes()).hexdigest())

    def test_pip(self):
        self.call(sys.executable, "-m", "venv", self.scratch / "venv")
        scripts = self.scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
        started = time.monotonic()
        self.call(scripts / f"pip{EXE}", "install", "--no-index", released("*.whl"))
        self.does_the_main_job(scripts / f"puzzlepipe{EXE}")
        print(f"\nfrom the wheel to a finished run: {time.monotonic() - started:.1f} s")

    def test_uvx(self):
        self.env["UV_CACHE_DIR"] = str(self.scratch / "uv")
        uvx = (sys.executable, "-m", "uv", "tool", "run", "--offline", "--python", sys.executable)
        self.does_the_main_job(*uvx, "--from", released("*.whl"), "puzzlepipe")

    def test_archive(self):
        root = self.unpack()
        for name in ("LICENSE", "man/puzzlepipe.1", "completions/puzzlepipe.bash", "docs/commands.md"):
            self.assertGreater((root / name).stat().st_size, 0)
        self.does_the_main_job(root / f"puzzlepipe{EXE}")

    @unittest.skipIf(sys.platform != "linux" or os.environ.get("QUICK"), "not linked against an old glibc")
    def test_the_binary_asks_for_no_glibc_after_2_17(self):
        versions = re.findall(rb"GLIBC_2\.(\d+)", (self.unpack() / "puzzlepipe").read_bytes())
        self.assertLessEqual(max(map(int, versions)), 17)
