"""Models unlike the workloads, each through every command at two sizes. A row is a command."""

import json
import re
import shutil
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from growth import Cost, cost_of, growth, timed
from harness import HERE, Bench, BenchError, Figure, Row, execute, expect, peak_of, workload


@dataclass(frozen=True)
class Model:
    name: str
    counted: str | None  # A definition whose processes a measure can count.
    channel: str  # A pattern of its messages.
    searched: tuple[int, int] | None  # Two values of N, with about ten times the transitions at the second.
    scale: int = 1  # What N is divided by, for a model that does much for each of N.
    horizon: Callable[[int], int] = lambda n: 20  # How long it runs, in simulated time.

    @property
    def path(self) -> Path:
        if self.name == "organisation":
            return HERE.parents[1] / "specs" / "pass_bdi" / "organisation.pi"
        return workload(f"wide/{self.name}")

    def at(self, n: int) -> list[str | Path]:
        return [self.path, "-D", f"N={n}"]

    def bounded(self, n: int) -> list[str | Path]:
        return [*self.at(n), "--until", str(self.horizon(n))]


MODELS = [
    Model("auction", "Lot", "bid<_, _>", (6, 8), horizon=lambda n: n + 2),
    Model("deep_sequence", "Down", "print<_>", (2000, 20_000)),
    Model("deep_stack", "Empty", "pop<_>", (60, 600), scale=2),
    Model("enabled", "Serve", "print<_>", (7, 11), scale=5),
    Model("garbage", None, "print<_>", (20, 44)),
    Model("gossip", "Unaware", "tell[_]<>", (9, 11), horizon=lambda n: 100),
    Model("indexed", "Cell", "cell[_][_]<_>", (200, 2000)),
    Model("lists", "Ledger", "file<_>", (2000, 20_000)),
    Model("logging", "Probe", "sample[_]<_, _, _, _>", (2000, 20_000)),
    Model("long_queue", "Fill", "put<_>", (60, 600), scale=2),
    Model("lottery", "Desk", "call<_>", (13, 16)),
    Model("organisation", "Asleep", "fulfilled[_]<_, _>", None, scale=100, horizon=lambda n: 200),
    Model("replication", "Client", "print<_>", (1000, 10_000)),
    Model("scatter", "Gather", "print<_>", (10, 13)),
    Model("search_tree", "Leaf", "print<_>", (400, 3000), scale=10),
    Model("timers", "Dog", "print<_>", (300, 3000), horizon=lambda n: 3 * n),
    Model("wide_choice", "Desk", "line[_]<>", (2000, 20_000), scale=5),
]
Job = Callable[[Bench, Model, int], Cost]


