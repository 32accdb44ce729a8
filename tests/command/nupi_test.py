"""What the tests of every command share. ctest names the binary in NUPI; by hand, build/nupi is used."""

import json
import os
import resource
import signal
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
NUPI = Path(os.environ.get("NUPI", ROOT / "build" / "nupi")).resolve()
SANITIZED = bool(os.environ.get("NUPI_SANITIZE"))
PATIENCE = 300  # Seconds. It only keeps a hang from stopping the suite; no test is about speed.

FINE, MODEL_AT_FAULT, BAD_INPUT, NO_ANSWER = range(4)  # The exit statuses.


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def lines(self) -> list[str]:
        return self.stdout.splitlines()

    @property
    def json(self) -> Any:
        return json.loads(self.stdout)


class CommandTest(unittest.TestCase):
    """Each test gets an empty folder, in which its commands run."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="nupi-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, content: str | bytes, name: str = "model.pi") -> str:
        """Saves a file in the test's folder, and returns its name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def nupi(
        self, *arguments: str | Path, status: int | None = FINE, stdin: str = "", memory: int | None = None
    ) -> Result:
        """Runs the command, with at most `memory` bytes, and checks its exit status unless that is None."""
        if memory is not None and SANITIZED:
            self.skipTest("a sanitizer needs unlimited address space")

        def limit_memory() -> None:
            if memory is not None:
                resource.setrlimit(resource.RLIMIT_AS, (memory, memory))

        done = subprocess.run(
            [NUPI, *arguments],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
            preexec_fn=limit_memory,
            check=False,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr[-3000:])
        return Result(done.returncode, done.stdout, done.stderr)

    def start(self, *arguments: str | Path) -> "subprocess.Popen[str]":
        """Starts the command with pipes on all three streams. It is killed if it outlives the test."""
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            [NUPI, *arguments],
            cwd=self.folder,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            encoding="utf-8",
            # A suite that runs in the background would pass on its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def assert_mentions(self, text: str, *parts: str) -> None:
        for part in parts:
            self.assertIn(part, text)
