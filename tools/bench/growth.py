"""Timing a job at one size and at about ten times that, to find a cost that grows faster than the job."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from harness import Bench, Command, Figure, Measurement, megabytes

ENOUGH_SECONDS = 0.2  # A job that has taken this long is not repeated.


@dataclass(frozen=True)
class Cost:
    seconds: float
    units: int  # The size of the job: steps, lines, states.
    peak_bytes: int


def timed(
    bench: Bench, arguments: Command, script: str | None = None, before: Callable[[], None] = lambda: None
) -> Measurement:
    """Runs nupi, and leaves out its time to start, which would hide the growth of a short job."""

    def fastest(command: Command) -> Measurement:
        runs: list[Measurement] = []
        while len(runs) < bench.repeats and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
            before()
            runs.append(bench.measure_once([bench.nupi, *command], script=script))
        return min(runs, key=lambda run: run.seconds)

    start, whole = fastest(["--version"]), fastest(arguments)
    return replace(whole, seconds=max(whole.seconds - start.seconds, 1e-4))


def cost_of(measured: Measurement, units: int) -> Cost:
    return Cost(measured.seconds, units, measured.peak_bytes)


def duration(seconds: float) -> str:
    for scale, unit in ((1e-9, "ns"), (1e-6, "us"), (1e-3, "ms")):
        if seconds < 1000 * scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def growth(name: str, unit: str, sizes: tuple[int, int], job: Callable[[int], Cost]) -> Figure:
    """The cost of a unit of the large job, and how many times that of the small job it is: 1 is linear."""
    small, large = map(job, sizes)
    each = large.seconds / large.units
    grown = each / (small.seconds / small.units)
    return Figure(
        f"{name}, {sizes[1]:,}: {unit}", duration(each), f"grew {grown:.1f}x; {megabytes(large.peak_bytes)}"
    )
