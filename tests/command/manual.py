"""Reads the examples out of the manual's pages and the command's help."""

import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nupi_test import NUPI, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```\n", re.MULTILINE | re.DOTALL)
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
PROMPT = re.compile(r"^nupi \d+> (.*\n)", re.MULTILINE)


@dataclass(frozen=True)
class Exchange:
    """A command of a `console` block, what is typed at its prompts, and what it prints."""

    command: str
    typed: str
    printed: str

    def pattern(self) -> str:
        """A line of `...` stands for any lines, and `...` in a line for any text there."""
        return "".join(
            r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("...")))
            for line in self.printed.splitlines(keepends=True)
        )


def blocks(page: Path) -> list[tuple[str, str]]:
    """The kind and the text of each fenced block."""
    return FENCE.findall(page.read_text(encoding="utf-8"))


def prose(page: Path) -> str:
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def shell_lines(text: str) -> list[str]:
    return [line.strip() for line in text.replace("\\\n", " ").splitlines()]


def exchanges(block: str) -> list[Exchange]:
    before, *parts = re.split(r"^\$ ", block, flags=re.MULTILINE)
    assert not before, f"a console block must start with a command:\n{block}"
    split = (part.split("\n", 1) for part in parts)
    return [Exchange(command, "".join(PROMPT.findall(rest)), PROMPT.sub("", rest)) for command, rest in split]


@cache
def help_of(*command: str) -> str:
    return subprocess.check_output([NUPI, *command, "--help"], encoding="utf-8")


def section(text: str, heading: str) -> list[str]:
    """The indented lines under a heading of the help."""
    found = re.search(rf"^{heading}:\n((?:  .*\n)+)", text, re.MULTILINE)
    return shell_lines(found[1]) if found else []


def commands() -> list[str]:
    return [line.split()[0] for line in section(help_of(), "Commands")]


def options(command: str) -> set[str]:
    return {name for line in section(help_of(command), "Options") for name in OPTION.findall(line.split()[0])}
