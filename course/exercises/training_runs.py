"""Exercises on lesson 10: whole runs of training, on the digits."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import mlcore
from autograde.declare import Givens, Mistake, NumberExercise
from autograde.exercises.common import Array, shares
from coursekit.data import load_digits

IS_WEIGHT = np.arange(65) > 0


@functools.cache
def _digits() -> tuple[Array, Array]:
    """The pixels after a column of ones, and the labels."""
    X, y = load_digits()
    return np.column_stack([np.ones(len(X)), X]), y


def _slope(A: Array, y: Array, beta: Array, l2: float) -> Array:
    """Without `mlcore`'s tests of its arguments, as a release takes thousands of steps."""
    return (shares(A @ beta.T) - np.eye(10)[y]).T @ A / len(y) + l2 * beta * IS_WEIGHT


# The rate falls to zero, and that makes the result all but independent of the order of the rows.
RATES, SIZE, PENALTIES = np.linspace(0.25, 0, 400), 50, (0.001, 0.02, 0.3)
TRAINING, HELD_OUT = 100, 80  # rows
CLEAR_LEAD = 0.03  # of one loss over another, which no order of the rows can overturn


@functools.cache
def _trained(l2: float) -> Array:
    A, y = _digits()
    y = y[:TRAINING].copy()
    y[::3] = _digits()[1][1000:1034]
    rng, beta = np.random.default_rng(0), np.zeros((10, 65))
    for rate in RATES:
        for rows in rng.permutation(TRAINING).reshape(-1, SIZE):
            beta = beta - rate * _slope(A[rows], y[rows], beta, l2)
    return beta


@functools.cache
def _losses(start: int) -> Array:
    """Each model's mean loss on the held-out rows that begin there."""
    A, y = (table[start : start + HELD_OUT] for table in _digits())
    return np.array([mlcore.cross_entropy(A @ _trained(l2).T, y) for l2 in PENALTIES])


def _held_out(rng: Generator) -> dict[str, Any]:
    """The training and test rows clearly prefer another model, so that choosing on them shows."""
    while True:
        valid, test = (10 * rng.integers(10, 172, size=2)).tolist()
        is_clear = all(np.diff(np.sort(_losses(start)))[0] > CLEAR_LEAD for start in (valid, test))
        differ = _losses(valid).argmin() not in (0, _losses(test).argmin())
        if is_clear and differ and abs(valid - test) >= HELD_OUT:
            return {"valid": valid, "test": test}


def _report(g: Any, chosen_on: int, extra: Array | float = 0) -> Array:
    both = np.array([_losses(g.valid), _losses(g.test)]) + extra
    return both[:, (_losses(chosen_on) + extra).argmin()]


def _penalties() -> Array:
    return np.array([l2 / 2 * np.sum(_trained(l2)[:, 1:] ** 2) for l2 in PENALTIES])


digits_losses = NumberExercise(
    id="digits_losses",
    lesson=10,
    givens=Givens(
        master={"valid": 850, "test": 100},
        draw=_held_out,
        show=lambda g: (
            f"Of `X` and `y`, your validation rows are `[{g.valid}:{g.valid + HELD_OUT}]`, and "
            f"your test rows are `[{g.test}:{g.test + HELD_OUT}]`."
        ),
    ),
    reference=lambda g: _report(g, g.valid),
    places=2,
    mistakes=[
        Mistake(
            "chosen-on-other-rows",
            lambda g: _report(g, g.test),
            "That model does not have the lowest validation loss. Neither the test rows nor the "
            "training rows may have a say in the choice.",
        ),
        Mistake(
            "best-of-each",
            lambda g: [_losses(g.valid).min(), _losses(g.test).min()],
            "Your two losses belong to different models. Reporting the best test loss is tuning "
            "on the test rows.",
        ),
        Mistake(
            "penalty-included",
            lambda g: _report(g, g.valid, _penalties()),
            "Your losses include the penalty. It is a means of training, and no part of how well "
            "a model predicts.",
            also=[lambda g: _report(g, g.valid) + _penalties()[_losses(g.valid).argmin()]],
        ),
        Mistake(
            "last-model-kept",
            lambda g: [_losses(g.valid)[-1], _losses(g.test)[-1]],
            "That comes from the last model that was trained, which is not the best.",
            also=[lambda g: [_losses(g.valid).min(), _losses(g.test)[-1]]],
        ),
        Mistake(
            "swapped",
            lambda g: _report(g, g.valid)[::-1],
            "The numbers are right. The validation loss comes first.",
        ),
    ],
)

