"""Tab, in Bash and in Zsh."""

import shutil

from nupi_test import NUPI, ROOT
from terminal import TerminalTest

SCRIPTS = ROOT / "tools" / "package"


class Completion(TerminalTest):
    def complete_in(self, shell: str) -> None:
        self.write("", "哲学家.pi")
        (self.folder / "nupi").symlink_to(NUPI)
        self.launch_at_home(shell)
        self.expect("ready>")
        self.press("nupi ver", "Tab", "哲", "Tab", "--max-s", "Tab", then="nupi verify 哲学家.pi --max-states")
        self.press("9 --from pl", "Tab", then="--from plantuml")
        self.press("C-u", "~/nupi show --as u", "Tab", then="~/nupi show --as unicode")
        self.press("C-u", "nupi help sim", "Tab", then="nupi help simulate")
        self.press("C-u", "nupi equiv --la", "Tab", "--max-", "Tab", "Tab", then="--max-time")
        self.expect("nupi equiv --late --max-")

    def test_bash(self) -> None:
        self.write(f"PS1='ready> '; source '{SCRIPTS}/completion.bash'", "rc")
        self.complete_in("bash --rcfile rc")

    def test_zsh(self) -> None:
        shutil.copy(SCRIPTS / "completion.zsh", self.folder / "_nupi")
        self.write("PS1='ready> '; bindkey -e; fpath=(~ $fpath); autoload compinit; compinit -u -D", ".zshrc")
        self.complete_in("zsh --no-globalrcs")
        self.expect("Stop after this long")
