"""`nupi equiv`, `explore --open` and `step --open`, on cases whose answers are known."""

from nupi_test import BAD_INPUT, FINE, MODEL_AT_FAULT, NO_ANSWER, ROOT, SANITIZED, CommandTest, Result

WORKLOADS = ROOT / "tools" / "bench" / "workloads"
KINDS = ("--early", "--late", "--open")

# Two terms, and whether they are strongly bisimilar: early, late and open.
STRONG = [
    ("a(x).0 + a(x).tau", "a(x).0 + a(x).tau + a(x).[x = a]tau", "ynn"),
    ("tau.tau + tau", "tau.tau + tau + tau.[x = y]tau", "yyn"),
    ("x().0 | y<>", "x().y<> + y<>.x().0", "yyn"),
    ("x().0 | y<>", "x().y<> + y<>.x().0 + [x = y]tau", "yyy"),
    ("r().(y<> + n<>)", "r().y<> + r().n<>", "nnn"),
    # A name that was sent out is no garbage, and is unlike all that were known before it.
    ("(new z)(a<z> | !z().b<>)", "(new z) a<z>", "nnn"),
    ("(new z) a<z>", "a<z>", "nnn"),
    ("(new y, z) a<y, z>", "(new z) a<z, z>", "nnn"),
    ("a(x).(new z) a<z>.[x = z]tau", "a(x).(new z) a<z>", "yyy"),
    ("(new z) a<z>.a(x).[x = z]tau", "(new z) a<z>.a(x).0", "nnn"),
    ("a(x, y).[x = y]tau", "a(x, y).0", "nnn"),
    ("a(x).b<x>", "a(x).b<a>", "nnn"),
    ("(new z)(o[z]<z> | z().b<>)", "(new z) o[z]<z>.z().b<>", "yyy"),
    ("(new k) a<k[1], [k]>.k[2]<>", "(new k) a<k[1], [k]>", "nnn"),
    ("(new k) a<k>.a<k[1]>", "(new k) a<k>.a<k[2]>", "nnn"),
    ("print<1>", "print<2>", "nnn"),
    ("o<[1, a]>", "o<[2 - 1] ++ [a]>", "yyy"),
    # The environment tries the data and the indexed channels that matter.
    ("a(x).[x = 1]b<>", "a(x).[x = 2]b<>", "nnn"),
    ("a(x).[x = 1]b<x>", "a(x).[1 = x]b<1>", "yyy"),
    ("a(x).(x<> | c[1]().0)", "a(x).(x<>.c[1]().0 + c[1]().x<>)", "nnn"),
    ("a(i).(new c)(c[i]<> | c[2]().b<>)", "a(i).[i = 2]tau.b<>", "yyy"),
    ("a(i).(new c)(c[i]<> | c[2]().b<>)", "a(i).0", "nnn"),
    ("!a().0", "!a().0 | !a().0", "yyy"),
    ("!([x = y]a<>.0)", "0", "yyn"),
    ("!(a(x).0 + [b = c]a(x).0)", "!a(x).0", "yyy"),
    ("(a<> | a<>) ; b<>", "a<>.a<>.b<>", "yyy"),
    ("a(x).((x<> | tau) ; [x = b]c<>)", "a(x).(x<>.tau.[x = b]c<> + tau.x<>.[x = b]c<>)", "yyy"),
    ("((new z) z<>) ; b<>", "0", "yyy"),
    ("draw v ~ bernoulli(0.5).a<v>", "tau.a<true> + tau.a<false>", "yyy"),
    ("a(x).if x = b then c<>", "a(x).[b = x]c<>", "yyy"),
    # What sleeps behind a known name wakes, also when that name turns out to be another.
    ("a(x).(new y)(x().y<> | y().c<>)", "a(x).x().tau.c<>", "yyy"),
    ("a(x).(new y)(x().y<> | y().c<> | b<>)", "a(x).(x().tau.c<> | b<>)", "yyy"),
    ("a(x).(new y)(x().y<> | y().c<> | b<>)", "a(x).(x().tau.d<> | b<>)", "nnn"),
    ("(new x) a<x>.((new y)(x<y> | y().c<>) ; d<>)", "(new x) a<x>.(new y) x<y>.y().c<>.d<>", "yyy"),
    # The branches of a wide choice that go on alike still differ in what they send and compare.
    ("sum i in 1..30: a<i>.b<>", "sum i in 1..30: a<31 - i>.b<>", "yyy"),
    ("sum i in 1..30: a<i>.b<>", "sum i in 1..30: a<min(i, 29)>.b<>", "nnn"),
    ("sum i in 1..30: a[i](x).b<x>", "sum i in 1..30: a[i](x).b<if i < 30 then x else a>", "nnn"),
]

