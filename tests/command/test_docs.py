"""The tutorial does what it says, and the manual's pages hang together."""

import os
import re
import subprocess

from nupi_test import NUPI, PATIENCE, ROOT, CommandTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Docs(CommandTest):
    def follow(self, page: str) -> int:
        """Saves each `pi` block and runs each `console` block. A line "..." stands for any lines."""
        commands = 0
        for kind, block in re.findall(r"^```(pi|console)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S):
            first, _, rest = block.partition("\n")
            if kind == "pi":
                self.write(block, first.removeprefix("// "))
                continue
            shown = subprocess.run(
                first.removeprefix("$ "),
                shell=True,
                cwd=self.folder,
                env={**os.environ, "PATH": f"{NUPI.parent}:{os.environ['PATH']}"},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                timeout=PATIENCE,
                check=False,
            ).stdout
            self.assertRegex(shown, "(?s)^" + ".*".join(map(re.escape, rest.split("...\n"))))
            commands += 1
        return commands

    def commands(self) -> list[str]:
        listing = self.nupi("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        return [line.split()[0] for line in listing.splitlines()]

    def test_the_tutorial_gives_the_output_that_it_shows(self) -> None:
        self.assertEqual(self.follow("docs/tutorial.md"), 6)

    def test_the_readme_gives_the_output_that_it_shows(self) -> None:
        self.assertEqual(self.follow("README.md"), 1)

    def test_links_lead_to_files(self) -> None:
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")

    def test_each_command_has_an_example_and_is_in_the_man_page(self) -> None:
        manual = (ROOT / "tools/package/nupi.1").read_text()
        self.assertIn("run", self.commands())
        for command in self.commands():
            self.assertRegex(self.nupi(command, "--help").stdout, rf"Examples?:\n.*nupi {command}")
            self.assertIn(f".TP\n.B {command}\n", manual)
