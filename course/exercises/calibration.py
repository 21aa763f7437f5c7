"""Exercises on the second half of lesson 9: calibration, and held-out data."""

import functools
from typing import Any

import numpy as np
from numpy.random import Generator

import mlcore
from autograde.declare import (
    DerivationExercise,
    Form,
    FunctionExercise,
    Givens,
    Group,
    Inputs,
    Mistake,
    NumberExercise,
)
from autograde.exercises.common import MANY_STEPS, Array, at_labels, log_shares, scores, shares
from coursekit.data import load_digits


def _sample(rng: Generator, n: int, classes: int, temperature: float) -> Inputs:
    """Scores, and labels that are drawn from their softmax at another temperature."""
    z = scores(rng, (n, classes), 2) + np.arange(classes) / 1000  # so that no row has a tie
    return z, (z / temperature + rng.gumbel(size=z.shape)).argmax(axis=1)


def _forecasts(rng: Generator, classes: int) -> list[Inputs]:
    cases = [(*_sample(rng, n, classes, 1), bins) for n, bins in [(20, 7), (50, 10)]]
    return [(mlcore.softmax(z), y, bins) for z, y, bins in cases]


def _bins(confidence: Array, right: Array, bins: int) -> tuple[Array, Array]:
    """Each occupied bin's share of the rows, and its accuracy less its confidence."""
    place = np.ceil(confidence * bins)
    members = [place == k for k in np.unique(place)]
    gaps = [np.mean(right[m] - confidence[m]) for m in members]
    return np.mean(members, axis=1), np.array(gaps)


def _gaps(p: Array, y: Array, bins: int) -> tuple[Array, Array]:
    return _bins(p.max(axis=1), p.argmax(axis=1) == y, bins)


def _weighted(shares_and_gaps: tuple[Array, Array]) -> float:
    return shares_and_gaps[0] @ abs(shares_and_gaps[1])


def _against_centres(p: Array, y: Array, bins: int) -> float:
    centres = (np.ceil(p.max(axis=1) * bins) - 0.5) / bins
    return _weighted(_bins(centres, p.argmax(axis=1) == y, bins))


def _by_rank(p: Array, y: Array, bins: int) -> float:
    gaps = (p.argmax(axis=1) == y) - p.max(axis=1)
    return sum(abs(gaps[i].sum()) for i in np.array_split(p.max(axis=1).argsort(), bins)) / len(y)


