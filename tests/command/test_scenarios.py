"""`nupi test`: verdicts, explanations and reports."""

import itertools
import random
import shlex
import shutil
from typing import Any
from xml.etree import ElementTree

from nupi_test import BAD_INPUT, MODEL_AT_FAULT, NO_ANSWER, ROOT, CommandTest

SCENARIOS = ROOT / "tests" / "scenarios"
PASSES = 'test "one" goal "first" { run a<1> expect a<1> }\n'
FAILS = 'test "two <&> \\"q\\"" { run a<1> expect a<2> }\n'
WIDE = """
def Walk(i, n) = if n > 0 then tau.Walk(i, n - 1)
test "wide" { run (par i in 1..4: Walk(i, 6)) ; a<> expect a<> }
"""


class Verdicts(CommandTest):
    def test_each_step_means_what_its_test_says(self) -> None:
        tests = self.nupi("test", SCENARIOS / "steps.pi", "--json", status=BAD_INPUT).json["tests"]
        self.assertEqual(len(tests), (SCENARIOS / "steps.pi").read_text().count('\ntest "'))
        self.assertEqual({t["name"]: t["verdict"] for t in tests}, {t["name"]: t["goal"] for t in tests})

    def test_any_order_passes_just_if_each_line_can_have_its_own_message(self) -> None:
        chance = random.Random(1)
        tests, verdicts = [], []
        for number in range(300):
            size = chance.randint(2, 4)
            messages = [(chance.choice("12"), chance.choice("12")) for _ in range(size)]
            lines = [(chance.choice("12__"), chance.choice("12__")) for _ in range(size)]
            fit = any(
                all(p in (m, "_") for line, message in zip(lines, order) for p, m in zip(line, message))
                for order in itertools.permutations(messages)
            )
            form = "a<{}, {}>" if any(first == "_" for first, _ in lines) else "a[{}]<{}>"
            sent = " | ".join(form.format(*message) for message in messages)
            expected = " ".join("expect " + form.format(*line) for line in lines)
            tests.append(f'test "{number}" {{ run {sent} any order {{ {expected} }} }}\n')
            verdicts.append("passed" if fit else "failed")
        results = self.nupi("test", self.write("".join(tests)), "--json", status=MODEL_AT_FAULT).json["tests"]
        self.assertEqual([result["verdict"] for result in results], verdicts)

    def test_a_replay_speaks_of_the_test_and_not_of_its_parts(self) -> None:
        model = self.write('test "t" { run go(x).after(2).a<x> send go<1> expect a<1> within 1 }')
        trace = self.nupi("test", model, "--json", status=MODEL_AT_FAULT).json["tests"][0]["trace"]
        self.assertEqual(
            self.nupi("step", model, "--replay", trace).lines[:4],
            [
                "step 1: the test sends 1 to the tested process on go  (model.pi:1 -> 1)",
                "step 2, time 1: the test lets time pass  (model.pi:1)",
                "step 3, time 1: the test lets time pass  (model.pi:1)",
                "step 4, time 1: the test checks its clock  (model.pi:1 -> 1)",
            ],
        )

    def test_every_failure_replays(self) -> None:
        for test in self.nupi("test", SCENARIOS / "steps.pi", "--json", status=BAD_INPUT).json["tests"]:
            if test["verdict"] == "failed":
                with self.subTest(test["name"]):
                    self.nupi("step", test["file"], "--replay", test["trace"])

    def test_a_replay_ends_at_the_test_that_failed(self) -> None:
        model = self.write(PASSES + FAILS)
        trace = self.nupi("test", model, "--json", status=MODEL_AT_FAULT).json["tests"][0]["trace"]
        result = self.nupi("step", model, "--replay", trace, stdin="why")
        self.assertIn("model.pi:2:6: stuck: this test has failed", result.lines)
        self.assertNotIn("model.pi:1", result.stdout)

    def test_main_is_checked_and_changes_no_verdict(self) -> None:
        model = self.write("def Echo = a<2>\n" + PASSES)
        self.nupi("test", model, "--main", "Echo")
        self.assertIn("did you mean", self.nupi("test", model, "--main", "Eco", status=BAD_INPUT).stderr)

    def test_the_replay_hint_works_for_standard_input(self) -> None:
        result = self.nupi("test", "-", stdin=FAILS, status=MODEL_AT_FAULT)
        hint = result.stdout.partition("replay:   nupi ")[2].splitlines()[0]
        self.assertIn("this test has failed", self.nupi(*shlex.split(hint), stdin=FAILS).stdout)

    def test_shown_tests_keep_their_verdicts(self) -> None:
        def verdicts(file: Any) -> list[tuple[str, str, int]]:
            tests = self.nupi("test", file, "--json", status=None).json["tests"]
            return [(t["name"], t["verdict"], t["states"]) for t in tests]

        for file in SCENARIOS / "steps.pi", ROOT / "specs" / "barrier" / "faulty_crossings.pi":
            for form in "text", "unicode":
                shown = self.write(self.nupi("show", file, "--as", form).stdout)
                self.assertEqual(verdicts(shown), verdicts(file))

    def test_the_shipped_scenarios_pass_under_every_schedule(self) -> None:
        report = self.nupi("test", ROOT / "specs", "--json").json
        self.assertEqual({test["verdict"] for test in report["tests"]}, {"passed"})
        self.assertEqual([b for b in report["unreached"] if b["file"].endswith("barrier.pi")], [])

    def test_a_space_too_large_is_sampled_or_unknown(self) -> None:
        file = self.write(WIDE)
        self.assertIn("passed  wide", self.nupi("test", file).stdout)
        sampled = self.nupi("test", file, "--max-states", "50", "--runs", "30").stdout
        self.assertIn("sampled wide (no failure in 30 random runs; there are more than 50 states)", sampled)
        unsampled = self.nupi("test", file, "--max-states", "50", "--runs", "0", status=NO_ANSWER).stdout
        self.assertIn("unknown wide", unsampled)

    def test_a_run_with_no_end_is_unknown(self) -> None:
        file = self.write('def C(n) = tau.if n < 0 then a<> else C(n + 1)\ntest "t" { run C(0) expect a<> }')
        result = self.nupi("test", file, "--max-states", "50", "--steps", "100", status=NO_ANSWER)
        self.assertIn("no verdict after 100 steps", result.stdout)


