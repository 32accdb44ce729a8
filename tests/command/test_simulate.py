"""What `simulate` computes and writes."""

import math
import re
import shlex
import statistics
from xml.etree import ElementTree

from nupi_test import BAD_INPUT, ROOT
from simulation import BIRTH_DEATH, SimulationTest

EXAMPLES = ROOT / "specs" / "examples"
COIN = "param p = 0.3 def Main = draw up ~ bernoulli(p).print<up> measure heads = ever(did print<true>)"


class ClosedForms(SimulationTest):
    def assert_near(self, row: dict[str, str], truth: float) -> None:
        error = float(row["sd"]) / math.sqrt(int(row["n"]))
        self.assertAlmostEqual(float(row["mean"]), truth, delta=4 * error + 1e-12, msg=row)

    def test_birth_and_death(self) -> None:
        self.simulate(BIRTH_DEATH, "--runs 2000 --until 50 --sample 10")
        self.assertEqual(self.column("series", "time"), ["0", "10", "20", "30", "40", "50"])
        for row in self.table("series"):
            decay = math.exp(-0.01 * float(row["time"]))
            self.assert_near(row, 100 * decay)
            variance = 2100 * decay * (1 - decay)
            self.assertTrue(math.isclose(float(row["sd"]) ** 2, variance, rel_tol=0.15), row)

    def test_queue(self) -> None:
        self.simulate((EXAMPLES / "queue.pi").read_text(), "--runs 30 --until 5000")
        for row, truth in zip(self.table("summary"), [0.5, 1, 2]):
            self.assert_near(row, truth)

    def test_race_of_a_timer_and_a_rate(self) -> None:
        model = "def Main = after(1).print<late> + tau@2.0\nmeasure late = did print<_> measure t = now"
        self.simulate(model, "--runs 4000")
        late, time = self.table("summary")
        self.assert_near(late, math.exp(-2))
        self.assert_near(time, (1 - math.exp(-2)) / 2)

    def test_lossy_protocol(self) -> None:
        self.simulate((EXAMPLES / "lossy_protocol.pi").read_text(), "--runs 2000 -D loss=0.3")
        # The last message needs no answer to be delivered.
        self.assert_near(self.table("summary")[0], (1 - 0.51**6) ** 19 * (1 - 0.3**6))

    def test_epidemic(self) -> None:
        self.simulate((EXAMPLES / "epidemic.pi").read_text(), "--runs 1000 -D cases=1")
        self.assert_near(self.table("summary")[2], 2 / 3)


class Tables(SimulationTest):
    def test_a_row_repeats_alone(self) -> None:
        flags = ["--until", "30", "--stop", "count(X) > 8", "--measure", "m = time_average(count(X))"]
        self.simulate(BIRTH_DEATH, "--runs 8 --sweep start=1,6 --sample 0.7", *flags)
        self.assertEqual(set(self.column("runs", "end")), {"done", "time", "stop"})
        for row in self.table("runs"):
            setting = f"start={row['start']}"
            run = self.nupi("run", "model.pi", "-D", setting, "--seed", row["seed"], *flags, "--json").json
            self.assertEqual([run["end"], run["steps"]], [row["end"], int(row["steps"])])
            self.assertEqual(run["time"], float(row["time"]))
            self.assertEqual(run["measures"], {"x": int(row["x"]), "m": float(row["m"])})

    def test_seeds_follow_the_values_and_not_the_grid(self) -> None:
        self.simulate(BIRTH_DEATH, "--runs 3 --steps 5 --sweep start=1..3 --sweep birth=0.1,0.2")
        self.simulate(BIRTH_DEATH, "--runs 2 --steps 5 -D start=3 -D birth=2/10", out="alone")
        self.simulate(BIRTH_DEATH, "--runs 2 --steps 5 -D start=3 -D birth=0.2 --seed 2", out="other")
        seeds = self.column("runs", "seed")
        self.assertEqual(len(set(seeds)), 18)
        self.assertEqual(self.column("runs", "seed", "alone"), seeds[15:17])
        self.assertFalse(set(self.column("runs", "seed", "other")) & set(seeds))

    def test_the_summary_is_that_of_the_rows(self) -> None:
        flags = ["--runs 40 --until 9 -D start=1", "--measure", "gone = first_time(count(X) = 0)"]
        result = self.simulate(BIRTH_DEATH, *flags, "--json")
        times = [float(cell) for cell in self.column("runs", "gone") if cell]
        row = self.table("summary")[1]
        self.assertTrue(1 < len(times) == int(row["n"]) < 40)
        self.assertAlmostEqual(float(row["mean"]), statistics.mean(times))
        self.assertAlmostEqual(float(row["sd"]), statistics.stdev(times))
        self.assertEqual(result.json["summary"][1]["ci_low"], float(row["ci_low"]))
        self.assertEqual(result.json["ends"]["done"], len(times))

    def test_a_series_keeps_ended_runs_and_loses_cut_ones(self) -> None:
        model = "def Main = after(0.1).tau.after(0.1).Stuck def Stuck = x().0 measure m = steps"
        self.assertIn("2 deadlocked", self.simulate(model, "--runs 2 --until 0.3 --sample 0.1").stdout)
        self.assertEqual(self.column("series", "time"), ["0", "0.1", "0.2", "0.3"])
        self.assertEqual(self.column("series", "mean"), ["0", "2", "3", "3"])
        self.simulate(model, "--runs 2 --until 0.3 --sample 0.1 --steps 1", out="cut")
        self.assertEqual(self.column("series", "n", "cut"), ["2", "0", "0", "0"])

    def test_a_series_with_no_bound_lasts_as_long_as_the_longest_run(self) -> None:
        self.simulate("def Main = tau@1.0 measure m = steps", "--runs 50 --sample 0.5")
        ends = [float(cell) for cell in self.column("runs", "time")]
        rows = self.table("series")
        self.assertEqual(len(rows), math.ceil(max(ends) / 0.5) + 1)
        for row in rows:
            self.assertEqual(float(row["mean"]), sum(end <= float(row["time"]) for end in ends) / 50)

    def test_values_of_any_kind_and_names_that_clash(self) -> None:
        model = "param n = 0 def Main = print<n> measure time = events(print<fast>)"
        self.simulate(model, '--runs 1 --sweep n=fast,[1,2],"a,b"')
        self.assertEqual(self.column("runs", "param.n"), ["fast", "[1,2]", '"a,b"'])
        self.assertEqual(self.column("runs", "measure.time"), ["1", "0", "0"])

    def test_precision(self) -> None:
        self.simulate(COIN, "--precision 0.02 --sweep p=0.02,0.5")
        rare, even = self.table("summary")
        for row in (rare, even):
            self.assertLessEqual(float(row["ci_high"]) - float(row["ci_low"]), 0.04)
        self.assertTrue(int(rare["n"]) < 1000 < 2400 < int(even["n"]) < 4000)
        result = self.simulate(COIN, "--precision heads=0.02 --runs 300", out="capped")
        self.assertIn("did not reach", result.stderr)
        self.assertEqual(self.column("summary", "n", "capped"), ["300"])