calibration_error = FunctionExercise(
    id="calibration_error",
    lesson=9,
    parameters=("p", "y", "bins"),
    reference=mlcore.calibration_error,
    groups=[
        Group(
            "two classes",
            1,
            lambda rng: _forecasts(rng, 2),
            examples=[(np.array([[0.9, 0.1], [0.2, 0.8], [0.6, 0.4]]), np.array([0, 0, 0]), 4)],
        ),
        Group(
            "more classes",
            1,
            lambda rng: _forecasts(rng, 4),
            # A random draw may leave the top bin empty, and a loop that stops short would pass.
            examples=[(np.array([[0.9, 0.06, 0.04], [0.3, 0.3, 0.4]]), np.array([1, 2]), 4)],
        ),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "bins-not-weighted",
            lambda p, y, bins: abs(_gaps(p, y, bins)[1]).mean(),
            "Every bin counts alike here, even one with a single row. Weight each by its share "
            "of the rows. If you count them with a mask, its length is that of all the rows.",
            also=[
                lambda p, y, bins: abs(_gaps(p, y, bins)[1]).sum(),
                lambda p, y, bins: abs(_gaps(p, y, bins)[1]).sum() / bins,
            ],
        ),
        Mistake(
            "gaps-cancel",
            lambda p, y, bins: abs(np.dot(*_gaps(p, y, bins))),
            "Overconfidence in some rows is cancelling underconfidence in others, as if all were "
            "in one bin. Is the size of each bin's gap taken before adding, and do the rows reach "
            "their own bins?",
            also=[
                lambda p, y, bins: np.dot(*_gaps(p, y, bins)),
                lambda p, y, bins: -np.dot(*_gaps(p, y, bins)),
            ],
        ),
        Mistake(
            "gap-for-each-row",
            lambda p, y, bins: abs((p.argmax(axis=1) == y) - p.max(axis=1)).mean(),
            "You take the size of each row's own gap, which is large even for a perfectly "
            "calibrated model. Average within a bin first.",
        ),
        Mistake(
            "true-class-as-confidence",
            lambda p, y, bins: _weighted(_bins(at_labels(p, y), p.argmax(axis=1) == y, bins)),
            "Your confidence is the probability of the true class, which the model cannot know. "
            "It is the probability of the class that it chose.",
        ),
        Mistake(
            "always-ten-bins",
            lambda p, y, bins: _weighted(_gaps(p, y, 10)),
            "You always use ten bins. Their number is an argument.",
        ),
        Mistake(
            "edges-for-bins",
            lambda p, y, bins: _weighted(_gaps(p, y, bins - 1)),
            "You have one bin too few. How many edges does it take to make `bins` bins?",
        ),
        Mistake(
            "gaps-squared",
            lambda p, y, bins: _gaps(p, y, bins)[0] @ _gaps(p, y, bins)[1] ** 2,
            "Each bin's gap is squared here. The statement takes its size.",
        ),
        Mistake(
            "largest-gap",
            lambda p, y, bins: abs(_gaps(p, y, bins)[1]).max(),
            "This is the worst bin's gap. The statement asks for a weighted mean over all of them.",
        ),
        Mistake(
            "one-class-as-confidence",
            lambda p, y, bins: _weighted(_bins(p[:, 1], p.argmax(axis=1) == y, bins)),
            "Your confidence is always the probability of class 1. It is that of whichever class "
            "the model chose.",
            also=[lambda p, y, bins: _weighted(_bins(p[:, 1], y == 1, bins))],
        ),
        Mistake(
            "empty-bin",
            lambda p, y, bins: np.nan,
            "The result is NaN, as the mean of nothing is. What does your code do with an empty "
            "bin?",
        ),
        Mistake(
            "bin-centre-as-confidence",
            _against_centres,
            "You compare each bin's accuracy with the middle of the bin. It is compared with the "
            "mean confidence of the rows in it.",
        ),
        Mistake(
            "bins-of-equal-count",
            _by_rank,
            "Your bins hold equal numbers of rows. They should be of equal width, from 0 to 1.",
        ),
    ],
)


MEAN = "(p_0 z_0 + p_1 z_1 + p_2 z_2)"

temperature_steps = DerivationExercise(
    id="temperature_steps",
    lesson=9,
    start="diff(-log(p_0), T)",
    ranges={"z_0": (-2, 2), "z_1": (-2, 2), "z_2": (-2, 2), "T": (0.6, 3)},
    names=[f"p_{k} := e^(z_{k}/T) / (e^(z_0/T) + e^(z_1/T) + e^(z_2/T))" for k in range(3)],
    stages=[
        Form(
            "a step of working: the logarithm split, or the chain rule begun",
            ("p_0", "p_1", "p_2", "z_0", "z_1", "z_2", "T", "exp", "log", "diff"),
        )
    ],
    form=Form(
        "written with the probabilities, the scores and T, and no function",
        ("p_0", "p_1", "p_2", "z_0", "z_1", "z_2", "T"),
    ),
    result="(z_0 - (p_0 z_0 + p_1 z_1 + p_2 z_2)) / T^2",
    mistakes=[
        Mistake(
            "inner-derivative-wrong",
            f"(z_0 - {MEAN}) / T",
            "The bracket is right up to its sign, and its factor is not. What is the derivative "
            "of z/T by T?",
            also=[f"z_0 - {MEAN}", f"{MEAN} - z_0", f"({MEAN} - z_0) / T"],
        ),
        Mistake(
            "denominator-held-fixed",
            "z_0 / T^2",
            "T is in softmax's denominator as well, and that part has a slope too.",
        ),
        Mistake(
            "true-class-only",
            "z_0 (1 - p_0) / T^2",
            "T scales all three scores, so the chain rule has a term for each.",
        ),
    ],
)


