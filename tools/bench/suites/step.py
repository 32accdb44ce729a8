"""How long `nupi step` takes to answer, with many processes and a long run behind it."""

import subprocess
import time
from pathlib import Path

from harness import Bench, BenchError, Figure, Row, megabytes, peak_of, workload

ROUNDS = 100


def answer(stepper: "subprocess.Popen[str]", command: str) -> float:
    """Seconds until the whole answer has been read. `break` changes nothing, and marks its end."""
    assert stepper.stdin is not None and stepper.stdout is not None
    started = time.perf_counter()
    print(command, "break", sep="\n", file=stepper.stdin, flush=True)
    for line in stepper.stdout:
        if line.startswith("error"):
            break
        if line.startswith("there are no breakpoints"):
            return time.perf_counter() - started
    raise BenchError(f"`{command}` failed")


def session(name: str, setting: str, steps: int) -> Row:
    def row(bench: Bench) -> list[Figure]:
        command: list[str | Path] = [bench.nupi, "step", workload(name), "-D", setting]
        command += ["--page-size", "50"]  # About what a person sees.
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True
        ) as stepper:
            answer(stepper, f"run {steps}")
            times = {
                "a step": sorted(answer(stepper, "1") for _ in range(ROUNDS)),
                "an undo": sorted(answer(stepper, "back") for _ in range(2 * ROUNDS)),
            }
            peak = peak_of(stepper.pid)
        return [
            Figure(
                f"{what}: median, worst",
                f"{seconds[len(seconds) // 2] * 1e3:.0f}, {seconds[-1] * 1e3:.0f} ms",
            )
            for what, seconds in times.items()
        ] + [Figure("peak memory", megabytes(peak))]

    return row


# Each has 10,000 processes.
ROWS: dict[str, Row] = {
    "ring": session("ring", "N=10000", 100_000),
    "choice": session("choice", "N=10000", 100_000),
    "long": session("choice", "N=10000", 10_000_000),
}
