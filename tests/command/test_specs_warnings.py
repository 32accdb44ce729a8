"""What `check` says of the models in specs/: the printed equations have their defects, the rest have none."""

import re

from nupi_test import ROOT, CommandTest

PASS_BDI = ROOT / "specs" / "pass_bdi"
PRINTED = PASS_BDI / "printed.pi"
SILENCER = "nupi: allow"


class Warnings(CommandTest):
    def test_the_printed_equations_that_can_never_match(self) -> None:
        lines = PRINTED.read_text(encoding="utf-8").splitlines()
        fresh: set[str] = set()
        unbound: set[str] = set()
        for found in self.nupi("check", PRINTED, "--json").json["diagnostics"]:
            if found["code"] == "never-matches":
                equation = re.findall(r"// Eq\. (\w+):", "\n".join(lines[: found["line"]]))[-1]
                (fresh if "made by 'new'" in found["message"] else unbound).add(equation)
        # Not 7 or 9, where the input hides the restriction and the match can hold.
        self.assertEqual(fresh, {"3", "11", "12", "14", "16", "17", "21", "22"})
        self.assertEqual(unbound, {"5", "26", "28", "34"})

    def test_every_other_file_is_clean(self) -> None:
        for file in sorted((ROOT / "specs").rglob("*.pi")):
            if file != PRINTED:
                with self.subTest(file=str(file.relative_to(ROOT))):
                    self.assertEqual(self.nupi("check", file, "--json").json["diagnostics"], [])

    def test_only_the_defects_are_silenced(self) -> None:
        silenced = [file for file in PASS_BDI.rglob("*.pi") if SILENCER in file.read_text(encoding="utf-8")]
        self.assertCountEqual(silenced, (PASS_BDI / "defects").iterdir())
        for file in silenced:
            text = file.read_text(encoding="utf-8").replace(SILENCER, "").replace('"../', '"pass_bdi/')
            self.assertIn("[never-matches]", self.nupi("check", self.write(text)).stderr, file.name)
