"""The 15 claims about the PASS-BDI agent: that they hold, and that they would notice if they did not."""

import subprocess
import sys
from pathlib import Path

from nupi_test import MODEL_AT_FAULT, PATIENCE, ROOT, CommandTest

SPECS = ROOT / "specs" / "pass_bdi"

# For each file in defects/, the claim that it breaks and a property that says how.
DEFECTS = {
    "eq03": (1, "wakes_at_once"),
    "eq11": (10, "every_order"),
    "eq12": (9, "starts_at_the_first"),
    "eq14": (5, "nobody_is_asked"),
    "eq16": (7, "replans"),
    "eq17": (8, "no_new_round"),
    "eq21": (11, "consistent_is_stored"),
    "eq22": (11, "novel_is_learned"),
}

# Other ways to get the agent wrong, each with the claim and the property that must catch it.
TIMER = """def StateSleeping(id) = poke[id]().settle[id]().StateSleeping(id)
    + after(SLEEP_AFTER + {}).(SetSleeping(id) ; Asleep(id))"""
REVIEW = """idle def ExperienceLearn(id) =
    unreviewed[id]().after(LIFE + {}).open[id](K).Reorganise(id, reviewed(K)) ; ExperienceLearn(id)"""
SLIPS = [
    (1, "wakes_at_once", "param WAKE_TIME = 1"),
    (2, "sleeps_on_time", TIMER.format(1)),
    (2, "not_with_an_open_goal", TIMER.format(0)),
    (3, "never_early", TIMER.format(-1)),
    (3, "a_tie_ends_awake", "def SetActive(id) = tau + tau.SetState(id, active)"),
    (4, "granted", "def SetDividedState(id) = 0"),
    (4, "no_other_way_in", "def SetActive(id) = SetState(id, dividedstate)"),
    (6, "each_is_reached", "fun acquainted(K) = [ties(K)[0][1] for _ in take(ties(K), 1)]"),
    (7, "same_goal", "def Ignorance(id, g) = PlanProduce(id, something_else)"),
    (9, "in_order", "def SuccProc(id, g, x, k) = SimuProc(id, g, x, k)"),
    (9, "each_on_the_last_result", "def Proc(id, n, x, r) = r<x>"),
    (10, "every_order", "def SimuProc(id, g, x, k) = SuccProc(id, g, x, k)"),
    (10, "summary_last", "def Gather(id, c, parts, k) = c[1](part).GeneProc(id, [part], k)"),
    (11, "inconsistent_is_dropped", "fun rivals(K, item) = []"),
    (11, "familiar_is_not", "def CheckSeen(K, x, r) = r<novel>"),
    (12, "at_no_other_time", REVIEW.format(-1)),
    (12, "on_time", REVIEW.format(1)),
    (13, "to_its_own_requester", "def AgentServers(id) = !S[id](w, y).(answer<y> | Mix(id, w))"
     "  def Mix(id, w) = answer(y).(new sid) w<sid>.sid(a).Service(id, y, a)"),
    (14, "not_if_unable", "fun capable(K, g) = true"),
    (14, "adopted_if_able", "fun capable(K, g) = lacking_for(K, g) = []"),
    (15, "result_after_the_delay", "fun duration(id, plan) = 1"),
    (15, "one_result", "def ShowResult(id, b) = Output[id]<0, b>.Output[id]<0, b>"),
    (15, "adapts_and_tries_again", "def RepCap(id, g) = 0"),
]


def claim(number: int) -> Path:
    return SPECS / "claims" / f"claim{number:02}.pi"


class Claims(CommandTest):
    def failures(self, number: int, change: str | Path) -> list[str]:
        found = self.nupi("verify", claim(number), "--with", change, "--json", status=MODEL_AT_FAULT).json
        return [p["name"] for p in found["properties"] if p["verdict"] == "fails"]

    def test_each_holds_of_the_repaired_agent(self) -> None:
        for number in range(1, 16):
            with self.subTest(claim=number):
                found = self.nupi("verify", claim(number), "--json").json
                self.assertEqual((found["complete"], found["deadlocks"]), (True, 0))
                verdicts = {(p["verdict"], p["vacuous"]) for p in found["properties"]}
                self.assertEqual(verdicts, {("holds", False)})

    def test_a_goal_that_nobody_knows_is_retried_for_ever(self) -> None:
        shown = self.nupi("verify", SPECS / "claims" / "unknown_goal.pi", status=MODEL_AT_FAULT).stdout
        loop = shown.partition("the loop starts here")[2]
        self.assertRegex(loop, r"(?s)to PlanSelect\(ann.*to PlanProduce\(ann.*to PlanAdvice\(bob")

    def test_each_printed_defect_breaks_a_claim(self) -> None:
        self.assertEqual(sorted(file.stem for file in (SPECS / "defects").iterdir()), sorted(DEFECTS))
        for name, (number, broken) in DEFECTS.items():
            with self.subTest(defect=name):
                self.assertIn(broken, self.failures(number, SPECS / "defects" / f"{name}.pi"))

    def test_other_slips_break_them_too(self) -> None:
        for number, broken, slip in SLIPS:
            with self.subTest(claim=number, slip=slip):
                self.assertIn(broken, self.failures(number, self.write(f"override {slip}")))

    def test_the_manual_has_the_verdicts_of_the_tool(self) -> None:
        command = [sys.executable, "-B", str(ROOT / "tools" / "claims")]
        table = subprocess.check_output(command, encoding="utf-8", timeout=PATIENCE)
        manual = (ROOT / "docs" / "pass-bdi.md").read_text(encoding="utf-8")
        self.assertEqual(manual[manual.index("| # | Claim |"):].split("\n\n")[0], table.rstrip())
