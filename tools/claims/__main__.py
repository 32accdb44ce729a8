"""Puts the PASS-BDI claims to the repaired agent and to the printed equations: python3 tools/claims

The claims table in docs/pass-bdi.md is this script's output.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CLAIMS = sorted((ROOT / "specs" / "pass_bdi" / "claims").glob("claim*.pi"))
NUMBERS = range(1, len(CLAIMS) + 1)
SUBJECTS = {"printed": "Printed", "generous": "Printed, generous world", "repaired": "Repaired"}
NO_VERDICT = 2  # The exit status of nupi for a model that does not load or run.


def verify(nupi: Path, number: int, subject: str, as_json: bool) -> "subprocess.CompletedProcess[str]":
    claim = CLAIMS[number - 1]
    source: str | None = None
    arguments = [str(claim)]
    if subject != "repaired":
        # The two models define the same names, so the claim's import is swapped. Lines keep their numbers.
        source = claim.read_text(encoding="utf-8")
        source = source.replace('"subject.pi"', '"../../../tools/claims/printed_subject.pi"')
        source = source.replace("\ndef Main ", "\noverride def Main ")
        arguments = ["-", "-D", f"CLAIM={number}", "-D", f"GENEROUS={str(subject == 'generous').lower()}"]
    return subprocess.run(
        [nupi, "verify", *arguments, *(["--json"] if as_json else [])],
        cwd=claim.parent,
        input=source,
        capture_output=as_json,
        encoding="utf-8",
        check=False,
    )


def verdict(result: Any) -> str:
    """The worst verdict on a claim's properties, and the properties that earned it."""
    properties = result["properties"]
    for word in ("fails", "unknown", "vacuous"):
        names = [p["name"] for p in properties if word == ("vacuous" if p["vacuous"] else p["verdict"])]
        if names:
            return f"{word}: " + ", ".join(f"`{name}`" for name in names)
    return "holds"


def row(nupi: Path, number: int) -> list[str]:
    claim = CLAIMS[number - 1]
    heading = re.match(r"// Claim \d+ \(eq\. (.*?)\): (.*)\.\n", claim.read_text(encoding="utf-8"))
    if heading is None:
        sys.exit(f"{claim}: the first line should be '// Claim N (eq. M): what it says.'")
    cells = [str(number), heading[2][0].upper() + heading[2][1:], heading[1]]
    for subject in SUBJECTS:
        done = verify(nupi, number, subject, as_json=True)
        if done.returncode == NO_VERDICT or not done.stdout:
            sys.exit(f"claim {number} has no verdict on the {subject} model:\n{done.stderr}")
        cells.append(verdict(json.loads(done.stdout)))
    return cells


def table(nupi: Path) -> str:
    header = ["#", "Claim", "Eq.", *SUBJECTS.values()]
    rows = [row(nupi, number) for number in NUMBERS]
    lines = ["| " + " | ".join(cells) + " |" for cells in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python3 tools/claims",
        description="Print the table of PASS-BDI claims, or verify one claim and show its counterexamples.",
        epilog="NUPI names the command, if it is not build/nupi.",
    )
    parser.add_argument("claim", nargs="?", type=int, choices=NUMBERS, metavar="CLAIM", help="its number")
    parser.add_argument("--on", choices=SUBJECTS, default="printed", help="the model (default: printed)")
    arguments = parser.parse_args()
    nupi = Path(os.environ.get("NUPI", ROOT / "build" / "nupi")).resolve()
    if not nupi.is_file():
        parser.error(f"{nupi} does not exist; build it: cmake -B build && cmake --build build")
    if arguments.claim is not None:
        return verify(nupi, arguments.claim, arguments.on, as_json=False).returncode
    print(table(nupi))
    return 0


if __name__ == "__main__":
    sys.exit(main())