# The statement lists the bugs under these numbers.
LARGE_START, WRONG_SIGN, SUMMED, DIVIDED_TWICE, LABELS_MIXED, STRONG_PENALTY = BUGS = range(1, 7)
STEPS = list(range(0, 41, 5))
HEALTHY = [2.3, 1.85, 1.48, 1.21, 1.05, 0.89, 0.79, 0.7, 0.64]


@functools.cache
def _curve(bug: int, seed: int) -> list[float]:
    """The loss on 500 training images, during a real run with this bug."""
    A, y = (table[:500] for table in _digits())
    rng = np.random.default_rng(seed)
    beta = rng.normal(size=(10, 65)) * (bug == LARGE_START)
    rate = 0.5 * {WRONG_SIGN: -1, SUMMED: 64, DIVIDED_TWICE: 1 / 64}.get(bug, 1)
    losses = []
    for step in range(STEPS[-1] + 1):
        if step in STEPS:
            loss = float(mlcore.cross_entropy(A @ beta.T, y))
            losses.append(round(loss, 2 if loss < 10 else 1))
        rows = rng.choice(len(y), 64)
        labels = rng.permutation(y[rows]) if bug == LABELS_MIXED else y[rows]
        beta = beta - rate * _slope(A[rows], labels, beta, 0.3 * (bug == STRONG_PENALTY))
    return losses


def _four_runs(rng: Generator) -> dict[str, Any]:
    bugs = rng.permutation(BUGS)[:4].tolist()
    return {"bugs": bugs, "curves": [_curve(bug, int(rng.integers(4))) for bug in bugs]}


def _as_code(g: Any) -> str:
    curves = {"no bug": HEALTHY} | dict(zip("ABCD", g.curves.tolist(), strict=True))
    lines = [
        "from coursekit.figures.training import draw_curves\n",
        f"draw_curves({STEPS}, {{",
        *(f'    "{name}": {losses},' for name, losses in curves.items()),
        "})",
    ]
    return "\n".join(["Run this in a new cell, to draw your curves.\n", "```python", *lines, "```"])


def _misread(bug: int, hint: str) -> Mistake:
    """The run with this bug is given another's number, and the rest are right or exchanged."""

    def taken_for(other: int, exchanged: bool) -> Callable[[Any], Array | None]:
        def answer(g: Any) -> Array | None:
            # An exchange is two misreadings, and gets the hint of the lower number.
            if bug not in g.bugs or (exchanged and (other < bug or other not in g.bugs)):
                return None
            rest = np.where(g.bugs == other, bug, g.bugs) if exchanged else g.bugs
            return np.where(g.bugs == bug, other, rest)

        return answer

    first, *others = (taken_for(b, both) for b in BUGS if b != bug for both in (False, True))
    return Mistake(f"misread-{bug}", first, hint, also=others)


