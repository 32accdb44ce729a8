"""`nupi simulate` beside a hand-written Gillespie loop. Times are of the whole process, files included."""

import csv
import math
import shutil
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, Bench, BenchError, Figure, Measurement, Row, execute, megabytes, program, workload

SPARED = 0.0588  # The root of s = 0.99 exp(-3 (1 - s)), the share that a large epidemic never reaches.


@dataclass(frozen=True)
class Batch:
    measured: Measurement
    events: int

    @property
    def nanoseconds(self) -> float:
        return self.measured.seconds / self.events * 1e9

    def mean(self, measure: str) -> float:
        return float(next(r["mean"] for r in self.measured.json()["summary"] if r["measure"] == measure))


def simulate(bench: Bench, model: Path, *flags: str | int, jobs: int = 1) -> Batch:
    out = bench.scratch / "results"
    measurements = []
    for _ in range(bench.repeats):
        shutil.rmtree(out, ignore_errors=True)  # Or the command would find its work done.
        words = [*map(str, flags), "--jobs", str(jobs), "--json"]
        measurements.append(bench.measure_once([bench.nupi, "simulate", model, *words, "--out", out]))
    with open(out / "runs.csv", newline="") as table:
        events = sum(int(row["steps"]) for row in csv.DictReader(table))
    return Batch(min(measurements, key=lambda m: m.seconds), events)


def expect_near(what: str, found: float, wanted: float) -> None:
    if not math.isclose(found, wanted, rel_tol=0.02):
        raise BenchError(f"{what} is {found}, and should be near {wanted}")


@dataclass(frozen=True)
class Epidemic:
    population: int
    runs: int

    def __call__(self, bench: Bench) -> list[Figure]:
        ours = self.run_nupi(bench)
        loop = self.run_loop(bench)
        peer = f"by hand: {loop:.1f} ns"
        return [Figure("time an event", f"{ours.nanoseconds:.1f} ns", peer, loop / ours.nanoseconds)]

    def run_nupi(self, bench: Bench, *flags: str, jobs: int = 1) -> Batch:
        size = ["-D", f"N={self.population}", "--runs", str(self.runs)]
        batch = simulate(bench, workload("epidemic"), *size, *flags, jobs=jobs)
        expect_near("the share that nupi spares", batch.mean("susceptible") / self.population, SPARED)
        return batch

    def run_loop(self, bench: Bench) -> float:
        binary = bench.scratch / "gillespie"
        if not binary.exists():
            root = HERE.parents[1] / "src"
            sources = [HERE / "gillespie" / "epidemic.cpp", root / "machine" / "random.cpp"]
            execute([program("g++", package="g++"), "-std=c++20", "-O3", f"-I{root}", "-o", binary, *sources])
        measured = bench.measure([binary, str(self.population), str(self.runs)])
        events, spared, _ = map(float, measured.stdout.split())
        expect_near("the share that the loop spares", spared, SPARED)
        return measured.seconds / events * 1e9


SMALL = Epidemic(10_000, 1000)


def two_jobs(bench: Bench) -> list[Figure]:
    one, two = (SMALL.run_nupi(bench, jobs=jobs).measured.seconds for jobs in (1, 2))
    return [Figure("time with two jobs", f"{two:.2f} s", f"one job: {one:.2f} s", one / two)]


def measuring(bench: Bench) -> list[Figure]:
    """A series of counts costs nothing between samples. The others look at every step."""
    plain = SMALL.run_nupi(bench).nanoseconds
    figures = []
    for name, flags in {
        "a series": ["--sample", "1"],
        "events": ["--measure", "m = events(infect<>)"],
        "time_average": ["--measure", "m = time_average(count(Infected))"],
        "first_time": ["--measure", "m = first_time(count(Infected) = 0)"],
    }.items():
        cost = SMALL.run_nupi(bench, *flags).nanoseconds
        figures.append(Figure(f"an event, with {name}", f"{cost:.1f} ns", f"without: {plain:.1f} ns"))
    return figures


def short_runs(name: str, mean: float) -> Row:
    """A case of the Discrete Stochastic Model Test Suite, with its exact mean at time 50."""

    def row(bench: Bench) -> list[Figure]:
        figures = []
        for jobs in (1, 2):
            flags = ["--runs", "10000", "--until", "50", "--sample", "1"]
            batch = simulate(bench, workload(name), *flags, jobs=jobs)
            expect_near("the mean at time 50", batch.mean("x"), mean)
            figures.append(Figure(f"10,000 runs, --jobs {jobs}", f"{batch.measured.seconds:.3f} s"))
        return figures

    return row


def many_runs(bench: Bench) -> list[Figure]:
    figures = []
    for runs in (10_000, 1_000_000):
        flags = ["--runs", str(runs), "--until", "0.1", "--sample", "0.01"]
        measured = simulate(bench, workload("birth_death"), *flags, jobs=2).measured
        figures.append(Figure(f"peak with {runs:,} runs", megabytes(measured.peak_bytes)))
    return figures


ROWS: dict[str, Row] = {
    "epidemic_10k": SMALL,
    "epidemic_10m": Epidemic(10_000_000, 1),
    "two_jobs": two_jobs,
    "measuring": measuring,
    "birth_death": short_runs("birth_death", 100 * math.exp(-0.5)),
    "immigration": short_runs("immigration", 10 * (1 - math.exp(-5))),
    "dimers": short_runs("dimers", 28.54),
    "batches": short_runs("batches", 25 * (1 - math.exp(-10))),
    "many_runs": many_runs,
}
