"""`nupi equiv`: weak bisimilarity of an implementation and its specification."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness import Bench, Figure, Row, expect, megabytes, workload


@dataclass(frozen=True)
class Check:
    name: str
    arguments: Sequence[str]

    def __call__(self, bench: Bench) -> list[Figure]:
        found = bench.measure([bench.nupi, "equiv", workload(self.name), *self.arguments, "--weak", "--json"])
        expect("the verdict", found.json()["verdict"], "equivalent")
        return [
            Figure(f"time for {found.json()['states']:,} states", f"{found.seconds:.3f} s"),
            Figure("peak memory", megabytes(found.peak_bytes)),
        ]


OPEN = ["--open", "--distinct"]

ROWS: dict[str, Row] = {
    "scheduler-8": Check("scheduler", ["Ring", "Order", "-D", "N=8", *OPEN, "start,finish"]),
    "scheduler-14": Check("scheduler", ["Ring", "Order", "-D", "N=14"]),
    "buffer-5": Check("buffer", ["Chain", "Queue", "-D", "N=5", *OPEN, "put,get"]),
    "buffer-8": Check("buffer", ["Chain", "Queue", "-D", "N=8"]),
    "buffer-16": Check("buffer", ["Chain", "Queue", "-D", "N=16"]),
}
