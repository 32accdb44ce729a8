"""`nupi explore` on all cores beside SPIN's verifier, whose compile time is left out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from harness import HERE, Bench, Figure, Measurement, Row, execute, expect, megabytes, program, workload


@dataclass(frozen=True)
class Space:
    """One workload at one size. Every search of it must find the same number of states."""

    name: str
    params: Mapping[str, int]
    states: int

    def search(self, bench: Bench, command: str = "explore", *flags: str) -> Measurement:
        settings = [word for name, value in self.params.items() for word in ("-D", f"{name}={value}")]
        measured = bench.measure([bench.nupi, command, workload(self.name), "--json", *settings, *flags])
        expect("nupi's count of states", measured.json()["states"], self.states)
        return measured

    def search_with_spin(self, bench: Bench, depth: int) -> Measurement:
        """SPIN allocates its whole stack at the start, so a fair `depth` only just suffices."""
        folder = bench.scratch / self.name
        folder.mkdir(exist_ok=True)
        settings = [f"-D{name}={value}" for name, value in self.params.items()]
        execute(
            [program("spin", package="spin"), *settings, "-a", HERE / "promela" / f"{self.name}.pml"],
            cwd=folder,
        )
        execute(
            [program("gcc", package="gcc"), "-O2", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c"], cwd=folder
        )
        # It takes so long that once is enough. -E goes on past deadlocks, and -n leaves out a report.
        measured = bench.measure_once([folder / "pan", "-E", "-n", f"-m{depth}"])
        stored = re.findall(r"(\d+) states, stored", measured.stdout)
        expect("SPIN's count of states", stored, [str(self.states)])
        return measured


def beside_spin(space: Space, depth: int) -> Row:
    def row(bench: Bench) -> list[Figure]:
        ours = space.search(bench)
        return compare(space, ours, "SPIN", space.search_with_spin(bench, depth))

    return row


def alone(space: Space) -> Row:
    """For symmetric models, whose states SPIN would not merge, and for huge ones."""

    def row(bench: Bench) -> list[Figure]:
        ours = space.search(bench)
        return [
            Figure(f"time for {space.states:,} states", f"{ours.seconds:.3f} s"),
            Figure("peak memory", megabytes(ours.peak_bytes)),
        ]

    return row


def compare(space: Space, ours: Measurement, peer: str, theirs: Measurement) -> list[Figure]:
    return [
        Figure(
            f"time for {space.states:,} states",
            f"{ours.seconds:.2f} s",
            f"{peer}: {theirs.seconds:.2f} s",
            theirs.seconds / ours.seconds,
        ),
        Figure(
            "peak memory",
            megabytes(ours.peak_bytes),
            f"{peer}: {megabytes(theirs.peak_bytes)}",
            theirs.peak_bytes / ours.peak_bytes,
        ),
    ]


def liveness(bench: Bench) -> list[Figure]:
    """What the edges and the fixpoints add to a search. The formula holds, so it needs the whole graph."""
    checked = PIPELINE.search(bench, "verify", "--ctl", "AG (can c[1]<_> -> AF can c[N]<_>)")
    expect("nupi's verdict", checked.json()["properties"][0]["verdict"], "holds")
    return compare(PIPELINE, checked, "explore", PIPELINE.search(bench))


PIPELINE = Space("pipeline", {"N": 14}, 3**14)

ROWS: dict[str, Row] = {
    "philosophers": beside_spin(Space("philosophers", {"N": 14}, 3**14 - 1), depth=8_100_000),
    "pipeline": beside_spin(PIPELINE, depth=3_600_000),
    "pool": beside_spin(Space("pool", {"N": 12, "K": 5}, 4_102_681), depth=4_900_000),
    "crowd": alone(Space("crowd", {"N": 200, "K": 100}, 5151)),
    "round_table": alone(Space("round_table", {"N": 14}, 341_801)),
    "liveness": liveness,
}

# These take minutes and gigabytes, so they run only when they are named.
OPTIONAL_ROWS: dict[str, Row] = {
    "huge": alone(Space("pipeline", {"N": 17}, 3**17)),
}
