"""However a batch is split or stopped, its files come out the same."""

import json
import resource
import signal
import subprocess
import time

from nupi_test import BAD_INPUT, NUPI, PATIENCE
from simulation import BIRTH_DEATH, SimulationTest

MODEL = BIRTH_DEATH + "measure mean = time_average(count(X)) measure gone = count(X) = 0"
GRID = "--runs 37 --until 20 --sample 0.5 --sweep start=1,30 --sweep birth=0.1..0.2:0.05"


class Splitting(SimulationTest):
    def shard(self, flags: str, count: int) -> list[str]:
        for index in range(count):
            self.simulate(MODEL, flags, f"--shard {index}/{count}", out=f"{count}/{index}")
        return [f"{count}/{index}" for index in range(count)]

    def check_splits(self, flags: str) -> None:
        self.simulate(MODEL, flags, "--jobs 1")
        self.simulate(MODEL, flags, "--jobs 5", out="five")
        self.assert_same_files("out", "five")
        for count in (1, 2, 7):
            self.nupi("merge", *reversed(self.shard(flags, count)), "--out", f"merged{count}")
            self.assert_same_files("out", f"merged{count}")

    def test_fixed_runs(self) -> None:
        self.check_splits(GRID)

    def test_precision(self) -> None:
        self.check_splits("--precision x=0.3 --until 5 --sample 1 --sweep start=1,10,20")

    def test_more_shards_than_runs(self) -> None:
        self.check_splits("--runs 2 --steps 50 --sample 1")

    def test_merge_refuses(self) -> None:
        a, b, c = self.shard(GRID, 3)
        half = self.shard(GRID, 2)[0]
        self.simulate(MODEL, GRID, "--shard 2/3 --seed 2", out="reseeded")
        self.simulate(MODEL + " // edited", GRID, "--shard 2/3", out="edited")
        journal = self.folder / b / "runs.journal"
        journal.write_bytes(journal.read_bytes()[:-1])
        for folders, reason in [
            ([a, c], "missing: 1"),
            ([a, b, c, a], "shard 0/3 is given twice"),
            ([a, b, "reseeded"], "--seed"),
            ([a, b, "edited"], "the model's text"),
            ([a, half], "one of 2"),
            ([a, "nowhere"], "does not exist"),
            ([a, b, c], "shard 1/3, in 3/1, is not finished"),
        ]:
            with self.subTest(reason):
                self.assertIn(reason, self.nupi("merge", *folders, "--out", "all", status=BAD_INPUT).stderr)
                self.assertFalse((self.folder / "all").exists())

    def test_merge_refuses_an_edited_manifest(self) -> None:
        self.simulate(MODEL, "--runs 2 --steps 50 --sample 0.1")
        manifest = self.folder / "out" / "experiment.json"
        fields = json.loads(manifest.read_text())
        for edit in [{"sample": None}, {"measures": ["x"]}, {"until": 0}, {"runs": 1.5}, {"seed": -1}]:
            with self.subTest(edit):
                manifest.write_text(json.dumps(fields | edit))
                self.assertIn("damaged", self.nupi("merge", "out", "--out", "all", status=BAD_INPUT).stderr)
                self.assertFalse((self.folder / "all").exists())


class Resuming(SimulationTest):
    def test_after_a_signal(self) -> None:
        flags = "--runs 20000 --until 50 --sample 10"
        self.simulate(BIRTH_DEATH, flags, out="whole")
        journal = self.folder / "out" / "runs.journal"
        size = 100
        for sign in (signal.SIGINT, signal.SIGKILL):
            process = self.start("simulate", "model.pi", *flags.split(), "--jobs", "2", "--out", "out")
            while process.poll() is None and not (journal.exists() and journal.stat().st_size > size):
                time.sleep(0.001)
            process.send_signal(sign)
            process.communicate(timeout=PATIENCE)
            size = journal.stat().st_size
        self.assertIn("resuming", self.simulate(BIRTH_DEATH, flags).stderr)
        self.assert_same_files("whole", "out")

    def test_after_a_full_disk(self) -> None:
        def fill_up() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

        self.simulate(MODEL, GRID, out="whole")
        command = [str(NUPI), "simulate", "model.pi", *GRID.split(), "--out", "out"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, preexec_fn=fill_up)
        self.assertEqual(done.returncode, BAD_INPUT)
        self.assert_mentions(done.stderr, "cannot write", "the same command")
        self.assertEqual(set(self.files("out")), {"experiment.json", "runs.journal"})
        self.assertIn("resuming", self.simulate(MODEL, GRID).stderr)
        self.assert_same_files("whole", "out")

    def test_after_any_damage_to_the_journal(self) -> None:
        for name, flags in {"grid": GRID, "precise": "--precision x=1 --until 5 --sweep start=10,90"}.items():
            self.simulate(MODEL, flags, out=name)
            before = self.files(name)
            whole = before["runs.journal"]
            for cut in (0, 5, 14, 40, len(whole) // 2, len(whole) - 1):
                flipped = whole[:cut] + bytes([whole[cut] ^ 0x80]) + whole[cut + 1:]
                for damaged in (whole[:cut], whole[:cut] + bytes(100), flipped):
                    (self.folder / name / "runs.journal").write_bytes(damaged)
                    self.simulate(MODEL, flags, out=name)
                    self.assertTrue(self.files(name) == before, cut)

    def test_other_results_are_left_alone(self) -> None:
        self.simulate(MODEL, GRID)
        before = self.files("out")
        for model, flags, reason in [
            (MODEL, GRID + " --seed 2", "--seed"),
            (MODEL, GRID.replace("37", "38"), "--runs"),
            (MODEL, GRID + " --shard 0/2", "shard 0/2"),
            (MODEL.replace("0.11", "0.12"), GRID, "the model's text"),
        ]:
            self.assertIn(reason, self.simulate(model, flags, status=BAD_INPUT).stderr)
        self.assertTrue(self.files("out") == before)

        self.write(before["experiment.json"].replace(b'"format": 1', b'"format": 2'), "out/experiment.json")
        self.assertIn("format 2", self.simulate(MODEL, GRID, status=BAD_INPUT).stderr)
        self.write("mine", "notes/runs.csv")
        self.simulate(MODEL, GRID, out="notes", status=BAD_INPUT)
        self.assertEqual(self.files("notes"), {"runs.csv": b"mine"})

    def test_one_writer_at_a_time(self) -> None:
        model = "def Main = after(1).Main"
        process = self.start("simulate", self.write(model), "--runs", "1", "--out", "out")
        while process.poll() is None and not (self.folder / "out" / "runs.journal").exists():
            time.sleep(0.001)
        self.assertIn("another nupi", self.simulate(model, "--runs 1", status=BAD_INPUT).stderr)
