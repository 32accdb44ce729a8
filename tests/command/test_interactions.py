"""Sequence diagrams as models: how they are read, their propositions, and what comes back."""

import re

from nupi_test import BAD_INPUT, FINE, MODEL_AT_FAULT, NO_ANSWER, ROOT, CommandTest, Result

CACHE = ROOT / "specs" / "interactions" / "cache.puml"
FORGETS = ROOT / "specs" / "interactions" / "cache_forgets.puml"


class DiagramTest(CommandTest):
    def on(self, text: str, command: str, *flags: str, status: int = FINE) -> Result:
        dialect = "mermaid" if "sequenceDiagram" in text else "plantuml"
        return self.nupi(command, "-", "--from", dialect, *flags, stdin=text, status=status)

    def events(self, text: str) -> list[str]:
        """The labels of the automaton's edges, from the start outwards."""
        self.on(text, "explore", "--out", "automaton.dot")
        return re.findall(r'-> \d+ \[label=" (.*) "\]', (self.folder / "automaton.dot").read_text())

    def holds(self, text: str, *formulas: str) -> None:
        self.on(text, "verify", *(flag for formula in formulas for flag in ("--ctl", formula)))


class Cache(DiagramTest):
    def test_the_cache_passes(self) -> None:
        result = self.nupi("verify", "--from", "plantuml", CACHE)
        self.assertEqual(result.lines, ["Start: holds", "Final: holds", "served: holds", "kept: holds"])
        self.assertNotIn("warning", self.nupi("check", "--from", "plantuml", CACHE).stderr)

    def test_the_counterexample_is_in_the_words_of_the_diagram(self) -> None:
        result = self.on(FORGETS.read_text(), "verify", "--diagram", "why.puml", status=MODEL_AT_FAULT)
        why = (self.folder / "why.puml").read_text()
        self.assertIn("Final: fails\n" + why, result.stdout)
        self.assertEqual(
            re.findall(r"^P.*", why.replace(" ", ""), re.M),
            ["P2->P2:evict", "P1->P2:get", "P2->P3:load", "P3-->P2:data", "P2-->P1:object"],
        )
        self.assert_mentions(why, 'participant "Cache" as P2', "opt [the object is stale]", "P2 : clear In")
        self.assertNotRegex(why, "follows|chooses|look|read_")

    def test_imported_text_gives_the_same_verdicts(self) -> None:
        model = self.write(self.nupi("import", "--from", "plantuml", FORGETS).stdout)
        direct = self.nupi("verify", "--from", "plantuml", FORGETS, "--json", status=MODEL_AT_FAULT).json
        imported = self.nupi("verify", model, "--json", status=MODEL_AT_FAULT).json
        self.assertEqual([p["verdict"] for p in imported["properties"]], ["holds", "fails", "holds"])
        self.assertEqual(imported["states"], direct["states"])

    def test_line_ends_make_no_difference(self) -> None:
        for end in ("\r\n", "\r"):
            saved = self.write("\ufeff" + CACHE.read_text().replace("\n", end), "saved.puml")
            self.assertEqual(len(self.nupi("verify", "--from", "plantuml", saved).lines), 4)


