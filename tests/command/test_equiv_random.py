"""`nupi equiv` on random terms and graphs, against the definitions. NUPI_SEEDS sets how many are tried."""

import collections
import os
import random
from collections.abc import Callable

from finite_pi import NIL, Context, Names, Relation, Term, apart, parse_formula, restricted
from nupi_test import BAD_INPUT, FINE, MODEL_AT_FAULT, CommandTest

SEEDS = int(os.environ.get("NUPI_SEEDS", "120"))
PUBLIC = ("a", "b", "c")
RELATIONS = [Relation(kind, weak) for kind in ("open", "late", "early") for weak in (False, True)]


def par(p: Term, q: Term) -> Term:
    return Term("|", parts=(p, q))


def plus(p: Term, q: Term) -> Term:
    return Term("+", parts=(p, q))


def tau(p: Term) -> Term:
    return Term("tau", parts=(p,))


class Terms:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.binders = 0
        self.has_mismatch = seed % 4 == 0

    def binder(self) -> str:
        self.binders += 1
        return f"x{self.binders}"

    def copy(self, term: Term) -> Term:
        """The same term with binders of its own."""
        to = {name: self.binder() for name in term.binders}
        parts = tuple(self.copy(part.renamed(to)) for part in term.parts)
        return Term(term.form, term.names, tuple(to.values()), parts)

    def names(self, scope: Names, count: int) -> Names:
        return tuple(self.random.choices(scope, [1 if name in PUBLIC else 2 for name in scope], k=count))

    def layer(self, scope: Names, inner: Callable[[Names], Term], other: int = 1) -> Term:
        forms = ["tau", "in", "in", "out", "out", "new", "=", "|", "+"] + ["!="] * self.has_mismatch
        form, arity = self.random.choice(forms), self.random.choice([0, 0, 1, 1, 1, 2])
        if form in ("|", "+"):
            return Term(form, parts=(inner(scope), self.term(scope, other)))
        binders = tuple(self.binder() for _ in range({"in": arity, "new": 1}.get(form, 0)))
        names = self.names(scope, {"in": 1, "out": 1 + arity, "=": 2, "!=": 2}.get(form, 0))
        return Term(form, names, binders, (inner(scope + binders),))

    def term(self, scope: Names, size: int) -> Term:
        return NIL if size == 0 else self.layer(scope, lambda more: self.term(more, size - 1), size // 2)

    def near_pair(self, scope: Names) -> tuple[Term, Term]:
        """Two terms on which the relations often disagree."""
        p, q = self.term(scope, 2), self.term(scope, 1)
        x, y = self.names(scope, 2)
        z = self.binder()
        sender, receiver = Term("out", (x,), (), (p,)), Term("in", (y,), (), (q,))
        first = Term("out", (x,), (), (par(p, receiver),))
        interleaved = plus(first, Term("in", (y,), (), (par(sender, q),)))
        inputs = plus(Term("in", (x,), (self.binder(),), (p,)), Term("in", (x,), (self.binder(),), (NIL,)))
        silent = plus(tau(p), tau(NIL))
        pairs = [
            (p, q),
            (p, tau(p)),
            (p, plus(p, Term("=", (x, y), (), (q,)))),
            (par(sender, receiver), interleaved),
            (par(sender, receiver), plus(interleaved, Term("=", (x, y), (), (tau(par(p, q)),)))),
            (inputs, plus(inputs, Term("in", (x,), (z,), (Term("=", (z, y), (), (p,)),)))),
            (silent, plus(silent, tau(Term("=", (x, y), (), (p,))))),
            (plus(q, tau(p)), plus(plus(q, tau(p)), p)),
        ]
        return self.random.choice(pairs)

    def in_context(self, pair: Callable[[Names], tuple[Term, Term]]) -> tuple[Term, Term]:
        made: list[tuple[Term, Term]] = []
        hole = Term("hole")

        def wrap(scope: Names, depth: int) -> Term:
            if depth > 0:
                return self.layer(scope, lambda more: wrap(more, depth - 1))
            made.append(pair(scope))
            return hole

        def fill(term: Term, side: int) -> Term:
            parts = tuple(fill(part, side) for part in term.parts)
            return made[0][side] if term == hole else Term(term.form, term.names, term.binders, parts)

        context = wrap(PUBLIC, self.random.randrange(4))
        return self.copy(fill(context, 0)), self.copy(fill(context, 1))

    def law(self, scope: Names) -> tuple[Term, Term]:
        """Two terms that are equal in every context."""
        x = self.binder()
        p, q, r = self.term(scope, 2), self.term((*scope, x), 2), self.term(scope, 1)
        hidden = restricted((x,), q)
        laws = [
            (par(p, NIL), p),
            (par(p, hidden), par(hidden, p)),
            (par(p, par(hidden, r)), par(par(p, hidden), r)),
            (plus(p, p), p),
            (plus(p, plus(hidden, r)), plus(plus(r, p), hidden)),
            (restricted((x,), par(p, q)), par(p, hidden)),
            (restricted((x,), plus(p, q)), plus(p, hidden)),
            (restricted((x,), Term("in", (x,), (), (q,))), NIL),
            (restricted((x,), par(Term("out", (x,), (), (p,)), Term("in", (x,), (), (r,)))), tau(par(p, r))),
        ]
        return self.random.choice(laws)


class RandomTerms(CommandTest):
    def verdict(self, p: Term, q: Term, relation: Relation, distinct: Names = ()) -> bool | None:
        """None if it is refused for a mismatch. A formula is checked here."""
        flags = [f"--{relation.kind}", "--weak" if relation.weak else "--strong"]
        flags += ["--distinct", ",".join(distinct)] if distinct else []
        model = f"def P = {p}\ndef Q = {q}\ndef Uses = a<b, c>"
        result = self.nupi("equiv", "-", "P", "Q", "--json", *flags, stdin=model, status=None)
        about = f"{flags}\n{model}\n{result}"
        if result.status == BAD_INPUT:
            self.assertTrue(relation.kind == "open" and "!=" in model, about)
            self.assertIn("open-mismatch", result.stdout)
            return None
        self.assertIn(result.status, (FINE, MODEL_AT_FAULT), about)
        if result.status == MODEL_AT_FAULT:
            context = Context(relation, frozenset(PUBLIC), apart(distinct, set()))
            formula = parse_formula(result.json["formula"])
            sides = [name for name, term in (("P", p), ("Q", q)) if context.satisfies(term, formula)]
            self.assertEqual(sides, [result.json["holds_for"]], about)
        return result.status == FINE

    def test_verdicts_equal_the_definitions(self) -> None:
        patterns: collections.Counter[tuple[bool | None, ...]] = collections.Counter()
        for seed in range(SEEDS):
            terms = Terms(seed)
            p, q = terms.in_context(terms.near_pair)
            found = {}
            for relation in RELATIONS:
                distinct = ("a", "b") if relation.kind == "open" and seed % 3 == 0 else ()
                found[relation] = self.verdict(p, q, relation, distinct)
                if found[relation] is not None:
                    wanted = relation.holds(p, q, apart(distinct, set()))
                    self.assertEqual(found[relation], wanted, f"{relation} {distinct}\n{p}\n{q}")
            for i, finer in enumerate(RELATIONS):
                coarser = [other for other in RELATIONS[i:] if other.weak >= finer.weak]
                self.assertFalse(found[finer] and False in map(found.get, coarser), f"{finer}\n{p}\n{q}")
            patterns[tuple(found.values())] += 1

        # The terms are of use only if they tell the relations apart.
        for equal_from in (0, 2, 4, 6):
            self.assertIn((False,) * equal_from + (True,) * (6 - equal_from), patterns)
        self.assertIn((False, True) * 3, patterns)

    def test_laws_hold_in_every_context(self) -> None:
        for seed in range(SEEDS):
            terms = Terms(seed)
            p, q = terms.in_context(terms.law)
            relation = RELATIONS[seed % 5]
            self.assertIsNot(self.verdict(p, q, relation), False, f"{relation}\n{p}\n{q}")


Graph = list[list[tuple[str, int]]]  # For each state, its prefixes and their targets.


def classes_of(graph: Graph, weak: bool) -> list[int]:
    """Bisimilarity, by saturating the graph and then splitting classes until none splits."""
    moves = [set(edges) for edges in graph]
    if weak:
        settled = [{state} for state in range(len(graph))]
        for state, found in enumerate(settled):
            while more := {to for at in found for prefix, to in graph[at] if prefix == "tau"} - found:
                found |= more
            moves[state] = {("tau", to) for to in found}
        for state, found in enumerate(settled):
            moves[state] |= {(prefix, end) for at in found for prefix, to in graph[at] for end in settled[to]}
    classes = [0] * len(graph)
    while True:
        numbers: dict[frozenset[tuple[str, int]], int] = {}
        signatures = (frozenset((prefix, classes[to]) for prefix, to in edges) for edges in moves)
        refined = [numbers.setdefault(signature, len(numbers)) for signature in signatures]
        if refined == classes:
            return classes
        classes = refined


def blown_up(small: Graph, first: int, copies: int, chance: random.Random) -> Graph:
    """Many states for each, numbered from `first`, some of which pass silently to another of their kind."""

    def one_of(state: int) -> int:
        return first + state * copies + chance.randrange(copies)

    large: Graph = []
    for state, edges in enumerate(small):
        for copy in range(copies):
            if copy > 0 and chance.random() < 0.3:
                large.append([("tau", first + state * copies + chance.randrange(copy))])
            else:
                large.append([(prefix, one_of(to)) for prefix, to in edges for _ in range(2)])
    return large


class RandomGraphs(CommandTest):
    def test_cycles_and_minimisation(self) -> None:
        """The pairs of these states are many enough for the graphs to be minimised."""
        verdicts = set()
        for seed in range(SEEDS // 6):
            chance = random.Random(seed)
            prefixes = ["a<>", "b()", "tau"]
            small = [[(chance.choice(prefixes), chance.randrange(4)) for _ in range(2)] for _ in range(4)]
            graph = blown_up(small, 0, 40, chance) + blown_up(small, 160, 40, chance)
            if seed % 2:
                chance.choice(graph).append((chance.choice(prefixes), chance.randrange(160)))
            bodies = (" + ".join(f"{prefix}.S{to}" for prefix, to in edges) for edges in graph)
            model = self.write("".join(f"def S{i} = {body}\n" for i, body in enumerate(bodies)))
            for weak in (False, True):
                classes = classes_of(graph, weak)
                wanted = FINE if classes[0] == classes[160] else MODEL_AT_FAULT
                self.nupi("equiv", model, "S0", "S160", "--weak" if weak else "--strong", status=wanted)
                verdicts.add((weak, wanted))
        self.assertLessEqual({(True, FINE), (True, MODEL_AT_FAULT), (False, MODEL_AT_FAULT)}, verdicts)
