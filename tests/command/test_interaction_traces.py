"""The traces of random sequence diagrams, against a literal reading of UML's weak sequencing."""

import itertools
import os
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from nupi_test import FINE, NO_ANSWER, CommandTest

DIAGRAMS = int(os.environ.get("NUPI_DIAGRAMS", 120))
LONGEST = 7  # Traces are compared up to this many events.
ARROWS = {
    "plantuml": {"call": "->", "signal": "->>", "reply": "-->"},
    "mermaid": {"call": "->>", "signal": "-)", "reply": "-->>"},
}


@dataclass(frozen=True)
class Message:
    kind: str
    sender: str
    receiver: str
    name: str

    def events(self) -> list[tuple[str, set[str]]]:
        """The label and the lifelines of each, in order."""
        if self.sender == self.receiver:
            return [(f"does<{self.name}>", {self.sender})]
        if self.kind == "call":
            return [(f"{self.name}<>", {self.sender, self.receiver})]
        return [(f"send<{self.name}>", {self.sender}), (f"{self.name}<>", {self.receiver})]


@dataclass(frozen=True)
class Fragment:
    kind: str
    operands: tuple["Body", ...]
    least: int = 0
    most: int | None = None


Body = tuple[Message | Fragment, ...]
Trace = tuple[str, ...]


def random_body(rng: random.Random, names: Iterator[str], depth: int) -> Body:
    body: list[Message | Fragment] = []
    for _ in range(rng.choice([2, 3] if depth == 0 else [0, 1, 1, 1, 2, 2])):
        if depth == 3 or rng.random() < 0.4 + 0.12 * depth:
            kind = rng.choice(["call", "call", "signal", "reply"])
            body.append(Message(kind, rng.choice("ABCD"), rng.choice("ABCD"), next(names)))
            continue
        kind = rng.choice(["alt", "opt", "loop", "loop", "par", "break"])
        count = rng.choice([1, 2, 2, 2, 3]) if kind in ("alt", "par") else 1
        operands = tuple(random_body(rng, names, depth + 1) for _ in range(count))
        body.append(Fragment(kind, operands, *rng.choice([(0, None), (1, None), (0, 2), (2, 2), (1, 2)])))
    return tuple(body)


def lines_of(body: Body, dialect: str) -> Iterator[str]:
    for item in body:
        if isinstance(item, Message):
            yield f"{item.sender} {ARROWS[dialect][item.kind]} {item.receiver} : {item.name}"
            continue
        yield f"loop {item.least}, {item.most or '*'}" if item.kind == "loop" else item.kind
        for index, operand in enumerate(item.operands):
            if index > 0:
                yield "and" if (item.kind, dialect) == ("par", "mermaid") else "else"
            yield from lines_of(operand, dialect)
        yield "end"


def size(body: Body) -> int:
    return sum(len(x.events()) if isinstance(x, Message) else sum(map(size, x.operands)) for x in body)


# An unfolding has only messages and `par`, and a flag that says whether it ends in a break.
Unfoldings = set[tuple[Body, bool]]


def then(firsts: Unfoldings, seconds: Unfoldings) -> Unfoldings:
    joined = {(a + b, broke) for a, stopped in firsts if not stopped for b, broke in seconds}
    return {u for u in joined | {u for u in firsts if u[1]} if size(u[0]) <= LONGEST}


def unfold(body: Body) -> Unfoldings:
    result: Unfoldings = {((), False)}
    for item in body:
        result = then(result, {((item,), False)} if isinstance(item, Message) else unfold_fragment(item))
    return result


def unfold_fragment(fragment: Fragment) -> Unfoldings:
    nothing: Unfoldings = {((), False)}
    operands = [unfold(operand) for operand in fragment.operands]
    if fragment.kind == "par":
        threads = itertools.product(*({body for body, _ in operand} for operand in operands))
        return {((Fragment("par", each),) if any(each) else (), False) for each in threads}
    if fragment.kind == "break":
        return nothing | {(body, True) for body, _ in operands[0]}
    if fragment.kind == "loop":
        ends: Unfoldings = set()
        passes = nothing
        for done in range((fragment.most or LONGEST + 1) + 1):
            ends |= {(body, False) for body, broke in passes if broke or done >= fragment.least}
            passes = then(passes, operands[0])
        return ends
    return set().union(*operands, nothing if len(operands) == 1 else set())


def order(body: Body, earlier: set[int], events: list[tuple[str, set[str], set[int]]]) -> None:
    """Adds each event, with those that must precede it: earlier ones on its lifelines, and its send."""
    earlier = set(earlier)
    for item in body:
        first = len(events)
        if isinstance(item, Fragment):
            for operand in item.operands:
                order(operand, earlier, events)
        else:
            for label, lifelines in item.events():
                before = {i for i in earlier if events[i][1] & lifelines}
                events.append((label, lifelines, before | set(range(first, len(events)))))
        earlier |= set(range(first, len(events)))


def expected_traces(body: Body) -> set[Trace]:
    traces: set[Trace] = set()
    for unfolding in {unfolding for unfolding, _ in unfold(body)}:
        events: list[tuple[str, set[str], set[int]]] = []
        order(unfolding, set(), events)
        runs: list[tuple[int, ...]] = [()]
        for _ in events:
            runs = [r + (i,) for r in runs for i, e in enumerate(events) if i not in r and e[2] <= set(r)]
        traces |= {tuple(events[i][0] for i in run) for run in runs}
    return traces


def found_traces(graph: str) -> set[Trace]:
    """The short traces of a graph in the Aldebaran format, without the steps that make and tell choices."""
    edges: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for source, label, target in re.findall(r'\((\d+),"(.*)",(\d+)\)', graph):
        edges[source].append(("" if label == "tau" or "," in label else label, target))
    traces: set[Trace] = set()
    pending: list[tuple[Trace, set[str]]] = [((), {"0"})]
    for trace, states in pending:
        after: dict[str, set[str]] = defaultdict(set)
        reached = list(states)
        for state in reached:
            if not edges[state]:
                traces.add(trace)
            for label, target in edges[state]:
                if label:
                    after[label].add(target)
                elif target not in states:
                    states.add(target)
                    reached.append(target)
        if len(trace) < LONGEST:
            pending += [(trace + (label,), targets) for label, targets in after.items()]
    return traces


class Traces(CommandTest):
    def test_random_diagrams_have_the_traces_of_weak_sequencing(self) -> None:
        compared = 0
        for seed in range(DIAGRAMS):
            body = random_body(random.Random(seed), (f"m{n}" for n in itertools.count()), 0)
            if size(body) > 9:
                continue
            dialect = "mermaid" if seed % 2 else "plantuml"
            text = "\n".join(["sequenceDiagram" * (seed % 2), "participant A", *lines_of(body, dialect)])
            with self.subTest(seed=seed, diagram=text):
                flags = ["--from", dialect, "--max-states", "3000", "--out", "graph.aut", "--json"]
                result = self.nupi("explore", "-", *flags, stdin=text, status=None)
                self.assertIn(result.status, (FINE, NO_ANSWER), result.stderr)
                self.assertEqual(result.json["deadlocks"], 0)
                if result.status == FINE:
                    compared += 1
                    graph = (self.folder / "graph.aut").read_text()
                    self.assertEqual(found_traces(graph), expected_traces(body))
        self.assertGreater(compared, DIAGRAMS // 3)
