"""nupi verify: what it checks, its statuses and evidence, and the worked examples."""

import json
import signal
import time

from nupi_test import BAD_INPUT, FINE, MODEL_AT_FAULT, NO_ANSWER, ROOT, CommandTest

EXAMPLES = ROOT / "specs" / "examples"
COUNTING = "def Count(n) = tau.Count(n + 1)\ndef Main = Count(0)\n"
LAMP = """observe on, off, smoke
def Dark = on<>.Lit
def Lit = off<>.Dark + tau.Lit
def Burnt = smoke<>.0
def Main = Dark
property lights = AG (at Dark -> AX at Lit)
property dims = AG (at Lit -> AF at Dark)
"""


class VerifyTest(CommandTest):
    def verdicts(self, *arguments: str, status: int) -> dict[str, str]:
        found = self.nupi("verify", *arguments, "--json", status=status).json["properties"]
        return {entry["name"]: "vacuous" if entry["vacuous"] else entry["verdict"] for entry in found}


class Choice(VerifyTest):
    def test_formulas_come_before_properties_and_those_before_deadlock(self) -> None:
        lamp = self.write(LAMP)
        self.assertEqual(self.verdicts(lamp, "--ctl", "EF at Lit", status=FINE), {"EF at Lit": "holds"})
        self.assertEqual(self.verdicts(lamp, status=MODEL_AT_FAULT), {"lights": "holds", "dims": "fails"})
        self.assertEqual(self.verdicts(lamp, "--property", "lights", status=FINE), {"lights": "holds"})
        stuck = self.write("def Main = (new c) c()")
        self.assertEqual(self.verdicts(stuck, status=MODEL_AT_FAULT), {"AG not deadlock": "fails"})

    def test_a_name_that_the_model_lacks_is_an_error(self) -> None:
        lamp = self.write(LAMP)
        for flag, text in (("--ctl", "AG not at Lot"), ("--ctl", "EF did of<>"), ("--property", "light")):
            self.assertEqual(self.nupi("verify", lamp, flag, text, status=BAD_INPUT).stdout, "")


class Remarks(VerifyTest):
    def test_vacuity_and_unasked_deadlocks_are_told_but_set_no_status(self) -> None:
        result = self.nupi("verify", self.write(LAMP), "--ctl", "AG (did smoke<> -> false)")
        self.assertIn("holds, but is vacuous: 'did smoke<>' never holds", result.stdout)
        result = self.nupi("verify", self.write("def Main = tau.(new c) c()"), "--ctl", "AG true", "--json")
        self.assertEqual((result.json["states"], result.json["deadlocks"]), (2, 1))
        self.assertIn("can deadlock", result.stderr)

    def test_one_constraint_over_a_range_draws_a_warning(self) -> None:
        model = self.write(LAMP + "fairness forall i in 1..2: did off<>")
        self.assert_mentions(self.nupi("verify", model).stderr, "model.pi:8:1: warning", "true => f")