class Failures(SimulationTest):
    def test_one_error_leaves_the_other_runs(self) -> None:
        model = "def Main = draw k ~ uniform_int(0, 9).print<1 / k> measure m = steps"
        result = self.simulate(model, "--runs 60", status=BAD_INPUT)
        failed = [row for row in self.table("runs") if row["end"] == "error"]
        self.assertTrue(0 < len(failed) == 60 - int(self.column("summary", "n")[0]) < 60)
        self.assertEqual(self.column("errors", "seed"), [row["seed"] for row in failed])
        self.assert_mentions(result.stderr, "model.pi:1:", "division by zero", failed[0]["seed"])
        self.nupi("run", "model.pi", "--seed", failed[0]["seed"], status=BAD_INPUT)

    def test_a_point_that_does_not_compile(self) -> None:
        model = "param K = 1 param r = 1 / K def Main = tau@r"
        self.simulate(model, "--runs 1 --sweep K=0,1", status=BAD_INPUT)
        self.assertEqual(self.column("runs", "end"), ["error", "done"])

    def test_a_run_that_never_lets_time_pass(self) -> None:
        model = "def Spin = tau.Spin def Main = after(2).Spin"
        result = self.simulate(model, "--runs 2 --until 5 --max-instant 10000", status=BAD_INPUT)
        self.assert_mentions(result.stderr, "never lets time pass", "at time 2", "Spin")
        self.simulate(model, "--runs 2 --steps 20000 --max-instant 10000", out="bounded")

    def test_memory_does_not_depend_on_jobs(self) -> None:
        model = "param N = 1 def Main = par i in 1..N: tau.print<i>"
        for jobs in ("1", "16"):
            flags = f"--runs 8 --sweep N=100000,5000000 --max-memory 20 --jobs {jobs}"
            self.simulate(model, flags, out=jobs, status=BAD_INPUT)
        self.assertEqual(self.column("runs", "end", "16"), ["done"] * 8 + ["error"] * 8)
        self.assert_same_files("1", "16")

    def test_bad_usage_makes_no_folder(self) -> None:
        for flags, reason in {
            "--until 5": "--runs is required",
            "--runs 1 --sweep strat=1,2": "did you mean 'start'",
            "--runs 1 --sweep start=1,2+": "expected",
            "--runs 1 --sweep start=1 -D start=2": "both set",
            "--runs 1 --sweep start=1..999 --sweep birth=1..999": "limit",
            "--runs 1 --shard 2/2": "from 0",
            "--runs 1 --until 1e9 --sample 1": "limit",
            "--precision y=1": "no measure 'y'",
            "--runs 1 --stop X": "at X",
        }.items():
            with self.subTest(flags):
                self.assertIn(reason, self.simulate(BIRTH_DEATH, flags, status=BAD_INPUT).stderr)
                self.assertFalse((self.folder / "out").exists())


class Report(SimulationTest):
    def test_it_has_each_plot_and_keeps_text_as_text(self) -> None:
        model = BIRTH_DEATH + 'param tag = "" // </pre><img src=x>'
        self.simulate(model, '--runs 20 --until 5 --sample 1 --sweep birth=0.1,0.2 --sweep tag="<b>&",other')
        page = (self.folder / "out" / "report.html").read_text()
        plots = [ElementTree.fromstring(svg).get("aria-label") for svg in re.findall("<svg.*?</svg>", page)]
        self.assertEqual(
            plots,
            ["x over time", "x against birth", "x against tag", "x against birth and tag"]
            + ["histogram of x", "how the runs ended"],
        )
        self.assertNotRegex(page, r"<img|<b>|https?:|\bnan\b|\binf\b")
        self.assertIn("&lt;img src=x&gt;", page)

    def test_its_command_makes_the_same_files(self) -> None:
        self.simulate(BIRTH_DEATH, "--until 5 --sweep start=1..3 --runs 5 --seed 9", "--stop", "count(X) = 4")
        page = (self.folder / "out" / "report.html").read_text()
        self.nupi(*shlex.split(re.findall("<pre>nupi (.*)</pre>", page)[0]))
        self.assert_same_files("out", "DIR")