def each_model(job: Job, unit: str, size: int) -> Row:
    def row(bench: Bench) -> Iterator[Figure]:
        for model in MODELS:
            n = size // model.scale
            yield growth(model.name, unit, (n // 10, n), partial(job, bench, model))

    return row


def each_graph(job: Job, leave_out: tuple[str, ...] = ()) -> Row:
    def row(bench: Bench) -> Iterator[Figure]:
        for model in MODELS:
            if model.searched and model.name not in leave_out:
                yield growth(model.name, "an edge", model.searched, partial(job, bench, model))

    return row


# One run.


def work_of(model: Model, n: int, steps: int) -> int:
    """A step of the wide choice counts once for each offer that it makes."""
    return steps * n if model.name == "wide_choice" else steps


def run_with(*flags: str) -> Job:
    def job(bench: Bench, model: Model, n: int) -> Cost:
        given = [flag.format(scratch=bench.scratch) for flag in flags]
        measured = timed(bench, ["run", *model.bounded(n), "--list", "0", *given])
        steps = re.search(r"after (\d+) step", measured.stderr)
        assert steps is not None
        return cost_of(measured, work_of(model, n, int(steps[1])))

    return job


# The stepper.


def replay(bench: Bench, model: Model, n: int) -> Cost:
    trace = bench.scratch / "replayed.jsonl"
    steps = json.loads(execute([bench.nupi, "run", *model.bounded(n), "--json", "--trace", trace]))["steps"]
    measured = timed(bench, ["step", model.path, "--replay", trace, "--page-size", "50"], script="")
    return cost_of(measured, work_of(model, n, steps))


def scripted(script: str) -> Job:
    """Each command shows the whole state's steps, so the job is as large as N."""

    def job(bench: Bench, model: Model, n: int) -> Cost:
        commands = f"run {min(n, 5) if model.name == 'wide_choice' else n // 2}\n{script}"
        measured = timed(bench, ["step", *model.at(n), "--page-size", "50"], commands)
        if "error" in measured.stderr:
            raise BenchError(f"stepping {model.name} failed: {measured.stderr}")
        return cost_of(measured, n)

    return job


def page(bench: Bench, model: Model, n: int) -> Cost:
    """The requests that the page makes as someone steps, undoes, clicks a process and exports the state."""
    command: list[str | Path] = [bench.nupi, "step", *model.at(n), "--web", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout is not None
        base = server.stdout.readline().strip().replace("?token=", "")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def post(call: str, body: str) -> bytes:
            with direct.open(f"{base}/{call}", body.encode()) as response:
                return bytes(response.read())

        try:
            node = json.loads(post("view", "run 5"))["network"]["nodes"][0]["id"]
            started = time.perf_counter()
            for call, body in [("process", node), *3 * [("view", "1"), ("view", "back")], ("text", "state")]:
                post(call, body)
            return Cost(time.perf_counter() - started, n, peak_of(server.pid))
        finally:
            server.terminate()


# Many runs.


def simulation(bench: Bench, model: Model, n: int) -> Cost:
    out = bench.scratch / "simulation"
    measures = [
        f"waiting = time_average(count({model.counted}))" if model.counted else "taken = steps",
        f"sent = events({model.channel})",
        f"offered = time_average(if can {model.channel} then 1 else 0)",
    ]
    flags = [word for measure in measures for word in ("--measure", measure)]
    flags += ["--runs", "3", "--jobs", "1", "--sample", str(model.horizon(n) / 50), "--out", str(out)]
    # The same command would resume a folder that is complete.
    measured = timed(bench, ["simulate", *model.bounded(n), *flags], before=lambda: shutil.rmtree(out, True))
    steps = sum(int(line.split(",")[3]) for line in (out / "runs.csv").read_text().splitlines()[1:])
    return cost_of(measured, work_of(model, n, steps))


def short_runs(bench: Bench) -> list[Figure]:
    """Runs of one event each, so that all the cost is that of a run, of its samples or of its point."""
    model, out = bench.scratch / "short.pi", bench.scratch / "short"
    model.write_text("param K = 1\ndef Main = tau@(K / 1e6)\nmeasure left = count(Main)\n")

    def job(flags: str, each: int = 1) -> Callable[[int], Cost]:
        command: list[str | Path] = ["simulate", model, "--until", "50", "--jobs", "1", "--out", out]
        return lambda n: cost_of(
            timed(bench, [*command, *flags.format(n=n).split()], before=lambda: shutil.rmtree(out, True)),
            n * each,
        )

    return [
        growth("runs", "a run", (10_000, 100_000), job("--runs {n}")),
        growth("runs of 501 samples", "a sample", (1000, 10_000), job("--runs {n} --sample 0.1", 501)),
        growth("points", "a point", (1000, 10_000), job("--runs 1 --sweep K=1..{n}")),
    ]


def many_measures(bench: Bench) -> list[Figure]:
    model, out = bench.scratch / "finish.pi", bench.scratch / "finish"
    model.write_text(
        "param N = 1\nidle def Rest(i) = wake[i]().0\ndef Main = par i in 1..N: after(i).Rest(i)\n"
        "measure total = sum([first_time(at Rest(i)) for i in 1..N])\n"
        "measure last = first_time(forall i in 1..N: at Rest(i))\n"
    )

    def job(n: int) -> Cost:
        flags = ["-D", f"N={n}", "--runs", "10", "--jobs", "1", "--out", str(out)]
        measured = timed(bench, ["simulate", model, *flags], before=lambda: shutil.rmtree(out, True))
        return cost_of(measured, 10 * n)

    return [growth("a pattern for each process", "a step", (10_000, 100_000), job)]


# Searches.


def edges_of(bench: Bench, model: Model, n: int) -> int:
    return int(json.loads(execute([bench.nupi, "explore", *model.at(n), "--json"]))["transitions"])


def searching(*command: str) -> Job:
    def job(bench: Bench, model: Model, n: int) -> Cost:
        test = bench.scratch / "test.pi"
        test.write_text('test "it runs" {\n  run Main\n  expect no print<broken> for 1e6\n}\n')
        flags = [flag.format(test=test) for flag in command[1:]]
        measured = timed(bench, [command[0], *model.at(n), *flags])
        return cost_of(measured, work_of(model, n, edges_of(bench, model, n)))

    return job


def equivalence(bench: Bench) -> Iterator[Figure]:
    """Each model against a copy of itself. The others compute with what the environment could send them."""

    def job(model: Model, n: int) -> Cost:
        copy = shutil.copy(model.path, bench.scratch / "copy.pi")
        measured = timed(bench, ["equiv", model.path, copy, "-D", f"N={n}", "--weak", "--untimed", "--json"])
        return cost_of(measured, work_of(model, n, measured.json()["states"]))

    for name, sizes in {
        "deep_sequence": (100, 1000),
        "enabled": (4, 7),
        "garbage": (9, 20),
        "logging": (2000, 20_000),
        "lottery": (6, 8),
        "timers": (3, 5),
        "wide_choice": (200, 2000),
    }.items():
        model = next(model for model in MODELS if model.name == name)
        yield growth(name, "an offer" if name == "wide_choice" else "a state", sizes, partial(job, model))


def many_tests(bench: Bench) -> list[Figure]:
    def job(n: int) -> Cost:
        file = bench.scratch / "tests.pi"
        test = 'test "case {0}" {{ run Echo new r send ask<{0}, r> expect r<{0}> within 1 }}\n'
        file.write_text("idle def Echo = ask(x, r).r<x>.Echo\n" + "".join(map(test.format, range(n))))
        measured = timed(bench, ["test", file])
        expect("the tests that passed", measured.stdout.count("case"), n)
        return cost_of(measured, n)

    return [growth("tests in one file", "a test", (200, 2000), job)]


# Long texts.


def copies_of_models(lines: int) -> str:
    """The models again and again, each copy with its own names."""
    texts = [model.path.read_text() for model in MODELS if model.name != "organisation"]
    copies = []
    for number in range(lines * len(texts) // sum(text.count("\n") for text in texts)):
        text = texts[number % len(texts)]
        declared = "|".join(re.findall(r"^(?:idle )?(?:def|fun|param|observe) (\w+)", text, re.MULTILINE))
        copies.append(re.sub(rf"\b({declared})\b", rf"\1_{number}", text))
    return "".join(copies) + "def Main = " + " | ".join(f"Main_{i}" for i in range(len(copies))) + "\n"


def lines_of(line: str, start: str, end: str) -> Callable[[int], str]:
    return lambda n: start + "".join(line.format(i=i, next=i + 1) + "\n" for i in range(n)) + end.format(n=n)


PROGRAMS = {
    "chain": lines_of("  print<{i}>.", "def Main =\n", "0\n"),
    "definitions": lines_of("def P{i}(x) = x<{i}>.P{next}(x)", "def Main = P0(print)\n", "def P{n}(x) = 0\n"),
}
TEXTS = {"models": copies_of_models, **PROGRAMS}
DIALECTS = {
    "mwb": lines_of("agent P{i}(a) = a(x).(^y)'x<y>.P{next}(a) + t.P{i}(a)", "", "agent P{n}(a) = 0\n"),
    "pifra": lines_of("P{i}(a) = a(x).$y.x'<y>.P{next}(a)", "", "P{n}(a) = 0\nP0(a)\n"),
    "ccs": lines_of("P{i} = a.P{next} + 'b.P{i};", "Main = (P0 | P0[c/a]) \\ {b};\n", "P{n} = 0;\n"),
    "plantuml": lines_of("A -> B : ask{i}", "@startuml\n", "@enduml\n"),
    "mermaid": lines_of("A-)B: ask{i}", "sequenceDiagram\n", ""),
}


def each_text(texts: Mapping[str, Callable[[int], str]], lines: int, *command: str) -> Row:
    def row(bench: Bench) -> list[Figure]:
        def figure(name: str) -> Figure:
            def job(n: int) -> Cost:
                file = bench.scratch / "long.pi"
                file.write_text(texts[name](n))
                flags = [flag.format(name=name) for flag in command[1:]]
                return cost_of(timed(bench, [command[0], file, *flags]), n)

            return growth(name, "a line", (lines // 10, lines), job)

        return [figure(name) for name in texts]

    return row


ROWS: dict[str, Row] = {
    "check": each_text(TEXTS, 100_000, "check"),
    "show": each_text(TEXTS, 100_000, "show"),
    "import": each_text(DIALECTS, 20_000, "import", "--from", "{name}"),
    "load": each_text(PROGRAMS, 1_000_000, "run", "--steps", "0"),
    "long_trace": each_text(PROGRAMS, 50_000, "run", "--trace", "/dev/null"),
    "run": each_model(run_with(), "a step", 1_000_000),
    "json": each_model(run_with("--json"), "a step", 200_000),
    "trace": each_model(run_with("--trace", "{scratch}/trace.jsonl"), "a step", 20_000),
    "replay": each_model(replay, "a step", 10_000),
    "step": each_model(scripted(5 * "1\n" + 5 * "back\n" + "list\nstate\nwhy\n"), "for each N", 20_000),
    "page": each_model(page, "for each N", 20_000),
    "simulate": each_model(simulation, "a step", 20_000),
    "short_runs": short_runs,
    "many_measures": many_measures,
    "explore": each_graph(searching("explore")),
    "verify": each_graph(searching("verify", "--ctl", "AF (done or deadlock)")),
    "equiv": equivalence,
    # Where rates race the test's timer there is no exact graph, and the test is sampled.
    "test": each_graph(searching("test", "--with", "{test}"), leave_out=("gossip", "lottery")),
    "many_tests": many_tests,
}
