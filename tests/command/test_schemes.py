"""Agents, schemes and the loader. What `check` says of faulty ones is in analysis/errors."""

from nupi_test import BAD_INPUT, MODEL_AT_FAULT, ROOT, CommandTest

CROSSING = ROOT / "specs" / "barrier" / "crossing.pi"
FACTS = ROOT / "specs" / "lib" / "loader_facts.pi"
STORY = ["loader[Crossing]<ready>", "lamp<off>", "lamp<red>", "status<closed>", "status<open>"]


class Schemes(CommandTest):
    def test_the_crossing_runs_and_so_does_its_text(self) -> None:
        for file in str(CROSSING), self.write(self.nupi("show", CROSSING).stdout):
            self.assertCountEqual(self.nupi("run", file).lines, STORY)

    def test_a_refusal_is_reported_and_nothing_starts(self) -> None:
        result = self.nupi("run", CROSSING, "-D", "PATIENCE=0", status=MODEL_AT_FAULT)
        self.assertEqual(result.lines, ["loader[Crossing]<refused, gate>"])

    def test_properties_see_the_states_of_an_agent(self) -> None:
        formula = "AG (did lamp<off> -> not at Arm_Moving) and EF at Barrier_Open"
        self.nupi("verify", CROSSING, "--ctl", formula)

    def test_an_overridden_state_survives_show(self) -> None:
        dark = "override def TrafficLight_Showing(self, change, lamp, colour) = !change(_)"
        patch = self.write(dark, "dark.pi")
        shown = self.write(self.nupi("show", CROSSING, "--with", patch).stdout)
        self.assertCountEqual(self.nupi("run", shown).lines, [line for line in STORY if "lamp" not in line])

    def test_the_loader_keeps_its_promises(self) -> None:
        timed = self.nupi("verify", FACTS, "--json").json["properties"]
        self.assertEqual({(p["verdict"], p["vacuous"]) for p in timed}, {("holds", False)})
        untimed = self.nupi("verify", FACTS, "--json", "--untimed", status=MODEL_AT_FAULT).json["properties"]
        failing = [p["name"] for p in untimed if p["verdict"] != "holds"]
        self.assertEqual(failing, ["a_silent_instance_is_named", "only_the_guilty_are_named"])

    def test_the_facts_catch_a_loader_that_ignores_a_refusal(self) -> None:
        self.write(FACTS.read_text(), "facts.pi")
        self.write(FACTS.with_name("loader.pi").read_text().replace("result = true", "true"), "loader.pi")
        self.nupi("verify", "facts.pi", "--property", "a_refusal_stops_the_loading", status=MODEL_AT_FAULT)

    def test_drawing(self) -> None:
        self.nupi("check", CROSSING, "--draw", "out.dot")
        dot = (self.folder / "out.dot").read_text()
        self.assertEqual(dot.count("->"), 7)
        self.assertIn("gate\\nBarrier 1.0, generation 1\\npatience = PATIENCE", dot)
        self.nupi("check", self.write("def Main = 0"), "--draw", "none.dot", status=BAD_INPUT)
        self.assertFalse((self.folder / "none.dot").exists())
