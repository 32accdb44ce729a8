"""An installed nupi works away from the checkout, for a user and for a C++ program."""

import re
import shutil
import subprocess
import unittest
from pathlib import Path

import manual
from nupi_test import NUPI, PATIENCE, ROOT, SANITIZED, CommandTest


@unittest.skipIf(SANITIZED, "a sanitized library links only to a sanitized program")
class Installed(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.prefix = self.folder / "prefix"
        # With a component, the list of what the user has installed is left alone.
        self.call("cmake", "--install", NUPI.parent, "--prefix", self.prefix, "--component", "Unspecified")
        self.command = self.prefix / "bin" / "nupi"

    def call(self, *words: str | Path) -> str:
        done = subprocess.run(
            words, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=PATIENCE, check=False
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_imports_come_from_the_installed_library(self) -> None:
        self.write("def Main = print<installed>", "prefix/share/nupi/specs/marker.pi")
        self.assertEqual(self.call(self.command, "run", self.write('import "marker.pi"')), "installed\n")

    def test_copied_examples_run_and_changes_to_them_are_kept(self) -> None:
        self.assertRegex(self.call(self.command, "examples"), r"pass_bdi/demo\.pi +Two PASS-BDI agents\.\n")
        mine = self.write("def Main = 0", "models/examples/queue.pi")
        self.call(self.command, "examples", "--copy", "models")
        self.assertEqual((self.folder / mine).read_text(), "def Main = 0")
        self.assertIn("Alice falls asleep", self.call(self.command, "run", "models/pass_bdi/demo.pi"))

    def test_the_man_page_has_every_option_and_example(self) -> None:
        page = self.prefix / "share/man/man1/nupi.1"
        shown = self.call("sh", "-c", 'MANWIDTH=200 man --warnings -l "$0" 2>&1', page)
        self.assertNotIn("warning:", shown)
        parts = {part.split()[0]: part for part in re.split(r"^   nupi ", shown, flags=re.MULTILINE)}
        for command in manual.commands():
            entries = set(re.findall(r"^ {7}(--[a-z-]+)", parts[command], re.MULTILINE))
            self.assertEqual(entries, manual.options(command) - {"--help"})
            self.assert_mentions(parts[command], *manual.section(manual.help_of(command), "Examples?"))

    def test_the_example_builds_against_the_package(self) -> None:
        shutil.copytree(ROOT / "docs" / "embedding", self.folder / "source")
        self.call("cmake", "-S", "source", "-B", "built", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.call("cmake", "--build", "built")
        lines = self.call(self.folder / "built" / "example").splitlines()
        self.assert_mentions(lines[0], "sends red")
        self.assertEqual(lines[2:4], ["done: blue", "AF did print<red> fails in 2 steps"])
        self.assert_mentions(lines[4], "Alice falls asleep")

    def test_the_packages_hold_the_same_files_and_work_where_they_are_unpacked(self) -> None:
        def files(folder: Path) -> list[Path]:
            return sorted(path.relative_to(folder) for path in folder.rglob("*"))

        self.call("cpack", "--config", NUPI.parent / "CPackConfig.cmake", "-B", self.folder)
        [deb], [tarball] = self.folder.glob("*.deb"), self.folder.glob("*.tar.gz")
        self.assertIn("libedit", self.call("dpkg-deb", "--field", deb, "Depends"))
        self.call("dpkg-deb", "--extract", deb, "deb")
        self.call("tar", "-xf", tarball)
        for prefix in (self.folder / "deb/usr", self.folder / tarball.name.removesuffix(".tar.gz")):
            self.assertEqual(files(prefix), files(self.prefix))
            ran = self.call(prefix / "bin/nupi", "run", self.write('import "pass_bdi/demo.pi"'), "--json")
            self.assert_mentions(ran, "Alice falls asleep", str(prefix / "share/nupi/specs"))