class Reading(DiagramTest):
    def test_arrows(self) -> None:
        call, apart = ["A → B: m"], ["A sends m", "B receives m"]
        for arrows, events in [
            (["A -> B", "B <- A", "A->B", "A -[#red]> B ++ #gold"], call),
            (["A o->o B", "A -\\ B", '"A" -> "B"'], call),
            (["A ->> B", "B <<- A", "A --> B", "B <-- A", "A -[#red]-> B", "A -// B"], apart),
            (["A ->x B", "B x<- A", "A ->]", "[<- A", "A ->?"], ["A sends m"]),
            (["[-> B", "B <-]", "?-> B"], ["B receives m"]),
            (["sequenceDiagram\nA" + arrow + "B" for arrow in ("->>", "->", " ->>+ ", "->>()", "-|/")], call),
            (["sequenceDiagram\nA" + arrow + "B" for arrow in ("-)", "--)", "-->>-", "-->", "-x")], apart),
            (["sequenceDiagram\nB//-A"], apart),
        ]:
            for arrow in arrows:
                with self.subTest(arrow):
                    self.assertEqual(self.events(arrow + " : m"), events)

    def test_plantuml_layout_is_ignored(self) -> None:
        text = """words before
            @startuml name
            !theme plain
            skinparam sequence {
              ArrowColor red
            }
            title
              X -> Y
            end title
            /' X -> Y
               X -> Y '/
            box "Shop" #LightBlue
            actor "The\\nbuyer" as b <<person>> #red
            database s as "Store" order 2
            end box
            sprite dot <svg>
              <circle r="1"/>
            </svg>
            autonumber
            == Start ==
            group Buying
              b -> s : buy \\
                it
              note left #aqua
                set the price
                X -> Y
              end note
            end group
            ...
            s -[hidden]> b
            @enduml"""
        self.assertEqual(self.events(text), ["The buyer → Store: buy it"])

    def test_mermaid_layout_is_ignored(self) -> None:
        text = """---
            title: X->>Y
            ---
            %%{init: {
              "theme": "dark"}}%%
            sequenceDiagram
            autonumber
            box Aqua Shop
              actor b as The<br/>buyer
              participant web-store@{ "type": "database" }
            end
            rect rgb(0, 0, 0)
              %% X->>Y: no
              b->>web-store: buy; Note over b,web-store: paid
            end"""
        self.assertEqual(self.events(text), ["The buyer → web-store: buy"])

    def test_return_answers_the_latest_activation(self) -> None:
        events = self.events("A -> B ++ : a\nB -> C : b\nactivate C\nreturn c\nreturn d")
        self.assertEqual(events[2:], ["C sends c", "B receives c", "B sends d", "A receives d"])

    def test_creation_and_destruction(self) -> None:
        for text in (
            "create B\nA -> B : new\nA -> B : stop\ndestroy B",
            "A -> B ** : new\nA -> B !! : stop",
            "sequenceDiagram\ncreate participant B\nA->>B: new\ndestroy B\nA->>B: stop",
        ):
            self.assertEqual(self.events(text), ["A → B: new", "A → B: stop", "B is destroyed"])

    def test_any_name_will_do(self) -> None:
        text = 'Main -> "in" : print\n"in" -> 缓存 : 2 <b>\n缓存 -> send : get\nsend -> get : get'
        self.holds(text + "\nnote over 缓存 : set 有", "AF 缓存.有", "AF done")

    def test_what_has_no_meaning_here_is_a_located_error(self) -> None:
        for text, line, words in [
            ("A -> B\nref over A : login", 2, "'ref'"),
            ("!include other.puml", 1, "preprocessor"),
            ("A <-> B", 1, "two heads"),
            ("group neg\nA -> B\nend", 1, "'neg'"),
            ("par\ncritical\nA -> B\nend\nend", 2, "'critical'"),
            ("loop\nA -> B\nelse\nend", 3, "second operand"),
            ("A -> B\nalt\nA -> B", 2, "no 'end'"),
            ("A -> B\nend", 2, "nothing to close"),
            ("@startuml\nA -> B", 1, "@enduml"),
            ("@startuml\nA -> B\n@enduml\n@startuml\n@enduml", 4, "second diagram"),
            ("A -> B\nnote left\nset X", 2, "never closed"),
            ("class A", 1, "not a line"),
            ("A -> B !!\nB -> A", 2, "destroyed"),
            ("A -> B\nA -> B **", 2, "already in use"),
            ("loop 3..1\nA -> B\nend", 1, "least"),
            ("opt\n" * 65, 65, "64 deep"),
            ("note over A : set X\nnote over A : clear X.", 2, "not a list of changes"),
            ("note over A : set X\nnote over A, B : clear X", 2, "whose proposition"),
            ("note over A : set X\nopt A.Y\nend", 2, "'A.Y'"),
            ("note over A : set X\nopt A.X and\nend", 2, "not a condition"),
            ("note over A : set X\n' Final: A.X", 2, "'Final ='"),
            ("note over A : set Got\n' Final = A.Get", 2, "did you mean 'A.Got'"),
            ("A -> B\n\n' Start = (true", 3, "')'"),
            ("sequenceDiagram\nA<<->>B: m", 2, "no one sender"),
            ("sequenceDiagram\ncritical\nA->>B: m\noption late\nend", 4, "'option'"),
            ("sequenceDiagram\nalt\nA->>B: m\nand\nend", 4, "'par'"),
            ("sequenceDiagram\nA->>B: m\ndestroy B", 3, "no message"),
        ]:
            with self.subTest(text):
                result = self.on(text, "check", status=BAD_INPUT)
                self.assert_mentions(result.stderr, f"<stdin>:{line}:", words)


