"""Exercises on lesson 4."""

from typing import Any

import numpy as np
from numpy.random import Generator

import mlcore
from autograde.declare import (
    DerivationExercise,
    Drawing,
    Form,
    FunctionExercise,
    Givens,
    Group,
    Inputs,
    Mistake,
    NumberExercise,
)
from autograde.exercises.common import MANY_STEPS, Array, distributions, scores, shares


def _cz(g: Any) -> str:
    return "z" if g.c == 1 else f"{g.c:g}z"


def _opposed(g: Any) -> str:
    return f"e^({_cz(g)}/T) / (e^(-{_cz(g)}/T) + e^({_cz(g)}/T))"


opposite_steps = DerivationExercise(
    id="opposite_steps",
    lesson=4,
    givens=Givens(
        master={"c": 1},
        draw=lambda rng: {"c": rng.integers(6, 81) / 20},
        show=lambda g: f"The scores are $-{_cz(g)}$ and ${_cz(g)}$: start from `{_opposed(g)}`.",
    ),
    start=_opposed,
    ranges={"z": (-2, 2), "T": (0.6, 3)},
    stages=[
        Form(
            "a step of working: the fraction rearranged, or one score taken from the other",
            ("z", "T", "exp", "log", "sigma", "tanh", "sinh", "cosh", "sech"),
        )
    ],
    form=Form("written with σ once, and no other function", ("sigma", "z", "T"), {"sigma": 1}),
    working=[lambda g: f"1 / (1 + e^(-{2 * g.c:g}z/T))"],
    result=lambda g: f"sigma({2 * g.c:g}z/T)",
    mistakes=[
        Mistake(
            "one-score-for-difference",
            lambda g: f"sigma({_cz(g)}/T)",
            "That would be right if class 0's score were zero. What is the lead of class 1 here?",
        ),
        Mistake(
            "other-class",
            lambda g: f"sigma(-{2 * g.c:g}z/T)",
            "This is the probability of class 0. The difference is the wrong way round.",
        ),
        Mistake(
            "temperature-lost",
            lambda g: f"sigma({2 * g.c:g}z)",
            "T is in the exponents, so it does not cancel.",
        ),
    ],
)

log_odds_steps = DerivationExercise(
    id="log_odds_steps",
    lesson=4,
    start="log(p_0 / (1 - p_0))",
    ranges=dict.fromkeys(("z_0", "z_1", "z_2"), (-3, 3)),
    names=[f"p_{k} := e^z_{k} / (e^z_0 + e^z_1 + e^z_2)" for k in range(3)],
    stages=[
        Form(
            "written with the scores or the other probabilities, before the total cancels",
            ("p_0", "p_1", "p_2", "z_0", "z_1", "z_2", "exp", "log"),
            needs=("p_1", "p_2", "z_0", "z_1", "z_2"),
        )
    ],
    form=Form(
        "written with exp, log and the scores, with z_0 only once",
        ("exp", "log", "z_0", "z_1", "z_2"),
        {"z_0": 1},
    ),
    result="z_0 - log(e^z_1 + e^z_2)",
    mistakes=[
        Mistake(
            "log-of-sum-split",
            "z_0 - z_1 - z_2",
            "The logarithm of a sum is not the sum of the logarithms, so it cannot undo the two "
            "exponentials one at a time.",
        ),
        Mistake(
            "one-rival-only",
            "z_0 - z_1",
            "These are the log odds against one other class. 1 − p₀ covers both.",
            also=["z_0 - z_2"],
        ),
        Mistake(
            "log-probability",
            "z_0 - log(e^z_0 + e^z_1 + e^z_2)",
            "This is log p₀. In the odds, class 0's own weight is not in the denominator.",
        ),
    ],
)


def _parameters(rng: Generator, classes: int, d: int) -> Inputs:
    return scores(rng, classes), scores(rng, (classes, d))


