"""Finite processes, with labelled steps, bisimilarity and formulas taken literally from the definitions.

Every binder has a name of its own, so no substitution can capture. Names from outside are #1, #2 and so on.
"""

import functools
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

Names = tuple[str, ...]
Distinction = frozenset[frozenset[str]]


@dataclass(frozen=True)
class Term:
    form: str  # 0, tau, in, out, new, =, !=, | or +.
    names: Names = ()  # A prefix's channel comes first.
    binders: Names = ()
    parts: tuple["Term", ...] = ()

    def __str__(self) -> str:
        if self.form in ("|", "+"):
            return f"({self.parts[0]} {self.form} {self.parts[1]})"
        if self.form in ("=", "!="):
            return f"[{self.names[0]} {self.form} {self.names[1]}]{self.parts[0]}"
        if self.form == "in":
            return f"{self.names[0]}({', '.join(self.binders)}).{self.parts[0]}"
        if self.form == "out":
            return f"{self.names[0]}<{', '.join(self.names[1:])}>.{self.parts[0]}"
        if self.form == "new":
            return f"(new {self.binders[0]}) {self.parts[0]}"
        return "0" if self.form == "0" else f"tau.{self.parts[0]}"

    def renamed(self, to: Mapping[str, str]) -> "Term":
        names = tuple(to.get(name, name) for name in self.names)
        return Term(self.form, names, self.binders, tuple(part.renamed(to) for part in self.parts))

    def free(self) -> set[str]:
        return set(self.names).union(*(part.free() - set(self.binders) for part in self.parts))


NIL = Term("0")


@dataclass(frozen=True)
class Step:
    form: str  # tau, in or out.
    names: Names
    binders: Names  # An input's variables, or the private names that an output sends.
    target: Term


def restricted(names: Names, term: Term) -> Term:
    return functools.reduce(lambda inner, name: Term("new", (), (name,), (inner,)), names, term)


def parallel_steps(left: Term, right: Term) -> Iterator[Step]:
    for step in steps(left):
        yield Step(step.form, step.names, step.binders, Term("|", parts=(step.target, right)))
        for other in steps(right):
            if (step.form, other.form) != ("out", "in") or step.names[0] != other.names[0]:
                continue
            if len(step.names) - 1 == len(other.binders):
                received = other.target.renamed(dict(zip(other.binders, step.names[1:])))
                yield Step("tau", (), (), restricted(step.binders, Term("|", parts=(step.target, received))))


def restricted_steps(name: str, term: Term) -> Iterator[Step]:
    for step in steps(term):
        if name not in step.names:
            yield Step(step.form, step.names, step.binders, restricted((name,), step.target))
        elif step.names[0] != name:
            yield Step("out", step.names, (*step.binders, name), step.target)


@functools.cache
def steps(term: Term) -> tuple[Step, ...]:
    parts = term.parts
    if term.form in ("tau", "in", "out"):
        return (Step(term.form, term.names, term.binders, parts[0]),)
    if term.form in ("=", "!="):
        return steps(parts[0]) if (term.names[0] == term.names[1]) == (term.form == "=") else ()
    if term.form == "|":
        return (*parallel_steps(parts[0], parts[1]), *parallel_steps(parts[1], parts[0]))
    if term.form == "new":
        return tuple(restricted_steps(term.binders[0], parts[0]))
    return tuple(step for part in parts for step in steps(part))


def new_names(used: int, count: int) -> Names:
    return tuple(f"#{used + i + 1}" for i in range(count))


def seen_outside(step: Step, used: int) -> Step:
    """The step with its binders as the next new names, in order of appearance."""
    order = step.binders if step.form == "in" else sorted(step.binders, key=step.names.index)
    to = dict(zip(order, new_names(used, len(order))))
    names = tuple(to.get(name, name) for name in step.names)
    return Step(step.form, names, tuple(to.values()), step.target.renamed(to))


def partitions(names: list[str]) -> Iterator[dict[str, str]]:
    """Each way to make some of the names equal."""
    if not names:
        yield {}
        return
    for rest in partitions(names[1:]):
        for choice in {names[0], *rest.values()}:
            yield {names[0]: choice, **rest}


def apart(these: Names, others: set[str]) -> Distinction:
    return frozenset(frozenset((a, b)) for a in these for b in others.union(these) if a != b)


def under(distinction: Distinction, to: Mapping[str, str]) -> Distinction | None:
    pairs = frozenset(frozenset(to.get(name, name) for name in pair) for pair in distinction)
    return pairs if all(len(pair) == 2 for pair in pairs) else None


