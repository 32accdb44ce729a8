"""`nupi step` from a script, and traces."""

import json
import shutil
import subprocess

from nupi_test import BAD_INPUT, FINE, MODEL_AT_FAULT, CommandTest, Result

ASKING = """
def Client(id) = (new r) ask<id, r>.r(x).print<id, x>
def Server = !ask(n, r).draw d ~ uniform_int(1, 3).after(d).r<n * d>
def Main = Server | par i in 1..3: Client(i)
"""


class StepTest(CommandTest):
    def step(self, model: str, commands: str, *arguments: str, status: int = FINE) -> Result:
        return self.nupi("step", self.write(model), *arguments, stdin=commands, status=status)

    def test_lists_takes_and_shows_what_changed(self) -> None:
        self.assertEqual(
            self.step("def A = (new r) c<r>\ndef B = c(x).print<x>\ndef Main = A | B", "1\n1\n").lines,
            [
                "after 0 steps, at time 0: 1 enabled",
                "  1. A sends r#1 to B on c, extruding the scope of r#1  (model.pi:1 -> 2)",
                "step 1: A sends r#1 to B on c, extruding the scope of r#1  (model.pi:1 -> 2)",
                "  - A: c<r#1>",
                "  - B: c(x).print<x>",
                "  + B: print<r#1>",
                "after 1 step, at time 0: 1 enabled",
                "  1. B prints r#1  (model.pi:2)",
                "r#1",
                "step 2: B prints r#1  (model.pi:2)",
                "  - B: print<r#1>",
                "done after 2 steps, at time 0",
            ],
        )

    def test_a_state_writes_a_long_list_once_and_loads_again(self) -> None:
        model = "def Main = (new c) let xs = [c[i] for i in [1..60]] in par i in 0..2: tau.print<len(xs) + i>"
        state = self.step(model, "", "--json").json["state"]
        self.assertEqual(state.count("[60]"), 1)
        again = self.nupi("run", self.write(f"def Main =\n{state}\n", "again.pi"))
        self.assertEqual(sorted(again.lines), ["60", "61", "62"])

    def test_a_trace_replays_after_a_rate_was_edited(self) -> None:
        model = "param R = 1\ndef Main = par i in 1..20: tau@(R * i).print<i>"
        logged = self.nupi("run", self.write(model), "--trace", "t.jsonl").lines
        for flags in ((), ("-D", "R=2")):
            replayed = self.step(model, "", "--replay", "t.jsonl", "--json", *flags)
            self.assertEqual(replayed.json["output"], logged)

    def test_back_forward_and_quit(self) -> None:
        model = "def Main = print<a>.print<b> + print<c>"
        self.assertEqual(self.step(model, "1\n1\nback 2\nforward\nquit\n1\n", "--json").json["output"], ["a"])
        self.assertEqual(self.step(model, "1\nback\n2\nforward\n", "--json").json["output"], ["c"])

    def test_a_mistyped_command_changes_nothing(self) -> None:
        slips = (
            "bak|9|0|2 7|run x|run -1|run 1e3|back x|goto 9|until Clint|wait 1|add Foo(|save|page 9|quit now"
        )
        before = self.step(ASKING, "1\n", "--json")
        after = self.step(ASKING, "1\n" + slips.replace("|", "\n"), "--json")
        self.assertEqual(after.json, before.json)
        self.assertEqual(after.stderr.count("error:"), len(slips.split("|")))
        self.assert_mentions(after.stderr, "did you mean 'back'?", "did you mean 'Client'?")

    def test_a_script_saved_on_windows(self) -> None:
        self.assertEqual(self.step(ASKING, "\ufeff1\r\n\r\n// note\r\nrun 2 \r\n", "--json").json["steps"], 3)

    def test_long_lists_are_paged_and_filtered(self) -> None:
        model = "def A(i) = c<i>\ndef B(j) = c(x).print<x, j>\ndef Main = par i in 1..2000: (A(i) | B(i))"
        result = self.step(model, "more\npage 80000\nfilter B(7)\n1999\n1\n", "--page-size", "50")
        self.assert_mentions(result.stdout, "4000000 enabled", " 51. A(1) sends 1 to B(51)", "\n1999 7\n")
        self.assertIn("4000000. A(2000) sends 2000 to B(2000)", result.stdout)

    def test_a_script_gets_whole_lists_up_to_ten_thousand(self) -> None:
        model = "param N = 100\ndef A(i) = c<i>\ndef B(j) = c(x).0\ndef Main = par i in 1..N: (A(i) | B(i))"
        self.assertEqual(len(self.step(model, "").lines), 1 + 10_000)
        self.assertIn("page 1 of 2", self.step(model, "", "-D", "N=101").lines[-1])
        self.assertIn("page 1 of 200", self.step(model, "why", "--page-size", "1").lines[-1])

    def test_steps_that_would_read_alike_are_told_apart(self) -> None:
        for body, details in [
            ("(tau.a<> | tau.b<>) + tau.d<>", ["in tau.a<>", "in tau.b<>", "in tau.d<>"]),
            ("par i in 1..3: tau.print<i>", ["in tau.print<1>", "in tau.print<2>", "in tau.print<3>"]),
            ("c<> | c().a<> | c().b<>", ["received in c().a<>", "received in c().b<>"]),
            (f"par i in 1..2: {'tau.' * 30}a<i>", ["with i = 1", "with i = 2"]),
            ("tau.a<> + tau.a<>", ["at column 12", "at column 22"]),
            ("par i in 1..2: tau.a<>", ["copy 1", "copy 2"]),
        ]:
            with self.subTest(body):
                lines = self.step(f"def Main = {body}", "").lines[1:]
                self.assertEqual([line.partition(", ")[2].partition("  (")[0] for line in lines], details)

    def test_breakpoints_time_draws_and_additions(self) -> None:
        result = self.step(ASKING, "break print\nrun\ndelete 1\nadd Client(9)\nuntil time 50\n", "--json")
        self.assertIn("at a message on print", result.stderr)
        self.assertEqual((len(result.json["output"]), result.json["end"]), (4, "done"))
        timed = self.step(
            "def Main = draw d ~ uniform(1, 9).after(d).print<now>", "1 4\nwait 1.5\n", "--json"
        ).json
        self.assertEqual((timed["time"], timed["state"]), (1.5, "  after(2.5).print<now>  // Main"))

    def test_untimed_offers_the_early_timeout(self) -> None:
        self.assertIn("2 enabled", self.step("def Main = c<> | c().0 + after(9)", "", "--untimed").stdout)

    def test_an_error_in_the_model_can_be_stepped_around(self) -> None:
        result = self.step("def Main = print<1 div 0> + print<ok>", "1\n2\n", status=BAD_INPUT)
        self.assertIn("this step will fail", result.stdout)
        self.assertIn("ok", result.lines)
        self.assertTrue(result.stderr.startswith("model.pi:1:"))

    def test_the_model_is_never_overwritten(self) -> None:
        self.step(ASKING, "save model.pi\n", status=BAD_INPUT)
        self.nupi("run", "model.pi", "--trace", "./model.pi", status=BAD_INPUT)
        self.assertEqual((self.folder / "model.pi").read_text(), ASKING)

    def test_exports(self) -> None:
        self.step(ASKING, "run 4\nexport a.puml\nexport mermaid my chart.txt\nexport a.dot\n")
        self.assertIn('participant "Server"', (self.folder / "a.puml").read_text())
        self.assertIn("->>", (self.folder / "my chart.txt").read_text())
        if shutil.which("dot"):
            drawn = subprocess.run(
                ["dot", "-Tsvg", "a.dot"], cwd=self.folder, capture_output=True, check=True
            )
            self.assertIn(b"Client(2)", drawn.stdout)


