"""Models unlike the workloads, each at two sizes, to find a cost that grows faster than its job."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, Bench, Figure, Row, expect, megabytes

SIZES = (100_000, 1_000_000)
WORK_OF_A_WIDE_CHOICE = 10  # Offers for each of N.


def growth(costs: list[float]) -> str:
    return f"at N / 10: {costs[0] * 1e9:,.0f} ns"


@dataclass(frozen=True)
class Scaling:
    name: str

    def __call__(self, bench: Bench) -> list[Figure]:
        unit = "an offer" if self.name == "wide_choice" else "a step"
        costs = []
        for size in SIZES:
            model = HERE / "workloads" / "wide" / f"{self.name}.pi"
            command: list[str | Path] = [bench.nupi, "run", model, "-D", f"N={size}", "--list", "0"]
            steps = bench.measure_once([*command, "--json"]).json()["steps"]
            work = WORK_OF_A_WIDE_CHOICE * size if self.name == "wide_choice" else steps
            costs.append(bench.measure(command).seconds / work)
        return [Figure(f"time {unit}, N = 1,000,000", f"{costs[1] * 1e9:,.0f} ns", growth(costs))]


def loading(name: str, line: Callable[[int], str], start: str, end: str) -> Row:
    def measure(bench: Bench) -> list[Figure]:
        results = []
        for size in SIZES:
            model = bench.scratch / f"{name}.pi"
            model.write_text(start + "".join(line(i) for i in range(size)) + end.format(size=size))
            results.append(bench.measure([bench.nupi, "run", model, "--steps", "0", "--json"]))
            expect("how the run ended", results[-1].json()["end"], "steps")
        small, large = results
        return [
            Figure("start on 1,000,000 lines", f"{large.seconds:.2f} s", f"a tenth: {small.seconds:.2f} s"),
            Figure("peak memory", megabytes(large.peak_bytes)),
        ]

    return measure


ROWS: dict[str, Row] = {
    **{path.stem: Scaling(path.stem) for path in sorted((HERE / "workloads" / "wide").glob("*.pi"))},
    "load_chain": loading("chain", lambda i: f"  print<{i}>.\n", "def Main =\n", "0\n"),
    "load_definitions": loading(
        "definitions",
        lambda i: f"def P{i}(x) = x<{i}>.P{i + 1}(x)\n",
        "def Main = P0(print)\n",
        "def P{size}(x) = 0\n",
    ),
}
