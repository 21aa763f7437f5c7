"""Patterns in wrong values, whatever the exercise. The code is unseen, so hints speak of values."""

import re
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from coursekit.checks.cases import Case, Trial, clearest, shapes
from coursekit.checks.exceptions import explain
from coursekit.checks.records import Outcome
from coursekit.checks.shape_faults import SHAPE_PATTERNS
from coursekit.checks.value_changes import changed_values
from coursekit.checks.verdict import Diagnosis

# These describe what came back, and leave its cause to be found.
VAGUE = {
    *(None, "wrong-shape", "not-finite", "constant-factor", "imprecise", "ignores-argument"),
    *("fails-on-extremes", "fails-on-batches", "raises-error", "one-result-wrong"),
}


def general_mistake(trials: Sequence[Trial]) -> Diagnosis:
    """A pattern that the failures share, whatever the exercise."""
    failures = [(case, got) for case, got in trials if not case.passes(got)]
    _, shown = clearest(failures)
    if explanation := explain(shown):
        return explanation
    ordinary = [(case, got) for case, got in failures if not case.extreme] or failures
    # A table with as many rows as there should be results passes for them on some cases.
    if shown.text != "None" and any(re.search(r"where \d values", g.text) for _, g in ordinary):
        hint = "The function does not return as many separate results as the statement asks for."
        return Diagnosis("wrong-number-of-results", hint)
    for mistake, hint, holds in _PATTERNS:
        if all(holds(case, got) for case, got in ordinary):
            return Diagnosis(mistake, hint)
    in_values = None if shown.error else changed_values(trials)
    return in_values or _in_inputs(trials, failures) or Diagnosis()


def is_finite(got: Outcome) -> bool:
    return bool(got.values) and all(np.isfinite(value).all() for value in got.values)


def _squeezed(values: tuple[np.ndarray, ...]) -> tuple[np.ndarray, ...]:
    return tuple(value.squeeze() for value in values)


def _raveled(values: tuple[np.ndarray, ...]) -> tuple[np.ndarray, ...]:
    return tuple(value.ravel() for value in values)


_PATTERNS: list[tuple[str, str, Callable[[Case, Outcome], bool]]] = [
    (
        "prints-instead-of-returning",
        "The function prints but returns nothing. Its caller only sees what follows `return`.",
        lambda case, got: got.text == "None" and not got.error and got.printed,
    ),
    (
        "returns-none",
        "The function returns None. Does every path through it end in a `return`?",
        lambda case, got: got.text == "None" and not got.error,
    ),
    (
        "modifies-argument",
        "The function changes an array that belongs to its caller. `-=`, `/=` and assignment to "
        "an entry all work in place; make a new array instead.",
        lambda case, got: got.modified,
    ),
    (
        "swapped-results",
        "The results are right, but they are returned in the wrong order.",
        lambda case, got: case.same_values(got.values[::-1], case.expected),
    ),
    (
        "not-numbers",
        "What is returned is not one number or one array. Does it hold the one that is wanted, "
        "or parts that should be joined into one?",
        lambda case, got: not got.error and not got.values,
    ),
    (
        "transposed",
        "The values are right, but rows and columns are swapped.",
        lambda case, got: case.same_values(tuple(v.T for v in got.values), case.expected),
    ),
    (
        "axis-of-length-1",
        "The values are right, but the result has an axis of length 1 too many or too few.",
        lambda case, got: case.same_values(_squeezed(got.values), _squeezed(case.expected)),
    ),
    (
        "wrong-arrangement",
        "The values are right, but they are not arranged in the shape that the statement gives.",
        lambda case, got: case.same_values(_raveled(got.values), _raveled(case.expected)),
    ),
    (
        "values-left-out",
        "The values are right as far as they go, but the first or last along an axis is missing.",
        lambda case, got: any(
            case.same_values(got.values, (np.delete(case.expected[0], end, axis),))
            for axis, end in product(range(case.expected[0].ndim), (0, -1))
        ),
    ),
    *SHAPE_PATTERNS,
    (
        "wrong-shape",
        "The result has the wrong shape. Print `.shape` after each step, and find the first that "
        "is not what you meant.",
        lambda case, got: bool(got.values) and shapes(got.values) != shapes(case.expected),
    ),
    (
        "not-finite",
        "The result holds NaN or infinity where the true value is finite. Look for an exponential "
        "that overflows, the logarithm of zero or of a negative number, 0/0, or a mean of nothing.",
        lambda case, got: (
            bool(got.values) and not is_finite(got) and is_finite(Outcome(case.expected))
        ),
    ),
]


def _in_inputs(trials: Sequence[Trial], failures: Sequence[Trial]) -> Diagnosis | None:
    """Something that the failing inputs have in common."""
    first = trials[0][1]
    if first.values and all(case.same_values(got.values, first.values) for case, got in trials):
        return Diagnosis(
            "ignores-argument",
            "The result is the same whatever the input. Follow the arguments through the "
            "function, and find the step after which they make no difference.",
        )
    if all(case.extreme for case, _ in failures):
        return Diagnosis(
            "fails-on-extremes",
            "Ordinary inputs are right, and extreme ones are not. Follow this one through by "
            "hand, and see where a number overflows, rounds to 0 or 1, or is clipped.",
        )
    passes = [_dimensions(case) for case, got in trials if case.passes(got) and not case.extreme]
    if passes and max(passes) < min(_dimensions(case) for case, _ in failures):
        return Diagnosis(
            "fails-on-batches",
            "Inputs with fewer dimensions are right, and this one is not. Follow it through, and "
            "see which step gets a whole row where it expects one number, or mixes the rows.",
        )
    if passes and {*passes}.isdisjoint(
        _dimensions(case) for case, _ in failures if not case.extreme
    ):
        return Diagnosis(
            "fixed-number-of-dimensions",
            f"The function takes for granted that its input has {passes[0]} dimensions, and the "
            "statement allows other numbers.",
        )
    for place in range(len(trials[0][0].expected) > 1 and len(trials[0][0].expected)):
        part = slice(place, place + 1)
        if all(case.same_values(got.values[part], case.expected[part]) for case, got in trials):
            return Diagnosis("one-result-wrong", f"Result {place + 1} is right. Check the rest.")
    return None


def _dimensions(case: Case) -> int:
    return max(np.ndim(value) for value in case.inputs)
