"""Exercises on lesson 3."""

from typing import Any

import numpy as np
from numpy.random import Generator

import mlcore
from autograde.declare import (
    FunctionExercise,
    Givens,
    Group,
    Inputs,
    Mistake,
    NumberExercise,
    StandIn,
)
from autograde.exercises.common import (
    A_FEW_STEPS,
    MANY_STEPS,
    Array,
    arrays,
    extreme_rows,
    logistic,
    scores,
    shares,
)


def _boost(rng: Generator) -> dict[str, Any]:
    """Twentieths, of which the last could be multiplied by the factor and stay below 1."""
    factor = rng.integers(2, 7)
    last = rng.integers(1, 19 // factor + 1)
    first = rng.integers(1, 20 - last)
    return {"before": np.array([first, 20 - first - last, last]) / 20, "factor": factor}


def _probability_multiplied(g: Any) -> Array:
    last = g.before[2] * g.factor
    return np.r_[g.before[:2] * (1 - last) / (1 - g.before[2]), last]


boosted = NumberExercise(
    id="boosted",
    lesson=3,
    givens=Givens(
        master={"before": [0.5, 0.3, 0.2], "factor": 3},
        draw=_boost,
        show=lambda g: "The probabilities are $({}, {}, {})$, and $\\log {}$ is added.".format(
            *g.before, g.factor
        ),
    ),
    reference=lambda g: mlcore.softmax(np.log(g.before) + [0, 0, np.log(g.factor)]),
    places=3,
    mistakes=[
        Mistake(
            "not-renormalised",
            lambda g: g.before * [1, 1, g.factor],
            "These are the new weights, but they do not sum to 1. The denominator changed too.",
        ),
        Mistake(
            "probabilities-as-scores",
            lambda g: shares(g.before + [0, 0, np.log(g.factor)]),
            "You have treated the three probabilities as scores. They are already exponentiated.",
        ),
        Mistake(
            "added-to-probability",
            lambda g: (g.before + [0, 0, np.log(g.factor)]) / (1 + np.log(g.factor)),
            "The logarithm is added to a score, which sits in an exponent, and not to a "
            "probability.",
        ),
        Mistake(
            "probability-tripled",
            _probability_multiplied,
            "It is the class's weight that is multiplied. Its probability grows by less, because "
            "the total grows with it.",
        ),
    ],
)


def _all_axes(z: Array) -> Array:
    e = np.exp(z - z.max())
    return e / e.sum()


def _rows_shifted_all_summed(z: Array) -> Array:
    e = np.exp(z - z.max(axis=-1, keepdims=True))
    return e / e.sum()


def _along(z: Array, axis: int) -> Array:
    e = np.exp(z - z.max(axis=axis, keepdims=True))
    return e / e.sum(axis=axis, keepdims=True)


def _one_shift(z: Array) -> Array:
    e = np.exp(z - z.max())
    return e / e.sum(axis=-1, keepdims=True)


def _no_keepdims(z: Array) -> Array:
    e = np.exp(z - z.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1)


def _no_keepdims_at_all(z: Array) -> Array:
    e = np.exp(z - z.max(axis=-1))
    return e / e.sum(axis=-1)


def _into_integers(z: Array) -> Array:
    result = np.zeros_like(z)
    result[...] = shares(z)
    return result


def _in_place(z: Array) -> Array:
    z -= z.max(axis=-1, keepdims=True)
    return np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)


def _top_shifted(z: Array) -> Array:
    return np.exp(z - z.max(axis=-1, keepdims=True)) / np.exp(z).sum(axis=-1, keepdims=True)


