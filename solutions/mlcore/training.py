"""Softmax regression by minibatch gradient descent.

`beta` has shape (C, 1 + d): a row for each class, with its intercept and then its coefficients.
"""

import numpy as np
from numpy.typing import ArrayLike

from mlcore._arrays import as_floats, as_inputs, as_labels, quiet, require_shape
from mlcore.losses import cross_entropy, cross_entropy_gradient


@quiet
def loss_and_gradient(
    X: ArrayLike, y: ArrayLike, beta: ArrayLike, l2: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """The mean cross-entropy plus (l2 / 2) Σ coef², and its gradient by `beta`.

    `fit` adds its penalty to the total loss, so its l2 is n times this one.

    >>> loss, gradient = loss_and_gradient([[2]], [0], [[0, 0], [0, 0]])
    >>> print(f"{loss:.6f}", gradient.tolist())
    0.693147 [[-0.5, -1.0], [0.5, 1.0]]
    """
    X, y, beta = _arguments(X, y, beta, l2)
    coef, l2 = beta[:, 1:], float(l2)
    z = beta[:, 0] + X @ coef.T
    errors = cross_entropy_gradient(z, y)
    gradient = np.column_stack([errors.sum(axis=0), errors.T @ X + l2 * coef])
    # The root goes inside the square, so that l2 = 0 costs nothing however large coef is.
    return cross_entropy(z, y) + np.sum((l2**0.5 * coef) ** 2) / 2, gradient


@quiet
def sgd_epoch(
    X: ArrayLike,
    y: ArrayLike,
    beta: ArrayLike,
    order: ArrayLike,
    size: int,
    rate: float,
    l2: float = 0.0,
) -> np.ndarray:
    """`beta` after one step for each batch: the rows that `order` lists, `size` at a time.

    The last batch may be smaller. Each step is `rate` times the batch's `loss_and_gradient`.

    >>> sgd_epoch([[2], [0]], [0, 1], [[0, 0], [0, 0]], [1, 0], size=2, rate=1).tolist()
    [[0.0, 0.5], [0.0, -0.5]]
    """
    X, y, beta = _arguments(X, y, beta, l2)
    order = np.asarray(order)
    is_list = order.ndim == 1 and order.size and order.dtype.kind in "iu"
    if not is_list or order.min() < 0 or order.max() >= len(X):
        raise ValueError(f"order must list rows of X, as integers from 0 to {len(X) - 1}")
    if not isinstance(size, int | np.integer) or size < 1:
        raise ValueError(f"size must be an integer, at least 1, not {size}")
    if not 0 <= rate < np.inf:
        raise ValueError(f"rate must be zero or positive, and finite, not {rate}")
    for start in range(0, len(order), size):
        batch = order[start : start + size]
        beta = beta - float(rate) * loss_and_gradient(X[batch], y[batch], beta, l2)[1]
    return beta


def _arguments(
    X: ArrayLike, y: ArrayLike, beta: ArrayLike, l2: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    X, beta = as_inputs(X), as_floats(beta, "beta")
    if beta.shape[1:] != (1 + X.shape[1],):
        raise ValueError(f"beta must have shape (C, {1 + X.shape[1]}), not {beta.shape}")
    require_shape(np.asarray(y), X.shape[:1], "y")
    if not 0 <= l2 < np.inf:
        raise ValueError(f"l2 must be zero or positive, and finite, not {l2}")
    return X, as_labels(y, len(beta)), beta
