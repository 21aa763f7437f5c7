"""Entropy and its relatives, in nats. Each row, along the last axis, is a distribution."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore._arrays import as_distributions, quiet, require_shape, weighted


def entropy(p: ArrayLike) -> np.ndarray:
    """H(P) = −Σ p log p, with 0 log 0 = 0.

    >>> entropy([[0.5, 0.5], [1, 0]]).round(6).tolist()
    [0.693147, 0.0]
    """
    return distribution_cross_entropy(p, p)


@quiet
def distribution_cross_entropy(p: ArrayLike, q: ArrayLike) -> np.ndarray:
    """H(P, Q) = −Σ p log q. It is infinite if Q rules out something that P allows.

    >>> print(f"{distribution_cross_entropy([1, 0], [0.25, 0.75]):.6f}")
    1.386294
    """
    p, q = _pair(p, q)
    return 0 - weighted(p, np.log(q)).sum(axis=-1)


@quiet
def kl_divergence(p: ArrayLike, q: ArrayLike) -> np.ndarray:
    """KL(P ‖ Q) = Σ p log(p / q) = H(P, Q) − H(P).

    Subtracting the two entropies would leave only rounding error when Q is close to P. Where p and
    q are close, p − q is exact, so the logarithm is taken as log1p((p − q) / q).

    >>> print(f"{kl_divergence([1, 0], [0.5, 0.5]):.6f}")
    0.693147
    """
    p, q = _pair(p, q)
    log_ratio = np.where(abs(p - q) < q / 2, np.log1p((p - q) / q), np.log(p) - np.log(q))
    return weighted(p, np.where(p == q, 0, log_ratio)).sum(axis=-1)


def _pair(p: ArrayLike, q: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    p, q = as_distributions(p), as_distributions(q, "q")
    require_shape(q, p.shape, "q")
    return p, q
