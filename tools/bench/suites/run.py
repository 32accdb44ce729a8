"""`nupi run` beside the same programs in Go. Times are of the whole process, start-up included."""

import statistics
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from harness import HERE, Bench, Figure, Measurement, Row, execute, expect, megabytes, program, workload

MILLION = 1_000_000
HOPS = 10 * MILLION


@dataclass(frozen=True)
class Race:
    """One workload, run by both sides with the same parameters and checked for the same answer."""

    name: str
    params: Mapping[str, int]
    steps: int
    output: list[str] = field(default_factory=list)
    endless: bool = False  # Both sides must be told to stop after `steps`.
    processes: int | None = None  # Set where their size is of interest.

    def __call__(self, bench: Bench) -> list[Figure]:
        ours = self.run_nupi(bench)
        go, threads = min(((self.run_go(bench, n), n) for n in (1, 2)), key=lambda pair: pair[0].seconds)
        figures = [
            Figure(
                "time a step",
                f"{ours.seconds / self.steps * 1e9:.1f} ns",
                f"Go, GOMAXPROCS={threads}: {go.seconds / self.steps * 1e9:.1f} ns",
                go.seconds / ours.seconds,
            )
        ]
        if self.processes:
            figures.append(
                Figure(
                    "peak memory a process",
                    f"{ours.peak_bytes / self.processes:,.0f} B",
                    f"Go: {go.peak_bytes / self.processes:,.0f} B",
                    go.peak_bytes / ours.peak_bytes,
                )
            )
        return figures

    def run_nupi(self, bench: Bench) -> Measurement:
        flags = [word for name, value in self.params.items() for word in ("-D", f"{name}={value}")]
        if self.endless:
            flags += ["--steps", str(self.steps)]
        measured = bench.measure([bench.nupi, "run", workload(self.name), "--json", *flags])
        expect("nupi's output", measured.json()["output"], self.output)
        expect("nupi's count of steps", measured.json()["steps"], self.steps)
        return measured

    def run_go(self, bench: Bench, threads: int) -> Measurement:
        binary = bench.scratch / self.name
        if not binary.exists():
            source = HERE / "go" / f"{self.name}.go"
            execute([program("go", package="golang-go"), "build", "-o", binary, source])
        flags = [f"-{name}={value}" for name, value in self.params.items()]
        if self.endless:
            flags.append(f"-steps={self.steps}")
        measured = bench.measure([binary, *flags], {"GOMAXPROCS": str(threads)})
        expect("Go's output", measured.stdout.splitlines(), self.output)
        return measured


def steady_memory(bench: Bench) -> list[Figure]:
    """Each request makes a private name, so any leak shows as growth."""
    figures = []
    for millions in (1, 100):
        steps = millions * MILLION
        command = ["run", str(workload("request_reply")), "-D", f"K={steps}", "--steps", str(steps), "--json"]
        measured = bench.measure_once([bench.nupi, *command])
        expect("nupi's count of steps", measured.json()["steps"], steps)
        figures.append(Figure(f"peak after {millions} million steps", megabytes(measured.peak_bytes)))
    return figures


def start_to_exit(bench: Bench) -> list[Figure]:
    seconds = []
    for _ in range(20 * bench.repeats):
        started = time.perf_counter()
        output = execute([bench.nupi, "run", workload("ring"), "-D", "N=3", "-D", "HOPS=10"])
        seconds.append(time.perf_counter() - started)
        expect("nupi's output", output, "finished\n")
    return [Figure("start to exit, median", f"{statistics.median(seconds) * 1e3:.1f} ms")]


# A ring also takes a step to put the token in and one to print. The tree has 1,111,111 nodes, and prints.
ROWS: dict[str, Row] = {
    "ring": Race("ring", {"N": 503, "HOPS": HOPS}, HOPS + 2, ["finished"]),
    "ring_1m": Race("ring", {"N": MILLION, "HOPS": HOPS}, HOPS + 2, ["finished"], processes=MILLION),
    "request_reply": Race("request_reply", {"N": 1000, "K": 5000}, 10 * MILLION),
    "choice": Race("choice", {"N": 1000}, 5 * MILLION, endless=True),
    "spawn_tree": Race("spawn_tree", {"N": MILLION}, 1_111_112, [str(sum(range(MILLION)))]),
    "steady_memory": steady_memory,
    "small_file": start_to_exit,
}
