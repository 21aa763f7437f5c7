"""Values that are a simple change away from the right ones, or from a listed mistake's."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np

from coursekit.checks.cases import Case, Fingerprint, Trial, shapes
from coursekit.checks.verdict import Diagnosis


def changed_values(trials: Sequence[Trial]) -> Diagnosis | None:
    """A simple change that turns the right values into these, on every ordinary case."""
    usable = [(c, got) for c, got in trials if not c.extreme and not got.error]
    if len(usable) < 2 or any(shapes(got.values) != shapes(c.expected) for c, got in usable):
        return None
    if all(case.same_values(got.values, case.expected) for case, got in usable):
        return None
    rows = [(case, _flat(got.values), _flat(case.expected)) for case, got in usable]
    with np.errstate(all="ignore"):
        for mistake, hint, change in _changes(rows):
            if all(case.close(got, change(case, wanted)).all() for case, got, wanted in rows):
                return Diagnosis(mistake, hint)
        if all(np.array_equal(got, wanted.round()) for _, got, wanted in rows):
            hint = "Your values are the right ones rounded to whole numbers. Return them in full."
            return Diagnosis("rounded", hint)
        if all(np.allclose(got, wanted, 2e-3, 1e-6 + 100 * c.atol) for c, got, wanted in rows):
            return Diagnosis(
                "imprecise",
                "The values are close, but further off than rounding error. Look for a rounded "
                "constant, a small number added for safety, or too coarse an approximation.",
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
    yield "reciprocal", "Every value is 1 divided by the right one.", lambda _, v: 1 / v
    hint = "The right values are the logarithms of yours."
    yield "exponentiated", hint, lambda _, v: np.exp(v)
    yield (
        "logarithm-taken",
        "Your values are the logarithms of the right ones.",
        lambda _, v: np.log(v),
    )
    for mistake, name, advice, factor in _factors([case for case, _, _ in rows]):
        for word, power in (("multiplied", 1), ("divided", -1)):
            hint = f"Your values are the right ones {word} by {name}. {advice}"
            yield mistake, hint, lambda c, v, f=factor, p=power: v * f(c) ** p  # type: ignore[misc]
    ratio = np.sum(got * wanted) / np.sum(wanted**2)
    if abs(ratio - 1) > 1e-3:
        hint = f"Your values are all {ratio:.4g} times the right ones. Find that factor."
        yield "constant-factor", hint, lambda _, v: ratio * v
    for places in range(1, 11):
        hint = f"The values end at decimal {places}. Are they rounded, or from a coarse grid?"
        yield "rounded", hint, lambda _, v, k=places: v.round(k)  # type: ignore[misc]
    hint = "The values have only float32's seven digits. Keep the arrays in float64."
    yield "rounded", hint, lambda _, v: v.astype(np.float32).astype(float)
    if (wanted % 1 == 0).all():
        return  # labels, of which the last may just never be chosen
    hint = "The values are right in the middle but cut off at the ends. What limits them?"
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


def _factors(cases: Sequence[Case]) -> list[tuple[str, str, str, Callable[[Case], float]]]:
    """A count that is always 2 is likelier to be a plain 2."""
    return [row for row in _FACTORS if set(map(row[-1], cases)) != {2}]


def scaled_mistake(trials: Sequence[Trial], catalogue: Sequence[Fingerprint]) -> Diagnosis | None:
    """A listed mistake together with a lost sign or a factor, on every ordinary case."""
    if all(case.extreme or case.passes(got) for case, got in trials):
        return None  # the right values are those of a lost sign, with the sign lost again
    for entry in catalogue:
        pairs = zip(trials, entry.outcomes, strict=False)
        ordinary = [(case, got, theirs) for (case, got), theirs in pairs if not case.extreme]
        if not all(g.values and shapes(g.values) == shapes(t.values) for _, g, t in ordinary):
            continue
        rows = [(case, _flat(got.values), _flat(theirs.values)) for case, got, theirs in ordinary]
        everything = np.concatenate([[], *(got for _, got, _ in rows)])
        if not np.isfinite(everything).all() or np.unique(everything).size <= 2:
            continue
        for mistake, slip, factor in _scalings([case for case, _, _ in rows]):
            if all(case.close(got, factor(case) * theirs).all() for case, got, theirs in rows):
                hint = f"Two things are wrong. One is {slip}. With that mended: {entry.hint}"
                return Diagnosis(f"{entry.mistake}+{mistake}", hint)
    return None


def _scalings(cases: Sequence[Case]) -> Iterator[tuple[str, str, Callable[[Case], float]]]:
    yield "negated", "the sign of the whole result", lambda _: -1
    yield "doubled", "that the result is twice too large", lambda _: 2
    yield "halved", "that the result is half as large as it should be", lambda _: 0.5
    for (mistake, name, _, factor), power in product(_factors(cases), (1, -1)):
        slip = f"that the result is {'multiplied' if power > 0 else 'divided'} by {name}"
        yield mistake, slip, lambda c, f=factor, p=power: f(c) ** p  # type: ignore[misc]
