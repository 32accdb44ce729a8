"""nupi explore: counts, limits, refusals and the exported graphs."""

import re
import signal
import time

from nupi_test import BAD_INPUT, NO_ANSWER, ROOT, CommandTest

PHILOSOPHERS = ROOT / "tools" / "bench" / "workloads" / "philosophers.pi"
PILING = "def Producer = tau.(job<> | Producer)\ndef Main = Producer\n"
COUNTING = "def Count(n) = tau.Count(n + 1)\ndef Main = Count(0)\n"


class Counts(CommandTest):
    def test_a_deadlock_is_data(self) -> None:
        self.assertEqual(
            self.nupi("explore", PHILOSOPHERS, "-D", "N=3").stdout, "26 states, 51 transitions, 1 deadlock\n"
        )
        found = self.nupi("explore", PHILOSOPHERS, "-D", "N=3", "--json").json
        self.assertEqual(found, {"states": 26, "transitions": 51, "deadlocks": 1, "complete": True})

    def test_untimed_lets_a_timeout_come_early(self) -> None:
        model = "def Main = (new c)(after(1).c<>.print<sent> | (c().0 + after(2).0))"
        self.assertEqual(self.nupi("explore", "-", "--json", stdin=model).json["deadlocks"], 0)
        self.assertEqual(self.nupi("explore", "-", "--json", "--untimed", stdin=model).json["deadlocks"], 1)


class Limits(CommandTest):
    def test_a_graph_of_just_the_allowed_size_is_complete(self) -> None:
        self.nupi("explore", PHILOSOPHERS, "-D", "N=3", "--max-states", "26")
        found = self.nupi(
            "explore", PHILOSOPHERS, "-D", "N=3", "--max-states", "25", "--json", status=NO_ANSWER
        ).json
        self.assertEqual((found["complete"], found["limit"]), (False, "states"))
        self.assertLessEqual(found["states"], 25)

    def test_it_says_what_keeps_growing(self) -> None:
        for model, growth in (
            (PILING, "model.pi:1:21: note: messages on 'job' pile up at line 1"),
            (COUNTING, "'n' in Count keeps taking new values"),
            ("def Main = after(1).print<now>.Main", "the clock is part of the state"),
        ):
            result = self.nupi(
                "explore", self.write(model), "--max-states", "500", "--json", status=NO_ANSWER
            )
            self.assertEqual(result.json["deadlocks"], 0)
            self.assert_mentions(result.stderr, "not complete", growth)

    def test_each_limit_stops_an_endless_search(self) -> None:
        for flag, value, limit in (("--max-memory", "20", "memory"), ("--max-time", "0.2", "time")):
            found = self.nupi("explore", self.write(COUNTING), flag, value, "--json", status=NO_ANSWER).json
            self.assertEqual((found["complete"], found["limit"]), (False, limit))

    def test_the_limits_hold_within_one_state_of_millions_of_steps(self) -> None:
        pairs = "def Main = par i in 1..3000: (c<i>.0 | c(x).print<x, i>)"
        for model in (pairs, "def Main = draw x ~ uniform_int(1, 10000000).print<x>"):
            for flag, value, limit in (("--max-memory", "150", "memory"), ("--max-time", "0.1", "time")):
                result = self.nupi("explore", self.write(model), flag, value, "--json", status=NO_ANSWER)
                self.assertEqual((result.json["limit"], result.json["states"]), (limit, 0))

    def test_it_stops_cleanly_when_the_system_has_little_memory(self) -> None:
        for model in (self.write(COUNTING), str(PHILOSOPHERS)):
            found = self.nupi(
                "explore", model, "--json", "--jobs", "2", status=NO_ANSWER, memory=120 << 20
            ).json
            self.assertEqual(found["limit"], "memory")

    def test_ctrl_c_gives_what_is_known(self) -> None:
        process = self.start("explore", self.write(COUNTING), "--out", "graph.aut")
        while len(list(self.folder.iterdir())) < 2 and process.poll() is None:  # The graph's temporary file.
            time.sleep(0.01)
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
        self.assertEqual(process.returncode, NO_ANSWER)
        self.assert_mentions(out + err, "0 deadlocks so far", "interrupted")


