"""Model-written right answers that differ from the master's."""

import math

import numpy as np


def sigmoid_by_halves(z):
    p = np.empty_like(z)
    p[z >= 0] = 1 / (1 + np.exp(-z[z >= 0]))
    p[z < 0] = np.exp(z[z < 0]) / (1 + np.exp(z[z < 0]))
    return p


CORRECT = {
    "sigmoid": [
        lambda z: (1 + np.tanh(z / 2)) / 2,
        lambda z: np.exp(-np.logaddexp(0, -z)),
        lambda z: 1 - 1 / (1 + np.e**z),
        sigmoid_by_halves,
    ],
    "sigmoid_derivative": [
        lambda z: np.exp(-z) / (1 + np.exp(-z)) ** 2,
        lambda z: (1 - np.tanh(z / 2) ** 2) / 4,
        np.vectorize(lambda z: 1 / (2 + 2 * math.cosh(z))),
    ],
    "logit": [
        lambda p: -np.log(1 / p - 1),
        lambda p: 2 * np.arctanh(2 * p - 1),
        lambda p: np.log(p) - np.log1p(-p),
        lambda p: np.log(1 / (1 - p) - 1),
    ],
    "predict_probability": [
        lambda X, b, w: sigmoid_by_halves((X * w).sum(axis=1) + b),
        lambda X, b, w: [1 / (1 + math.exp(-b - row.dot(w))) for row in X],
        lambda X, b, w: sigmoid_by_halves(np.c_[np.ones(len(X)), X] @ np.r_[b, w]),
    ],
    "apply_odds_ratio": [
        lambda p, r: r * p / (1 - p + r * p),
        lambda p, r: sigmoid_by_halves(np.log(p / (1 - p)) + math.log(r)),
        lambda p, r: [1 - 1 / (1 + r / (1 / x - 1)) for x in p],
    ],
    "decide": [
        lambda z, t: sigmoid_by_halves(z) > t,
        lambda z, t: np.where(np.exp(z) > t / (1 - t), 1.0, 0.0),
        lambda z, t: [int(1 / (1 + math.exp(-x)) > t) for x in z],
    ],
}

# {exercise: {the mutated line: why the mutant is still right}}
EQUIVALENT_MUTANTS = {"sigmoid_derivative": {"p = 1 / (1 + np.exp(+z))": "the slope is even in z"}}
