"""What the tests of `simulate` and `merge` share."""

import csv

from nupi_test import FINE, CommandTest, Result

BIRTH_DEATH = """
param birth = 0.1
param start = 100
def X = tau@birth.(X | X) + tau@0.11.0
def Main = par i in 1..start: X
measure x = count(X)
"""


class SimulationTest(CommandTest):
    def simulate(self, model: str, *flags: str, out: str = "out", status: int = FINE) -> Result:
        """Each flag may hold several words, unless it has brackets."""
        words = [word for flag in flags for word in ([flag] if "(" in flag else flag.split())]
        return self.nupi("simulate", self.write(model), *words, "--out", out, status=status)

    def table(self, name: str, out: str = "out") -> list[dict[str, str]]:
        with open(self.folder / out / f"{name}.csv", newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def column(self, name: str, heading: str, out: str = "out") -> list[str]:
        return [row[heading] for row in self.table(name, out)]

    def files(self, out: str) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in (self.folder / out).iterdir()}

    def assert_same_files(self, one: str, other: str) -> None:
        ours, theirs = self.files(one), self.files(other)
        self.assertEqual([name for name in ours | theirs if ours.get(name) != theirs.get(name)], [])