curve_bugs = NumberExercise(
    id="curve_bugs",
    lesson=10,
    givens=Givens(
        master={
            "bugs": [LABELS_MIXED, LARGE_START, STRONG_PENALTY, SUMMED],
            "curves": [
                [2.3, 2.31, 2.32, 2.35, 2.33, 2.33, 2.33, 2.29, 2.29],
                [7.59, 3.76, 3.03, 2.58, 2.21, 1.85, 1.57, 1.35, 1.21],
                [2.3, 1.95, 1.83, 1.8, 1.76, 1.76, 1.74, 1.75, 1.74],
                [2.3, 76.5, 31.2, 6.9, 0.57, 1.27, 0.27, 0.16, 0.13],
            ],
        },
        draw=_four_runs,
        show=_as_code,
    ),
    reference=lambda g: g.bugs,
    places=1,
    mistakes=[
        _misread(
            LARGE_START,
            "Look again at the curve whose first loss is not log 10. No step has been taken yet, "
            "so the fault is not in the steps.",
        ),
        _misread(
            WRONG_SIGN,
            "Look again at the curve that climbs steadily. Steps that were merely too long would "
            "sometimes land lower.",
        ),
        _misread(
            SUMMED,
            "Look again at the curve that leaps up and then comes down. Its steps have the right "
            "direction. What about their length?",
        ),
        _misread(
            DIVIDED_TWICE,
            "Look again at the curve that falls very slowly and never rises. It is learning, and "
            "has not levelled off.",
        ),
        _misread(
            LABELS_MIXED,
            "Look again at the curve that wobbles around log 10. Its parameters do move, but the "
            "pixels seem to tell it nothing.",
        ),
        _misread(
            STRONG_PENALTY,
            "Look again at the curve that starts well and soon levels off. Something is pulling "
            "against the data.",
        ),
    ],
)


def _a_run(rng: Generator) -> dict[str, Any]:
    size = rng.choice([16, 32, 64])
    return {
        "start": rng.integers(20, 100) / 10,
        "n": 10 * rng.integers(10, 40),
        "size": size,
        "epochs": rng.integers(5, 21),
        "rate": rng.integers(2, 9) / 10,
        "l2": rng.integers(1, 5) / 100,
    }


def _steps(g: Any) -> int:
    return g.epochs * math.ceil(g.n / g.size)


def _shrunk(g: Any, steps: float, share: float = 1) -> float:
    return g.start * (1 - share * g.rate * g.l2) ** steps


blank_weight = NumberExercise(
    id="blank_weight",
    lesson=10,
    givens=Givens(
        master={"start": 8.5, "n": 200, "size": 32, "epochs": 10, "rate": 0.4, "l2": 0.02},
        draw=_a_run,
        show=lambda g: (
            f"The weight starts at ${g.start}$. There are ${g.n}$ images, in batches of "
            f"${g.size}$, for ${g.epochs}$ epochs, "
            rf"with a rate of ${g.rate}$ and $\lambda = {g.l2}$."
        ),
    ),
    reference=lambda g: _shrunk(g, _steps(g)),
    places=3,
    mistakes=[
        Mistake(
            "never-moves",
            lambda g: g.start,
            "The data give this weight no gradient, but the penalty does.",
        ),
        Mistake(
            "once-an-epoch",
            lambda g: _shrunk(g, g.epochs),
            "That is one step for each epoch. Every batch takes a step, with the whole penalty.",
        ),
        Mistake(
            "last-batch-miscounted",
            lambda g: _shrunk(g, g.epochs * (g.n // g.size)),
            "The smaller last batch of each epoch takes a whole step too.",
            also=[lambda g: _shrunk(g, g.epochs * g.n / g.size)],
        ),
        Mistake(
            "same-amount-each-step",
            lambda g: g.start * (1 - g.rate * g.l2 * _steps(g)),
            "Each step takes off the same amount. The penalty's slope shrinks with the weight.",
        ),
        Mistake(
            "half-not-cancelled",
            lambda g: _shrunk(g, _steps(g), 1 / 2),
            "The penalty's slope is off by a factor of 2. The square's 2 and the ½ cancel.",
            also=[lambda g: _shrunk(g, _steps(g), 2)],
        ),
        Mistake(
            "rate-left-out",
            lambda g: _shrunk(g, _steps(g), 1 / g.rate),
            "The penalty's slope is part of the gradient, so the rate multiplies it too.",
        ),
    ],
)