class TraceTest(CommandTest):
    def replay(self, *arguments: str, stdin: str = "", status: int = FINE) -> Result:
        return self.nupi("step", "model.pi", "--replay", "t.jsonl", *arguments, stdin=stdin, status=status)

    def test_run_and_step_write_the_same_trace(self) -> None:
        plain = self.nupi("run", self.write(ASKING), "--seed", "5")
        self.assertEqual(self.nupi("run", "model.pi", "--seed", "5", "--trace", "t.jsonl"), plain)
        self.nupi("step", "model.pi", "--seed", "5", stdin="run 100\nsave s.jsonl\n")
        self.assertEqual((self.folder / "s.jsonl").read_text(), (self.folder / "t.jsonl").read_text())
        self.assertEqual(self.replay("--seed", "6", "--json").json["output"], plain.lines)
        self.assertEqual(self.replay("--at", "2", "--json", stdin="forward\n").json["steps"], 3)
        self.assertIn("no step 99", self.replay("--at", "99", status=BAD_INPUT).stderr)

    def test_a_run_with_measures_is_traced_up_to_its_stop(self) -> None:
        self.write(ASKING + "measure asked = events(ask<_, _>)")
        run = self.nupi("run", "model.pi", "--stop", "steps = 7", "--trace", "t.jsonl", "--json").json
        self.assertEqual((run["steps"], self.replay("--json").json["steps"]), (7, 7))

    def test_an_untimed_counterexample_replays(self) -> None:
        self.write("def Main = c<>.tau | c().0 + after(9)")
        self.nupi("verify", "model.pi", "--untimed", "--trace", "t.jsonl", status=MODEL_AT_FAULT)
        self.assertEqual(self.replay("--json").json["end"], "deadlock")

    def test_a_trace_remembers_its_settings(self) -> None:
        self.write("param N = 1\ndef P = print<0>\ndef Other = P\ndef Main = 0")
        self.write("override def P = print<N>", "more.pi")
        self.nupi(
            "run", "model.pi", "-D", "N=2", "--main", "Other", "--with", "more.pi", "--trace", "t.jsonl"
        )
        self.assertEqual(self.replay("--json").json["output"], ["2"])
        self.assertIn("it now sends 3", self.replay("-D", "N=3", status=BAD_INPUT).stderr)

    def test_a_trace_says_where_it_parts_and_opens_there(self) -> None:
        self.nupi("run", self.write("def Main = tau.tau.c().0"), "--trace", "t.jsonl", status=MODEL_AT_FAULT)
        self.assertIn("deadlock after 2 steps", self.replay().stdout)
        self.write("def Main = tau.print<1>")
        result = self.replay("--json", status=BAD_INPUT)
        self.assertIn("t.jsonl:3:1: error: the trace parts from the model at step 2", result.stderr)
        self.assertEqual(result.json["steps"], 1)

    def test_the_trace_of_a_failed_run_leads_to_the_error(self) -> None:
        self.write("def Main = c<0> | c(x).print<1 div x>")
        self.nupi("run", "model.pi", "--trace", "t.jsonl", status=BAD_INPUT)
        self.assert_mentions(
            self.replay(status=BAD_INPUT).stderr, "ends in an error at step 2", "model.pi:1:"
        )

    def test_so_does_the_trace_of_a_failed_search(self) -> None:
        self.nupi("verify", self.write("def Main = print<1 div 0>"), "--trace", "t.jsonl", status=BAD_INPUT)
        self.assertIn("ends in an error at step 1: Main prints ?", self.replay(status=BAD_INPUT).stderr)

    def test_loops_and_notes_are_shown_and_kept(self) -> None:
        self.nupi("run", self.write("def Main = tau.Main"), "--steps", "2", "--trace", "t.jsonl")
        lines = [json.loads(line) for line in (self.folder / "t.jsonl").read_text().splitlines()]
        lines[2] |= {"starts_loop": True, "notes": ["look here"]}
        self.write("\ufeff" + "".join(json.dumps(line) + "\r\n\r\n" for line in lines), "t.jsonl")
        self.assert_mentions(self.replay(stdin="save s.jsonl").stdout, "the loop starts here", "look here")
        self.assertEqual(
            [json.loads(line) for line in (self.folder / "s.jsonl").read_text().splitlines()], lines
        )

    def test_a_damaged_trace_is_refused_with_its_place(self) -> None:
        self.nupi("run", self.write(ASKING), "--trace", "t.jsonl")
        good = (self.folder / "t.jsonl").read_text()
        for text, message in [
            ("", "1:1: error: this trace is empty"),
            (ASKING, "2:1: error: this is not a trace"),
            (good.replace('"version":1', '"version":2'), "1:1: error: this trace has version 2"),
            (good.replace('"step":1,', '"step":-1,'), "2:1: error: the field 'step' is not a count"),
            (good.replace('"step":1,', '"step":7,'), "step 1 should come next"),
            (good[:-20], "not one whole JSON object"),
        ]:
            with self.subTest(message):
                self.write(text, "t.jsonl")
                self.assertIn(message, self.replay(status=BAD_INPUT).stderr)