class Explanations(CommandTest):
    def failure(self, *arguments: Any) -> Any:
        return self.nupi("test", *arguments, "--json", status=MODEL_AT_FAULT).json["tests"][0]["failure"]

    def test_a_barrier_that_turns_the_light_off_early(self) -> None:
        shutil.copy(ROOT / "specs" / "barrier" / "scenarios.pi", self.folder)
        right = (ROOT / "specs" / "barrier" / "barrier.pi").read_text()
        early = right.replace("light<off>.", "").replace("motor<open>.", "motor<open>.after(1).light<off>.")
        self.write(early, "barrier.pi")
        failure = self.failure("scenarios.pi", "--filter", "only when the arm is up")
        self.assertEqual(failure["expected"], "quiet for 2, from time 0")
        self.assertRegex(failure["came"], r"^light<off> at time 1, from Barrier_Closed \(barrier.pi:\d+\)$")
        self.assertEqual(
            [event["text"] for event in failure["story"]][:4],
            [
                "Barrier is now Closed",
                "the test sends request<open>",
                "the test receives motor<open>",
                "the test receives light<off>",
            ],
        )

    def test_a_race_that_random_runs_miss(self) -> None:
        race = SCENARIOS / "race.pi"
        self.assertIn("sampled", self.nupi("test", race, "--max-states", "1", "--runs", "200").stdout)
        failure = self.failure(race)
        self.assertEqual(failure["expected"], "sorry<>")
        self.assertTrue(failure["came"].startswith("sold<> at time 0"))
        reads = [event["text"] for event in failure["story"] if "look<1>" in event["text"]]
        self.assertEqual(reads, ["Stock sends look<1> to Quick", "Stock sends look<1> to Sell"])
        self.assertEqual(failure, self.failure(race, "--jobs", "1"))

    def test_what_did_not_happen(self) -> None:
        for body, expected, came in [
            ("run after(2).a<> expect a<> within 1", "a<> within 1 of time 0", "nothing in that time"),
            ("run b().a<> new k send b<k>", "to send b<k>, with k = k#1", "nothing, and no step is possible"),
            ("run !tau | b().a<> expect a<>", "a<>", "a loop of 1 step"),
            ("run a<1> expect no a<_> wait 1", "no a<_>", "a<1> at time 0"),
            ("run a<1>.a<1> expect a<1>", "no more messages, and all to come to rest", "a<1> at time 0"),
        ]:
            failure = self.failure(self.write(f'test "t" {{ {body} }}'))
            self.assertEqual(failure["expected"], expected)
            self.assertIn(came, failure["came"])

    def test_unreached_branches_are_those_of_all_files_together(self) -> None:
        self.write("def A = go(x).(if x > 0 then up<> else down<>.down<>) + stop().bye<>", "t/agent.pi")
        self.write('import "agent.pi" test "up" { run A send go<1> expect up<> }', "t/one.pi")
        report = self.nupi("test", "t", "--json").json
        self.assertEqual([b["text"] for b in report["unreached"]], ["the case that x > 0 is false", "stop()"])
        self.assertEqual((report["reached"], report["branches"]), (3, 8))
        self.write('import "agent.pi" test "stop" { run A send stop<> }', "t/two.pi")
        report = self.nupi("test", "t", "--json").json
        self.assertEqual([b["text"] for b in report["unreached"]], ["the case that x > 0 is false", "bye<>"])


