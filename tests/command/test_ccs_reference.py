"""Random CCS terms mean what the rules of CCS, applied literally, say."""

import random
from typing import Any

from nupi_test import CommandTest

Term = tuple[Any, ...]
LABELS = "abc"
NIL: Term = ("0",)


def random_term(rng: random.Random, depth: int, callees: list[str], sequential: bool) -> Term:
    def part() -> Term:
        return random_term(rng, depth - 1, callees, sequential)

    if depth == 0:
        return rng.choice([NIL, *(("call", name) for name in callees)])
    kind = rng.choice("..+" if sequential else "...+||\\[[")
    if kind == ".":
        return kind, rng.choice(["", "'"]) + rng.choice(LABELS), part()
    if kind == "\\":
        return kind, rng.choice(LABELS), part()
    if kind == "[":
        return kind, tuple((old, rng.choice([*LABELS * 3, "tau"])) for old in rng.sample(LABELS, 2)), part()
    return kind, part(), part()


def text(term: Term) -> str:
    match term:
        case ("call", name):
            return str(name)
        case (".", action, rest):
            return f"{action}.{text(rest)}"
        case ("\\", label, rest):
            return f"({text(rest)}) \\ {{{label}}}"
        case ("[", pairs, rest):
            return f"({text(rest)})[{', '.join(f'{new}/{old}' for old, new in pairs)}]"
        case (sign, left, right):
            return f"({text(left)} {sign} {text(right)})"
    return "0"


def relabelled(action: str, pairs: dict[str, str]) -> str:
    label = action.lstrip("'")
    return "tau" if pairs.get(label) == "tau" else action.replace(label, pairs.get(label, label))


def meet(a: str, b: str) -> bool:
    return a == f"'{b}" or b == f"'{a}"


def moves(term: Term, definitions: dict[str, Term]) -> list[tuple[str, Term]]:
    match term:
        case ("call", name):
            return moves(definitions[name], definitions)
        case (".", action, rest):
            return [(action, rest)]
        case ("\\", label, rest):
            return [(a, ("\\", label, p)) for a, p in moves(rest, definitions) if a.lstrip("'") != label]
        case ("[", pairs, rest):
            return [(relabelled(a, dict(pairs)), ("[", pairs, p)) for a, p in moves(rest, definitions)]
        case ("+", left, right):
            return moves(left, definitions) + moves(right, definitions)
        case ("|", left, right):
            lefts, rights = moves(left, definitions), moves(right, definitions)
            meetings = [("tau", ("|", p, q)) for a, p in lefts for b, q in rights if meet(a, b)]
            alone = [(a, ("|", p, right)) for a, p in lefts] + [(b, ("|", left, q)) for b, q in rights]
            return [*alone, *meetings]
    return []


def state_graph(start: Term, definitions: dict[str, Term], most: int) -> str | None:
    """As the definitions S0, S1 and so on, or None past `most` states."""
    states, numbers, lines = [start], {start: 0}, []
    for number, state in enumerate(states):
        branches = ["0"]
        for action, target in moves(state, definitions):
            if numbers.setdefault(target, len(states)) == len(states):
                states.append(target)
            branches.append(f"{action}.S{numbers[target]}")
        lines.append(f"S{number} = {' + '.join(branches)};\n")
        if len(states) > most:
            return None
    return "".join(lines)


class CcsReference(CommandTest):
    def test_a_term_is_bisimilar_to_its_state_graph(self) -> None:
        rng = random.Random(1)
        compared = 0
        while compared < 150:
            definitions: dict[str, Term] = {
                name: (".", rng.choice(LABELS), random_term(rng, 1, ["A", "B"], True)) for name in "AB"
            }
            definitions["C"] = random_term(rng, 2, ["A", "B"], False)
            definitions["P"] = random_term(rng, 3, ["A", "C"], False)
            if graph := state_graph(definitions["P"], definitions, 200):
                model = "".join(f"{name} = {text(body)};\n" for name, body in definitions.items())
                with self.subTest(model=model):
                    self.nupi("equiv", "-", "P", "S0", "--from", "ccs", stdin=model + graph)
                compared += 1
