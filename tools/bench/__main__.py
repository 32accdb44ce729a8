"""Measures nupi beside its peers, in one run on one machine: python3 tools/bench [SUITE[/ROW]...]

A suite is a module in suites/ with a dictionary ROWS, from each row's name to the function that measures it.
The rows of its OPTIONAL_ROWS, if it has any, run only when they are named.
"""

import argparse
import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

from harness import HERE, Bench, BenchError, Row


def rows_in(table: str) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for module in pkgutil.iter_modules([str(HERE / "suites")]):
        for name, row in getattr(importlib.import_module(f"suites.{module.name}"), table, {}).items():
            rows[f"{module.name}/{name}"] = row
    return rows


def selects(choice: str, row: str) -> bool:
    return choice in (row, row.partition("/")[0])


def parse_arguments(rows: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 tools/bench",
        description="Measure nupi beside its peers. A ratio is the peer's cost over nupi's.",
        epilog="rows: " + ", ".join(rows),
    )
    parser.add_argument("choices", nargs="*", metavar="SUITE[/ROW]", help="what to measure (default: all)")
    parser.add_argument("--nupi", type=Path, default=HERE.parents[1] / "build" / "nupi", help="the binary")
    parser.add_argument("--repeats", type=int, default=3, help="runs; the fastest counts (default: 3)")
    arguments = parser.parse_args()
    for choice in arguments.choices:
        if not any(selects(choice, row) for row in rows):
            parser.error(f"there is no suite or row '{choice}'; the rows are {', '.join(rows)}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    if not arguments.nupi.is_file():
        parser.error(f"{arguments.nupi} does not exist; build it: cmake -B build && cmake --build build")
    return arguments


def print_line(row: str, quantity: str, ours: str, peer: str, ratio: str) -> None:
    print(f"{row:<24} {quantity:<38} {ours:>12}  {peer:>28} {ratio:>7}".rstrip(), flush=True)


def main() -> int:
    rows, optional = rows_in("ROWS"), rows_in("OPTIONAL_ROWS")
    arguments = parse_arguments([*rows, *optional])
    rows |= {name: row for name, row in optional.items() if name in arguments.choices}
    status = 0
    print_line("row", "quantity", "nupi", "peer", "ratio")
    with tempfile.TemporaryDirectory(prefix="nupi-bench-") as scratch:
        bench = Bench(arguments.nupi.resolve(), Path(scratch), arguments.repeats)
        for name, row in rows.items():
            if arguments.choices and not any(selects(choice, name) for choice in arguments.choices):
                continue
            try:
                for figure in row(bench):
                    ratio = "" if figure.ratio is None else f"{figure.ratio:.2f}x"
                    print_line(name, figure.quantity, figure.ours, figure.peer, ratio)
            except BenchError as error:
                print(f"{name}: {error}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