to_logistic = FunctionExercise(
    id="to_logistic",
    lesson=4,
    parameters=("intercept", "coef"),
    reference=lambda b, W: (mlcore.softmax_to_sigmoid(b), mlcore.softmax_to_sigmoid(W.T)),
    groups=[
        Group(
            "one input",
            1,
            lambda rng: [_parameters(rng, 2, 1), _parameters(rng, 2, 1)],
            examples=[(np.array([1.0, 4.0]), np.array([[2.0], [7.0]]))],
        ),
        Group("several inputs", 1, lambda rng: [_parameters(rng, 2, d) for d in (2, 4)]),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "one-class-taken",
            lambda intercept, coef: (intercept[1], coef[1]),
            "One class's own parameters are the logistic ones only if the other's are zero. The "
            "sigmoid needs class 1's lead over class 0.",
            also=[lambda intercept, coef: (intercept[0], coef[0])],
        ),
        Mistake(
            "difference-reversed",
            lambda intercept, coef: (intercept[0] - intercept[1], coef[0] - coef[1]),
            "These parameters give the probability of class 0.",
        ),
        Mistake(
            "intercept-not-reduced",
            lambda intercept, coef: (intercept[1], coef[1] - coef[0]),
            "The coefficients are right. The intercept is part of each score too.",
        ),
        Mistake(
            "rows-combined",
            lambda intercept, coef: (intercept.mean(), coef.mean(axis=0)),
            "Adding the same row to both classes changes no probability, but it changes your "
            "result. Which combination of the rows would it leave alone?",
            also=[lambda intercept, coef: (intercept.sum(), coef.sum(axis=0))],
        ),
        Mistake(
            "coefficients-not-reduced",
            lambda intercept, coef: (intercept[1] - intercept[0], coef[1]),
            "The intercept is right. The coefficients of class 0 are part of its score too.",
        ),
    ],
)


def _zeroed(W: Array, k: int) -> Array:
    W = W.copy()
    W[:, k] = 0
    return W


def _pinned_in_a_loop(W: Array, k: int) -> Array:
    W = W.copy()
    for c in range(W.shape[1]):
        W[:, c] -= W[:, k]
    return W


def _pinned_in_place(W: Array, k: int) -> Array:
    W -= W[:, [k]]
    return W


pin_column = FunctionExercise(
    id="pin_column",
    lesson=4,
    parameters=("W", "k"),
    reference=lambda W, k: mlcore.pin_class(W, k, axis=1),
    groups=[
        Group(
            "square tables",
            1,
            lambda rng: [(scores(rng, (3, 3)), k) for k in range(3)],
            examples=[(np.array([[1.0, 4.0], [2.0, 7.0]]), 0)],
        ),
        Group("other tables", 1, lambda rng: [(scores(rng, s), 1) for s in [(2, 4), (5, 3)]]),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "pins-a-row",
            lambda W, k: W - W[k],
            "You have pinned a row. In this layout a row is an input, and a class is a column.",
        ),
        Mistake(
            "column-broadcast-as-row",
            lambda W, k: W - W[:, k],
            "A column taken out with one index has lost its axis, and broadcasts as a row.",
        ),
        Mistake(
            "column-only-zeroed",
            _zeroed,
            "Zeroing one class changes the probabilities. The other classes must move with it.",
        ),
        Mistake(
            "reference-zeroed-too-soon",
            _pinned_in_a_loop,
            "The columns after k are unchanged. By the time your loop reaches them, column k is "
            "already zero; a slice is a view, not a copy.",
        ),
        Mistake(
            "fixed-class-pinned",
            lambda W, k: W - W[:, -1:],
            "The same class is pinned whatever k is.",
            also=[lambda W, k: W - W[:, :1]],
        ),
        Mistake(
            "modifies-argument",
            _pinned_in_place,
            "The table is right, but the caller's own table has been overwritten with it. `-=` and "
            "assignment to entries work in place, and a second name for an array is not a copy.",
        ),
        Mistake(
            "centred-for-pinned",
            lambda W, k: W - W.mean(axis=1, keepdims=True),
            "This table gives the same probabilities, but it is the classes' mean that is zero. "
            "Class k must be.",
        ),
        Mistake(
            "column-removed",
            lambda W, k: np.delete(W - W[:, [k]], k, axis=1),
            "The other classes are right. Class k stays in the table, as a column of zeros.",
        ),
    ],
)

