"""Turn arguments into arrays, or say what is wrong with them."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

F = TypeVar("F", bound=Callable[..., object])

SUM_TOLERANCE = 1e-5  # wide enough for probabilities that were computed in float32


def quiet(function: F) -> F:
    """Overflow to ∞, underflow to 0 and log 0 are the right answers here, and need no warning."""
    return np.errstate(all="ignore")(function)


def as_floats(values: ArrayLike, name: str) -> np.ndarray:
    if np.ma.is_masked(values):
        raise ValueError(f"{name} is a masked array; fill it first (-inf rules a class out)")
    array = np.asarray(values)
    if array.dtype.kind not in "biufO":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    return array.astype(np.float32 if array.dtype.type is np.float32 else np.float64, copy=False)


def as_inputs(X: ArrayLike) -> np.ndarray:
    X = as_floats(X, "X")
    if X.ndim != 2:
        raise ValueError(f"X must have shape (n, d), not {X.shape}; one input is x.reshape(-1, 1)")
    if not np.isfinite(X).all():
        row, column = np.argwhere(~np.isfinite(X))[0]
        raise ValueError(f"X holds NaN or infinity, first in row {row}, column {column}")
    return X


def as_scores(z: ArrayLike, axis: int = -1) -> np.ndarray:
    """With the classes moved to the last axis."""
    z = as_floats(z, "z")
    if z.ndim == 0 or (z := np.moveaxis(z, axis, -1)).shape[-1] == 0:
        raise ValueError("z needs an axis with one score for each class, and at least one class")
    return z


def as_probabilities(p: ArrayLike, name: str = "p") -> np.ndarray:
    p = as_floats(p, name)
    if (outside := (p < 0) | (p > 1)).any():
        raise ValueError(f"{name} must lie in the range [0, 1], but holds {p[outside][0]}")
    return p


def as_distributions(p: ArrayLike, name: str = "p") -> np.ndarray:
    p = as_probabilities(p, name)
    if p.ndim == 0:
        raise ValueError(f"{name} needs an axis with one probability for each class")
    totals = p.sum(axis=-1, keepdims=True, dtype=float)
    if (wrong := abs(totals - 1) > SUM_TOLERANCE).any():
        raise ValueError(f"each row of {name} must sum to 1, but one sums to {totals[wrong][0]}")
    return p


def as_labels(y: ArrayLike, classes: int, name: str = "y") -> np.ndarray:
    y = np.asarray(y) if np.asarray(y).dtype.kind in "iu" else as_floats(y, name)
    for wrong, fault in (
        (y != np.round(y), "not a whole number"),
        (y < 0, "negative"),
        (y >= classes, "too large"),
    ):
        if wrong.any():
            raise ValueError(
                f"the label {y[wrong][0]} is {fault}: "
                f"{name} must hold class indices from 0 to {classes - 1}"
            )
    return y.astype(np.intp, copy=False)


def require_shape(array: np.ndarray, shape: tuple[int, ...], name: str) -> None:
    """Broadcasting (n,) against (n, 1) would give a wrong answer in silence."""
    if array.shape != shape:
        raise ValueError(f"shapes do not match: {name} must be {shape}, but is {array.shape}")


def require_rows(array: np.ndarray) -> None:
    if array.size == 0:
        raise ValueError("there are no rows: at least one observation is needed")


def weighted(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The product, with 0 × ∞ = 0: what never happens costs nothing."""
    return np.where((weights == 0) & np.isinf(values), 0, weights * values)
