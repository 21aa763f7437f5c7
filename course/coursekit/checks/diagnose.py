"""Say which mistake a function makes, from its values alone. No hint is better than a wrong one."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from coursekit.checks.cases import Case, Fingerprint
from coursekit.checks.exceptions import explain
from coursekit.checks.records import Outcome
from coursekit.checks.verdict import Diagnosis

Trial = tuple[Case, Outcome]


def smallest(failures: Sequence[Trial]) -> Trial:
    """The failure that the student is shown, and so the one whose error a hint must explain."""
    return min(failures, key=lambda trial: trial[0].size)


def known_mistake(trials: Sequence[Trial], catalogue: Sequence[Fingerprint]) -> Diagnosis | None:
    """The mistake that behaves as the answer does on every case, or else the only near match."""
    near = set()
    for entry in catalogue:
        support, conflicts, excused = 0, 0, 0
        for (case, got), theirs in zip(trials, entry.outcomes, strict=True):
            if case.agree(got, theirs):
                support += not case.extreme and _finite(got) and not case.passes(got)
            elif case.extreme or not (_finite(got) and _finite(theirs)):
                # Two spellings of one wrong formula overflow or raise in different places.
                excused += 1
            else:
                conflicts += 1
        if not conflicts and not excused:
            return Diagnosis(entry.mistake, entry.hint)
        if not conflicts and support >= 2:
            near.add(Diagnosis(entry.mistake, entry.hint))
    return near.pop() if len(near) == 1 else None


def general_mistake(trials: Sequence[Trial]) -> Diagnosis:
    """A pattern that the failures share, whatever the exercise."""
    failures = [(case, got) for case, got in trials if not case.passes(got)]
    _, shown = smallest(failures)
    if explanation := explain(shown):
        return explanation
    ordinary = [(case, got) for case, got in failures if not case.extreme] or failures
    for mistake, hint, holds in _PATTERNS:
        if all(holds(case, got) for case, got in ordinary):
            return Diagnosis(mistake, hint)
    return _in_values(trials) or _in_inputs(trials, failures) or Diagnosis()


def _finite(got: Outcome) -> bool:
    return bool(got.values) and all(np.isfinite(value).all() for value in got.values)


def _shapes(values: tuple[np.ndarray, ...]) -> list[tuple[int, ...]]:
    return [value.shape for value in values]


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
        "transposed",
        "The values are right, but rows and columns are swapped.",
        lambda case, got: case.same_values(tuple(v.T for v in got.values), case.expected),
    ),
    (
        "wrong-shape",
        "The result has the wrong shape. Print `.shape` after each step, and look for an axis "
        "that is summed away, kept or added by broadcasting.",
        lambda case, got: bool(got.values) and _shapes(got.values) != _shapes(case.expected),
    ),
    (
        "not-finite",
        "The result holds NaN or infinity where the true value is finite. Look for an exponential "
        "that overflows, the logarithm of zero or of a negative number, 0/0, or a mean of nothing.",
        lambda case, got: bool(got.values) and not _finite(got) and _finite(Outcome(case.expected)),
    ),
]


def _in_values(trials: Sequence[Trial]) -> Diagnosis | None:
    """A simple change that turns the right values into these, on every ordinary case."""
    usable = [(c, got) for c, got in trials if not c.extreme and not got.error]
    if len(usable) < 2 or any(_shapes(got.values) != _shapes(c.expected) for c, got in usable):
        return None
    if all(case.passes(got) for case, got in usable):
        return None
    rows = [(case, _flat(got.values), _flat(case.expected)) for case, got in usable]
    with np.errstate(all="ignore"):
        for mistake, hint, change in _changes(rows):
            if all(case.close(got, change(case, wanted)).all() for case, got, wanted in rows):
                return Diagnosis(mistake, hint)
        if all(np.allclose(got, wanted, rtol=2e-3, atol=1e-6) for _, got, wanted in rows):
            return Diagnosis(
                "imprecise",
                "The values are close, but further off than rounding error. Look for a rounded "
                "constant, a small number added for safety, or an approximation.",
            )
    return None


def _flat(values: tuple[np.ndarray, ...]) -> np.ndarray:
    return np.concatenate([value.ravel() for value in values])


def _changes(
    rows: list[tuple[Case, np.ndarray, np.ndarray]],
) -> Iterator[tuple[str, str, Callable[[Case, np.ndarray], np.ndarray]]]:
    got = np.concatenate([row[1] for row in rows])
    wanted = np.concatenate([row[2] for row in rows])
    if np.unique(got).size <= 2:
        return  # too little variety to show a pattern
    yield "negated", "Every value has the wrong sign.", lambda _, v: -v
    yield "one-minus", "Every value is one minus the right one.", lambda _, v: 1 - v
    for mistake, name, advice, factor in _FACTORS:
        for word, power in (("multiplied", 1), ("divided", -1)):
            hint = f"Your values are the right ones {word} by {name}. {advice}"
            yield mistake, hint, lambda c, v, f=factor, p=power: v * f(c) ** p  # type: ignore[misc]
    ratio = np.sum(got * wanted) / np.sum(wanted**2)
    if abs(ratio - 1) > 1e-3:
        hint = f"Your values are all {ratio:.4g} times the right ones. Look for a stray factor."
        yield "constant-factor", hint, lambda _, v: ratio * v
    hint = "The values have been rounded. Return them in full, and round only what you print."
    for places in range(1, 11):
        yield "rounded", hint, lambda _, v, k=places: v.round(k)  # type: ignore[misc]
    hint = "The values have only float32's seven digits. Keep the arrays in float64."
    yield "rounded", hint, lambda _, v: v.astype(np.float32).astype(float)
    hint = "The values are right in the middle but cut off at the ends. Do not clip."
    yield "clipped", hint, lambda _, v: v.clip(got.min(), got.max())


def _length(case: Case, axis: int) -> float:
    shape = max((np.shape(value) for value in case.inputs), key=len)
    return float(shape[axis]) if shape else 1.0


_FACTORS: list[tuple[str, str, str, Callable[[Case], float]]] = [
    ("factor-n", "n, the number of rows", "Is it a sum or a mean?", lambda c: _length(c, 0)),
    ("factor-c", "the number of columns", "What do you average over?", lambda c: _length(c, -1)),
    ("factor-ln-2", "log 2", "Check the base of the logarithm.", lambda _: np.log(2)),
    ("factor-ln-10", "log 10", "Check the base of the logarithm.", lambda _: np.log(10)),
]


def _in_inputs(trials: Sequence[Trial], failures: Sequence[Trial]) -> Diagnosis | None:
    """Something that the failing inputs have in common."""
    first = trials[0][1]
    if first.values and all(case.same_values(got.values, first.values) for case, got in trials):
        return Diagnosis(
            "ignores-argument",
            "The result is the same whatever the input. Does the function read a variable from "
            "another cell in place of its own argument?",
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
            "Inputs with fewer dimensions are right, and this one is not. Check the axis of each "
            "sum or maximum, and look for an `if` or a `math` function that takes one number.",
        )
    return None


def _dimensions(case: Case) -> int:
    return max(np.ndim(value) for value in case.inputs)