scores_from_probabilities = FunctionExercise(
    id="scores_from_probabilities",
    lesson=4,
    parameters=("p",),
    reference=lambda p: mlcore.pin_class(np.log(p), axis=1),
    groups=[
        Group(
            "two classes",
            1,
            lambda rng: [(distributions(rng, (4, 2)),)],
            examples=[(np.array([[0.8, 0.2]]),)],
        ),
        Group("more classes", 2, lambda rng: [(distributions(rng, s),) for s in [(3, 3), (2, 4)]]),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "not-pinned",
            lambda p: np.log(p),
            "These scores do give back p, but so does any shift of them. The statement asks for "
            "the one that ends in zero.",
        ),
        Mistake(
            "logit-of-each",
            lambda p: np.log(p / (1 - p)),
            "The logit compares a class with all the rest together. A pinned score compares it "
            "with the reference class alone.",
            also=[lambda p: np.log(p / (1 - p)) * (np.arange(p.shape[1]) < p.shape[1] - 1)],
        ),
        Mistake(
            "first-class-pinned",
            lambda p: np.log(p / p[:, :1]),
            "Your scores are valid, but it is the first class that you have pinned.",
        ),
        Mistake(
            "ratios-without-log",
            lambda p: p / p[:, -1:],
            "These are ratios of weights, and end in 1. A score is what is exponentiated to "
            "give a weight.",
        ),
        Mistake(
            "ratio-of-logs",
            lambda p: np.log(p) / np.log(p[:, -1:]),
            "One logarithm is divided by another here, and that is not the logarithm of a ratio.",
            also=[lambda p: np.log(p) / np.log(p[:, -1:]) - 1],
        ),
        Mistake(
            "last-row-pinned",
            lambda p: np.log(p / p[-1]),
            "You compare each row with the last observation, and not each class with the last.",
        ),
        Mistake(
            "last-column-overwritten",
            lambda p: np.log(p) * (np.arange(p.shape[1]) < p.shape[1] - 1),
            "Setting one score to zero changes its lead over the others, and so the "
            "probabilities. The whole row has to move with it.",
        ),
        Mistake(
            "other-shift",
            lambda p: np.log(p / p.max(axis=1, keepdims=True)),
            "These scores do give back p, but they are shifted to make something else zero. It is "
            "the last column that must be.",
            also=[lambda p: np.log(p) - np.log(p).mean(axis=1, keepdims=True)],
        ),
    ],
)

TABLE = np.array([[1.0, 2.0, -1.0], [-2.0, 1.0, 3.0], [2.0, -1.0, 0.0]])
_side = np.linspace(-3, 3, 40)
GRID = np.column_stack([axis.ravel() for axis in np.meshgrid(_side, _side)])


def _points(rng: Generator, classes: int, d: int) -> list[Inputs]:
    """Many points, so that a wrong rule shows. Every class wins somewhere, and never narrowly."""
    while True:
        X, (intercept, coef) = scores(rng, (40, d), 2), _parameters(rng, classes, d)
        z = intercept + X @ coef.T
        winners = z.argmax(axis=1)
        intercept_matters = (winners != (z - intercept).argmax(axis=1)).any()
        if len(set(winners)) == classes and np.diff(np.sort(z)).min() > 1e-6 and intercept_matters:
            return [(X, intercept, coef)]


