"""The ways in that compile the committed source. Each takes minutes, so only a release runs them."""

from harness import EXE, GOOD, REPOSITORY, Case


class FromSource(Case):
    time_limit = 1800

    def test_cargo_install_from_a_git_url(self):
        url = REPOSITORY.as_uri()
        self.call("cargo", "install", "--locked", "--git", url, "--root", self.scratch, "puzzlepipe")
        self.does_the_main_job(self.scratch / "bin" / f"puzzlepipe{EXE}")

    def test_the_hook_that_pre_commit_builds(self):
        self.write("puzzlepipe.toml", 'version = 1\n[[stage]]\ntype = "parse"\ninputs = ["packs"]\n')
        self.write("packs/one.txt", GOOD + "Lonely;a.b.a;3\n")
        self.write("pytest.ini", "[pytest]\n")
        self.commit()
        printed = self.try_hook("puzzlepipe-check", 1)
        self.assertIn("packs/one.txt:2", printed)
        self.assertNotIn("pytest.ini", printed)

    def test_every_crate_builds_from_its_package(self):
        unpublished = ("--exclude", "puzzlepipe-lights-out", "--exclude", "puzzlepipe-wasm")
        self.call("cargo", "package", "--workspace", "--locked", *unpublished, cwd=REPOSITORY)
