"""The action's script against a release on disk, and the script of the GitLab job."""

import json
import os
import platform
import shutil
import sys
import unittest

import yaml
from harness import DIST, EXE, GOOD, REPOSITORY, Case, released


class Action(Case):
    def setUp(self):
        super().setUp()
        self.tag = "v" + released("*.whl").name.split("-")[1]
        self.release = self.scratch / "releases" / self.tag
        shutil.copytree(DIST, self.release)
        (self.release / "commit.txt").write_text("c0ffee\n")
        # On Windows this is a folder `temp` in `runner`, and elsewhere a name with a backslash.
        temp = self.scratch / "runner\\temp"
        self.binary = temp / "puzzlepipe" / "bin" / f"puzzlepipe{EXE}"
        self.env |= {
            "RUNNER_TEMP": str(temp),
            "RUNNER_OS": {"linux": "Linux", "darwin": "macOS", "win32": "Windows"}[sys.platform],
            "RUNNER_ARCH": "X64" if platform.machine().lower() in ("x86_64", "amd64") else "ARM64",
            "RELEASES": self.release.parent.as_uri(),
            "REF": self.tag,
            "CONFIG": "puzzlepipe.toml",
        }
        for name in ("GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"):
            (self.scratch / name).touch()
            self.env[name] = str(self.scratch / name)

    def step(self, name, exit=0):
        return self.call("bash", REPOSITORY / "scripts/action.sh", name, exit=exit)

    def written_to(self, name):
        return (self.scratch / name).read_text("utf-8")

    def pull_request(self, pack):
        self.step("fetch")
        self.put_on_path(self.written_to("GITHUB_PATH").strip())
        self.write("levels/one.txt", GOOD)
        self.call("puzzlepipe", "init")
        self.env["BASE"] = self.commit()
        self.write("levels/one.txt", pack)
        self.commit()
        # A runner's checkout has only the last commit.
        self.call("git", "clone", "--quiet", "--depth", "1", self.project.as_uri(), self.scratch / "clone")
        self.project = self.scratch / "clone"

    def test_a_failed_check_annotates_sums_up_compares_and_keeps_its_results(self):
        self.pull_request(GOOD + "Proud;b...b;2\n")
        self.assertIn("::error file=levels/one.txt,line=2", self.step("check", exit=1))
        summary = self.written_to("GITHUB_STEP_SUMMARY")
        self.assertIn("par-unreachable", summary)
        self.assertIn("1 added", summary)
        self.assertNotIn(self.scratch.name, summary)
        self.assertIn("2 reused, 0 searched", self.step("check", exit=1))

    def test_flags_are_passed_on_and_a_missing_base_fails_nothing(self):
        self.pull_request(GOOD + "Modest;b...b;9\n")
        self.env["BASE"] = "0" * 40
        self.step("check")
        self.assertIn("could not be compared", self.written_to("GITHUB_STEP_SUMMARY"))
        self.env["ARGUMENTS"] = "--deny\n  warnings"
        self.step("check", exit=1)

    def test_the_pull_request_that_adds_the_config_has_only_new_levels(self):
        self.step("fetch")
        self.put_on_path(self.written_to("GITHUB_PATH").strip())
        self.write("levels/one.txt", GOOD)
        self.env["BASE"] = self.commit()
        self.call("puzzlepipe", "init")
        self.assertNotIn("error:", self.step("check"))
        self.assertIn("1 added", self.written_to("GITHUB_STEP_SUMMARY"))

    def test_a_config_may_not_run_programs(self):
        self.pull_request(GOOD * 2)
        with (self.project / "puzzlepipe.toml").open("a") as config:
            config.write('\n[[stage]]\ntype = "exec"\ncommand = ["git", "init", "ran"]\n')
        self.assertIn("--no-exec", self.step("check", exit=2))
        self.assertFalse((self.project / "ran").exists())

    def test_the_commit_of_a_release_gets_that_release(self):
        self.env["REF"] = "c0ffee"
        self.step("fetch")
        self.assertTrue(self.binary.exists())
        self.assertEqual(self.written_to("GITHUB_OUTPUT"), "")

    def test_any_other_source_is_built(self):
        self.env["REF"] = "main"
        self.step("fetch")
        self.assertFalse(self.binary.exists())
        self.assertRegex(self.written_to("GITHUB_OUTPUT"), r"^build=puzzlepipe-build-\w+-\w+-[0-9a-f]{64}\n$")

    def test_a_changed_archive_is_refused(self):
        with (self.release / released("*.tar.gz", "*.zip").name).open("ab") as archive:
            archive.write(b"\0")
        self.assertIn("checksum", self.step("fetch", exit=1))
        self.assertFalse(self.binary.exists())


@unittest.skipIf(os.name == "nt", "the job runs in a Linux image")
class Gitlab(Case):
    def setUp(self):
        super().setUp()
        self.unpack()
        self.write("levels/one.txt", GOOD)
        self.call("puzzlepipe", "init", "--ci", "gitlab")
        self.job = yaml.safe_load((self.project / ".gitlab-ci.yml").read_text())["packs"]
        self.call(sys.executable, "-m", "venv", self.scratch / "venv")
        self.put_on_path(self.scratch / "venv/bin")
        self.env |= self.job["variables"] | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(DIST)}

    def run_job(self, exit):
        return self.call("bash", "-e", "-c", "\n".join(self.job["script"]), exit=exit)

    def test_the_job_fails_on_a_committed_output_that_is_stale(self):
        with (self.project / "puzzlepipe.toml").open("a") as config:
            config.write('\n[[stage]]\ntype = "emit"\nformat = "json"\noutput = "shipped/{stem}.json"\n')
        self.call("puzzlepipe", "run")
        self.commit()
        self.run_job(exit=0)
        self.write("levels/one.txt", GOOD + "Long;b...b;3\n")
        self.assertIn("is out of date", self.run_job(exit=1))

    def test_a_job_for_a_project_with_jobs_of_its_own_makes_no_pipeline_and_needs_no_stage(self):
        self.write(".gitlab-ci.yml", "stages: [build]\nbuild: {stage: build, script: [make]}\n")
        self.call("puzzlepipe", "init", "--ci", "gitlab")
        included = yaml.safe_load((self.project / ".gitlab/packs.yml").read_text())
        self.assertEqual(list(included), ["packs"])
        self.assertEqual((included["packs"]["stage"], included["packs"]["needs"]), (".post", []))
        self.assertEqual(included["packs"]["script"], self.job["script"])

    def test_the_job_compares_and_leaves_its_reports(self):
        self.env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = self.commit()
        self.call("git", "remote", "add", "origin", self.project.as_uri())
        self.write("levels/one.txt", GOOD + "Proud;b...b;2\n")
        self.assertIn("1 added", self.run_job(exit=1))
        job = self.job
        reports = job["artifacts"]["reports"]
        (issue,) = json.loads((self.project / reports["codequality"]).read_text())
        self.assertEqual(issue["location"]["path"], "levels/one.txt")
        for name in (reports["junit"], *job["artifacts"]["paths"], *job["cache"]["paths"]):
            self.assertTrue((self.project / name).exists(), name)
