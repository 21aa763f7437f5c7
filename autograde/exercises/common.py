"""What the topics share: tolerances, kinds of input, and correct parts to build mistakes from.

A mistake is written as a student would write it, so these parts use NumPy and not `mlcore`.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from autograde.declare import Inputs

Array = np.ndarray
Shape = int | tuple[int, ...]
Draw = Callable[[Generator], list[Inputs]]

# Tolerances, relative and absolute. One rounding error is 1e-16 of the numbers being handled.
A_FEW_STEPS = (1e-13, 1e-14)  # a handful of operations on numbers below 10
MANY_STEPS = (1e-11, 1e-12)  # sums of products, or cancellation between numbers near 1000


def scores(rng: Generator, shape: Shape, reach: float = 4) -> Array:
    return rng.uniform(-reach, reach, shape).round(2)


def arrays(*shapes: Shape, reach: float = 4) -> Draw:
    """One case for each shape, with scores as its only input."""
    return lambda rng: [(scores(rng, shape, reach),) for shape in shapes]


def extreme_rows(rng: Generator) -> Array:
    """Rows that are all huge, all hugely negative, and far apart."""
    return scores(rng, (5, 3)) + [[990] * 3, [-990] * 3, [990, 0, -990], [0, 60, 0], [0, 0, 0]]


def distributions(rng: Generator, shape: Shape) -> Array:
    """Rows of 64ths, which sum to exactly 1. None is 0, and no two in a row are alike."""
    *rows, classes = np.atleast_1d(shape)
    while True:
        counts = 1 + rng.multinomial(64 - classes, rng.dirichlet(np.ones(classes), rows))
        if np.diff(np.sort(counts)).all():
            return counts / 64


def labels(rng: Generator, n: int, classes: int) -> Array:
    """Every class occurs, if there is room."""
    return rng.permutation(np.resize(rng.permutation(classes), n))


def logistic(z: Array | float) -> Array:
    return 1 / (1 + np.exp(-z))


def log_shares(z: Array) -> Array:
    shifted = z - z.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def shares(z: Array) -> Array:
    e = np.exp(z - z.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


def at_labels(table: Array, y: Array) -> Array:
    return table[np.arange(len(y)), y]


def one_hot(y: Array, like: Array) -> Array:
    return np.eye(like.shape[1])[y]


def labelled_tables(rng: Generator) -> list[Inputs]:
    return [(scores(rng, (n, C)), labels(rng, n, C)) for n, C in [(2, 3), (4, 4), (7, 3)]]


def labelled_extremes(rng: Generator) -> list[Inputs]:
    return [(extreme_rows(rng), np.array([0, 1, 2, 0, 1]))]


ONE_PAIR = (np.array([[1.0, 1.0, 1.0], [0.0, 2.0, 0.0]]), np.array([0, 1]))
