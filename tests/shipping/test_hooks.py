"""The hooks, through pre-commit itself, read what the config names and nothing else."""

from harness import GOOD, Case


class Hooks(Case):
    def setUp(self):
        super().setUp()
        self.unpack()
        self.write("packs/android.txt", GOOD)
        self.write("packs/tubes.jsonl", '{"tubes": ["ab", "ba", ""]}\n')
        self.write("packs/README.md", "# Our packs\n")
        self.write("packs/levelsets.txt", "Android;1;Us;Easy;\n")
        self.write("pytest.ini", "[pytest]\naddopts = -q\n")
        self.call("puzzlepipe", "init")

    def test_other_files_pass(self):
        self.commit()
        self.assertIn("Passed", self.try_hook("puzzlepipe-check-installed", 0))

    def test_android_and_ball_sort_packs_are_checked(self):
        self.write("packs/android.txt", "Lonely;a.b.a;3\n")
        self.write("packs/tubes.jsonl", '{"tubes": ["ab", "ba", ""], "solution": "1>2"}\n')
        self.commit()
        printed = self.try_hook("puzzlepipe-check-installed", 1)
        self.assertIn("packs/android.txt:1", printed)
        self.assertIn("packs/tubes.jsonl:1", printed)

    def test_a_broken_solution_is_repaired(self):
        self.write("packs/tubes.jsonl", '{"tubes": ["ab", "ba", ""], "solution": "1>2"}\n')
        self.commit()
        self.assertIn("files were modified", self.try_hook("puzzlepipe-fix-installed", 1))
        self.try_hook("puzzlepipe-check-installed", 0)
