"""From probabilities to decisions, and how good both were."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore._arrays import (
    as_distributions,
    as_floats,
    as_labels,
    as_scores,
    quiet,
    require_rows,
    require_shape,
)
from mlcore.losses import cross_entropy_gradient


def decision_threshold(false_positive_cost: float, false_negative_cost: float) -> float:
    """The probability above which deciding 1 has the lower expected cost.

    >>> decision_threshold(false_positive_cost=1, false_negative_cost=9)
    0.1
    """
    total = false_positive_cost + false_negative_cost
    if min(false_positive_cost, false_negative_cost) < 0 or not 0 < total < np.inf:
        raise ValueError("costs must be finite and not negative, and one must be positive")
    return false_positive_cost / total


def min_cost_decision(p: ArrayLike, costs: ArrayLike) -> np.ndarray:
    """The action a with the least Σₖ pₖ costs[k, a], where k is the true class.

    >>> min_cost_decision([[0.95, 0.05], [0.8, 0.2]], costs=[[0, 1], [9, 0]]).tolist()
    [0, 1]
    """
    p, costs = _finite(as_distributions(p), "p"), _finite(as_floats(costs, "costs"), "costs")
    require_shape(costs, p.shape[-1:] + costs.shape[-1:], "costs")
    return (p @ costs).argmin(axis=-1)


def confusion_matrix(y: ArrayLike, decided: ArrayLike, classes: int) -> np.ndarray:
    """Entry [k, a] counts the observations of class k for which the decision was a.

    >>> confusion_matrix([0, 0, 1], [0, 1, 1], classes=2).tolist()
    [[1, 1], [0, 1]]
    """
    y, decided = as_labels(y, classes), as_labels(decided, classes, "decided")
    require_shape(decided, y.shape, "decided")
    return np.bincount(np.ravel(y * classes + decided), minlength=classes**2).reshape(classes, -1)


def roc_auc(z: ArrayLike, y: ArrayLike) -> float:
    """The chance that a random positive outscores a random negative, a tie counting as half.

    >>> roc_auc([1, 2, 2, 3], [0, 0, 1, 1])
    0.875
    """
    z, y = as_floats(z, "z"), as_labels(y, 2)
    require_shape(y, z.shape, "y")
    negatives, positives = np.sort(z[y == 0]), z[y == 1]
    if not (negatives.size and positives.size):
        raise ValueError("y must hold both classes, 0 and 1")
    if np.isnan(z).any():
        return np.nan
    beaten = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(beaten.mean() / (2 * negatives.size))


def calibration_error(p: ArrayLike, y: ArrayLike, bins: int = 10) -> float:
    """The gap between confidence and accuracy, averaged over equal bins by their counts.

    A row's confidence is its largest probability. A bin includes its upper edge.

    >>> round(calibration_error([[0.9, 0.1], [0.9, 0.1]], [0, 1]), 6)
    0.4
    """
    p = _finite(as_distributions(p), "p")
    y = as_labels(y, p.shape[-1])
    require_shape(y, p.shape[:-1], "y")
    require_rows(y)
    if bins < 1:
        raise ValueError(f"bins must be at least 1, not {bins}")
    confidence, right = p.max(axis=-1).ravel(), (p.argmax(axis=-1) == y).ravel()
    place = (np.arange(1, bins) / bins).astype(p.dtype).searchsorted(confidence)
    return float(abs(np.bincount(place, weights=right - confidence)).sum() / y.size)


@quiet
def fit_temperature(z: ArrayLike, y: ArrayLike) -> float:
    """The T > 0 that minimises cross_entropy(z / T, y).

    The loss is convex in 1 / T, so its slope changes sign once, and bisection finds where.

    >>> round(fit_temperature([[0, 2]] * 4, [1, 1, 1, 0]), 6)  # σ(2 / T) = ¾
    1.820478
    """
    z = _finite(as_scores(z), "z").astype(float)
    z = z - z.max(axis=-1, keepdims=True)
    span = -z.min(initial=-np.finfo(float).tiny)

    def too_hot(log_t: float) -> bool:
        return bool((cross_entropy_gradient(z / span / np.exp(log_t), y) * z).sum() < 0)

    low, high = -40.0, 30.0
    if not too_hot(high):
        raise ValueError("these scores do no better than a uniform guess, so no T is best")
    if (np.take_along_axis(z, as_labels(y, z.shape[-1])[..., np.newaxis], axis=-1) == 0).all():
        raise ValueError("every label has the top score, so a lower T is always better")
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (low, middle) if too_hot(middle) else (middle, high)
    return float(span * np.exp(high))


def _finite(array: np.ndarray, name: str) -> np.ndarray:
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity")
    return array
