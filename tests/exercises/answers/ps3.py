"""Model-written right answers that differ from the master's."""

import math

import numpy as np


def log_p(z):
    return z - np.logaddexp.reduce(z, axis=-1, keepdims=True)


def one_row(row):
    return row - (max(row) + math.log(sum(math.exp(score - max(row)) for score in row)))


def smoothed_by_hand(z, y, alpha):
    rows = [one_row(row) for row in z]
    return -np.mean([(1 - alpha) * r[k] + alpha * r.mean() for r, k in zip(rows, y, strict=True)])


CORRECT = {
    "entropy": [
        lambda p: -np.nansum(p * np.log(p), axis=1),
        lambda p: [sum(x * math.log(1 / x) for x in row if x) for row in p],
        lambda p: -np.log(np.prod(p**p, axis=1)),
    ],
    "kl_divergence": [
        lambda p, q: np.nansum(p * (np.log(p) - np.log(q)), axis=1),
        lambda p, q: np.nansum(p * np.log(p), axis=1) - np.nansum(p * np.log(q), axis=1),
        lambda p, q: [a[a > 0] @ np.log(a[a > 0] / b[a > 0]) for a, b in zip(p, q, strict=True)],
    ],
    "log_softmax": [
        log_p,
        lambda z: np.apply_along_axis(one_row, -1, z),
        lambda z: -np.logaddexp.reduce(z[..., None, :] - z[..., :, None], axis=-1),
    ],
    "binary_cross_entropy": [
        lambda z, y: np.mean(np.logaddexp(0, z) - y * z),
        lambda z, y: float(np.logaddexp(0, (1 - 2 * y) * z).sum() / len(y)),
        lambda z, y: -np.mean([one_row(np.array([0, s]))[k] for s, k in zip(z, y, strict=True)]),
    ],
    "cross_entropy": [
        lambda z, y: -(np.eye(z.shape[1])[y] * log_p(z)).sum() / len(y),
        lambda z, y: -sum(one_row(z[i])[y[i]] for i in range(len(y))) / len(y),
        lambda z, y: -np.take_along_axis(log_p(z), y[:, None], axis=1).mean(),
    ],
    "smoothed_loss": [
        smoothed_by_hand,
        lambda z, y, a: -(1 - a) * log_p(z)[range(len(y)), y].mean() - a * log_p(z).mean(),
        lambda z, y, a: -np.vdot((1 - a) * np.eye(len(z.T))[y] + a / len(z.T), log_p(z)) / len(z),
    ],
}

# {exercise: {the mutated line: why the mutant is still right}}
EQUIVALENT_MUTANTS = {
    "entropy": {
        "return -(p * np.log(np.where(p > 0, p, 2))).sum(axis=1)": "0 times anything finite"
    }
}
