"""`nupi run`: its streams, exit statuses, flags and JSON."""

import re
import signal

from nupi_test import BAD_INPUT, MODEL_AT_FAULT, PATIENCE, CommandTest

CLOCK = "def Main = after(1).print<now>.Main"
DICE = "def Roll(n) = if n > 0 then draw x ~ uniform_int(1, 6).print<x>.Roll(n - 1)  def Main = Roll(30)"


class Endings(CommandTest):
    def test_every_added_measure_counts(self) -> None:
        flags = ["--measure", "a = steps", "--measure", "b = 2 * steps", "--measure", "c = 3 * steps"]
        result = self.nupi("run", self.write("def Main = tau"), *flags, "--json")
        self.assertEqual(result.json["measures"], {"a": 1, "b": 2, "c": 3})

    def test_json_does_not_hold_the_log(self) -> None:
        model = self.write(f'def Main = print<"{"x" * 1000}">.Main')
        result = self.nupi("run", model, "--json", "--steps", "60000", memory=50 << 20)
        self.assertEqual(len(result.json["output"]), 60000)

    def test_can_follows_offers_through_collections(self) -> None:
        model = self.write(
            "def Hop(i) = if i < 30000 then (c[i]<i % 3> | after(1).c[i](_).after(1).Hop(i + 1))\n"
            "def Main = Hop(0)\n"
            "measure any = time_average(if can c[_]<_> then 6 else 0)\n"
            "measure some = time_average(if can c[_]<1> then 6 else 0)\n"
        )
        self.assertEqual(self.nupi("run", model, "--json").json["measures"], {"any": 3, "some": 1})

    def test_standard_output_holds_just_the_log(self) -> None:
        result = self.nupi("run", self.write("observe s  def Main = print<1, ok>.s[1]<active, 3>"))
        self.assertEqual(result.stdout, "1 ok\ns[1]<active, 3>\n")
        self.assertIn("done", result.stderr)
        self.assertNotIn("\x1b", result.stderr)

    def test_json_fields(self) -> None:
        model = self.write('def Main = after(2.5).c<"a \\"b\\" é"> | c(x).print<x>')
        found = self.nupi("run", model, "--json", "--seed", "9").json
        wanted = {"end": "done", "steps": 3, "time": 2.5, "seed": 9, "output": ['a "b" é']}
        self.assertEqual({key: found[key] for key in wanted}, wanted)

    def test_deadlock_says_who_waits_for_what(self) -> None:
        model = self.write(
            "def Alice(ping, pong) = ping<>.pong().0\n"
            "def Bob(ping, pong) = pong<>.ping().0\n"
            "def Main = (new ping, pong)(Alice(ping, pong) | Bob(ping, pong))\n"
        )
        report = self.nupi("run", model, status=MODEL_AT_FAULT).stderr
        self.assert_mentions(report, "deadlock", "Alice", "Bob", "ping", "pong", "model.pi:1:", "model.pi:2:")
        self.assertEqual(self.nupi("run", model, "--json", status=MODEL_AT_FAULT).json["end"], "deadlock")

    def test_done_says_what_is_left(self) -> None:
        self.assertIn("letter", self.nupi("run", self.write("def Main = letter<1>")).stderr)

    def test_bound_on_steps(self) -> None:
        found = self.nupi("run", self.write(CLOCK), "--steps", "4", "--json").json
        self.assertEqual((found["end"], found["steps"], found["output"]), ("steps", 4, ["1", "2"]))

    def test_bound_of_no_steps(self) -> None:
        found = self.nupi("run", self.write(CLOCK), "--steps", "0", "--json").json
        self.assertEqual((found["end"], found["steps"], found["time"]), ("steps", 0, 0))

    def test_bound_on_time_includes_that_time(self) -> None:
        found = self.nupi("run", self.write(CLOCK), "--until", "3", "--json").json
        self.assertEqual((found["end"], found["time"], found["output"]), ("time", 3, ["1", "2", "3"]))

    def test_run_time_error_gives_place_step_seed_and_definition(self) -> None:
        model = self.write("def Divide(n) = print<1 / n>\ndef Main = print<before>.c<0> | c(x).Divide(x)")
        result = self.nupi("run", model, "--seed", "4711", status=BAD_INPUT)
        self.assertEqual(result.lines, ["before"])
        self.assertRegex(result.stderr, r"(?m)^model\.pi:1:\d+: error")
        self.assert_mentions(result.stderr, "print<1 / n>", "^", "step", "4711", "Divide")

    def test_ctrl_c_prints_the_summary_so_far(self) -> None:
        # The log overflows any buffer, so that its first line shows that the run has begun.
        process = self.start("run", self.write("def Main = print<tick>.Main"), "--steps", "10000000")
        assert process.stdout is not None
        self.assertEqual(process.stdout.readline(), "tick\n")
        process.send_signal(signal.SIGINT)
        logged = 1 + len(process.stdout.readlines())
        summary = process.communicate(timeout=PATIENCE)[1]
        self.assertIn("interrupted", summary.lower())
        self.assertRegex(summary.replace(",", ""), rf"\b{logged} steps")
        self.assertNotEqual(process.returncode, 0)


