"""The PASS-BDI models that ship in specs/. The agent's behaviour, by equation, is in cases/pass_bdi."""

import csv
import re
import statistics

from nupi_test import MODEL_AT_FAULT, ROOT, CommandTest

SPECS = ROOT / "specs" / "pass_bdi"
SEEDS = [str(seed) for seed in range(1, 21)]
EQUATIONS = sorted([str(number) for number in range(1, 35)] + ["1a", "1b"])


class Demo(CommandTest):
    def test_every_seed_tells_the_story_in_the_manual(self) -> None:
        manual = (ROOT / "docs" / "pass-bdi.md").read_text(encoding="utf-8")
        story = manual.split("$ nupi run specs/pass_bdi/demo.pi\n")[1].split("...")[0]
        self.assertRegex(story, "(?s)wakes.*adopts.*asks Bob.*selects.*executes.*result.*Alice falls asleep")
        for seed in SEEDS:
            found = self.nupi("run", SPECS / "demo.pi", "--seed", seed, "--json").json
            self.assertEqual((found["end"], found["output"]), ("done", story.splitlines()))

    def test_replacing_an_equation_changes_the_story(self) -> None:
        story = self.nupi("run", SPECS / "demo.pi", "--with", SPECS / "examples" / "headstrong.pi").stdout
        self.assertIn("Alice executes the plan: improvise", story)
        self.assertNotIn("Bob", story)


class Equations(CommandTest):
    def test_both_models_label_each_equation_once(self) -> None:
        for files in ([SPECS / "printed.pi"], [SPECS / "agent.pi", *(SPECS / "agent").glob("*.pi")]):
            text = "".join(file.read_text(encoding="utf-8") for file in files)
            self.assertEqual(sorted(re.findall(r"^// Eq\. (\w+):", text, re.MULTILINE)), EQUATIONS)

    def test_as_printed_they_deadlock_before_the_agent_wakes(self) -> None:
        for seed in SEEDS:
            result = self.nupi("run", SPECS / "printed.pi", "--seed", seed, status=MODEL_AT_FAULT)
            self.assertNotIn("SetActive", result.stdout)
            self.assertRegex(result.stderr, r"StateArouse .*state\[1\]")
            self.assertRegex(result.stderr, r"PlanSelect .*perceive\[1\]")
            self.assertRegex(result.stderr, r"AgentActive .*Planner\[1\]")


class Organisations(CommandTest):
    def test_the_rescue_crew_achieves_its_goals_and_rests(self) -> None:
        for seed in SEEDS:
            found = self.nupi("run", SPECS / "examples" / "rescue.pi", "--seed", seed, "--json").json
            self.assertEqual(found["end"], "done")
            achieved = sorted(line.split(": ")[1] for line in found["output"] if "has achieved" in line)
            self.assertEqual(achieved, ["clear the road", "treat the driver", "warn the traffic"])

    def test_an_organisation_of_any_size_keeps_up_with_its_work(self) -> None:
        for members in (1, 2, 7, 13, 20):
            until = str(20_000 // members)  # About 300 goals arrive.
            log = self.nupi("run", SPECS / "organisation.pi", "-D", f"N={members}", "--until", until).lines
            latencies = [float(line.split(", ")[1].rstrip(">")) for line in log]
            self.assertGreater(len(latencies), 230)
            self.assertLess(max(latencies), 40)


class Measures(CommandTest):
    MODEL = (SPECS / "organisation.pi", "-D", "N=10", "--until", "1000")

    def runs(self, *flags: str) -> list[dict[str, str]]:
        self.nupi("simulate", *self.MODEL, "--runs", "1", *flags, "--out", "results")
        with (self.folder / "results" / "runs.csv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def test_they_agree_with_what_the_agents_tell(self) -> None:
        # Printing takes steps and so changes the run, which is why both commands get the same change.
        telling = self.write(
            """override def Note(id, event, what) =
                 if event = "asks" then print<event, len(what[1])>
                 else if contains(["advises", "serves", "ignorant", "wakes", "sleeps"], event)
                 then print<event, now>"""
        )
        (run,) = self.runs("--with", telling)
        log = self.nupi("run", *self.MODEL, "--with", telling, "--seed", run["seed"]).lines

        def told(start: str) -> list[float]:
            return [float(line.split()[-1].rstrip(">")) for line in log if line.startswith(start)]

        self.assertEqual(int(run["achieved"]), len(told("fulfilled")))
        self.assertAlmostEqual(float(run["latency"]), statistics.mean(told("fulfilled")))
        self.assertEqual(int(run["replans"]), len(told("ignorant")))
        services = 2 * len(told("serves"))  # A request and an answer.
        self.assertEqual(int(run["messages"]), sum(told("asks")) + len(told("advises")) + services)
        # Sleep ends WAKE_TIME = 1 before "wakes". A member that is waking as the run ends has not told of it.
        awake = sum(1000 - (t - 1) for t in told("wakes")) - sum(1000 - t for t in told("sleeps"))
        self.assertAlmostEqual(float(run["asleep"]), 1 - awake / 10_000, delta=0.001)

    def test_the_timeouts_trade_as_the_manual_says(self) -> None:
        hasty, patient, wakeful, _ = self.runs("--sweep", "SLEEP_AFTER=5,80", "--sweep", "PLAN_WAIT=0.5,8")
        self.assertGreater(int(hasty["messages"]), 2 * int(patient["messages"]))
        self.assertGreater(float(patient["latency"]), 2 * float(hasty["latency"]))
        self.assertGreater(float(hasty["latency"]), float(wakeful["latency"]))
        self.assertGreater(float(hasty["asleep"]), 10 * float(wakeful["asleep"]))
