"""Many classes: from a row of scores to a row of probabilities."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore._arrays import as_scores, quiet


@quiet
def softmax(z: ArrayLike, axis: int = -1) -> np.ndarray:
    """pᵢ = exp(zᵢ) / Σₖ exp(zₖ).

    A common shift changes nothing, so the largest score is moved to 0. Then no exponential can
    overflow, and the sum is at least 1.

    >>> softmax([[1000, 1000], [-np.inf, 0]]).tolist()
    [[0.5, 0.5], [0.0, 1.0]]
    """
    shifted, _, _ = _shift(as_scores(z, axis))
    p = np.exp(shifted, out=shifted)
    p /= p.sum(axis=-1, keepdims=True)
    return np.moveaxis(p, -1, axis)


@quiet
def log_softmax(z: ArrayLike, axis: int = -1) -> np.ndarray:
    """log pᵢ = (zᵢ − m) − log Σₖ exp(zₖ − m), where m is the largest score.

    The shift comes first: adding m to the logarithm and taking it off again would lose digits.

    >>> print(f"{log_softmax([0, -40])[0]:.6e}")
    -4.248354e-18
    """
    shifted, _, leader = _shift(as_scores(z, axis))
    shifted -= _log_total(shifted, leader)
    return np.moveaxis(shifted, -1, axis)


@quiet
def logsumexp(z: ArrayLike, axis: int = -1) -> np.ndarray:
    """log Σₖ exp(zₖ) = m + log Σₖ exp(zₖ − m), where m is the largest score.

    Unlike softmax, it has a limit in every row: −∞ if all scores are, and +∞ if any is.

    >>> logsumexp([[1000, 1000], [-np.inf, 3]]).round(6).tolist()
    [1000.693147, 3.0]
    """
    shifted, top, leader = _shift(as_scores(z, axis))
    return np.where(np.isinf(top), top, top + _log_total(shifted, leader)).squeeze(-1)[()]


@quiet
def softmax_jacobian(z: ArrayLike) -> np.ndarray:
    """∂pᵢ/∂zⱼ = pᵢ(δᵢⱼ − pⱼ): shape (..., C, C) for scores of shape (..., C).

    On the diagonal, 1 − p is taken as −expm1(log p), which holds its digits when p rounds to 1.

    >>> softmax_jacobian([0, 0]).tolist()
    [[0.25, -0.25], [-0.25, 0.25]]
    """
    p = softmax(z)
    jacobian = -p[..., :, np.newaxis] * p[..., np.newaxis, :]
    classes = np.arange(p.shape[-1])
    jacobian[..., classes, classes] = -p * np.expm1(log_softmax(z))
    return jacobian


def _shift(z: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A new array of each score less its row's largest; that largest score; and its place."""
    leader = z.argmax(axis=-1, keepdims=True)
    top = np.take_along_axis(z, leader, axis=-1)
    # In C order, because NumPy sums pairwise, and so accurately, only along adjacent entries.
    shifted = np.subtract(z, top, order="C")
    if np.isinf(top).any():
        # One infinite score takes all. A second one stays ∞ − ∞, and so makes its row NaN.
        np.put_along_axis(shifted, leader, np.where(top > -np.inf, 0, np.nan), axis=-1)
    return shifted, top, leader


def _log_total(shifted: np.ndarray, leader: np.ndarray) -> np.ndarray:
    """log Σ exp(shifted). The leader's term is 1, and is left to log1p lest it swamp the rest."""
    terms = np.exp(shifted)
    np.put_along_axis(terms, leader, 0, axis=-1)
    return np.log1p(terms.sum(axis=-1, keepdims=True))
