"""`nupi lsp` with a real client: Neovim, set up as the manual says."""

import manual
from nupi_test import ROOT
from terminal import TerminalTest

MODEL = """\
// Greets whoever asks.
def 问候(信道) = 信道(名字).print<"😀", 名字>
def Main = (new 甲) (问候(甲) | 甲<1> | 问侯)
"""


class Neovim(TerminalTest):
    def test_finding_and_mending_a_slip(self) -> None:
        self.write(dict(manual.blocks(ROOT / "docs" / "editors.md"))["lua"], "init.lua")
        self.launch_at_home(f"nvim -n -i NONE -u init.lua {self.write(MODEL, '模型.pi')}")
        self.expect("there is no definition '问侯'")
        self.press("G", "f问", "K", then="     Greets whoever asks.")
        self.press("l", "gd", then=" 2,5 ")
        self.press("G$hh", "C问", "C-x", "C-o", then="| 问候\n")
        self.press("(1, 2))", "Escape", then="'问候' takes 1 argument")
        self.press("gO", then="[Class] Main")
