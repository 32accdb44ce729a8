"""Files as people really save them, mistakes, and the limits: never a crash, a hang or an ignored tail."""

from nupi_test import BAD_INPUT, NO_ANSWER, CommandTest

HELLO = "// A greeting.\ndef Main =\n  print<héllo>\n"
LONG = 100_000


class Mistakes(CommandTest):
    def refusal(self, content: str | bytes) -> str:
        result = self.nupi("run", self.write(content), status=BAD_INPUT)
        self.assertEqual(result.stdout, "")
        return result.stderr

    def test_no_main(self) -> None:
        for content in ("", "\n// Only a comment.", "def Other = 0", "def main = 0"):
            with self.subTest(content):
                self.assert_mentions(self.refusal(content), "model.pi", "Main")

    def test_no_such_file(self) -> None:
        self.write("", "folder/inside.pi")
        for name in ("absent.pi", "folder"):
            self.assertIn(name, self.nupi("run", name, status=BAD_INPUT).stderr)

    def test_missing_import(self) -> None:
        self.assert_mentions(self.refusal('def Main = 0\nimport "absent.pi"'), "model.pi:2:", "absent.pi")

    def test_import_cycle(self) -> None:
        self.write('import "model.pi"', "other.pi")
        self.assert_mentions(self.refusal('import "other.pi"  def Main = 0'), "cycle", "model.pi", "other.pi")

    def test_utf_16(self) -> None:
        for encoding in ("utf-16-le", "utf-16-be"):
            with self.subTest(encoding):
                self.assertIn("UTF-16", self.refusal(("\ufeff" + HELLO).encode(encoding)))

    def test_latin_1(self) -> None:
        self.assert_mentions(self.refusal(HELLO.encode("latin-1")), "model.pi:3:10:", "UTF-8")

    def test_full_width_punctuation(self) -> None:
        self.assert_mentions(self.refusal("def Main = c（x）.0"), "model.pi:1:13:", "（", "full-width")

    def test_tau_as_a_name(self) -> None:
        for body in ("c(tau).0", "c<tau>", "(new tau) 0", "tau<1>", "tau(x).0"):
            with self.subTest(body):
                self.assert_mentions(self.refusal("def Main = " + body), "model.pi:1:", "reserved word")

    def test_a_tail_is_never_ignored(self) -> None:
        for tail in (")", "\0def", "print<2>", '"text', "/* comment", "\x1a?"):
            with self.subTest(tail):
                self.assertIn("model.pi:2:", self.refusal("def Main = print<1>\n" + tail))


class Saved(CommandTest):
    def test_line_ends_and_byte_order_marks(self) -> None:
        for end in ("\n", "\r\n", "\r"):
            for mark in ("", "\ufeff"):
                with self.subTest(end=end, mark=mark):
                    text = mark + HELLO.replace("\n", end)
                    self.assertEqual(self.nupi("run", self.write(text)).lines, ["héllo"])
                    broken = self.nupi("run", self.write(text + " | Absent"), status=BAD_INPUT)
                    self.assertIn("model.pi:4:4:", broken.stderr)

    def test_line_ends_in_a_script_for_the_stepper(self) -> None:
        model = self.write("def Main = tau.tau.tau")
        for end in ("\n", "\r\n", "\r"):
            with self.subTest(end):
                self.assertEqual(self.nupi("step", model, "--json", stdin=f"1{end}1{end}").json["steps"], 2)

    def test_any_space_in_a_diagram(self) -> None:
        diagram = "sequenceDiagram\nloop up to 2 times\nA->>B: m\nend\nNote right of A: set P\n"
        texts = {
            self.nupi("import", self.write(diagram.replace(" ", space)), "--from", "mermaid").stdout
            for space in (" ", "  ", "\t", "\xa0")
        }
        self.assertEqual(len(texts), 1)


class LargeButOrdinary(CommandTest):
    def assert_steps(self, body: str, steps: int) -> None:
        """It runs to its end, and so does what `show` makes of it."""
        model = self.write("def Main = " + body)
        shown = self.write(self.nupi("show", model).stdout, "shown.pi")
        for name in (model, shown):
            found = self.nupi("run", name, "--json").json
            self.assertEqual((found["end"], found["steps"]), ("done", steps))

    def test_chain_of_prefixes(self) -> None:
        self.assert_steps("tau." * LONG + "0", LONG)

    def test_chain_of_binders(self) -> None:
        self.assert_steps("!c<1> | " + "".join(f"c(x{i})." for i in range(LONG)) + "print<x0>", LONG + 1)

    def test_parallel_parts(self) -> None:
        self.assert_steps(" | ".join(["c<>", "c().0"] * (LONG // 2)), LONG // 2)

    def test_branches(self) -> None:
        self.assert_steps("c[7]<> | " + " + ".join(f"c[{i}]().0" for i in range(LONG)), 1)

    def test_chain_of_semicolons(self) -> None:
        self.assert_steps(" ; ".join(["tau"] * LONG), LONG)

    def test_long_sum(self) -> None:
        model = self.write("def Main = print<" + " + ".join(["1"] * LONG) + ">")
        self.assertEqual(self.nupi("run", model).lines, [str(LONG)])

    def test_a_thousand_brackets(self) -> None:
        self.assert_steps("(tau | " * 1000 + "0" + ")" * 1000, 1000)
        self.assert_steps("print<" + "(1 + " * 1000 + "0" + ")" * 1000 + ">", 1)


class Limits(CommandTest):
    def test_brackets(self) -> None:
        for body in ("(" * LONG + "0" + ")" * LONG, "print<" + "[" * LONG + "]" * LONG + ">"):
            result = self.nupi("run", self.write("def Main = " + body), status=BAD_INPUT)
            self.assert_mentions(result.stderr, "model.pi:1:", "deep")
            self.assertLess(len(result.stderr), 2000)

    def test_file_size(self) -> None:
        with open(self.folder / "huge.pi", "wb") as sparse:
            sparse.truncate(2**33)
        self.assert_mentions(self.nupi("run", "huge.pi", status=BAD_INPUT).stderr, "huge.pi", "limit")

    def test_endless_unfolding(self) -> None:
        model = self.write("def Up(n) = if n > 0 then Up(n + 1)\ndef Main = print<before>.Up(1)")
        result = self.nupi("run", model, status=NO_ANSWER)
        self.assertEqual(result.lines, ["before"])
        self.assert_mentions(result.stderr, "model.pi:1:", "Up")

    def test_memory(self) -> None:
        model = self.write("def Grow(n) = tau.(c[n]<n> | Grow(n + 1))  def Main = Grow(0)")
        self.assertIn("memory", self.nupi("run", model, status=NO_ANSWER, memory=200 * 2**20).stderr)

    def test_garbage_does_not_pile_up(self) -> None:
        model = self.write("def Main = (new a, b)(!a().b<> | !b().a<> | late[a]<[b]> | tau.Main)")
        found = self.nupi("run", model, "--steps", "3000000", "--json", memory=100 * 2**20).json
        self.assertEqual(found["end"], "steps")
