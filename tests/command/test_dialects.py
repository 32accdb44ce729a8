"""Models in the notations of other tools: what each means as .pi text, and how it is refused."""

from nupi_test import BAD_INPUT, FINE, MODEL_AT_FAULT, CommandTest


class DialectTest(CommandTest):
    dialect = ""

    def imported(self, source: str | bytes) -> str:
        """The .pi text of a model, which must load again as the same text."""
        text = self.nupi("import", self.write(source, "model"), "--from", self.dialect).stdout
        again = self.nupi("show", "-", stdin=text).stdout
        self.assertEqual(again.strip(), text.split("\n//")[0].strip())
        return text

    def means(self, source: str | bytes, *definitions: str) -> None:
        with self.subTest(source=source):
            found = self.imported(source).split("\n//")[0].split("def ")[1:]
            self.assertEqual([" ".join(text.split()) for text in found], list(definitions))

    def refuses(self, source: str | bytes, place: str, code: str, words: str = "") -> None:
        with self.subTest(source=source[:200]):
            model = self.write(source, "model")
            result = self.nupi("check", model, "--from", self.dialect, "--json", status=BAD_INPUT)
            [error] = result.json["diagnostics"]
            self.assertEqual((f"{error['line']}:{error['column']}", error["code"]), (place, code), error)
            self.assertIn(words, error["message"])

    def loads(self, source: str) -> None:
        self.nupi("show", "-", stdin=self.nupi("import", "-", "--from", self.dialect, stdin=source).stdout)


