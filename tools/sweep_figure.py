"""Runs the sweep of docs/pass-bdi.md and redraws its figure: python3 tools/sweep_figure.py

The panels are plots of the report that `nupi simulate` writes.
"""

import re
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SWEEP = "--runs 30 --until 1000 --sweep SLEEP_AFTER=1,5,20,80 --sweep PLAN_WAIT=0.5,1,2,4,8".split()
MEASURES = ["latency", "messages", "asleep", "replans"]
WIDTH, HEIGHT = 500, 350  # Of a panel. They stand two by two.


def report() -> str:
    model = ROOT / "specs" / "pass_bdi" / "organisation.pi"
    with tempfile.TemporaryDirectory(prefix="nupi-sweep-") as folder:
        subprocess.run([ROOT / "build" / "nupi", "simulate", model, *SWEEP, "--out", folder], check=True)
        return (Path(folder) / "report.html").read_text(encoding="utf-8")


def figure(html: str) -> str:
    plots = {m[1]: m[0] for m in re.finditer(r'<svg [^>]*aria-label="([^"]*)".*?</svg>', html, re.DOTALL)}
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {2 * WIDTH} {2 * HEIGHT}">',
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for place, measure in enumerate(MEASURES):
        plot = plots[f"{measure} against PLAN_WAIT"]
        lines.append(f'<g transform="translate({place % 2 * WIDTH} {place // 2 * HEIGHT})">{plot}</g>')
    return "\n".join([*lines, "</svg>\n"])


if __name__ == "__main__":
    (ROOT / "docs" / "pass-bdi-sweep.svg").write_text(figure(report()), encoding="utf-8")
