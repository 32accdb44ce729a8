"""An installed nupi works away from the checkout, for a user and for a C++ program."""

import shutil
import subprocess
import unittest
from pathlib import Path

from nupi_test import NUPI, PATIENCE, ROOT, SANITIZED, CommandTest


@unittest.skipIf(SANITIZED, "a sanitized library links only to a sanitized program")
class Installed(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.prefix = self.folder / "prefix"
        self.call("cmake", "--install", NUPI.parent, "--prefix", self.prefix)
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

    def test_bash_completes_commands_and_options(self) -> None:
        script = self.prefix / "share/bash-completion/completions/nupi"
        for typed, wanted in (("ver", "verify"), ("run --se", "--seed")):
            ask = f"COMP_WORDS=(nupi {typed}); COMP_CWORD={len(typed.split())}; _nupi {self.command}"
            shown = self.call("bash", "-c", f". {script}; {ask}; echo ${{COMPREPLY[*]}}")
            self.assertEqual(shown, wanted + "\n")

    def test_the_example_builds_against_the_package(self) -> None:
        shutil.copytree(ROOT / "docs" / "embedding", self.folder / "source")
        self.call("cmake", "-S", "source", "-B", "built", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.call("cmake", "--build", "built")
        lines = self.call(self.folder / "built" / "example").splitlines()
        self.assert_mentions(lines[0], "sends red")
        self.assertEqual(lines[2:], ["done: blue", "AF did print<red> fails in 2 steps"])