class Errors(CommandTest):
    def test_what_has_no_exact_graph_is_refused_at_its_place(self) -> None:
        draw = self.nupi(
            "explore", self.write("def Main = tau.draw x ~ uniform(0, 1).print<x>"), status=BAD_INPUT
        )
        self.assert_mentions(draw.stderr, "model.pi:1:16: error", "endlessly many values")
        race = self.write("def Main = tau@2.0 | after(1).0")
        self.assert_mentions(
            self.nupi("explore", race, status=BAD_INPUT).stderr, "model.pi:1:22: error", "--untimed"
        )
        self.assertEqual(self.nupi("explore", race, "--untimed", "--json").json["states"], 4)

    def test_a_run_time_error_comes_with_a_shortest_run_and_writes_no_graph(self) -> None:
        model = self.write("def Main = tau.Main + draw x ~ uniform_int(0, 2).print<1 div x>")
        result = self.nupi("explore", model, "--out", "graph.dot", "--json", status=BAD_INPUT)
        self.assertEqual(result.json["diagnostics"][0]["code"], "division-by-zero")
        self.assert_mentions(
            result.stderr, "in 2 steps", "gets 0", "2. Main tries print<1 div x>, and that step fails"
        )
        self.assertEqual([path.name for path in self.folder.iterdir()], ["model.pi"])

    def test_an_unknown_format_is_refused(self) -> None:
        self.assertIn(
            ".dot or .aut", self.nupi("explore", PHILOSOPHERS, "--out", "g.png", status=BAD_INPUT).stderr
        )


class Graphs(CommandTest):
    def export(self, model: str, name: str, *flags: str, status: int = 0) -> str:
        self.nupi("explore", self.write(model), "--out", name, *flags, status=status)
        return (self.folder / name).read_text(encoding="utf-8")

    def test_aldebaran_labels_show_public_messages_and_hide_the_rest(self) -> None:
        model = 'observe out\ndef Main = (new c)(c<>.0 | c().out<c, "a \\"b\\"">.0)'
        lines = self.export(model, "graph.aut").splitlines()
        self.assertEqual(lines[:2], ["des (0,2,3)", '(0,"tau",1)'])
        self.assertRegex(lines[2], r'^\(1,"out<#1, [^"]*a[^"]*b[^"]*>",2\)$')

    def test_a_cut_off_state_does_not_look_like_a_deadlock(self) -> None:
        lines = self.export(COUNTING, "graph.aut", "--max-states", "2", status=NO_ANSWER).splitlines()
        self.assertEqual(lines, ["des (0,2,2)", '(0,"tau",1)', '(1,"cut_off",1)'])
        picture = self.export(COUNTING, "graph.dot", "--max-states", "2", status=NO_ANSWER)
        self.assertEqual((picture.count("dashed"), picture.count("red")), (1, 0))

    def test_dot_keeps_the_private_names_of_equal_processes_apart(self) -> None:
        picture = self.export("def Main = par i in 1..2: (new c) c()", "graph.dot")
        self.assert_mentions(picture, "c = #1", "c = #2")

    def test_dot_describes_each_state_and_marks_the_deadlock(self) -> None:
        picture = self.export(PHILOSOPHERS.read_text(encoding="utf-8"), "graph.dot", "-D", "N=3")
        self.assertEqual(len(re.findall(r"^  \d+ \[label=", picture, re.MULTILINE)), 26)
        self.assertEqual(len(re.findall(r"^  \d+ -> \d+ ", picture, re.MULTILINE)), 51)
        self.assertEqual(picture.count("color=red"), 1)
        self.assertIn("Think: up[i]<> with i = 0", picture)
