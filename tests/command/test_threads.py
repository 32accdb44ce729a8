"""Each threaded part gives the answer of one thread. `.ci/run threads` runs these under ThreadSanitizer."""

import http.client
import json
import os
import pty
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from nupi_test import BAD_INPUT, FINE, MODEL_AT_FAULT, NO_ANSWER, NUPI, PATIENCE, ROOT, CommandTest

WORKLOADS = ROOT / "tools/bench/workloads"
JOBS = "4"
INTERRUPTED = 130

BIRTHS = """param rate = 1
def X = tau@rate.(new r) (X | X | r<[now]>) + tau@(2 * rate).draw k ~ uniform_int(0, 300).print<1 div k>
def Main = par i in 1..5: X
measure alive = time_average(count(X))
"""
# Each level has new values, lists, indexed channels and private names, which all threads must agree on.
GROWING = """param MOST = 7
def Count(i, xs) = if len(xs) < MOST then (new r) ask[i]<r, xs>.r(n).Count(i, xs ++ [n])
  else after(i).print<i>
def Cells = par i in 1..3: (!ask[i](r, xs).draw k ~ uniform_int(0, 0).r<len(xs) + k> | Count(i, []))
def Main = Cells
property ends = AF done and AG (entered Count(1, _) -> EF did print<1>)
test "all count" { run Cells  expect print<1>  expect print<2>  expect print<3> }
test "one is late" { run Cells  expect print<1> within 0.5 }
"""


class Agreement(CommandTest):
    def same_json(self, *arguments: str, status: int = FINE) -> None:
        def result(jobs: str) -> str:
            found = self.nupi(*arguments, "--jobs", jobs, "--json", status=status).json
            for test in found.get("tests", []):
                del test["seconds"]
            return json.dumps(found)

        self.assertEqual(result(JOBS), result("1"))

    def test_search(self) -> None:
        for model, settings in [("round_table", "N=10"), ("philosophers", "N=8"), ("pool", "N=5")]:
            with self.subTest(model):
                self.same_json("explore", str(WORKLOADS / f"{model}.pi"), "-D", settings)
        self.same_json("explore", self.write(GROWING), "--max-states", "3000", status=NO_ANSWER)

    def test_verify(self) -> None:
        self.same_json("verify", self.write(GROWING))
        formulas = ["--ctl", "AG not deadlock", "--ctl", "AG AF at Eat(0)"]
        model = str(WORKLOADS / "philosophers.pi")
        self.same_json("verify", model, "-D", "N=8", *formulas, status=MODEL_AT_FAULT)

    def test_scenarios(self) -> None:
        self.same_json("test", self.write(GROWING), status=MODEL_AT_FAULT)
        self.same_json("test", "model.pi", "--max-states", "9", "--runs", "50", status=MODEL_AT_FAULT)

    def test_equiv(self) -> None:
        found = self.nupi("equiv", WORKLOADS / "scheduler.pi", "Ring", "Order", "--weak", "--json").json
        self.assertEqual(found["verdict"], "equivalent")

    def test_simulate(self) -> None:
        for number, flags in enumerate(["--runs 200 --sample 0.5", "--precision alive=0.1 --runs 500"]):
            tables = []
            for jobs in (JOBS, "1"):
                out = f"out{number}-{jobs}"
                options = [*flags.split(), "--sweep", "rate=1..3", "--until", "3", "--jobs", jobs]
                # Some runs divide by zero.
                self.nupi("simulate", self.write(BIRTHS), *options, "--out", out, status=BAD_INPUT)
                tables.append((self.folder / out / "runs.csv").read_text())
            self.assertEqual(tables[0], tables[1])

    def test_the_page_takes_requests_one_at_a_time(self) -> None:
        server = self.start("step", self.write("def Main = tau.Main"), "--web", "--port", "0")
        assert server.stdout is not None
        url = urlsplit(server.stdout.readline().strip())

        def call(name: str, body: str = "") -> str:
            connection = http.client.HTTPConnection(url.netloc, timeout=PATIENCE)
            connection.request("POST", f"/{url.query.removeprefix('token=')}/{name}", body)
            text = connection.getresponse().read().decode()
            connection.close()
            return text

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(call, ["view", "poll", "sources", "text"] * 30, ["1", "", "", "trace"] * 30))
        self.assertEqual(json.loads(call("view"))["steps"], 30)


class Interrupts(CommandTest):
    def interrupted(self, *arguments: str) -> int:
        """Presses Ctrl-C once a terminal has shown progress, and returns the status."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen(
            [NUPI, *arguments, "--jobs", JOBS],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=terminal,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            os.close(terminal)
            shown = os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            try:
                while more := os.read(screen, 4096):
                    shown += more
            except OSError:  # The command has ended.
                pass
            self.assertNotIn(b"Sanitizer", shown, shown.decode())
            return process.wait(PATIENCE)

    def test_simulate(self) -> None:
        model = self.write("def Main = tau@1.Main  measure t = now")
        status = self.interrupted("simulate", model, "--runs", "100000000", "--until", "9999", "--out", "out")
        self.assertEqual(status, INTERRUPTED)

    def test_search(self) -> None:
        model = self.write(GROWING)
        for command in ("explore", "verify"):
            with self.subTest(command):
                self.assertEqual(self.interrupted(command, model, "-D", "MOST=1000000"), NO_ANSWER)
