"""Find, in a line as it was written, things that came from the start and have yet to cancel.

Such a line is work in progress, though it looks like the result once they are taken out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from coursekit.checks.disguise import Points, alike, guises, is_among, is_constant
from coursekit.checks.records import record
from coursekit.checks.trees import Tree, evaluate

MINUS_ONE = ("number", -1.0)


@record
@dataclass(frozen=True)
class Leftovers:
    totals: np.ndarray  # the guises of the start's sums, such as softmax's denominator
    terms: np.ndarray  # the guises of its exponents and sigmoids
    divisors: tuple[float, ...]  # the numbers that it divides a sum by
    names: tuple[str, ...]  # its named quantities

    @classmethod
    def of(cls, start: Tree, result: Tree, points: Points, names: Sequence[str]) -> "Leftovers":
        """`start` has its named quantities, which are `names`, written out."""
        kept = guises(list(_totals(result, points)))
        exponents = [t[1] for t in _subtrees(start) if t[0] == "exp" and t[1][0] != "symbol"]
        tops = (t[1] for t in exponents if t[0] == "mul" and t[-1][0] == "pow")  # the z of z/T
        sigmoids = (t for t in _subtrees(start) if t[0] == "sigma")
        return cls(
            guises([total for total in _totals(start, points) if not is_among(total, kept)]),
            guises([evaluate(term, points) for term in (*exponents, *tops, *sigmoids)]),
            tuple(divisor for divisor, _ in _divided_sums(start, points)),
            tuple(names),
        )

    def count(self, line: Tree, points: Points) -> int:
        # What is merely wrapped around a whole true line is padding, wherever it came from.
        value = evaluate(line, points)
        line = next((t for t in _subtrees(line) if alike(evaluate(t, points), value)), line)
        return sum(self._signs(line, points))

    def _signs(self, line: Tree, points: Points) -> Iterator[bool]:
        for total in _totals(line, points):  # a/(a + b − a)
            yield is_among(total, self.totals)
        for divisor, terms in _divided_sums(line, points):  # (3 log S − z)/3
            yield divisor in self.divisors and divisor in (_coefficient(t, points) for t in terms)
        for tree in _subtrees(line):
            if tree[0] in ("add", "mul"):  # σ(z) + σ(−z)
                yield all(is_among(evaluate(part, points), self.terms) for part in tree[1:])
            if tree[0] == "add":  # (1 − p) − p
                yield _subtracts_to_double(tree)
            if tree[0] == "pow" and tree[2] == MINUS_ONE:  # the chain rule's 1/p
                yield any(("symbol", name) in _factors(tree[1]) for name in self.names)


def _subtracts_to_double(tree: Tree) -> bool:
    """Whether this is a difference in which a letter occurs twice, and does not cancel."""
    letters = list(_letters(tree, 1))
    doubled = any(letters.count((x, s)) == 2 and (x, -s) not in letters for x, s in letters)
    return doubled and any(term[:2] == ("mul", MINUS_ONE) for term in tree[1:])


def _letters(tree: Tree, sign: int) -> Iterator[tuple[str, int]]:
    """The terms that are a letter alone, with their signs once the brackets are removed."""
    if tree[0] == "symbol":
        yield tree[1], sign
    elif tree[0] == "add":
        for term in tree[1:]:
            yield from _letters(term, sign)
    elif tree[:-1] == ("mul", MINUS_ONE):
        yield from _letters(tree[-1], -sign)


def _subtrees(tree: Tree) -> Iterator[Tree]:
    """The innermost first."""
    if tree[0] not in ("number", "symbol"):
        for argument in tree[2:3] if tree[0] == "diff" else tree[1:]:
            yield from _subtrees(argument)
    yield tree


def _totals(line: Tree, points: Points) -> Iterator[np.ndarray]:
    """Each sum of several varying terms, with its beginnings: a + b − a shows a + b."""
    for tree in _subtrees(line):
        if tree[0] == "add":
            terms = [evaluate(term, points) for term in tree[1:]]
            yield from np.cumsum([term for term in terms if not is_constant(term)], axis=0)[1:]


def _divided_sums(line: Tree, points: Points) -> Iterator[tuple[float, Tree]]:
    """Each sum that is divided by a number: that number, and the terms."""
    for tree in _subtrees(line):
        if tree[0] == "mul" and 0 < (coefficient := _coefficient(tree, points)) < 1:
            yield from ((round(1 / coefficient, 9), f[1:]) for f in _factors(tree) if f[0] == "add")


def _factors(tree: Tree) -> list[Tree]:
    return [f for part in tree[1:] for f in _factors(part)] if tree[0] == "mul" else [tree]


def _coefficient(tree: Tree, points: Points) -> float:
    values = (evaluate(factor, points) for factor in _factors(tree))
    return float(abs(np.prod([value[0] for value in values if is_constant(value)])))