class Mwb(DialectTest):
    dialect = "mwb"

    def test_parallel_binds_tighter_than_choice(self) -> None:
        self.means("agent A(a,b) = a | 'b + t.a.0", "A(a, b) = (a().0 | b<>) + tau.a().0")
        self.means("agent A(a) = (^x)'a<x> | [a#a]t + [a=a]t",
                   "A(a) = ((new x) a<x> | [a != a] tau.0) + [a = a] tau.0")

    def test_calls_have_three_forms(self) -> None:
        self.means("agent A x y = t.A(x,y) + t.A<y,x> + t.A(x) x",
                   "A(x, y) = tau.A(x, y) + tau.A(y, x) + tau.A(x, x)")

    def test_abstractions_become_binders(self) -> None:
        self.means(r"agent A = (\a)a.(\x,y)'x<y>", "A(a) = a(x, y).x<y>")
        self.means("agent A(a) = a.B a\nagent B(c,a) = 'c<a>", "A(a) = a(a_1).B(a, a_1)", "B(c, a) = c<a>")
        self.means("agent A = B\nagent B(c) = 'c", "A(c) = B(c)", "B(c) = c<>")
        self.means(r"agent A(a) = a.(^x)(\y)'x<y>", "A(a) = a(y).(new x) x<y>")

    def test_a_bare_prefix_that_receives_is_warned_of(self) -> None:
        def warnings(agent: str) -> list[tuple[int, int]]:
            source = f"agent A(a) = {agent}\nagent B = A\nagent Main = A(b)"
            found = self.nupi("check", "-", "--from", "mwb", "--json", stdin=source).json["diagnostics"]
            return [(one["line"], one["column"]) for one in found if one["code"] == "implicit-input"]

        self.assertEqual(warnings("a.A"), [(1, 14)])
        self.assertEqual(warnings("t.a.(^x)B"), [(1, 16)])
        for agent in ("a.A(a)", "a(x).A(x)", "a(x).A", r"a.(\x)A x"):
            self.assertEqual(warnings(agent), [], agent)

    def test_moving_a_binder_captures_nothing(self) -> None:
        self.means(r"agent A(y) = ((\x)(^y)'x<y>) y", "A(y) = (new y_1) y<y_1>")
        self.means(r"agent A(a) = a.(^x)(\x)'x", "A(a) = a(x).(new x_1) x<>")
        self.means("agent A(a) = 'a.(^a)[a]0", "A(a) = (new a_1) a<a_1>")
        self.means("agent A(a) = a(x,x).'x", "A(a) = a(x_1, x).x<>")

    def test_concretions_become_arguments(self) -> None:
        self.means("agent A(a) = 'a<a>.(^x)[x,a](^y)'y", "A(a) = (new x) a<a, x, a>.(new y) y<>")
        self.means("agent A(a,g) = 'a.C a\nagent C(x) = [x,g]A(x,x)", "A(a, g_1) = a<a, g>.A(a, a)")
        self.refuses("agent A(a) = a.[a]0", "1:16", "wrong-arity", "follow an output")
        self.refuses("agent A(a) = 'a.C\nagent C = [a]'a.C", "2:17", "unsupported")
        self.refuses(r"agent A(a) = t.(\x)0", "1:18", "wrong-arity", "follow an input")

    def test_pushed_names_are_parameters(self) -> None:
        self.means("push a\nagent A = a(x).B x\npush x\nagent C = a(x).C + A\npop 1\nagent B(x) = 'x.A\n"
                   "pop\nagent D(b) = A b",
                   "A(a) = a(x).B(a, x)",
                   "C(a, x) = a(x).C(a, x) + A(a)", "B(a, x) = x<>.A(a)", "D(b) = A(b)")

    def test_queries(self) -> None:
        text = self.imported("agent A(a,b) = a.'b\nweqd (x,y,x) A x y \\\n  x.t.'y\ny\neq A (\\p,q)p.'q")
        self.assert_mentions(text, "def Query1_left = A(x, y)", "def Query1_right = x().tau.y<>",
                             "// weqd (x,y,x) A x y x.t.'y\n",
                             "Query1_left Query1_right --open --weak --isolate --distinct x,y\n",
                             "def Query2_left = A(a, b)", "def Query2_right = a().b<>")
        self.refuses("agent A(a) = a\neq A 0", "2:1", "wrong-arity")

    def test_a_distinct_name_differs_from_every_free_name_but_not_from_a_received_one(self) -> None:
        agents = "agent P(x,y) = x | 'y\nagent Q(x,y) = x.'y + 'y.x\n"
        for query, status in [("eq P a b Q a b", MODEL_AT_FAULT), ("eqd (a) P a b Q a b", FINE),
                              ("eqd (c) c.P a b c.Q a b", MODEL_AT_FAULT),
                              ("eqd (a) c(b).P a b c(b).Q a b", MODEL_AT_FAULT),
                              ("eqd (a) P a Q a", MODEL_AT_FAULT)]:
            with self.subTest(query=query):
                self.nupi("equiv", "-", "--from", "mwb", stdin=agents + query, status=status)

    def test_a_query_sees_the_agents_of_its_moment(self) -> None:
        self.means("agent A = B\nagent B = t\neq A 0\nagent B = 0",
                   "A_1 = B_1", "A = B", "B_1 = tau.0", "Query1_left = A_1", "Query1_right = 0", "B = 0")
        self.refuses("agent A = 0\nclear A\neq A 0", "3:4", "undefined-call")

    def test_comments_and_line_ends(self) -> None:
        for end in (b"\n", b"\r\n", b"\r"):
            source = b"(* caf\xe9 (* in *)\n *) /\nvalue 3\nagent A = t. \\ \n (t\n + 0)\nshow A\n"
            self.means(source.replace(b"\n", end), "A = tau.(tau.0 + 0)")

    def test_names_that_pi_does_not_allow(self) -> None:
        self.means("agent A(in,in',a/b,a_slash_b) = print(tau).'in<in',a/b,a_slash_b,tau>",
                   "A(in', in'', a_slash_b, a_underscore_slash_b) = "
                   "print'(tau').in'<in'', a_slash_b, a_underscore_slash_b, tau'>")

    def test_faults(self) -> None:
        self.refuses("agent A = t.0 % t.0", "1:15", "syntax", "'%'")
        self.refuses("agent A = t.\nagent B = 0", "1:13", "syntax", "end of the line")
        self.refuses("agent A = 0 (* open", "1:13", "syntax", "'*)'")
        self.refuses("agnet A = 0", "1:1", "syntax", "a command")
        self.refuses("agent Buffer = t.Bufer", "1:18", "undefined-call", "did you mean 'Buffer'")
        self.refuses("agent A(x) = t.A", "1:16", "wrong-arity")
        self.refuses("agent A(x) = x.A x x", "1:16", "wrong-arity")
        self.refuses("agent A = B\nagent B = A", "1:11", "unguarded-recursion")
        self.refuses('load "other"', "1:1", "unsupported")
        self.refuses("agent A = 0".encode("utf-16"), "1:1", "encoding", "UTF-16")

    def test_an_unanswered_question_is_named(self) -> None:
        result = self.nupi("check", "-", "--from", "mwb", stdin="agent A = t\ncheck A (nu X.\n<t>X)\n")
        self.assert_mentions(result.stderr, "<stdin>:2:1: warning", "'check'")

    def test_size(self) -> None:
        self.loads("agent A(a) = " + "a(a).'a.(^b)[b]" * 5000 + "0")
        self.loads("".join(f"agent A{i} = A{i + 1}\n" for i in range(5000)) + "agent A5000(x) = x")
        self.loads("(*" * 50000 + "*)" * 50000 + "agent A = " + "t + t | (" * 499 + "t" + ")" * 499)
        self.refuses("agent A = " + "(" * 50000, "1:511", "too-deep")


