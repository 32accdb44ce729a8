"""`nupi check` and `nupi show`."""

from nupi_test import BAD_INPUT, CommandTest


class Check(CommandTest):
    def test_a_clean_file_needs_no_main(self) -> None:
        self.assertEqual(self.nupi("check", self.write("def A = tau.A"), "--json").json["diagnostics"], [])

    def test_json_fields_with_the_column_in_characters(self) -> None:
        model = self.write("def Worker = 0\ndef Main = 道⟨1⟩.Wroker")
        (found,) = self.nupi("check", model, "--json", status=BAD_INPUT).json["diagnostics"]
        wanted = {"severity": "error", "file": "model.pi", "line": 2, "column": 17, "definition": "Main"}
        self.assertEqual({key: found[key] for key in wanted}, wanted)
        self.assertIn("Worker", found["message"])
        self.assertRegex(found["code"], r"^[a-z-]+$")

    def test_an_error_shows_its_line_and_a_caret(self) -> None:
        result = self.nupi("check", self.write("def Main = tau.Absent"), status=BAD_INPUT)
        heading, source, caret = result.stderr.splitlines()[:3]
        self.assertRegex(heading, r"^model\.pi:1:16: error")
        self.assertEqual(caret.index("^"), source.index("Absent"))

    def test_a_warning_is_no_failure(self) -> None:
        model = self.write("def Main = request<1> | reqeust(x).0")
        self.assertRegex(self.nupi("check", model).stderr, r"model\.pi:1:25: warning")

    def test_every_file_is_checked(self) -> None:
        files = [self.write(f"def A = {body}", f"{name}.pi") for name, body in zip("abc", ("B", "0", "C"))]
        found = self.nupi("check", *files, "--json", status=BAD_INPUT).json["diagnostics"]
        self.assertEqual([diagnostic["file"] for diagnostic in found], ["a.pi", "c.pi"])


class Show(CommandTest):
    MODEL = "param N = 2  def Main = (new c)(par i in 1..N: c<i> | c(x).c(y).[x != y]tau.print<x + y>)"

    def test_the_text_forms_run_again(self) -> None:
        for form in ("text", "unicode"):
            with self.subTest(form):
                shown = self.nupi("show", self.write(self.MODEL), "--as", form).stdout
                self.assertEqual(shown.isascii(), form == "text")
                self.assertEqual(self.nupi("run", "-", stdin=shown).lines, ["3"])

    def test_latex(self) -> None:
        shown = self.nupi("show", self.write(self.MODEL), "--as", "latex").stdout
        self.assert_mentions(shown, r"\nu", r"\tau")

    def test_an_unknown_form_is_refused(self) -> None:
        result = self.nupi("show", self.write(self.MODEL), "--as", "html", status=BAD_INPUT)
        self.assertIn("unicode", result.stderr)
