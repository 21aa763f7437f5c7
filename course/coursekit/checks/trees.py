"""A derivation's line as plain data, such as ("add", ("number", 1.0), ("symbol", "z")).

The judge evaluates these itself, so it never runs a student's code or text.
"""

import functools
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

Tree = tuple[Any, ...]

MAX_LINES = 50  # of a derivation
ARITHMETIC = frozenset({"number", "add", "mul", "pow"})
OPERATIONS: dict[str, Any] = {
    "add": lambda *terms: functools.reduce(np.add, terms),
    "mul": lambda *factors: functools.reduce(np.multiply, factors),
    "max": lambda *options: functools.reduce(np.maximum, options),
    "min": lambda *options: functools.reduce(np.minimum, options),
    "pow": np.power,
    "abs": np.abs,
    "exp": np.exp,
    "log": np.log,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "sech": lambda x: 1 / np.cosh(x),
    "atanh": np.arctanh,
    "sigma": lambda x: np.exp(-np.logaddexp(0, -x)),
    "pending": lambda x: x,  # a derivative, sum or limit that was written but not carried out
}


def evaluate(tree: Tree, points: Mapping[str, np.ndarray]) -> np.ndarray:
    operation, *arguments = tree
    if operation == "number":
        return np.full_like(next(iter(points.values())), float(arguments[0]))
    if operation == "symbol":
        return points[arguments[0]]
    if operation == "diff":
        return evaluate(arguments[0], points)
    # Copies, because a ufunc that is given one argument too many writes into it.
    values = [evaluate(argument, points).copy() for argument in arguments]
    with np.errstate(all="ignore"):
        return OPERATIONS[operation](*values)


def ingredients(tree: Tree) -> Counter[str]:
    """How often each symbol and each function occurs. Arithmetic is not counted."""
    return Counter(_occurrences(tree))


def _occurrences(tree: Tree) -> list[str]:
    operation, *arguments = tree
    if operation == "symbol":
        return [str(arguments[0])]
    if operation == "number":
        return []
    if operation == "diff":
        inner = _occurrences(arguments[1])
        is_repeated = arguments[2] > 1 or "diff" in inner
        return ["diff", *["diff2"] * is_repeated, *inner]
    parts = [_occurrences(argument) for argument in arguments]
    own = [] if operation in ARITHMETIC else [operation]
    if operation == "pow" and parts[1]:  # 2.718…**z is exp in disguise
        own = ["exp"]
    return own + [name for part in parts for name in part]
