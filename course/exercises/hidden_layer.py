"""Exercises on lesson 10: the gradient of a hidden layer."""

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
)
from autograde.exercises.common import MANY_STEPS, Array, labels, one_hot, scores, shares


def _start(g: Any) -> str:
    return f"diff(-{g.y:g} log(p) - {1 - g.y:g} log(1 - p), w)"


FUNCTIONS = ("sigma", "exp", "log", "tanh", "sinh", "cosh", "sech", "diff")

backprop_steps = DerivationExercise(
    id="backprop_steps",
    lesson=10,
    givens=Givens(
        master={"y": 0.9},
        draw=lambda rng: {"y": rng.integers(5, 96) / 100},
        show=lambda g: f"Your label is $y = {g.y:g}$, so your start is typed as `{_start(g)}`.",
    ),
    start=_start,
    ranges={"w": (-1.2, 1.2), "x": (-1.2, 1.2), "b": (0.5, 3)},
    names=["h := tanh(w x)", "z := b h", "p := sigma(z)"],
    stages=[
        Form(
            "written with at least one link of the chain rule applied",
            ("p", "z", "b", "h", "w", "x", *FUNCTIONS),
        )
    ],
    form=Form("written with p once, and b, h and x", ("p", "b", "h", "x"), {"p": 1}),
    working=[lambda g: f"({1 - g.y:g} / (1 - p) - {g.y:g} / p) diff(p, w)"],
    result=lambda g: f"(p - {g.y:g}) b (1 - h^2) x",
    mistakes=[
        Mistake(
            "last-weight-missing",
            lambda g: f"(p - {g.y:g}) (1 - h^2) x",
            "The error reaches the hidden unit through the last weight, which is a factor too.",
        ),
        Mistake(
            "bend-missing",
            lambda g: f"(p - {g.y:g}) b x",
            "That would be right if h were wx. The slope of tanh is one more link of the chain.",
        ),
        Mistake(
            "input-missing",
            lambda g: f"(p - {g.y:g}) b (1 - h^2)",
            "That is the slope by the unit's score, wx. One link is left, from there to w.",
        ),
        Mistake(
            "sigmoids-slope",
            lambda g: f"(p - {g.y:g}) b h (1 - h) x",
            "h(1 − h) is the slope of a sigmoid unit. This unit is a tanh.",
        ),
        Mistake(
            "output-slope-twice",
            lambda g: f"(p - {g.y:g}) p (1 - p) b (1 - h^2) x",
            "The slope of the last sigmoid is counted twice. It has already cancelled against the "
            "logarithms, to leave prediction minus label.",
        ),
    ],
)


def _with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def _network(rng: Generator, n: int, d: int, k: int, C: int) -> Inputs:
    X, y = scores(rng, (n, d), 2), labels(rng, n, C)
    return X, y, scores(rng, (k, 1 + d), 1), scores(rng, (C, 1 + k), 1)


def _reference_network(X: Array, y: Array, alpha: Array, beta: Array) -> tuple[Array, Array]:
    A = _with_ones(X)
    H = _with_ones(np.tanh(A @ alpha.T))
    errors = mlcore.cross_entropy_gradient(H @ beta.T, y)
    return (errors @ beta[:, 1:] / np.cosh(A @ alpha.T) ** 2).T @ A, errors.T @ H


def _units(X: Array, alpha: Array) -> Array:
    return np.tanh(_with_ones(X) @ alpha.T)


def _backwards(X: Array, y: Array, H: Array, beta: Array, bend: Array | float) -> tuple:
    """For units with the values H and the slopes `bend`."""
    errors = _errors(H, y, beta)
    return (errors @ beta[:, 1:] * bend).T @ _with_ones(X), errors.T @ _with_ones(H)


def _errors(H: Array, y: Array, beta: Array) -> Array:
    p = shares(_with_ones(H) @ beta.T)
    return (p - one_hot(y, p)) / len(y)


def _summed(X: Array, y: Array, alpha: Array, beta: Array) -> list[Array]:
    H = _units(X, alpha)
    return [len(y) * part for part in _backwards(X, y, H, beta, 1 - H**2)]


def _relu_network(X: Array, y: Array, alpha: Array, beta: Array) -> tuple:
    H = np.maximum(0, _with_ones(X) @ alpha.T)
    return _backwards(X, y, H, beta, H > 0)


def _wrong_columns(X: Array, y: Array, alpha: Array, beta: Array) -> tuple:
    H = _units(X, alpha)
    errors = _errors(H, y, beta)
    return (errors @ beta[:, :-1] * (1 - H**2)).T @ _with_ones(X), errors.T @ _with_ones(H)


tanh_gradients = FunctionExercise(
    id="tanh_gradients",
    lesson=10,
    parameters=("X", "y", "alpha", "beta"),
    reference=_reference_network,
    groups=[
        Group("one hidden unit", 1, lambda rng: [_network(rng, n, 2, 1, 3) for n in (2, 4)]),
        Group(
            "several hidden units",
            1,
            lambda rng: [_network(rng, 6, 1, 3, 5), _network(rng, 3, 2, 2, 3)],
        ),
    ],
    tolerance=MANY_STEPS,
    lends=("loss_and_gradient",),
    mistakes=[
        Mistake(
            "relu-units",
            _relu_network,
            "These are the gradients of lesson 10's network. Here the units are tanh, which "
            "changes both their values and their slopes.",
        ),
        Mistake(
            "relus-slope",
            lambda X, y, alpha, beta: _backwards(X, y, H := _units(X, alpha), beta, H > 0),
            "The units are tanh on the way forward, but on the way back their slope is a ReLU's, "
            "0 or 1.",
        ),
        Mistake(
            "bend-missing",
            lambda X, y, alpha, beta: _backwards(X, y, _units(X, alpha), beta, 1),
            "The errors pass back through the units unchanged. Each should be scaled by the slope "
            "of tanh there.",
        ),
        Mistake(
            "sigmoids-slope",
            lambda X, y, alpha, beta: _backwards(X, y, H := _units(X, alpha), beta, H * (1 - H)),
            "h(1 − h) is the slope of a sigmoid unit. These units are tanh.",
        ),
        Mistake(
            "tanh-twice",
            lambda X, y, alpha, beta: _backwards(
                X, y, H := _units(X, alpha), beta, 1 - np.tanh(H) ** 2
            ),
            "The slope of tanh is taken at the units' outputs, which have been through tanh "
            "already. It belongs at their scores.",
        ),
        Mistake(
            "slope-from-scores",
            lambda X, y, alpha, beta: _backwards(
                X, y, _units(X, alpha), beta, 1 - (_with_ones(X) @ alpha.T) ** 2
            ),
            "The slope of tanh is worked out from the units' scores, by a formula that holds for "
            "their outputs.",
        ),
        Mistake(
            "intercepts-sent-back",
            _wrong_columns,
            "The errors go back through the wrong columns of `beta`. Its first column holds the "
            "intercepts, which lead to no unit.",
        ),
        Mistake(
            "gradient-summed",
            _summed,
            "A gradient is n times too large. Both are of the mean loss.",
            also=[
                lambda X, y, alpha, beta: _backwards(
                    X, y, H := _units(X, alpha), beta, len(y) * (1 - H**2)
                )
            ],
        ),
    ],
)