softmax = FunctionExercise(
    id="softmax",
    lesson=3,
    parameters=("z",),
    reference=mlcore.softmax,
    stand_in=StandIn("scipy.special.softmax", {"axis": -1}),
    groups=[
        Group("one row", 1, arrays(3, 5), examples=[(np.array([0.0, 1.0]),)]),
        Group("a table of rows", 2, arrays((2, 3), (3, 3), (4, 2))),
        Group("three dimensions", 1, arrays((2, 3, 4))),
        Group("integer scores", 1, lambda rng: [(rng.permutation(30).reshape(10, 3) % 9 - 4,)]),
        Group(
            "scores up to ±1000",
            1,
            lambda rng: [(scores(rng, 2) + 990,), (extreme_rows(rng),)],
            extreme=True,
            tolerance=MANY_STEPS,
        ),
    ],
    tolerance=A_FEW_STEPS,
    mistakes=[
        Mistake(
            "normalises-over-all-axes",
            _all_axes,
            "Your whole array sums to 1, where each row should. A sum with no axis adds up "
            "every entry, so the observations compete with one another.",
            also=[lambda z: np.exp(z) / np.exp(z).sum(), _rows_shifted_all_summed],
        ),
        Mistake(
            "wrong-axis",
            lambda z: _along(z, 0),
            "Your columns sum to 1, where the rows should. The classes lie along the last axis.",
            also=[lambda z: np.exp(z) / np.exp(z).sum(axis=0)],
        ),
        Mistake(
            "axis-one-only",
            lambda z: _along(z, 1),
            "Axis 1 is the last axis of a table only. Name the last axis in a way that also "
            "works in one and three dimensions.",
        ),
        Mistake(
            "no-shift",
            lambda z: np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True),
            "The formula is true, but exp overflows above 709 and is 0 below −745. Use the "
            "change to a row's scores that leaves its probabilities alone.",
        ),
        Mistake(
            "one-shift-for-all-rows",
            _one_shift,
            "One shift serves the whole array, so a row far below the largest score underflows "
            "to 0/0. Each row needs its own.",
        ),
        Mistake(
            "missing-keepdims",
            _no_keepdims,
            "A sum or maximum drops its axis, and broadcasting then lines the results up with "
            "the columns. A square table hides the error. Keep the axis, with length 1.",
            also=[_no_keepdims_at_all, lambda z: np.exp(z) / np.exp(z).sum(axis=-1)],
        ),
        Mistake(
            "integer-output",
            _into_integers,
            "An array made in the image of integer scores holds integers, so each probability "
            "stored in it is cut down to 0.",
        ),
        Mistake(
            "modifies-argument",
            _in_place,
            "The probabilities are right, but the caller's scores were changed on the way. An "
            "operator such as `-=` writes into the array that it is given.",
        ),
        Mistake(
            "applied-twice",
            lambda z: shares(shares(z)),
            "Softmax has been applied twice. The rows still sum to 1, but are too even.",
        ),
        Mistake(
            "no-exponential",
            lambda z: z / z.sum(axis=-1, keepdims=True),
            "The scores are divided by their sum as they are. A score can be negative, so it "
            "must first be made into a positive weight.",
        ),
        Mistake(
            "sigmoid-of-each",
            lambda z: logistic(z),
            "Each score has been given its own sigmoid, so a row does not sum to 1. In softmax "
            "the classes share one denominator.",
        ),
        Mistake(
            "only-top-shifted",
            _top_shifted,
            "The shift is in the numerator and not in the denominator, so it does not cancel.",
        ),
        Mistake(
            "scores-negated",
            lambda z: shares(-z),
            "The lowest score gets the highest probability. Unlike the sigmoid's usual form, "
            "softmax has no minus sign in its exponent.",
        ),
        Mistake(
            "scores-clipped",
            lambda z: shares(z.clip(-500, 500)),
            "Large scores are cut off, which wipes out the differences between them. Use a change "
            "to a row's scores that leaves those differences alone.",
            also=[
                lambda z: shares(z.clip(-700, 700)),
                lambda z: shares(z.clip(-100, 100)),
                lambda z: shares(z.clip(-50, 50)),
            ],
        ),
    ],
)


def _tempered(rng: Generator, low: float, high: float) -> list[Inputs]:
    return [(scores(rng, s), round(rng.uniform(low, high), 2)) for s in [(2, 3), (4, 4)]]


def _shift_not_scaled(z: Array, T: float) -> Array:
    e = np.exp(z / T - z.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


tempered_softmax = FunctionExercise(
    id="tempered_softmax",
    lesson=3,
    parameters=("z", "T"),
    reference=lambda z, T: mlcore.softmax(z / T),
    lends=("softmax",),
    groups=[
        Group(
            "warm",
            1,
            lambda rng: _tempered(rng, 1.5, 10),
            examples=[(np.array([[0.0, 2.0]]), 2.0)],
        ),
        Group("cool", 1, lambda rng: _tempered(rng, 0.2, 0.8)),
        Group(
            "very cold",
            1,
            lambda rng: [(scores(rng, (2, 3), 0.04) + [[9, 9, 9], [9, 0, -9]], 0.01)],
            examples=[(np.array([[10.0, 9.99], [-10.0, -9.98]]), 0.01)],
            extreme=True,
        ),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "temperature-cancels",
            lambda z, T: shares(z),
            "T has no effect on your result. It must divide the whole of each score, before the "
            "exponential. Check where it acts, and what the brackets around it hold.",
        ),
        Mistake(
            "multiplies-by-temperature",
            lambda z, T: shares(z * T),
            "The scores are in effect multiplied by T, so your probabilities get sharper as T "
            "rises. Heat should even them out.",
        ),
        Mistake(
            "divides-probabilities",
            lambda z, T: shares(z) / T,
            "Your rows sum to 1/T. The temperature acts on the scores.",
        ),
        Mistake(
            "shift-not-scaled",
            _shift_not_scaled,
            "When T is small, the scaled scores overflow. The shift must bring the largest "
            "scaled score to zero, and yours is missing or belongs to the unscaled ones.",
            also=[lambda z, T: np.exp(z / T) / np.exp(z / T).sum(axis=-1, keepdims=True)],
        ),
        Mistake(
            "one-shift-for-all-rows",
            lambda z, T: _one_shift(z / T),
            "When T is small, a row far below the table's largest score underflows to 0/0. Each "
            "row needs its own shift.",
        ),
        Mistake(
            "multiplies-probabilities",
            lambda z, T: shares(z) * T,
            "Your rows sum to T. The temperature acts on the scores.",
        ),
        Mistake(
            "power-of-probabilities",
            lambda z, T: shares(z) ** (1 / T),
            "The probabilities are raised to a power, so your rows no longer sum to 1. The "
            "temperature acts on the scores.",
            also=[lambda z, T: shares(z) ** T],
        ),
    ],
)
