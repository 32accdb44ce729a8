"""A closed pipe, a full disk and a read-only folder: each command says so, and half-writes nothing."""

import os
import resource
import shutil
import signal
import subprocess
from collections.abc import Callable

from nupi_test import BAD_INPUT, MODEL_AT_FAULT, NUPI, PATIENCE, ROOT, CommandTest

MODEL = """def Tick(i) = tau@1.print<i>.Tick(i)
def Main = Tick(1) | Tick(2)
def P = a<>  def Q = b<>
property p = AG not did print<1>
measure m = events(print<_>)
test "t" { run c<1>  expect c<2> within 1 }
agent A { version "1" generation 1 behaviour 0 }
scheme S { a = A }
import "loader.pi"
"""
DIAGRAM = "@startuml\nA -> B\nnote over A : set P\n' Final = not A.P\n@enduml\n"
INITIALIZE = 'Content-Length: 30\r\n\r\n{"id":1,"method":"initialize"}'

PRINTING = [
    "check model.pi --json",
    "show model.pi",
    "run model.pi --trace out/t.jsonl",  # Only the failure to print can end this run.
    "step model.pi",
    "simulate model.pi --runs 3 --until 3 --out results",
    "merge shard --out merged",
    "explore model.pi",
    "verify model.pi",
    "test model.pi",
    "equiv model.pi P Q",
    "import a.puml --from plantuml",
    "examples",
    "lsp",
    "--help",
]
SAVING = [
    "check model.pi --draw out/x",
    "run model.pi --steps 9 --trace out/x",
    "step model.pi",
    "simulate model.pi --runs 3 --until 3 --out out/folder",
    "merge shard --out out/folder",
    "explore model.pi --out out/x.dot",
    "verify model.pi --trace out/x",
    "verify a.puml --from plantuml --diagram out/x",
    "test model.pi --junit out/x",
]
NOBODY = 65534


def fill_disk() -> None:
    """No file can grow, which looks the same to a writer."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def stop_being_root() -> None:
    if os.geteuid() == 0:
        os.setgid(NOBODY)
        os.setuid(NOBODY)


class Surroundings(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write(MODEL)
        self.write(DIAGRAM, "a.puml")
        shutil.copy(ROOT / "specs/lib/loader.pi", self.folder)
        self.nupi(*"simulate model.pi --runs 3 --until 3 --out shard".split())
        self.out = self.folder / "out"
        self.out.mkdir()
        self.program = NUPI

    def call(
        self, command: str, stdout: int = subprocess.PIPE, prepare: Callable[[], None] | None = None
    ) -> tuple[int, str]:
        """The status, and all that was said."""
        done = subprocess.run(
            [self.program, *command.split()],
            cwd=self.folder,
            input=INITIALIZE if command == "lsp" else "1\nsave out/x\n",
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            preexec_fn=prepare,
            timeout=PATIENCE,
            check=False,
        )
        return done.returncode, (done.stdout or "") + done.stderr

    def saved(self) -> dict[str, str]:
        return {path.name: path.read_text() for path in self.out.rglob("*") if path.is_file()}

    def test_a_closed_pipe_ends_a_command_quietly(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for command in PRINTING:
            with self.subTest(command):
                status, said = self.call(command, writer)
                self.assertEqual((status, self.saved()), (-signal.SIGPIPE, {}))
                self.assertNotIn("error", said)

    def test_output_to_a_full_disk(self) -> None:
        with open("/dev/full", "wb") as full:
            for command in PRINTING:
                with self.subTest(command):
                    status, said = self.call(command, full.fileno())
                    self.assertEqual((status, self.saved()), (BAD_INPUT, {}))
                    self.assertIn("cannot write to standard output: No space left", said)

    def test_a_file_never_stands_in_for_a_closed_stream(self) -> None:
        command = "run model.pi --steps 200000 --trace out/x"
        status, said = self.call(command, prepare=lambda: os.close(1))
        self.assertEqual((status, self.saved()), (BAD_INPUT, {}))
        self.assertIn("standard output", said)

    def test_a_full_disk_keeps_the_old_file(self) -> None:
        old = {"x": "old", "x.dot": "old"}
        for name, text in old.items():
            self.write(text, f"out/{name}")
        for command in [*SAVING, "examples --copy out/folder"]:
            with self.subTest(command):
                status, said = self.call(command, prepare=fill_disk)
                self.assertEqual((status, self.saved()), (BAD_INPUT, old))
                self.assertRegex(said, "error: cannot write out/.*: File too large")

    def test_a_read_only_folder(self) -> None:
        self.program = self.folder / "nupi"  # Another user may not be let into the build folder.
        shutil.copy(NUPI, self.program)
        self.folder.chmod(0o755)
        self.out.chmod(0o555)
        for command in SAVING:
            with self.subTest(command):
                status, said = self.call(command, prepare=stop_being_root)
                self.assertEqual((status, self.saved()), (BAD_INPUT, {}))
                self.assertRegex(said, "error: cannot .* out/.*: Permission denied")
        status, said = self.call("test model.pi --traces out/traces", prepare=stop_being_root)
        self.assertEqual(status, MODEL_AT_FAULT)
        self.assertRegex(said, "no trace was saved: .*Permission denied")
