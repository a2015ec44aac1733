"""The script that publishes the crates, against a registry that is a folder."""

import json
import os
import shutil
import sys
import unittest

from harness import REPOSITORY, Case

# It passes `metadata` on, takes five crates and then refuses every other request.
CARGO = """#!{python}
import os, shutil, sys
from pathlib import Path
registry = Path({registry!r})
if sys.argv[1] == "metadata":
    os.chdir({repository!r})
    os.execv({cargo!r}, ["cargo", *sys.argv[1:]])
if sys.argv[1] == "info":
    sys.exit(0 if (registry / sys.argv[-1].split("@")[0]).exists() else 101)
with (registry.parent / "requests").open("a+") as requests:
    print(sys.argv[-1], file=requests)
    requests.seek(0)
    count = len(requests.readlines())
if (registry / sys.argv[-1]).exists() or count > 5 and count % 2 == 0:
    sys.exit(101)
shutil.copy("README.md", registry / sys.argv[-1])
"""


@unittest.skipIf(os.name == "nt", "the crates are published from Linux")
class Publish(Case):
    def test_it_waits_keeps_the_order_and_skips_what_is_there(self):
        registry = self.scratch / "registry"
        registry.mkdir()
        metadata = self.call("cargo", "metadata", "--no-deps", "--format-version=1", cwd=REPOSITORY)
        places = {"registry": str(registry), "repository": str(REPOSITORY), "cargo": shutil.which("cargo")}
        self.write("bin/cargo", CARGO.format(python=sys.executable, **places))
        (self.project / "bin/cargo").chmod(0o755)
        self.put_on_path(self.project / "bin")
        shutil.copy(REPOSITORY / "README.md", self.project)
        command = (sys.executable, REPOSITORY / "scripts/publish_crates.py", "https://example.org/p", "--wait=0")

        self.assertIn("waiting", self.call(*command))
        requests = (self.scratch / "requests").read_text().split()
        public = [package for package in json.loads(metadata)["packages"] if package["publish"] != []]
        self.assertEqual({path.name for path in registry.iterdir()}, {package["name"] for package in public})
        for package in public:
            for need in package["dependencies"]:
                if need["name"] in requests and need["kind"] is None:
                    self.assertLess(requests.index(need["name"]), requests.index(package["name"]))

        published = (registry / "puzzlepipe").read_text()
        self.assertRegex(published, r"\]\(https://example.org/p/blob/v[\d.]+/docs/README.md\)")
        self.assertNotRegex(published, r"\]\((?!https?:|#)")
        self.assertEqual((self.project / "README.md").read_bytes(), (REPOSITORY / "README.md").read_bytes())

        self.call(*command)
        self.assertEqual((self.scratch / "requests").read_text().split(), requests)
