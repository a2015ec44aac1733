"""The packages for Python and JavaScript, installed away from the checkout. Their pages are the tests."""

import gzip
import itertools
import os
import re
import shutil
import sys
import unittest

from harness import EXE, REPOSITORY, Case, released

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(page, language):
    """Each block in that language, with the block after it, which is what it prints."""
    blocks = BLOCK.findall((REPOSITORY / "docs" / page).read_text("utf-8"))
    pairs = itertools.pairwise(blocks)
    found = [(code, printed) for (first, code), (second, printed) in pairs if (first, second) == (language, "text")]
    assert found, f"{page} has no examples"
    return found


class Python(Case):
    def setUp(self):
        super().setUp()
        self.call(sys.executable, "-m", "venv", "--without-pip", self.scratch / "venv")
        self.python = self.scratch / "venv" / ("Scripts" if os.name == "nt" else "bin") / f"python{EXE}"
        self.pip = (sys.executable, "-m", "pip", "--python", self.python, "install", "--no-index")

    def test_the_examples_print_what_the_page_says_and_their_types_hold(self):
        self.call(*self.pip, released("*.whl"))
        self.call(self.python, "-m", "puzzlepipe", "init")
        for number, (code, printed) in enumerate(examples("python.md", "python")):
            self.write(f"example_{number}.py", code)
            self.assertEqual(self.call(self.python, f"example_{number}.py"), printed)
        self.call(sys.executable, "-m", "mypy", "--strict", "--python-executable", self.python, ".")

    def test_without_its_metadata_it_uses_the_binary_on_the_path(self):
        shutil.copytree(REPOSITORY / "packages/python/puzzlepipe", self.project / "puzzlepipe")
        self.write("job.py", "import puzzlepipe\nprint(puzzlepipe.hint(text='tubes:\\n- ab\\n- ba\\n- []', rule='ball', bottom_first=True))")
        self.assertIn("Error: puzzlepipe", self.call(self.python, "job.py", exit=1))
        self.unpack()
        self.assertRegex(self.call(self.python, "job.py"), "^[12]>3")

    def test_a_job_runs_no_program_writes_nothing_and_keeps_to_its_files(self):
        self.call(*self.pip, "--target", self.project, released("*.whl"))
        self.write("one.txt", "Easy;a.a;1\n")
        self.write("job.py", JOB)
        self.call(self.python, "job.py")
        self.assertFalse((self.project / "one.ini").exists())


JOB = """
import puzzlepipe

def refusal(*stages, files=None):
    try:
        puzzlepipe.run({"stage": stages}, files)
    except puzzlepipe.Error as error:
        return str(error)
    raise AssertionError("it ran")

parse = {"type": "parse", "inputs": ["one.txt"]}
emit = {"type": "emit", "format": "palm", "output": "one.ini", "solutions": "found"}
assert b"[Level]" in puzzlepipe.run({"stage": [parse, {"type": "solve"}, emit]}).files["one.ini"]
assert "one.txt" in refusal(parse, files={})
assert "would run `git`" in refusal(parse, {"type": "exec", "command": ["git", "init"]})
assert "did you mean `solve`" in refusal(parse, {"type": "slove"})
database = puzzlepipe.convert("one.txt", to="pdb", solve=True).files["one.pdb"]
assert puzzlepipe.check(text=database).report["packs"][0]["format"] == "pdb"
"""


@unittest.skipIf(os.environ.get("NO_NPM"), "the npm package was not made")
class JavaScript(Case):
    def setUp(self):
        super().setUp()
        self.write("package.json", '{"type": "module"}')
        self.call("npm", "install", "--offline", "--no-audit", "--no-fund", released("*.tgz"))

    def test_the_examples_print_what_the_page_says_and_their_types_hold(self):
        names = []
        for number, (code, printed) in enumerate(examples("javascript.md", "js") + examples("embed.md", "js")):
            names.append(f"example_{number}.js")
            self.write(names[-1], code)
            self.assertEqual(self.call("node", names[-1]), printed)
        tsc = (REPOSITORY / "web/node_modules/typescript/bin/tsc", "--strict", "--noEmit", "--checkJs")
        source = ("--maxNodeModuleJsDepth", "3", "node_modules/puzzlepipe/browser.js", "node_modules/puzzlepipe/sort.js")
        self.call("node", *tsc, "--module", "nodenext", *source, *names)

    def test_node_and_a_browser_give_the_reply_of_the_binary(self):
        self.unpack()
        self.call("node", REPOSITORY / "web/tests/package.js")

    def test_the_small_solver_stays_small(self):
        module = (self.project / "node_modules/puzzlepipe/sort.wasm").read_bytes()
        self.assertLess(len(gzip.compress(module)), 250_000)

    def test_vite_and_esbuild_find_the_modules(self):
        self.call("node", REPOSITORY / "web/tests/bundlers.js")


@unittest.skipUnless(sys.platform == "linux" and shutil.which("mcs"), "it needs Linux and Mono")
class InsideAGame(Case):
    def setUp(self):
        super().setUp()
        self.root = self.unpack()
        self.env["LD_LIBRARY_PATH"] = str(self.root / "lib")

    def test_c_links_with_either_library(self):
        ((code, printed),) = examples("embed.md", "c")
        self.write("main.c", code)
        for library in ("libpuzzlepipe_embed.so", "libpuzzlepipe_embed.a"):
            self.call("cc", "-Wall", "-Werror", "main.c", "-I", self.root / "include", self.root / "lib" / library, "-lm")
            self.assertEqual(self.call(self.project / "a.out"), printed)

    def test_c_sharp(self):
        ((code, printed),) = examples("embed.md", "csharp")
        self.write("Game.cs", code)
        self.call("mcs", "-warnaserror", "Game.cs", self.root / "examples/csharp/Puzzlepipe.cs")
        self.assertEqual(self.call("mono", "Game.exe"), printed)

    def test_each_generator_of_the_guide_has_the_share_that_it_shows(self):
        blocks = dict(BLOCK.findall((REPOSITORY / "docs/guides/generator.md").read_text("utf-8")))
        for language, name in (("js", "deal.js"), ("python", "deal.py"), ("csharp", "Deal.cs")):
            self.write(name, blocks[language])
        self.call("mcs", "Deal.cs")
        check = "puzzlepipe check - --severity duplicate-level=off --severity similar-level=off"
        for deal in ("node deal.js", f"'{sys.executable}' deal.py", "mono Deal.exe"):
            printed = self.call("sh", "-c", f"{deal} | {check}", exit=1)
            self.assertRegex(printed, r"level (\d+) seed \1\n")
            self.assertTrue(printed.endswith(blocks["text"]), printed)
