"""The stated limits that are cheap to reach: the last size that works, and the first that is refused."""

import re
from collections.abc import Callable

from nupi_test import BAD_INPUT, FINE, NO_ANSWER, CommandTest

SWEPT = "param N = 1  param K = 1  measure m = N  def Main = after(1)"


class Limits(CommandTest):
    def assert_limit(self, limit: int, body: Callable[[int], str], *flags: str) -> None:
        self.nupi("run", self.write(body(limit)), *flags)
        refusal = self.nupi("run", self.write(body(limit + 1)), *flags, status=BAD_INPUT).stderr
        self.assertRegex(refusal, rf"^model.pi:\d+:\d+: error: .*\b{limit}\b")

    def test_brackets(self) -> None:
        self.assert_limit(1024, lambda n: "def Main = " + "(tau + tau." * n + "0" + ")" * n)

    def test_lets(self) -> None:
        self.assert_limit(1024, lambda n: "def Main = print<" + "let x = 1 in " * n + "x>")

    def test_the_deepest_terms_suit_every_command(self) -> None:
        depth = 4996
        for body in ("if true then " * depth + "tau", f"print<{'not ' * depth}true>", f"a{'[0]' * depth}<>"):
            model = self.write(f"def Main = {body}  def Other = tau | {body}")
            for command in ("check", "show --as latex", "run", "step", "verify", "equiv Main Other --weak"):
                name, *flags = command.split()
                with self.subTest(body[:9], command=command):
                    self.nupi(name, model, *flags)

    def test_syntax_errors(self) -> None:
        for errors, last in [(50, "syntax"), (51, "too-many-errors")]:
            found = self.nupi("check", self.write("def A = 0 )\n" * errors), "--json", status=BAD_INPUT).json
            codes = [item["code"] for item in found["diagnostics"] if item["code"] != "duplicate-definition"]
            self.assertEqual(codes, ["syntax"] * (errors - 1) + [last])

    def test_brackets_in_dialects(self) -> None:
        for dialect, form in [("mwb", "agent Main = {}"), ("pifra", "{}"), ("ccs", "Main = {};")]:
            with self.subTest(dialect):
                self.assert_limit(500, lambda n: form.format("(" * n + "0" + ")" * n), "--from", dialect)

    def test_diagrams(self) -> None:
        shapes: list[tuple[int, Callable[[int], str]]] = [
            (256, lambda n: "".join(f"P0 -> P{i}\n" for i in range(n))),
            (256, lambda n: "".join(f"note over A : set p{i}\n" for i in range(n))),
            (20000, lambda n: "A -> B\n" * n),
            (64, lambda n: "opt\nA -> B\n" * n + "end\n" * n),
        ]
        for limit, body in shapes:
            with self.subTest(body(1)):
                self.assert_limit(limit, body, "--from", "plantuml")

    def test_values(self) -> None:
        for body, status, code in [
            ("print<9223372036854775806 + 1>", FINE, None),
            ("print<9223372036854775806 + 2>", BAD_INPUT, "overflow"),
            ("tau@1e100", FINE, None),
            ("tau@1.1e100", BAD_INPUT, "bad-rate"),
            ("after(2e18).after(1.9e18)", FINE, None),
            ("after(2e18).after(2.1e18)", NO_ANSWER, "time-limit"),
            ("tau@1e-30", NO_ANSWER, "time-limit"),
            ("print<pow(2, 62)>", FINE, None),
            ("print<pow(2, 63)>", BAD_INPUT, "overflow"),
            ("!" * 1000 + "a() | a<>", FINE, None),
            ("!" * 1002 + "a() | a<>", NO_ANSWER, "replication-too-deep"),  # The innermost is a server.
            ("par i in 0..1000000000: 0", NO_ANSWER, "unfolding-limit"),
        ]:
            with self.subTest(body[-40:], status=status):
                said = self.nupi("run", self.write("def Main = " + body), status=status).stderr
                self.assertEqual(re.findall(r":1:\d+: error: .*\[(.*)\]", said), [code] if code else [])

    def test_sweeps(self) -> None:
        model = self.write(SWEPT)
        self.nupi("simulate", model, "--runs", "1", "--sweep", "N=1..10000", "--out", "most")
        for flags, limit in [
            ("--runs 1 --sweep N=1..10001", "10000 values"),
            ("--runs 1 --sweep N=1..1000 --sweep K=1..101", "100000 points"),
            ("--runs 1 --sample 1 --until 1000000", "1000000 samples"),
            ("--runs 1000000001", "to 1000000000"),
        ]:
            with self.subTest(flags):
                refusal = self.nupi("simulate", model, *flags.split(), "--out", "out", status=BAD_INPUT)
                self.assertIn(limit, refusal.stderr)
                self.assertFalse((self.folder / "out").exists())