# Two terms, a relation, and the code and the text of the place at which they are refused.
REFUSED = [
    ("tau@2.a<>", "tau.a<>", "--early", "timed", "tau@2"),
    ("after(1).a<>", "tau.a<>", "--early", "timed", "after(1)"),
    ("a<now>", "a<0>", "--early", "timed", "now"),
    ("slow<>", "slow<>.0", "--early", "timed", "slow"),
    ("a(x).b<x + 1>", "a(x).b<1 + x>", "--early", "received-data", "+"),
    ("a(x).b<sort([x, c])>", "a(x).b<[c, x]>", "--early", "received-data", "sort"),
    ("a(x).a(y).[x = [y]]b<>", "a(x).a(y).0", "--early", "received-data", "="),
    ("a(x, r).[x = 1]r<>", "a(x, r).[1 = x]r<>", "--early", "received-data", "r<>"),
    ("(new k) a<k[1]>.k[2]<>", "(new k) a<k[1]>", "--early", "indexed-private", "a<k[1]>"),
    ("(new k) a<k[1]>", "(new k) a<k>", "--late", "indexed-private", "a<k[1]>"),
    ("(new k) a<b[k]>.k<>", "(new k) a<b[k]>", "--open", "indexed-private", "a<b[k]>"),
    ("(new j, k) a<j, [j[[k]]]>.k<>", "0", "--early", "indexed-private", "a<j"),
    ("(new k) o[k]<>.k<>", "(new k) o[k]<>", "--early", "indexed-private", "o[k]"),
    ("a(x).[x != b]c<>", "a(x).c<>", "--open", "open-mismatch", "!="),
    ("if a = b then 0 else c<>", "c<>", "--open", "open-mismatch", "="),
    ("a(x).if contains([b], x) then c<>", "a(x).0", "--open", "open-mismatch", "contains"),
    ("[a = b]c<> ; d<>", "d<>", "--open", "open-sequence", "[a = b]"),
]

# Cells that shuffle silently, so that there are far more pairs of states than states.
CHURN = """
param N = 150
def Churn(i, last) = tau.Churn((i + 1) % N, last) + [i = 0]a(x).Hold(0, x, last)
def Hold(i, x, last) = if i < N then tau.Hold(i + 1, x, last) else last<x>.Churn(0, last)
def Spin(i) = tau.Spin((i + 7) % (N + 1)) + [i = 5]a(x).Keep(N, x)
def Keep(i, x) = tau.Keep((i + 1) % N, x) + [i = 0]b<x>.Spin(0)
"""


