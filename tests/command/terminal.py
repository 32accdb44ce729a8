"""Types into a real terminal, through tmux."""

import subprocess
import time

from nupi_test import NUPI, PATIENCE, CommandTest


class TerminalTest(CommandTest):
    def tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(self.folder / "tmux"), *arguments]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, encoding="utf-8", check=True
        ).stdout

    def launch(self, command: str) -> None:
        self.tmux("new-session", "-d", "-x", "100", "-y", "30", command)
        self.addCleanup(self.tmux, "kill-server")

    def launch_at_home(self, command: str) -> None:
        """With none of the user's settings, and this nupi on the PATH."""
        places = f"HOME='{self.folder}' PATH='{NUPI.parent}':\"$PATH\""
        self.launch(f'env -i {places} TERM="$TERM" LC_ALL=C.UTF-8 {command}')

    def expect(self, text: str) -> str:
        """Waits until the text is on the screen, and returns the screen."""
        deadline = time.monotonic() + PATIENCE / 10
        while text not in (screen := self.tmux("capture-pane", "-p")):
            self.assertLess(time.monotonic(), deadline, f"{text!r} is not in:\n{screen}")
            time.sleep(0.02)
        return screen

    def press(self, *keys: str, then: str) -> str:
        self.tmux("send-keys", *keys)
        return self.expect(then)