def _miscalibrated(rng: Generator, low: float, high: float) -> list[Inputs]:
    cases: list[Inputs] = []
    while len(cases) < 2:
        z, y = _sample(rng, 100, 2 + len(cases), np.sqrt(low * high))
        losses = [mlcore.cross_entropy(z / t, y) for t in (low, low * 1.01, high / 1.01, high)]
        if losses[0] > losses[1] and losses[2] < losses[3]:  # the best T is inside the range
            cases.append((z, y))
    return cases


def _best_of(z: Array, y: Array, grid: Array) -> float:
    return grid[np.argmin([-at_labels(log_shares(z / t), y).mean() for t in grid])]


def _best(z: Array, y: Array, low: float = 0.01, high: float = 100) -> float:
    for _ in range(4):
        grid = np.geomspace(low, high, 41)
        best = _best_of(z, y, grid)
        step = grid[1] / grid[0]
        low, high = max(low, best / step), min(high, best * step)
    return best


def _sought_uphill(z: Array, y: Array) -> float:
    """A bounded search first compares two golden sections, and then keeps to the better side."""
    sections = 0.2 + 4.8 * np.array([0.382, 0.618])
    return 5.0 if _best_of(z, y, sections) == sections[0] else 0.2


fit_temperature = FunctionExercise(
    id="fit_temperature",
    lesson=9,
    parameters=("z", "y"),
    reference=mlcore.fit_temperature,
    allows=("scipy",),
    groups=[
        Group("an overconfident model", 1, lambda rng: _miscalibrated(rng, 1.5, 5)),
        Group("an underconfident model", 1, lambda rng: _miscalibrated(rng, 0.2, 0.7)),
    ],
    tolerance=(0, 1e-3),  # as the statement says, so that any search will do
    mistakes=[
        Mistake(
            "inverse-temperature",
            lambda z, y: 1 / _best(z, y),
            "This is 1/T. The scores are divided by the temperature, not multiplied.",
        ),
        Mistake(
            "returns-loss",
            lambda z, y: -at_labels(log_shares(z / _best(z, y)), y).mean(),
            "This is the least loss. The answer is the temperature that reaches it.",
        ),
        Mistake(
            "only-heats",
            lambda z, y: _best(z, y, low=1),
            "Your search never goes below 1. An underconfident model needs cooling.",
        ),
        Mistake(
            "probabilities-as-scores",
            lambda z, y: _best(shares(z), y),
            "You divide the probabilities by T and apply softmax again. T divides the scores.",
        ),
        Mistake(
            "ends-at-a-bound",
            lambda z, y: 5.0,
            "The search ends at a bound, whatever the data. Print what it minimises at a few "
            "temperatures. If that has no dip, it is not the loss: check that every score "
            "is divided by T, and that each row picks only its own label. If it has, the search "
            "does not keep the lowest.",
            also=[lambda z, y: 0.2],
        ),
        Mistake(
            "loss-maximised",
            _sought_uphill,
            "The search ends at a bound, as one for the greatest loss does. Either the function "
            "has the wrong sign, as a log-likelihood would, or the search keeps the worse side.",
        ),
        Mistake(
            "grid-too-coarse",
            lambda z, y: _best_of(z, y, np.linspace(0.2, 5, 100)),
            "This is the best point of a grid, whose points are too far apart for the accuracy "
            "that the statement asks for.",
            also=[
                lambda z, y: _best_of(z, y, np.linspace(0.2, 5, 50)),
                lambda z, y: _best_of(z, y, np.linspace(0.2, 5, 49)),
            ],
        ),
    ],
)