@dataclass(frozen=True)
class Relation:
    kind: str  # early, late or open.
    weak: bool

    def settled(self, term: Term) -> set[Term]:
        """The term and, if weak, all that silent steps lead to."""
        silent = [step.target for step in steps(term) if self.weak and step.form == "tau"]
        return {term}.union(*map(self.settled, silent))

    def like(self, step: Step, term: Term, used: int) -> list[Term]:
        """The targets of the term's steps with this label, before any silent steps that follow."""
        if self.weak and step.form == "tau":
            return [term]
        found = (seen_outside(other, used) for start in self.settled(term) for other in steps(start))
        label = (step.form, step.names, step.binders)
        return [other.target for other in found if (other.form, other.names, other.binders) == label]

    @functools.cache
    def holds(self, p: Term, q: Term, distinction: Distinction = frozenset(), used: int = 0) -> bool:
        names = sorted(p.free() | q.free())
        for to in partitions(names if self.kind == "open" else []):
            kept = under(distinction, to)
            a, b = p.renamed(to), q.renamed(to)
            if kept is not None and not all(self.simulates(x, y, kept, used) for x, y in ((a, b), (b, a))):
                return False
        return True

    def simulates(self, p: Term, q: Term, distinction: Distinction, used: int) -> bool:
        return all(self.answers(seen_outside(step, used), p, q, distinction, used) for step in steps(p))

    def answers(self, step: Step, p: Term, q: Term, distinction: Distinction, used: int) -> bool:
        known = p.free() | q.free()
        if step.form == "out" and self.kind == "open":
            distinction |= apart(step.binders, known)
        messages = [step.binders]
        if step.form == "in" and self.kind != "open":
            messages = list(itertools.product([*known, *step.binders], repeat=len(step.binders)))

        def fits(answer: Term, message: Names) -> bool:
            to = dict(zip(step.binders, message))
            ends = self.settled(answer.renamed(to))
            return any(self.holds(step.target.renamed(to), e, distinction, used + len(message)) for e in ends)

        found = self.like(step, q, used)
        if self.kind == "late":
            return any(all(fits(answer, message) for message in messages) for answer in found)
        return all(any(fits(answer, message) for answer in found) for message in messages)


@dataclass(frozen=True)
class Formula:
    head: str
    negated: bool
    parts: tuple["Formula", ...]


def parse_formula(text: str) -> Formula:
    tokens = re.findall(r"<+[^>]*>+|\[.*?\]|given\(.*?\)|\w+|\S", text)[::-1]

    def one() -> Formula:
        negated = tokens[-1] == "not"
        if negated:
            tokens.pop()
        head, parts = tokens.pop(), []
        if tokens[-1] == "true":
            tokens.pop()
        elif tokens[-1] == "(":
            while tokens.pop() != ")":
                parts.append(one())
        else:
            parts.append(one())
        return Formula(head, negated, tuple(parts))

    formula = one()
    assert not tokens, text
    return formula


@dataclass(frozen=True)
class Context:
    """Where a formula is evaluated."""

    relation: Relation
    known: frozenset[str]
    distinction: Distinction = frozenset()
    used: int = 0

    def satisfies(self, term: Term, formula: Formula) -> bool:
        context, targets = self.follow(term, formula.head)
        return formula.negated != any(all(context.satisfies(t, p) for p in formula.parts) for t in targets)

    def follow(self, term: Term, head: str) -> tuple["Context", set[Term]]:
        relation = self.relation
        if equation := re.fullmatch(r"\[(\S+) = (\S+)\]", head):
            to = {equation[1]: equation[2]}
            kept = under(self.distinction, to)
            assert relation.kind == "open" and kept is not None, f"{head} is not allowed"
            return Context(relation, self.known, kept, self.used), {term.renamed(to)}

        assert head.startswith("given") or head.startswith("<<") == relation.weak, head
        channel, sign, listed = re.findall(r"([#\w]+)([!?]?)(?:\((.*)\))?", head)[0]
        values = tuple(listed.replace("new ", "").split(", ")) if listed else ()
        fresh = tuple(re.findall(r"new (#\d+)", listed))
        assert fresh == new_names(self.used, len(fresh)), head
        waiting = new_names(self.used, len(values))  # An input's variables.
        if channel == "given":
            found = [term]
        elif sign == "?":
            found = relation.like(Step("in", (channel,), waiting, NIL), term, self.used)
        else:
            step = Step("out", (channel, *values), fresh, NIL) if sign else Step("tau", (), (), NIL)
            found = relation.like(step, term, self.used)
        if "_" in values:
            assert relation.kind == "late", head
            return self, set(found)

        to = {} if sign == "!" else dict(zip(waiting, values))
        more = apart(fresh, set(self.known)) if sign == "!" else frozenset()
        context = Context(relation, self.known.union(fresh), self.distinction | more, self.used + len(fresh))
        return context, {end for target in found for end in relation.settled(target.renamed(to))}
