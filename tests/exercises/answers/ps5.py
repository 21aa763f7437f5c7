"""Model-written right answers that differ from the master's."""

import numpy as np
from scipy import optimize, special


def bin_by_bin(p, y, bins):
    confidence, right, total = p.max(axis=1), p.argmax(axis=1) == y, 0
    for k in range(bins):
        inside = (k / bins < confidence) & (confidence <= (k + 1) / bins)
        if inside.any():
            total += inside.mean() * abs(right[inside].mean() - confidence[inside].mean())
    return total


def excess(p, y):
    return p.max(axis=1) - (p.argmax(axis=1) == y)


def by_trapezoids(p, y):
    thresholds = np.r_[np.unique(p)[::-1], -1]
    false, true = ([np.mean(p[y == k] > t) for t in thresholds] for k in (0, 1))
    return np.trapezoid(true, false)


def loss(T, z, y):
    return np.mean(special.logsumexp(z / T, axis=1) - z[np.arange(len(y)), y] / T)


def by_thirds(z, y):
    low, high = 0.2, 5
    while high - low > 1e-3:
        left, right = low + (high - low) / 3, high - (high - low) / 3
        low, high = (low, right) if loss(left, z, y) < loss(right, z, y) else (left, high)
    return (low + high) / 2


def by_slope(z, y):
    own = z[np.arange(len(y)), y].sum()
    return optimize.brentq(lambda T: own - (special.softmax(z / T, axis=1) * z).sum(), 0.2, 5)


CORRECT = {
    "min_cost_decision": [
        lambda p, costs: [np.argmin(costs.T @ row) for row in p],
        lambda p, costs: (p[:, :, None] * costs).sum(axis=1).argmin(axis=-1),
        lambda p, costs: np.argmax(-np.dot(p, costs), 1),
    ],
    "confusion_matrix": [
        lambda y, d, C: np.eye(C)[y].T @ np.eye(C)[d],
        lambda y, d, C: [[np.sum((y == k) & (d == a)) for a in range(C)] for k in range(C)],
        lambda y, d, C: np.bincount(C * y + d, minlength=C * C).reshape(C, C),
    ],
    "roc_points": [
        lambda p, y, ts: [[np.mean(p[y == k] > t) for t in ts] for k in (0, 1)],
        lambda p, y, ts: [w @ (p[:, None] > ts) / w.sum() for w in (1 - y, y)],
        lambda p, y, ts: [1 - (p[y == k] <= ts[:, None]).mean(axis=1) for k in (0, 1)],
    ],
    "roc_auc": [
        by_trapezoids,
        lambda p, y: (1 + np.sign(np.subtract.outer(p[y == 1], p[y == 0])).mean()) / 2,
        lambda p, y: np.mean([(s > t) + (s == t) / 2 for s in p[y == 1] for t in p[y == 0]]),
    ],
    "calibration_error": [
        bin_by_bin,
        lambda p, y, m: abs(np.bincount((p.max(1) * m).astype(int), excess(p, y))).sum() / len(y),
        lambda p, y, m: (
            sum(abs(np.histogram(p.max(1), m, (0, 1), weights=excess(p, y))[0])) / len(y)
        ),
    ],
    "fit_temperature": [
        by_thirds,
        by_slope,
        lambda z, y: optimize.minimize_scalar(loss, bounds=(0.05, 20), args=(z, y)).x,
    ],
}

# {exercise: {the mutated line: why the mutant is still right}}
EQUIVALENT_MUTANTS = {
    "fit_temperature": {
        "return minimize_scalar(loss, bounds=(0.2, 6)).x": "a wider search",
        "return -log_softmax(z / T, axis=1)[np.arange(len(y)), y].sum()": "the same minimum",
    }
}