TRAIN, VALIDATE, TEST = slice(0, 300), slice(300, 500), slice(500, None)
TEST_ROWS = 219
# Of scikit-learn's C. The training, the validation and the test rows each prefer another.
CHOICES = [0.1, 3, 100, 10_000]


@functools.cache
def _digits() -> tuple[Array, Array]:
    X, digit = load_digits()
    chosen = np.isin(digit, [3, 5, 8, 9])
    return X[chosen], np.unique(digit[chosen], return_inverse=True)[1]


def _digit_scores(C: float) -> Array:
    X, y = _digits()
    model = mlcore.fit(X[TRAIN], y[TRAIN], l2=1 / C)
    return model.intercept + X @ model.coef.T


@functools.cache
def _hits_and_losses(C: float) -> Array:
    z, y = _digit_scores(C), _digits()[1]
    return np.column_stack([z.argmax(axis=1) == y, mlcore.cross_entropy(z, y, "none")])


def _quality(C: float, rows: slice) -> Array:
    """Accuracy and loss."""
    return _hits_and_losses(C)[rows].mean(axis=0)


def _chosen_on(rows: slice, g: Any) -> float:
    return min(g.choices, key=lambda C: _quality(C, rows)[1])


def _some_test_rows(rng: Generator) -> dict[str, Any]:
    """Only these vary, so that one fit of each model serves the whole class.

    Rows that prefer the right model are never given out, since `chosen-on-test-data` would pass.
    """
    count = 5 * rng.integers(20, 37)
    start = 5 * rng.integers((TEST_ROWS - count) // 5 + 1)
    return {"start": start, "stop": start + count, "choices": CHOICES}


def _own(g: Any) -> slice:
    return slice(TEST.start + g.start, TEST.start + g.stop)


digits_result = NumberExercise(
    id="digits_result",
    lesson=9,
    givens=Givens(
        master={"start": 0, "stop": TEST_ROWS, "choices": CHOICES},
        draw=_some_test_rows,
        show=lambda g: (
            f"Try `C` = {', '.join(f'{C:g}' for C in g.choices)}. "
            f"Of the test rows, use `[{g.start}:{g.stop}]`."
        ),
    ),
    reference=lambda g: _quality(_chosen_on(VALIDATE, g), _own(g)),
    places=3,
    mistakes=[
        Mistake(
            "chosen-on-training-data",
            lambda g: _quality(_chosen_on(TRAIN, g), _own(g)),
            "That is the model with the weakest penalty, which always fits the training rows "
            "best. Choose on rows that the fit has not seen.",
        ),
        Mistake(
            "chosen-on-test-data",
            lambda g: _quality(_chosen_on(_own(g), g), _own(g)),
            "That model does well on the test rows, but it does not have the lowest validation "
            "loss. Rows that help to choose a model flatter it, so the test rows take no part.",
            also=[lambda g: _quality(_chosen_on(TEST, g), _own(g))],
        ),
        Mistake(
            "greatest-loss-chosen",
            lambda g: _quality(min(g.choices), _own(g)),
            "That is the model with the strongest penalty, and it does not have the lowest "
            "validation loss.",
        ),
        Mistake(
            "all-test-rows",
            lambda g: (
                _quality(_chosen_on(VALIDATE, g), TEST) if g.stop - g.start < TEST_ROWS else None
            ),
            "The model is right, but those figures are from all the test rows. Keep only your own.",
        ),
        Mistake(
            "reported-on-validation",
            lambda g: _quality(_chosen_on(VALIDATE, g), VALIDATE),
            "The model is right, but those figures are from the rows that chose it. Report on "
            "the test rows.",
        ),
        Mistake(
            "reported-on-training",
            lambda g: _quality(_chosen_on(VALIDATE, g), TRAIN),
            "Those figures are from the rows that the model was fitted to, and flatter it.",
        ),
    ],
)