class Flags(CommandTest):
    def test_a_seed_fixes_the_run_and_is_1_by_default(self) -> None:
        model = self.write(DICE)
        first = self.nupi("run", model).stdout
        self.assertEqual(self.nupi("run", model, "--seed", "1").stdout, first)
        self.assertNotEqual(self.nupi("run", model, "--seed", "2").stdout, first)
        self.assertEqual(self.nupi("run", model, "--json").json["output"], first.splitlines())

    def test_seeds_are_decimal_and_use_all_64_bits(self) -> None:
        model = self.write("def Main = 0")
        for text, seed in (("010", 10), (str(2**64 - 1), 2**64 - 1)):
            self.assertEqual(self.nupi("run", model, "--json", "--seed", text).json["seed"], seed)

    def test_a_number_that_does_not_fit_is_refused(self) -> None:
        model = self.write("def Main = print<ran>")
        cases = {"--seed": ["-1", str(2**64), "1.5", "x", ""], "--steps": ["-1", "9" * 30, "2x"]}
        for flag, values in {**cases, "--until": ["-1", "nan", "1e999", "soon"]}.items():
            for value in values:
                with self.subTest(flag=flag, value=value):
                    result = self.nupi("run", model, flag, value, status=BAD_INPUT)
                    self.assertEqual(result.stdout, "")
                    self.assertIn(flag, result.stderr)

    def test_standard_input(self) -> None:
        self.write("def Hello = print<hello>", "hello.pi")
        self.assertEqual(self.nupi("run", "-", stdin='import "hello.pi"  def Main = Hello').lines, ["hello"])

    def test_params(self) -> None:
        model = self.write("param Size = 1  param Mode = slow  def Main = print<Size, Mode>")
        self.assertEqual(self.nupi("run", model, "-D", "Size=-2.5", "-D", "Mode=fast").lines, ["-2.5 fast"])
        self.assertIn("Size", self.nupi("run", model, "-D", "Sise=2", status=BAD_INPUT).stderr)
        for setting in ("Size", "Size=", "Size=1 2", "Size=" + "9" * 30):
            with self.subTest(setting):
                self.assertEqual(self.nupi("run", model, "-D", setting, status=BAD_INPUT).stdout, "")

    def test_another_main(self) -> None:
        model = self.write("def Other = print<other>  def Needs(x) = 0")
        self.assertEqual(self.nupi("run", model, "--main", "Other").lines, ["other"])
        self.assertIn("Needs", self.nupi("run", model, "--main", "Needs", status=BAD_INPUT).stderr)

    def test_with_overrides_a_definition(self) -> None:
        model = self.write("def Greet = print<hello>  def Main = Greet")
        patch = self.write("override def Greet = print<bye>", "patch.pi")
        self.assertEqual(self.nupi("run", model, "--with", patch).lines, ["bye"])

    def test_bad_usage(self) -> None:
        model = self.write("def Main = print<ran>")
        for arguments in (["run"], ["run", model, "--fast"], ["run", model, model], ["walk", model]):
            with self.subTest(arguments):
                result = self.nupi(*arguments, status=BAD_INPUT)
                self.assertEqual(result.stdout, "")
                self.assertNotEqual(result.stderr, "")


class Log(CommandTest):
    def test_private_names_show_their_source_name_and_a_number(self) -> None:
        model = self.write("def Make = (new key) c<key>  def Main = Make | Make | c(x).c(y).print<x, y, x>")
        first, second, again = re.findall(r"key\D?(\d+)", self.nupi("run", model).stdout)
        self.assertEqual(first, again)
        self.assertNotEqual(first, second)
