"""Two classes: between one score and one probability, element by element."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore._arrays import as_floats, as_probabilities, quiet


@quiet
def sigmoid(z: ArrayLike) -> np.ndarray:
    """σ(z) = 1 / (1 + e⁻ᶻ) = eᶻ / (1 + eᶻ).

    The first form serves z ≥ 0 and the second z < 0, so the exponential is always e^−|z|. That
    cannot overflow, and keeps its digits all the way down to the smallest float.

    >>> sigmoid([-720, 0, 2]).tolist()
    [2.0322308024e-313, 0.5, 0.8807970779778823]
    """
    z = as_floats(z, "z")
    small = _exp_of_minus_abs(z)
    p = np.maximum(small, z >= 0)  # the numerator: 1 where z ≥ 0, and eᶻ elsewhere
    small += 1
    p /= small
    return p


@quiet
def sigmoid_derivative(z: ArrayLike) -> np.ndarray:
    """σ′(z) = σ(z)(1 − σ(z)) = e / (1 + e)², where e = e^−|z|.

    Beyond z = 37, σ(z) rounds to 1 and the first form gives 0. The second subtracts nothing.

    >>> print(f"{sigmoid_derivative(40.0):.6e}")
    4.248354e-18
    """
    small = _exp_of_minus_abs(as_floats(z, "z"))
    return small / (1 + small * (2 + small))  # squaring 1 + e would double its rounding error


@quiet
def log_sigmoid(z: ArrayLike) -> np.ndarray:
    """log σ(z) = min(z, 0) − log(1 + e^−|z|).

    σ(z) itself is never formed, since it rounds to 0 or 1 long before its logarithm is lost.

    >>> log_sigmoid([-1000, 0]).round(6).tolist()
    [-1000.0, -0.693147]
    """
    z = as_floats(z, "z")
    return np.minimum(z, 0) - np.log1p(_exp_of_minus_abs(z))


@quiet
def odds(p: ArrayLike) -> np.ndarray:
    """p / (1 − p), for p in [0, 1].

    >>> odds([0, 0.75, 1]).tolist()
    [0.0, 3.0, inf]
    """
    p = as_probabilities(p)
    return p / (1 - p)


@quiet
def logit(p: ArrayLike) -> np.ndarray:
    """log(p / (1 − p)), the inverse of the sigmoid, for p in [0, 1].

    Near p = ½ the odds are nearly 1, and rounding them loses the digits that matter. So with q
    the smaller of p and 1 − p, the size of the result is taken as log1p((1 − 2q) / q).

    >>> logit([0, 0.5, 0.9, 1]).round(6).tolist()
    [-inf, 0.0, 2.197225, inf]
    """
    p = as_probabilities(p)
    return np.copysign(_log_odds_against(np.minimum(p, 1 - p)), p - 0.5)


def _log_odds_against(q: np.ndarray) -> np.ndarray:
    size = np.log1p((1 - 2 * q) / q)
    overflowed = np.isinf(size)  # 1 / q does, for the very smallest q
    return np.where(overflowed, -np.log(q), size) if overflowed.any() else size


def _exp_of_minus_abs(z: np.ndarray) -> np.ndarray:
    """In one new array: making arrays takes as long as the arithmetic."""
    result = np.copysign(z, -1, out=np.empty_like(z))
    return np.exp(result, out=result)
