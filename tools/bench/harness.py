"""What every suite uses: running and timing a command, and the shape of a row."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
Command = Sequence[str | Path]


class BenchError(Exception):
    """A program is missing, failed, or gave a wrong answer, so its time would mean nothing."""


@dataclass(frozen=True)
class Measurement:
    seconds: float  # Wall time, from start to exit.
    peak_bytes: int  # Resident memory.
    stdout: str
    stderr: str = ""

    def json(self) -> Any:
        return json.loads(self.stdout)


@dataclass(frozen=True)
class Figure:
    """One line of the report."""

    quantity: str
    ours: str
    peer: str = ""
    ratio: float | None = None  # The peer's cost over nupi's, so that more is better.


@dataclass(frozen=True)
class Bench:
    nupi: Path
    scratch: Path  # For the peers' binaries and other files; it is removed afterwards.
    repeats: int

    def measure(
        self, command: Command, env: Mapping[str, str] | None = None, script: str | None = None
    ) -> Measurement:
        """The fastest of several runs, since other work on the machine only ever adds time."""
        runs = (self.measure_once(command, env, script) for _ in range(self.repeats))
        return min(runs, key=lambda m: m.seconds)

    def measure_once(
        self, command: Command, env: Mapping[str, str] | None = None, script: str | None = None
    ) -> Measurement:
        """`script` is the command's standard input."""
        # A child of this script would count Python's own memory in its peak; one of GNU time does not.
        peak, output = self.scratch / "peak", self.scratch / "output"
        timed = [program("time", package="time"), "--format=%M", f"--output={peak}", *command]
        # Through a pipe, a long log would be timed at the pace of its reader.
        with output.open("w") as stdout:
            started = time.perf_counter()
            stderr = complete(timed, env, input=script, stdout=stdout).stderr
            seconds = time.perf_counter() - started
        return Measurement(seconds, int(peak.read_text()) * 1024, output.read_text(), stderr)


Row = Callable[[Bench], Iterable[Figure]]


def workload(name: str) -> Path:
    return HERE / "workloads" / f"{name}.pi"


def program(name: str, package: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise BenchError(f"`{name}` is not installed; Debian has it in the package {package}")
    return path


def execute(command: Command, env: Mapping[str, str] | None = None, cwd: Path | None = None) -> str:
    """Runs a command that must succeed, and returns its standard output."""
    return str(complete(command, env, cwd=cwd, stdout=subprocess.PIPE).stdout)


def complete(command: Command, env: Mapping[str, str] | None, **how: Any) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(
        command, env={**os.environ, **(env or {})}, stderr=subprocess.PIPE, text=True, check=False, **how
    )
    if result.returncode != 0:
        words = " ".join(map(str, command))
        raise BenchError(f"`{words}` ended with status {result.returncode}:\n{result.stderr}")
    return result


def peak_of(pid: int) -> int:
    """The peak resident memory of a process that is still running."""
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise BenchError(f"{what} is {found!r}, and should be {wanted!r}")


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
