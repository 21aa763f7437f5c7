"""Only differences between scores matter, so one class's score can be fixed at zero."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore._arrays import as_floats, as_scores, quiet


@quiet
def softmax_to_sigmoid(z: ArrayLike) -> np.ndarray:
    """The one score z₁ − z₀, whose sigmoid is softmax's probability of class 1.

    >>> softmax_to_sigmoid([[1, 3], [101, 103]]).tolist()
    [2.0, 2.0]
    """
    z = as_scores(z)
    if z.shape[-1] != 2:
        raise ValueError(f"z must have two scores on its last axis, but has shape {z.shape}")
    return z[..., 1] - z[..., 0]


def sigmoid_to_softmax(z: ArrayLike) -> np.ndarray:
    """The two scores [0, z], whose softmax is [1 − σ(z), σ(z)].

    >>> sigmoid_to_softmax([2, -1]).tolist()
    [[0.0, 2.0], [0.0, -1.0]]
    """
    z = as_floats(z, "z")
    return np.stack([np.zeros_like(z), z], axis=-1)


@quiet
def pin_class(parameters: ArrayLike, reference: int = -1, *, axis: int = 0) -> np.ndarray:
    """Subtract one class's parameters from every class's. No probability changes.

    A class is a row, as in a model's `intercept` and `coef`, unless `axis` says otherwise.

    >>> pin_class([[1, 2], [4, 3], [0, 5]]).tolist()
    [[1.0, -3.0], [4.0, -2.0], [0.0, 0.0]]
    """
    table = np.moveaxis(as_floats(parameters, "parameters"), axis, 0)
    index = class_index(reference, len(table))
    pinned = table - table[index]
    pinned[index] = np.where(table[index] > -np.inf, 0, np.nan)  # an impossible class has no odds
    return np.moveaxis(pinned, 0, axis)


def class_index(reference: int, classes: int) -> int:
    if not isinstance(reference, int | np.integer) or not -classes <= reference < classes:
        raise ValueError(f"reference must be the index of one of {classes} classes: {reference!r}")
    return int(reference) % classes