predict_class = FunctionExercise(
    id="predict_class",
    lesson=4,
    parameters=("X", "intercept", "coef"),
    reference=lambda X, intercept, coef: mlcore.softmax(intercept + X @ coef.T).argmax(axis=1),
    lends=("softmax",),
    groups=[
        Group(
            "as many classes as inputs",
            1,
            lambda rng: _points(rng, 2, 2) + _points(rng, 3, 3),
            examples=[(np.array([[2.0, 0], [0, 2], [0, 0]]), np.array([0.0, 1]), np.eye(2))],
        ),
        Group("other shapes", 2, lambda rng: _points(rng, 4, 2) + _points(rng, 3, 5)),
    ],
    tolerance=(0, 0),
    drawing=Drawing("regions", (GRID, TABLE[:, 0], TABLE[:, 1:]), GRID, ("x₁", "x₂")),
    mistakes=[
        Mistake(
            "intercept-left-out",
            lambda X, intercept, coef: (X @ coef.T).argmax(axis=1),
            "All your boundaries pass through the origin. It is the intercepts that move them.",
        ),
        Mistake(
            "coefficients-not-transposed",
            lambda X, intercept, coef: (intercept + X @ coef).argmax(axis=1),
            "A class is a row of `coef`, and a matrix product pairs each row of X with columns. "
            "With a square table that raises no error, and gives the wrong scores.",
        ),
        Mistake(
            "best-row-for-each-class",
            lambda X, intercept, coef: (intercept + X @ coef.T).argmax(axis=0),
            "You have found the best observation for each class. Each observation needs its "
            "best class.",
        ),
        Mistake(
            "value-for-index",
            lambda X, intercept, coef: (intercept + X @ coef.T).max(axis=1),
            "This is how large the winner is. The answer is which class it belongs to.",
            also=[lambda X, intercept, coef: shares(intercept + X @ coef.T).max(axis=1)],
        ),
        Mistake(
            "lowest-score-wins",
            lambda X, intercept, coef: (intercept + X @ coef.T).argmin(axis=1),
            "You choose the least probable class.",
        ),
        Mistake(
            "no-class-chosen",
            lambda X, intercept, coef: intercept + X @ coef.T,
            "You return a number for every class. Each row needs only the index of its best one.",
            also=[lambda X, intercept, coef: shares(intercept + X @ coef.T)],
        ),
    ],
)


def _where_zero(rows: Array) -> Array:
    return np.linalg.solve(rows[:, 1:], -rows[:, 0])


def _three_scores(rng: Generator) -> dict[str, Array]:
    """As in TABLE, only the last entry is 0. They meet near the origin, and off both axes."""
    while True:
        table = rng.choice([-3, -2, -1, 1, 2, 3], (3, 3))
        table[2, 2] = 0
        pairs = (table[:2] - table[2], table[:2], table[1:], table[::2])
        if all(abs(np.linalg.det(rows[:, 1:])) > 0.5 for rows in pairs):
            point = abs(_where_zero(pairs[0]))
            if point.min() > 0.1 and point.max() < 4 and (pairs[0] != 0).all():
                return {"table": table}


def _show_scores(g: Any) -> str:
    def score(row: Array) -> str:
        terms = "".join(f" {w:+g}x_{j}" for j, w in enumerate(row[1:], start=1) if w)
        return f"{row[0]:g}{terms.replace('1x', 'x')}"

    return ", ".join(f"$z_{k} = {score(row)}$" for k, row in enumerate(g.table))


triple_point = NumberExercise(
    id="triple_point",
    lesson=4,
    givens=Givens(master={"table": TABLE}, draw=_three_scores, show=_show_scores),
    reference=lambda g: _where_zero(mlcore.pin_class(g.table)[:2]),
    places=3,
    mistakes=[
        Mistake(
            "scores-set-to-zero",
            lambda g: _where_zero(g.table[:2]),
            "Two of the scores are zero there. A tie needs them to be equal, to any value.",
            also=[lambda g: _where_zero(g.table[1:]), lambda g: _where_zero(g.table[::2])],
        ),
        Mistake(
            "intercept-sign",
            lambda g: -_where_zero(g.table[:2] - g.table[2]),
            "Both signs are wrong. The intercepts change sign when they cross the equals sign.",
        ),
        Mistake(
            "coordinates-swapped",
            lambda g: _where_zero(g.table[:2] - g.table[2])[::-1],
            "The two numbers are right, and in the wrong order.",
        ),
    ],
)