class Pifra(DialectTest):
    dialect = "pifra"

    def test_choice_binds_tighter_than_parallel(self) -> None:
        self.means("$x.a'<x>.0 + a<b>.0 | b(y).0", "Main = ((new x) a<x> + a<b>) | b(y).0")

    def test_a_match_covers_everything_to_its_right(self) -> None:
        self.means("a(x).[x=a]x<x>.0 + a<a>.0 | b<b>.0", "Main = a(x).[x = a] ((x<x> + a<a>) | b<b>)")
        self.means("a<a>.0 + [a!=b]a<b>.0 | b<b>.0", "Main = a<a> + [a != b] (a<b> | b<b>)")
        self.means("([a=b]a<b>.0) + b<b>.0", "Main = [a = b] a<b> + b<b>")

    def test_case_means_nothing(self) -> None:
        self.means("p(X) = X(p).p(p)\n(p(2a) | _B<00>.0)", "p(X) = X(p_1).p(p_1)", "Main = p(_2a) | _B<_00>")
        self.means("Main = print(x).Main\nMain", "Main_1 = print'(x).Main_1", "Main = Main_1")

    def test_replication(self) -> None:
        self.means("P = a(x).x<x>.0 | P\nP", "P = !a(x).x<x>", "Main = P")
        self.means("P(a) = $x.(P(a) | a<x>.0 | x(y).0)", "P(a) = !(new x) (a<x> | x(y).0)")
        self.refuses("P(a) = $a.(a<a>.0 | P(a))", "1:21", "unguarded-recursion")

    def test_faults(self) -> None:
        self.refuses("a(x).0 // comment", "1:8", "syntax", "'/'")
        self.refuses("a(x).q(x)", "1:6", "undefined-call")
        self.refuses("P(a) = 0\nP(a,b)", "2:1", "wrong-arity")
        self.refuses("a(x).0\nb(x).0", "2:1", "two-main-terms")
        self.refuses("P = 0\nP = 0", "2:1", "duplicate-definition")

    def test_size(self) -> None:
        self.loads("a(x).[x=a]" * 10000 + "0")
        self.refuses("[a=a]0+" * 10000 + "0", "1:3501", "too-deep")

    def test_reports_and_traces_point_into_the_file(self) -> None:
        model = self.write("P = a(x).\n  stuck(y).0\nP | a<b>.0\n", "model")
        result = self.nupi("run", model, "--from", "pifra", "--trace", "trace", status=MODEL_AT_FAULT)
        self.assertIn("model:2:3", result.stderr)
        self.assertIn("stuck(y)", self.nupi("step", model, "--replay", "trace", stdin="state\n").stdout)

    def test_an_added_file_is_pi(self) -> None:
        extra = self.write("def Test = Main | a(x).print<x>")
        result = self.nupi("run", "-", "--from", "pifra", "--with", extra, "--main", "Test", stdin="a<b>.0")
        self.assertEqual(result.lines, ["b"])


class Ccs(DialectTest):
    dialect = "ccs"

    def test_precedence(self) -> None:
        self.means("* caf\xe9\nagent A' = a.0 | 'b-c.0 + tau.(a.0)\\{a};".encode("latin-1"),
                   "A' = (a().0 | b_dash_c<>) + tau.(new a) a().0")

    def test_restriction_reaches_into_calls(self) -> None:
        self.means("set L = {a};\nA = a.b.B;\nB = 'a.A;\nS = (A | B) \\ L;",
                   "A = A_(a)", "A_(a) = a().b().B_(a)", "B = B_(a)", "B_(a) = a<>.A_(a)",
                   "S = (new a) (A_(a) | B_(a))")

    def test_relabelling_is_simultaneous_and_captures_nothing(self) -> None:
        self.means("A = (a.'b.0)[b/a, a/b];", "A = b().a<>")
        self.means("A = ((a.b.0) \\ {b})[b/a];", "A = (new b_1) b().b_1().0")

    def test_merged_labels_do_not_meet(self) -> None:
        self.means("A = (a.0 | 'b.0)[c/a, c/b];", "A_1 = c().A_2 + c<>.A_3", "A_2 = c<>.A_4", "A_3 = c().A_4",
                   "A_4 = 0", "A = A_1")
        self.means("A = (a.'b.0)[c/a, c/b];", "A = c().c<>")
        self.refuses("B = a.(B | 'b.0);\nA = B[b/a];", "2:6", "relabelling")

    def test_faults(self) -> None:
        self.refuses("A = a.0", "1:8", "syntax", "';'")
        self.refuses("A = a.0 & b.0;", "1:9", "syntax", "'&'")
        self.refuses("A = a.B;", "1:7", "undefined-call")
        self.refuses("A = 0 \\ L;", "1:9", "undefined-set")
        self.refuses("A = 0 \\ {tau};", "1:10", "syntax")
        self.refuses("A = 0[a/b, c/b];", "1:14", "repeated-label")

    def test_size(self) -> None:
        self.loads("A = " + "a." * 20000 + "A" + "[b/a]\\{c}" * 2000 + ";")
        self.refuses("A = " + "(" * 50000, "1:505", "too-deep")


class Choosing(CommandTest):
    def test_a_file_that_is_not_pi_lists_the_dialects(self) -> None:
        result = self.nupi("check", "-", stdin="agent A = t.0", status=BAD_INPUT)
        self.assert_mentions(result.stderr, "--from", "mwb", "pifra", "ccs")

    def test_import_needs_a_known_dialect(self) -> None:
        self.assertIn("pifra", self.nupi("import", "-", status=BAD_INPUT).stderr)
        self.assertIn("pifra", self.nupi("import", "-", "--from", "csp", status=BAD_INPUT).stderr)
