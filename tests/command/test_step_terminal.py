"""`nupi step` in a real terminal, through tmux."""

import shlex

from nupi_test import NUPI
from terminal import TerminalTest

MODEL = """
def 工人(i) = 任务(x).print<i, x>
def Ticker = tau.Ticker
def Main = 任务<7> | Ticker | par i in 1..40: 工人(i)
"""


class Stepping(TerminalTest):
    def open(self, environment: str = "") -> None:
        command = f"env -u NO_COLOR {environment} {shlex.quote(str(NUPI))} step {self.write(MODEL)}"
        self.launch(f"trap : INT; {command}; echo status $?; cat")
        self.expect("nupi 0>")

    def test_editing_and_history(self) -> None:
        self.open()
        self.press("rn 2", "Left", "Left", "Left", "u", "Enter", then="nupi 2>")
        self.press("Up", "Enter", then="nupi 4>")
        self.press("backx", "BSpace", "Enter", then="nupi 3>")
        self.press("C-d", then="status 0")

    def test_completion_in_any_script_and_locale(self) -> None:
        self.open("LC_ALL=C")
        self.press("fil", "Tab", "工", "Tab", then="filter 工人")
        self.press("(33)", "Enter", then="1. Main sends 7 to 工人(33) on 任务")
        self.press("b", "Tab", then="back  break")

    def test_a_page_fits_the_screen(self) -> None:
        self.open()
        self.assertIn("41 enabled", self.expect("page 1 of 3"))
        self.assertIn("41. Main sends 7 to 工人(40)", self.press("page 3", "Enter", then="page 3 of 3"))

    def test_ctrl_c_drops_a_line_and_stops_a_run(self) -> None:
        self.open()
        self.press("quit", then="quit")
        self.press("C-c", then="\nnupi 0>\n")
        self.press("run 99999999999", "Enter", then=" 7\n")
        self.press("C-c", then="interrupted after")
        self.press("goto 1", "Enter", then="nupi 1>")

    def test_colour(self) -> None:
        self.open()
        self.assertIn("\x1b[", self.tmux("capture-pane", "-p", "-e"))

    def test_no_colour(self) -> None:
        self.open("NO_COLOR=1")
        self.assertNotIn("\x1b[", self.tmux("capture-pane", "-p", "-e"))