class Evidence(VerifyTest):
    def test_a_lasso_says_which_part_fails_where(self) -> None:
        lines = self.nupi("verify", self.write(LAMP), "--property", "dims", status=MODEL_AT_FAULT).lines
        starts = [
            "dims: fails",
            "1. Dark",
            "here 'at Lit' holds",
            "here 'AF at Dark' is false",
            "the loop starts",
            "2. Lit",
            "this is again the state before step 2",
        ]
        self.assertEqual(
            [line.strip()[: len(start)] for line, start in zip(lines, starts, strict=True)], starts
        )

    def test_failures_and_witnesses_have_traces_and_other_successes_have_none(self) -> None:
        formulas = ["AG not did off<>", "EF at Lit", "AG true", "at Lit"]
        flags = [word for formula in formulas for word in ("--ctl", formula)]
        found = self.nupi("verify", self.write(LAMP), *flags, "--json", status=MODEL_AT_FAULT).json[
            "properties"
        ]
        self.assertEqual([None if p["trace"] is None else len(p["trace"]) for p in found], [2, 1, None, 0])

    def test_a_false_comparison_gives_its_counts(self) -> None:
        result = self.nupi("verify", EXAMPLES / "peterson_broken.pi", status=MODEL_AT_FAULT)
        self.assertIn("here 'count(Critical) <= 1' is false, as 'count(Critical)' is 2", result.stdout)

    def test_a_trace_has_real_private_names_though_states_were_merged(self) -> None:
        model = self.write("def Main = (new a) Fresh(a)\ndef Fresh(a) = print<a>.(new a) Fresh(a)")
        self.nupi("verify", model, "--ctl", "AX AX AX false", "--trace", "why.jsonl", status=MODEL_AT_FAULT)
        steps = [json.loads(line) for line in (self.folder / "why.jsonl").read_text().splitlines()[1:]]
        self.assertEqual(len({step["values"][0] for step in steps}), 3)

    def test_step_opens_the_trace(self) -> None:
        model = str(EXAMPLES / "philosophers_broken.pi")
        self.nupi("verify", model, "-D", "N=3", "--trace", "why.jsonl", status=MODEL_AT_FAULT)
        result = self.nupi("step", model, "-D", "N=3", "--replay", "why.jsonl", status=None)
        self.assertNotEqual(result.status, BAD_INPUT)
        self.assertIn("deadlock", result.stdout.lower())

    def test_no_trace_is_written_without_evidence(self) -> None:
        result = self.nupi("verify", self.write(LAMP), "--property", "lights", "--trace", "why.jsonl")
        self.assertIn("No trace", result.stderr)
        self.assertFalse((self.folder / "why.jsonl").exists())


class Limits(VerifyTest):
    def test_a_failure_comes_before_no_answer(self) -> None:
        flags = [self.write(COUNTING), "--max-states", "50", "--ctl", "AG not deadlock"]
        self.assertEqual(list(self.verdicts(*flags, status=NO_ANSWER).values()), ["unknown"])
        both = self.verdicts(*flags, "--ctl", "AG not at Count(9)", status=MODEL_AT_FAULT)
        self.assertEqual(list(both.values()), ["unknown", "fails"])

    def test_ctrl_c_keeps_the_verdicts_that_are_known(self) -> None:
        # The long unfolding makes the counterexample's machine look for Ctrl-C too.
        model = "def Long(n) = if n > 0 then Long(n - 1) else Count(0)\ndef Count(n) = tau.Count(n + 1)\n"
        model += "def Main = tau.Long(3000000)"
        formulas = ["--ctl", "AG not at Count(3)", "--ctl", "AG not deadlock"]
        process = self.start("verify", self.write(model), *formulas, "--json", "--trace", "why.jsonl")
        while len(list(self.folder.iterdir())) < 2 and process.poll() is None:  # The trace's temporary file.
            time.sleep(0.01)
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
        found = json.loads(process.communicate()[0])
        self.assertEqual(found["limit"], "interrupted")
        if found["states"] > 4:  # Unless the machine was too busy to come so far.
            self.assertEqual([entry["verdict"] for entry in found["properties"]], ["fails", "unknown"])


class Examples(VerifyTest):
    # With the flags under which the broken variant fails, and the properties that it loses.
    BROKEN: dict[str, tuple[list[str], set[str]]] = {
        "philosophers": ([], {"no_deadlock", "nobody_starves"}),
        "peterson": ([], {"exclusion"}),
        "alternating_bit": (["--untimed"], {"delivered_in_order", "delivered_once"}),
        "handover": ([], {"no_deadlock", "both_stay_in_reach", "handovers_finish"}),
    }

    def test_all_their_properties_hold_and_none_is_vacuous(self) -> None:
        for name in self.BROKEN:
            for flags in (["--jobs", "1"], ["--untimed"]):
                self.assertEqual(
                    set(self.verdicts(str(EXAMPLES / f"{name}.pi"), *flags, status=FINE).values()), {"holds"}
                )

    def test_the_broken_variants_fail(self) -> None:
        for name, (flags, lost) in self.BROKEN.items():
            found = self.verdicts(str(EXAMPLES / f"{name}_broken.pi"), *flags, status=MODEL_AT_FAULT)
            self.assertEqual({name for name, verdict in found.items() if verdict != "holds"}, lost)
