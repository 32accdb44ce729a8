"""Every example works: those in the manual, in the help, and at the top of the bundled models.

A fenced block is checked by its kind, and one of any other kind is an error:
  pi, ccs, plantuml  A model. It must load. If a comment at its top names a file, it is saved there.
  console            Commands after `$ `, each with all that it prints.
  sh                 Commands, which must come to a verdict.
  synopsis           Forms of a command, whose options must exist.
"""

import os
import re
import subprocess
import urllib.request
from pathlib import Path

import manual
from nupi_test import FINE, MODEL_AT_FAULT, NUPI, PATIENCE, ROOT, CommandTest

# What cannot run in a scratch folder, and what runs it instead.
BLOCKS_ELSEWHERE = {("editors.md", "lua"): "test_neovim.py"}
COMMANDS_ELSEWHERE = {
    r"tools/(demo|test)\b": ".ci/run",
    r"cmake -S \.": ".ci/run",
    r"(sudo )?cmake --(install|build build --target package)|sudo apt-get install": "test_install.py",
    r"cp -r tools/editors/vscode|code --install": "nothing, as it needs VS Code; .ci/run tests the sources",
}
OPTIONS_OF_OTHER_TOOLS = {"--prefix", "--install", "--version"}

# Stands in for Slurm: it runs the tasks of a job one after another.
SBATCH = """#!/bin/bash
last=0
while [[ $1 == --* ]]; do
  [[ $1 != --array=* ]] || last=${1##*-}
  shift
done
for task in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$task bash "$@" >&2 || exit 2; done
"""


class ExampleTest(CommandTest):
    def start_afresh(self) -> None:
        """Moves to a new folder that looks like a checkout."""
        self.setUp()
        self.nupi("examples", "--copy", "specs")
        (self.folder / "tools").symlink_to(ROOT / "tools")
        (self.folder / self.write(SBATCH, "bin/sbatch")).chmod(0o755)
        (self.folder / "bin/nupi").symlink_to(NUPI)

    def shell(self, command: str, typed: str = "") -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=self.folder,
            env={**os.environ, "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"},
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=PATIENCE,
            check=False,
        )

    def check_command(self, command: str) -> None:
        if any(re.match(pattern, command) for pattern in COMMANDS_ELSEWHERE):
            return
        if command.endswith("--web"):
            server = self.start(*command.split()[1:], "--port", "0")
            assert server.stdout is not None
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(server.stdout.readline(), timeout=PATIENCE) as page:
                self.assertIn(b"<title>", page.read())
            return
        done = self.shell(re.sub(r"--runs \d+", "--runs 2", command))  # Only so that it is quick.
        self.assertIn(done.returncode, (FINE, MODEL_AT_FAULT), f"{command}\n{done.stdout}")
        self.assertNotRegex(done.stdout, r"\berror: |Traceback", command)

    def check_options(self, form: str) -> None:
        command = form.split()[1]
        if not command.startswith("-") and command != "COMMAND":
            self.assertIn(command, manual.commands(), form)
            self.assertLessEqual(set(manual.OPTION.findall(form)), manual.options(command), form)


class Manual(ExampleTest):
    def check_model(self, kind: str, text: str, page: Path) -> None:
        named = re.match(r"(?:@startuml\n)?\S+ (\w+\.\w+)\n", text)
        name = self.write(text, named[1] if named else "unnamed")
        if f"--with {name}" not in page.read_text(encoding="utf-8"):
            self.nupi("check", name, *([] if kind == "pi" else ["--from", kind]))

    def check_block(self, kind: str, text: str, page: Path) -> None:
        if kind in ("pi", "ccs", "plantuml"):
            self.check_model(kind, text, page)
        elif kind == "console":
            for exchange in manual.exchanges(text):
                shown = self.shell(exchange.command, exchange.typed).stdout
                self.assertTrue(re.fullmatch(exchange.pattern(), shown), f"$ {exchange.command}\n{shown}")
                self.assertEqual("error: " in shown, "error: " in exchange.printed, shown)
        elif kind == "sh":
            for line in manual.shell_lines(text):
                self.check_command(line)
        elif kind == "synopsis":
            for line in manual.shell_lines(text):
                self.check_options(line)
        else:
            self.assertIn((page.name, kind), BLOCKS_ELSEWHERE, f"nothing checks this block:\n{text}")

    def test_the_blocks_of_each_page_in_order(self) -> None:
        for page in manual.PAGES:
            self.start_afresh()
            fences = page.read_text(encoding="utf-8").count("```")
            self.assertEqual(fences, 2 * len(manual.blocks(page)), page.name)
            for kind, text in manual.blocks(page):
                with self.subTest(page=page.name, block=text.partition("\n")[0]):
                    self.check_block(kind, text, page)
            for form in re.findall(r"`(nupi [^`]+)`", manual.prose(page)):
                with self.subTest(page=page.name, form=form):
                    self.check_options(form)
                    if "specs/" in form:
                        self.check_command(form)

    def test_it_has_every_option_and_no_other(self) -> None:
        real = {option for command in manual.commands() for option in manual.options(command)}
        spans = [span for page in manual.PAGES for span in re.findall(r"`(--[^`]+)`", manual.prose(page))]
        self.assertLessEqual(set(manual.OPTION.findall(" ".join(spans))), real | OPTIONS_OF_OTHER_TOOLS)
        whole = " ".join(page.read_text(encoding="utf-8") for page in manual.PAGES)
        self.assertEqual(real - set(manual.OPTION.findall(whole)), set())

    def test_links_lead_to_files_and_headings(self) -> None:
        for page in manual.PAGES:
            text = re.sub(r"`[^`\n]*`", "", manual.prose(page))
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
                target = page.parent / (file or page.name)
                self.assertTrue(target.exists(), f"{page.name} links to {file}")
                if anchor:
                    self.assertIn(anchor, manual.anchors(target), f"{page.name} links to {file}#{anchor}")

    def test_the_readme_links_every_page(self) -> None:
        readme, *others = manual.PAGES
        self.assert_mentions(manual.prose(readme), *(f"(docs/{page.name})" for page in others))


class Suggestions(ExampleTest):
    def follow(self, examples: list[str]) -> None:
        self.start_afresh()
        for example in examples:
            with self.subTest(example=example):
                self.check_command(example)

    def test_each_help_has_examples_that_work(self) -> None:
        self.assertIn("run", manual.commands())
        for command in ["", *manual.commands()]:
            examples = manual.section(manual.help_of(*command.split()), "Examples?")
            self.assertIn(f"nupi {command}", " ".join(examples))
            self.follow(examples)

    def test_the_commands_in_the_bundled_models(self) -> None:
        texts = [file.read_text(encoding="utf-8") for file in sorted((ROOT / "specs").rglob("*.*"))]
        examples = re.findall(r"^\S* {3,}(nupi .*)", "\n".join(texts).replace("\\\n//", ""), re.MULTILINE)
        self.assertGreater(len(examples), 30)
        self.follow(examples)

    def test_what_the_demo_suggests_next(self) -> None:
        examples = re.findall(r"^ +build/(nupi .*)", (ROOT / "tools/demo").read_text(), re.MULTILINE)
        self.assertGreater(len(examples), 3)
        self.follow(examples)

    def test_each_bundled_model_is_listed_with_a_sentence(self) -> None:
        lines = self.nupi("examples").lines
        self.assertEqual(len(lines), len(list((ROOT / "specs").rglob("*.*"))))
        for line in lines:
            self.assertRegex(line, r"^\S+ +[A-Z].*\.$")
