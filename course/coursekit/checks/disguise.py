"""Tell a line that takes a step from one that only dresses up another line.

All true lines have the same value, so value cannot tell them apart, and spelling is too easy to
change. Two things do. `core` removes every part that changes nothing. `bent` then gives a line's
value in a world where arithmetic still holds, but σ, tanh, named quantities and derivatives are
slightly different things. Lines that still agree there differ by arithmetic alone; to get from one
line to another that does not agree, you must use a definition or take a derivative. `layout` bends
the distributive law as well, so that multiplying out, factorising and dividing through are steps.
"""

import functools
import itertools
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from coursekit.checks.trees import OPERATIONS, Tree, evaluate, ingredients

Points = Mapping[str, np.ndarray]

MOST_GROUPS = 1000  # of a sum's terms, or a product's factors, that are tried for cancelling
_NEUTRAL: dict[str, tuple[float, Any]] = {"add": (0.0, np.sum), "mul": (1.0, np.prod)}


class Part(NamedTuple):
    """A line or a piece of one, with its true value at each point."""

    tree: Tree
    value: np.ndarray
    inside: tuple["Part", ...] = ()  # every smaller piece, the innermost first


def alike(a: np.ndarray, b: np.ndarray | float) -> np.ndarray:
    """Whether values agree at every point. The points run along the last axis."""
    return (abs(a - b) <= 1e-8 * abs(a) + 1e-10).all(axis=-1)


def is_constant(value: np.ndarray) -> bool:
    return bool(alike(value, value[0]))


def core(tree: Tree, points: Points) -> Part:
    """Without padding, such as + 0, a factor and its reciprocal, or exp(log(…))."""
    operation, *arguments = tree
    if operation in ("number", "symbol"):
        return Part(tree, evaluate(tree, points))
    if operation == "diff":
        parts = [core(arguments[1], points)]
        value = evaluate(arguments[0], points)
        tree = ("diff", arguments[0], parts[0].tree, arguments[2])
    else:
        parts = [core(argument, points) for argument in arguments]
        value = OPERATIONS[operation](*(part.value.copy() for part in parts))
        parts = _uncancelled(operation, parts) if operation in _NEUTRAL else parts
        tree = (operation, *(part.tree for part in parts))
    if is_constant(value):
        return Part(("number", float(value[0])), value)
    if len(parts) == 1 and operation in _NEUTRAL:
        return parts[0]
    inside = tuple(piece for part in parts for piece in (*part.inside, part))
    for place in np.flatnonzero(alike(value, np.array([piece.value for piece in inside]))):
        # That t (a + b), or the log odds of σ(z), comes to one of its letters is a finding.
        if inside[place].inside or not (operation in _NEUTRAL or "sigma" in ingredients(tree)):
            return inside[place]
    return Part(tree, value, inside)


def _uncancelled(operation: str, parts: list[Part]) -> list[Part]:
    neutral, combine = _NEUTRAL[operation]
    while len(parts) > 1:
        groups = _groups(len(parts))
        values = np.where(groups[:, :, None], [part.value for part in parts], neutral)
        if not (cancels := alike(combine(values, axis=1), neutral)).any():
            break
        parts = list(itertools.compress(parts, ~groups[cancels.argmax()]))
    return parts


@functools.cache
def _groups(count: int) -> np.ndarray:
    """A row of yes and no for each way to choose some, but not all. The smallest come first."""
    choices = (c for size in range(1, count) for c in itertools.combinations(range(count), size))
    chosen = itertools.islice(choices, MOST_GROUPS)
    return np.array([[place in choice for place in range(count)] for choice in chosen])


def bent(tree: Tree, points: Points, names: Collection[str], logs: bool = False) -> np.ndarray:
    """With `logs`, the logarithm is bent too, so that splitting or joining one is a step."""
    operation, *arguments = tree
    if operation in ("number", "symbol"):
        value = evaluate(tree, points)
        return _bend(value) if arguments[0] in names else value
    if operation == "diff":
        # Like a derivative, a difference between points is linear and ignores a constant.
        value = bent(arguments[1], points, names, logs)
        for _ in range(min(int(arguments[2]), 10)):
            value = np.roll(value, 1) - value
        return value
    values = [bent(argument, points, names, logs).copy() for argument in arguments]
    if operation == "log" or (operation == "pow" and (values[1] % 1).any()):
        values[0] = abs(values[0])  # bending may have taken it below 0
    value = OPERATIONS[operation](*values)
    is_bent = operation in ("sigma", "tanh") or (logs and operation == "log")
    return _bend(value) if is_bent else value


def layout(tree: Tree, points: Points, names: Collection[str], logs: bool = False) -> np.ndarray:
    """Lines agree in this if they differ only in order, grouping, like terms and numbers.

    The laws of exponents hold too, and so do those of logarithms unless `logs` is set.
    """

    def as_term(tree: Tree) -> np.ndarray:
        operation, *arguments = tree
        if operation == "add":
            return sum(map(as_term, arguments), np.zeros(1))
        if operation == "mul":
            varying = [part for part in arguments if part[0] != "number"]
            each = as_term if len(varying) == 1 else as_factor
            return OPERATIONS["mul"](*map(each, arguments))
        if operation == "pow" and arguments[1][0] == "number" and arguments[1][1] % 1 == 0:
            return as_factor(arguments[0]) ** arguments[1][1]
        if operation == "log" and logs:
            return _bend(np.log(abs(as_factor(arguments[0]))))
        return bent(tree, points, names, logs)

    def as_factor(tree: Tree) -> np.ndarray:
        if tree[0] == "mul":
            return OPERATIONS["mul"](*map(as_factor, tree[1:]))
        value = as_term(tree)
        if tree[0] in ("number", "pow", "exp"):
            return value
        # A number passes through this unchanged, and nothing else does.
        return value * (1 + np.cos(2 * np.arctan2(np.roll(value, 1), value)) / 10)

    return as_term(tree)


def _bend(x: np.ndarray) -> np.ndarray:
    """It commutes with −x and with 1 − x, so a mere symmetry, such as σ's, is no step."""
    return x + np.sin(2 * np.pi * x) / 20


def guises(values: list[np.ndarray]) -> np.ndarray:
    """Two rows for each quantity. It shares one with its negative, reciprocal and logarithm."""
    return np.array([row for x in values for row in (abs(x), abs(np.log(abs(x))))])


def is_among(value: np.ndarray, known: np.ndarray) -> bool:
    return bool(known.size and alike(guises([value])[:, None], known).any())