class Equiv(CommandTest):
    def equiv(self, p: str, q: str, *flags: str, status: int | None = None, more: str = "") -> Result:
        model = self.write(f"def P = {p}\ndef Q = {q}\nobserve o\nchan slow @ 2\n{more}")
        return self.nupi("equiv", model, "P", "Q", "--json", "--max-states", "100000", *flags, status=status)

    def test_strong_verdicts(self) -> None:
        for p, q, answers in STRONG:
            for kind, answer in zip(KINDS, answers):
                with self.subTest(p=p, q=q, kind=kind):
                    found = self.equiv(p, q, kind, status=FINE if answer == "y" else MODEL_AT_FAULT).json
                    self.assertEqual(found["verdict"], "equivalent" if answer == "y" else "different")
                    self.assertEqual(found["relation"], "strong " + kind[2:])
                    self.assertEqual(found["reason"] is None, answer == "y")

    def test_distinct_names_are_never_made_equal(self) -> None:
        found = self.equiv("x().0 | y<>", "x().y<> + y<>.x().0", "--open", "--distinct", "x,y", status=FINE)
        self.assertEqual(found.json["distinct"], ["x", "y"])
        self.assertIn("nope", self.equiv("0", "0", "--open", "--distinct", "nope", status=BAD_INPUT).stderr)

    def test_refusals_name_their_place(self) -> None:
        for p, q, kind, code, text in REFUSED:
            with self.subTest(p=p):
                found = self.equiv(p, q, kind, status=BAD_INPUT).json["diagnostics"][0]
                self.assertEqual((found["code"], found["line"]), (code, 1))
                self.assertTrue(f"def P = {p}"[found["column"] - 1:].startswith(text), found)
        self.equiv("after(1).slow<>", "tau.slow<>", "--untimed", status=FINE)

    def test_the_reason_is_a_formula_and_a_play(self) -> None:
        model = self.write("def Late = r().(y<> + n<>)  def Early = r().y<> + r().n<>")
        result = self.nupi("equiv", model, "Late", "Early", status=MODEL_AT_FAULT)
        self.assert_mentions(result.lines[0], "different", "strong early bisimilarity")
        self.assert_mentions(result.stdout, "satisfies this formula", "<r?()> ", "receives on r", "cannot")

    def test_a_shallow_difference_among_endless_states(self) -> None:
        more = "def Bag = c(x).(c<x> | Bag)  def One = c(x).c<x>.One  def Grow(n) = tau.Grow(n + 1) + a<n>"
        for kind in KINDS:
            self.equiv("Bag", "One", kind, "--weak", more=more, status=MODEL_AT_FAULT)
        self.equiv("b<>.Grow(0) + c<>.d<>", "b<>.Grow(1) + c<>.0", "--weak", more=more, status=MODEL_AT_FAULT)

    def test_a_limit_gives_unknown(self) -> None:
        model = self.write("def Up(n) = a<>.Up(n + 1)  def Same = a<>.Same\n"
                           "def Dive(n) = tau.Dive(n + 1) + [n = -1]a<>")
        for p in ("Up(0)", "Dive(0)"):
            for limit in (["--max-states", "5000"], ["--max-memory", "5"]):
                found = self.nupi("equiv", model, p, "Same", "--weak", "--json", *limit, status=NO_ANSWER)
                self.assertEqual(found.json["verdict"], "unknown")
                self.assertIn(limit[0], found.json["reason"])

    def test_endless_states_use_up_the_default_budget(self) -> None:
        model = self.write("def P = !a(x).b<x>  def Q = !a(x).b<x>")
        for side in ("P", "!a().b<>"):
            self.nupi("equiv", model, side, side, status=FINE)
        if SANITIZED:
            self.skipTest("the whole budget takes minutes under a sanitizer")
        found = self.nupi("equiv", model, "P", "Q", "--json", status=NO_ANSWER).json
        self.assert_mentions(found["reason"], "default budget", "--max-time")

    def test_endless_silent_steps_bring_no_new_name(self) -> None:
        for kind in KINDS:
            found = self.equiv("!tau.a<> | c<>", "!tau.a<>", "--weak", kind, status=MODEL_AT_FAULT).json
            self.assertEqual(found["formula"], "<<c!()>> true")
            # A name may also come from the environment, a function or a param.
            self.equiv("a(x).(x<> + [x = c]c<>)", "a(x).tau.x<>", "--weak", kind, status=FINE)
        self.equiv("c<> + d<>", "tau.On(f(), D)", "--weak", status=FINE,
                   more="fun f() = c  param D = d  def On(x, y) = x<> + y<>")

    def test_a_deep_difference(self) -> None:
        more = "def Down(n) = if n > 0 then a<>.Down(n - 1)"
        found = self.equiv("Down(20000)", "Down(20001)", more=more).json
        self.assertEqual(found["verdict"], "different")
        self.assert_mentions(found["moves"][0], "20000 times")

    def test_minimised_graphs_keep_the_verdict(self) -> None:
        found = self.equiv("Churn(0, b)", "Spin(0)", "--weak", more=CHURN, status=FINE).json
        self.assertLess(found["pairs"], 150 * 150 / 4)
        found = self.equiv("Churn(0, c)", "Spin(0)", "--weak", more=CHURN, status=MODEL_AT_FAULT).json
        self.assertRegex(found["formula"], r"^<<a\?\(new #1\)>> (not )?<<[bc]!\(#1\)>> true$")

    def test_workloads(self) -> None:
        for name, sides in (("scheduler", ("Ring", "Order")), ("buffer", ("Chain", "Queue"))):
            command = ["equiv", str(WORKLOADS / f"{name}.pi"), *sides, "-D", "N=4"]
            self.nupi(*command, status=MODEL_AT_FAULT)
            self.nupi(*command, "--weak")
            self.nupi(*command, "--weak", "--late")
        self.nupi(*command, "--weak", "--open", status=MODEL_AT_FAULT)
        self.nupi(*command, "--weak", "--open", "--distinct", "put,get")

    def test_two_files_keep_their_own_definitions(self) -> None:
        one = self.write('param N = 1  fun f(x) = x + N  def A = a<f(1), "hi">.A  def Main = A', "one.pi")
        two = self.write('fun f(x) = 2 * x  def A(t) = a<f(1), t>.Main  def Main = A("hi")', "two.pi")
        self.nupi("equiv", one, two)
        self.assertIn('a!(3, "hi")', self.nupi("equiv", one, two, "-D", "N=2", status=MODEL_AT_FAULT).stdout)
        self.nupi("equiv", one, two, "-D", "M=2", status=BAD_INPUT)
        timed = self.write("\ndef Main = after(1).0", "timed.pi")
        self.assertIn("timed.pi:2:12", self.nupi("equiv", one, timed, status=BAD_INPUT).stderr)

    def test_a_file_asks_its_own_questions(self) -> None:
        agents = "agent P(x,y) = x.0 | 'y.0\nagent Q(x,y) = x.'y.0 + 'y.x.0\neqd (x,y) P(x,y) Q(x,y)\n"
        self.nupi("equiv", self.write(agents, "m.mwb"), "--from", "mwb")
        both = self.write(agents + "eq P(x,y) Q(x,y)\n", "m.mwb")
        found = self.nupi("equiv", both, "--from", "mwb", "--json", status=MODEL_AT_FAULT).json
        self.assertEqual([query["verdict"] for query in found["queries"]], ["equivalent", "different"])
        self.assertEqual((found["verdict"], found["relation"]), ("different", "strong open"))

    def test_bad_usage(self) -> None:
        model = self.write("def Buf(i, o) = i(x).o<x>  def Spec = 0")
        for arguments, part in (
            ("Buf Spec", "Buf(i, o)"),
            ("Spek Spec", "Spec"),
            ("Spec Spec --late --open", "only one"),
            ("Spec Spec --distinct a", "--open"),
            ("", "FILE P Q"),
        ):
            self.assertIn(part, self.nupi("equiv", model, *arguments.split(), status=BAD_INPUT).stderr)