class Finding(CommandTest):
    def test_folders_may_hold_files_with_no_tests(self) -> None:
        self.write("override def Nothing = 0", "specs/overlay.pi")
        self.assertIn("no test was found", self.nupi("test", "specs", status=BAD_INPUT).stderr)
        self.write(PASSES, "specs/deep/a.pi")
        self.write('import "deep/a.pi"', "specs/b.pi")
        self.write(FAILS, "specs/.hidden/c.pi")
        self.assertEqual(len(self.nupi("test", "specs", "specs/deep/a.pi", "--json").json["tests"]), 1)

    def test_a_file_that_does_not_load_stops_no_other(self) -> None:
        self.write("/* " + PASSES, "specs/a.pi")
        self.write(PASSES, "specs/b.pi")
        tests = self.nupi("test", "specs", "missing.pi", "--json", status=BAD_INPUT).json["tests"]
        self.assertEqual([test["verdict"] for test in tests], ["error", "passed", "error"])

    def test_tests_may_come_by_with(self) -> None:
        model, tests = self.write("def A = a<1>"), self.write('test "t" { run A expect a<2> }', "t.pi")
        replay = self.nupi("test", model, "--with", tests, status=MODEL_AT_FAULT).stdout.split("nupi ")[-1]
        self.assertIn("step 1:", self.nupi(*replay.split()).stdout)

    def test_filter(self) -> None:
        file = self.write(PASSES + FAILS)
        self.nupi("test", file, "--filter", "one")
        self.nupi("test", file, "--filter", "firs")
        self.nupi("test", file, "--filter", "one", "--filter", "two", status=MODEL_AT_FAULT)
        self.nupi("test", file, "--filter", "three", status=BAD_INPUT)

    def test_junit(self) -> None:
        self.nupi("test", self.write(PASSES + FAILS), "--junit", "out.xml", status=MODEL_AT_FAULT)
        root = ElementTree.parse(self.folder / "out.xml").getroot()
        self.assertEqual([root.get(count) for count in ("tests", "failures", "errors")], ["2", "1", "0"])
        cases = {case.get("name"): case for case in root.iter("testcase")}
        self.assertEqual(cases["one"].get("classname"), "first")
        self.assertIn("expected: a<2>", cases['two <&> "q"'].findtext("failure", ""))
