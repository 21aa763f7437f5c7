"""Losses straight from scores, and their gradients by the scores."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from mlcore._arrays import (
    as_distributions,
    as_floats,
    as_labels,
    as_probabilities,
    as_scores,
    quiet,
    require_rows,
    require_shape,
    weighted,
)
from mlcore.binary import log_sigmoid, sigmoid
from mlcore.multiclass import log_softmax, softmax

Reduction = Literal["mean", "sum", "none"]


@quiet
def binary_cross_entropy(z: ArrayLike, y: ArrayLike, reduction: Reduction = "mean") -> np.ndarray:
    """−y log σ(z) − (1 − y) log σ(−z), for y in [0, 1].

    Both terms are positive, so nothing cancels, however right or wrong the score is.

    >>> binary_cross_entropy([-1000, 0], [1, 1], reduction="none").round(6).tolist()
    [1000.0, 0.693147]
    """
    z, y = _binary_arguments(z, y)
    losses = weighted(y, -log_sigmoid(z)) + weighted(1 - y, -log_sigmoid(-z))
    return _reduce(losses.astype(z.dtype, copy=False), reduction)


@quiet
def cross_entropy(z: ArrayLike, y: ArrayLike, reduction: Reduction = "mean") -> np.ndarray:
    """−log softmax(z)[y], for scores of shape (..., C) and class indices of shape (...).

    >>> print(f"{cross_entropy([[5, 5, 5]], [2]):.6f}")  # a uniform guess costs log C
    1.098612
    """
    z, own = _class_arguments(z, y)
    return _reduce(0 - np.take_along_axis(log_softmax(z), own, axis=-1)[..., 0], reduction)


@quiet
def soft_cross_entropy(z: ArrayLike, p: ArrayLike, reduction: Reduction = "mean") -> np.ndarray:
    """−Σₖ pₖ log softmax(z)ₖ, where each row of p is a distribution over the classes.

    >>> print(f"{soft_cross_entropy([[0, 0, -np.inf]], [[0.9, 0.1, 0]]):.6f}")
    0.693147
    """
    z, p = as_scores(z), _known(as_distributions(p), "p")
    require_shape(p, z.shape, "p")
    require_rows(z)
    losses = np.ascontiguousarray(weighted(p, -log_softmax(z))).sum(axis=-1)
    return _reduce(losses.astype(z.dtype, copy=False), reduction)


def log_likelihood(z: ArrayLike, y: ArrayLike, reduction: Reduction = "sum") -> np.ndarray:
    """ℓ = Σᵢ log P(yᵢ), which is −n times the mean cross-entropy.

    Scores of shape (n, C) are the categorical model's, and of shape (n,) the Bernoulli model's.

    >>> print(f"{log_likelihood([[0, 0], [0, 0]], [0, 1]):.6f}")  # log ¼
    -1.386294
    """
    loss = binary_cross_entropy if np.ndim(z) == np.ndim(y) <= 1 else cross_entropy
    return -loss(z, y, reduction)


@quiet
def binary_cross_entropy_gradient(
    z: ArrayLike, y: ArrayLike, reduction: Reduction = "mean"
) -> np.ndarray:
    """σ(z) − y, over n for the mean.

    It is computed as (1 − y)σ(z) − yσ(−z), which keeps its digits when σ(z) rounds to y.

    >>> binary_cross_entropy_gradient([0, 0], [0, 1]).tolist()
    [0.25, -0.25]
    """
    z, y = _binary_arguments(z, y)
    gradient = (1 - y) * sigmoid(z) - y * sigmoid(-z)
    return (gradient / _divisor(z.size, reduction)).astype(z.dtype, copy=False)


@quiet
def cross_entropy_gradient(z: ArrayLike, y: ArrayLike, reduction: Reduction = "mean") -> np.ndarray:
    """softmax(z) − onehot(y), over n for the mean.

    A row sums to zero, so the true class's p − 1 is taken as minus the sum of the others. That
    keeps its digits when p rounds to 1.

    >>> cross_entropy_gradient([[0, 0], [0, 0]], [0, 1]).tolist()
    [[-0.25, 0.25], [0.25, -0.25]]
    """
    z, own = _class_arguments(z, y)
    gradient = softmax(z)
    np.put_along_axis(gradient, own, 0, axis=-1)
    np.put_along_axis(gradient, own, -gradient.sum(axis=-1, keepdims=True), axis=-1)
    gradient /= _divisor(own.size, reduction)
    return gradient


def _binary_arguments(z: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    z, y = as_floats(z, "z"), _known(as_probabilities(y, "each label in y"), "y")
    require_shape(y, z.shape, "y")
    require_rows(z)
    return z, y.astype(np.result_type(z, y), copy=False)


def _class_arguments(z: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The scores, and the labels with a last axis of length one, to index them with."""
    z = as_scores(z)
    require_shape(np.asarray(y), z.shape[:-1], "y")
    require_rows(z)
    return z, as_labels(y, z.shape[-1])[..., np.newaxis]


def _known(labels: np.ndarray, name: str) -> np.ndarray:
    if np.isnan(labels).any():
        raise ValueError(f"a label in {name} is NaN; leave that observation out")
    return labels


def _divisor(count: int, reduction: Reduction) -> int:
    if reduction not in get_args(Reduction):
        raise ValueError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}")
    return count if reduction == "mean" else 1


def _reduce(losses: np.ndarray, reduction: Reduction) -> np.ndarray:
    divisor = _divisor(losses.size, reduction)
    if reduction == "none":
        return losses[()]
    result = losses.sum(dtype=float) / divisor
    if np.isinf(result):  # the sum may overflow where the mean does not
        result = (losses / divisor).sum(dtype=float)
    return result.astype(losses.dtype)