class OpenGraph(CommandTest):
    def labels(self, text: str) -> list[str]:
        self.nupi("explore", self.write(text), "--open", "--out", "graph.aut")
        return sorted(line.split('"')[1] for line in (self.folder / "graph.aut").read_text().splitlines()[1:])

    def test_inputs_and_bound_outputs(self) -> None:
        found = self.labels("def Main = a(x).(new r) x<r>.r().Main")
        self.assertEqual(found, ["#1()", "#1<new #2> {#2 to #1}", "a(new #1)"])

    def test_inputs_take_the_values_that_matter(self) -> None:
        self.assertEqual(self.labels("def Main = a(x).[x = b]c<>"), ["a(b)", "a(new #1)", "c<>"])

    def test_a_limit_leaves_it_incomplete(self) -> None:
        model = self.write("def Main = a(x).(b<x> | Main)")
        found = self.nupi("explore", model, "--open", "--max-states", "20", "--json", status=NO_ANSWER).json
        self.assertFalse(found["complete"])


class OpenSteps(CommandTest):
    SERVER = "def Main = (new r)(hello<r> | !r(x).print<x>)"

    def test_a_name_that_was_sent_out_can_be_used(self) -> None:
        model = self.write(self.SERVER)
        script = "1\n1 42\n1\nsave run.jsonl\n"
        self.assertEqual(self.nupi("step", model, "--open", "--json", stdin=script).json["output"], ["42"])
        self.assertEqual(self.nupi("step", model, "--replay", "run.jsonl", "--json").json["output"], ["42"])

    def test_its_moves_are_shown_as_the_environments(self) -> None:
        model = self.write(self.SERVER)
        played = self.nupi("step", model, "--open", stdin="1\n1\nwhy\nlog\nsave run.jsonl\nexport plantuml\n")
        self.assertEqual(played.stdout.count('participant "environment'), 1)
        for result in (played, self.nupi("step", model, "--replay", "run.jsonl")):
            self.assert_mentions(
                result.stdout,
                "1: Main sends r#1 to the environment on hello, extruding the scope of r#1  (model.pi:1)",
                "step 2: the environment sends ",
            )
            self.assertNotRegex(result.stdout, "(?i)added|known'")

    def test_an_indexed_channel_gives_away_none_of_its_parts(self) -> None:
        model = self.write("def Main = (new k) a<k[1]>.(k[2]<> | k[1][3]<>)")
        listed = self.nupi("step", model, "--open", stdin="1\n").stdout
        self.assertIn("takes k#1[1][3]<>", listed)
        self.assertNotIn("takes k#1[2]<>", listed)

    def test_back_undoes_a_whole_move(self) -> None:
        model = self.write(self.SERVER)
        start = self.nupi("step", model, "--open", "--json").json["state"]
        self.assertEqual(self.nupi("step", model, "--open", "--json", stdin="1\nback\n").json["state"], start)

    def test_private_names_stay_out_of_reach(self) -> None:
        model = self.write("def Main = (new s)(a(x).[x = s]print<leak> | s().0)")
        result = self.nupi("step", model, "--open", "--json", stdin="1 s#1\n1 1, 2\n")
        self.assert_mentions(result.stderr, "does not know s#1", "takes 1 value")
        self.assertEqual(result.json["steps"], 0)