class Propositions(DiagramTest):
    def test_a_note_is_one_step(self) -> None:
        text = "note over A : set Idle\nA -> B\nnote over A\nclear Idle\nset Busy, Locked\nend note"
        self.holds(text, "A.Idle and not A.Busy", "AG (A.Idle or A.Busy and A.Locked)", "AF not A.Idle")

    def test_guards_are_read(self) -> None:
        text = """loop not B.Done
            A -> B : try
            alt B.Warm
              note over B : set Done
            else cold
              note over B : set Warm
            end
            end
            break [B.Done && !B.Warm]
              note over A : set Lost
            end"""
        self.holds(text, "AF done", "AG (B.Done -> B.Warm)", "AG (done -> B.Done)", "AG not A.Lost")

    def test_a_race_comes_back_in_mermaid(self) -> None:
        text = """sequenceDiagram
            A-)B: store
            Note over B: set Stored
            A->>C: saved
            Note over C: set Told
            %% property honest = AG (C.Told -> B.Stored)"""
        result = self.on(text, "verify", status=MODEL_AT_FAULT)
        self.assert_mentions(result.stdout, "P1-)P2: store (not yet received)\nP1->>P3: saved")

    def test_an_endless_counterexample_ends_in_a_loop(self) -> None:
        text = "loop\nA -> B : poll\nend\nnote over A : set Done"
        result = self.on(text, "verify", "--ctl", "AF A.Done", status=MODEL_AT_FAULT)
        self.assertRegex(result.stdout, r"(?s)loop for ever\n.*P1 -> P2 : poll\n.*end\n@enduml")


class Loops(DiagramTest):
    def test_a_lifeline_that_passes_leave_out_keeps_the_states_finite(self) -> None:
        text = "A ->> C\nloop\nA -> B\nalt\nB -> C\nC --> B\nelse\nB -> D\nend\nB --> A\nend\nE ->> A"
        self.assertTrue(self.on(text, "explore", "--max-states", "10000", "--json").json["complete"])

    def test_a_lifeline_that_can_skip_passes_and_then_act_alone_is_warned_of(self) -> None:
        loop = "loop\nA -> B : get\nopt\nB -> C : load\nC --> B : data\nend\nB --> A : obj\nend\n"
        alone = "note over C : set Closed"
        self.assert_mentions(self.on(loop + alone, "check").stderr, "'C' can get", "[unbounded-loop]")
        for finite in (loop, loop + "A -> C : close\n" + alone, loop.replace("loop", "loop 0, 3") + alone):
            self.assertNotIn("unbounded-loop", self.on(finite, "explore").stderr)

    def test_a_sender_that_never_waits_gets_no_verdict_until_it_is_bounded(self) -> None:
        result = self.on("loop\nA ->> B\nend", "verify", "--max-states", "500", status=NO_ANSWER)
        self.assert_mentions(result.stdout + result.stderr, "unknown", "[unbounded-loop]")
        self.assertNotIn("warning", self.on("loop up to 3 times\nA ->> B\nend", "verify").stderr)
