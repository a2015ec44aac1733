"""Folders away from the checkout, and the files that `scripts/release.sh` has made in $DIST or dist/."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
DIST = Path(os.environ.get("DIST", REPOSITORY / "dist")).resolve()
EXE = ".exe" if os.name == "nt" else ""
GOOD = "Easy;a.a;1\n"


def released(*patterns):
    (path,) = [path for pattern in patterns for path in DIST.glob(pattern)]
    return path


def kill_with_children(process):
    if os.name == "nt":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], check=False)
    else:
        os.killpg(process.pid, signal.SIGKILL)


class Case(unittest.TestCase):
    # In seconds, for each command.
    time_limit = 300

    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.scratch, ignore_errors=True)
        self.project = self.scratch / "project"
        self.project.mkdir()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.com"}
        self.env["PRE_COMMIT_HOME"] = str(self.scratch / "hooks")

    def call(self, *command, exit=0, cwd=None):
        program = shutil.which(command[0], path=self.env["PATH"]) or command[0]
        with subprocess.Popen(
            [program, *map(str, command[1:])],
            cwd=cwd or self.project,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        ) as process:
            try:
                printed, _ = process.communicate(timeout=self.time_limit)
            except BaseException:
                kill_with_children(process)
                raise
        self.assertEqual(process.returncode, exit, printed)
        return printed

    def put_on_path(self, folder):
        self.env["PATH"] = f"{folder}{os.pathsep}{self.env['PATH']}"

    def unpack(self):
        shutil.unpack_archive(released("*.tar.gz", "*.zip"), self.scratch / "archive")
        (root,) = (self.scratch / "archive").iterdir()
        self.put_on_path(root)
        return root

    def write(self, name, text):
        (self.project / name).parent.mkdir(parents=True, exist_ok=True)
        (self.project / name).write_text(text)

    def commit(self):
        self.call("git", "init", "--quiet")
        self.call("git", "add", "--all")
        self.call("git", "commit", "--quiet", "--message", "packs")
        return self.call("git", "rev-parse", "HEAD").strip()

    def does_the_main_job(self, *puzzlepipe):
        self.call(*puzzlepipe, "init")
        self.assertIn("9 levels in 3 packs: no errors", self.call(*puzzlepipe, "run"))

    def try_hook(self, hook, exit):
        command = (sys.executable, "-m", "pre_commit", "try-repo", REPOSITORY, hook, "--all-files")
        return self.call(*command, exit=exit)
