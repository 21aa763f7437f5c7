"""Model-written right answers that differ from the master's."""

import numpy as np


def by_differences(z):
    return 1 / np.exp(z[..., None, :] - z[..., :, None]).sum(axis=-1)


def one_row(row):
    weights = [np.exp(score - max(row)) for score in row]
    return np.array(weights) / sum(weights)


CORRECT = {
    "softmax": [
        by_differences,
        lambda z: np.apply_along_axis(one_row, -1, z),
        lambda z: np.exp(z - np.logaddexp.reduce(z * 1.0, axis=-1, keepdims=True)),
    ],
    "tempered_softmax": [
        lambda z, T: by_differences(z / T),
        lambda z, T: [one_row(row * (1 / T)) for row in z],
        lambda z, T: np.exp(z / T - np.logaddexp.reduce(z / T, axis=1)[:, None]),
    ],
    "scores_from_probabilities": [
        lambda p: np.log(p) - np.log(p[:, [-1]]),
        lambda p: [np.log(row / row[-1]) for row in p],
        lambda p: -np.log(p.T[-1] / p.T).T,
    ],
    "to_logistic": [
        lambda b, W: (np.diff(b)[0], np.diff(W, axis=0)[0]),
        lambda b, W: ([-1, 1] @ b, [-1, 1] @ W),
        lambda b, W: [float(b[1] - b[0]), [y - x for x, y in W.T]],
    ],
    "pin_column": [
        lambda W, k: (W.T - W.T[k]).T,
        lambda W, k: [row - row[k] for row in W],
        lambda W, k: W - np.outer(W[:, k], np.ones(W.shape[1])),
    ],
    "predict_class": [
        lambda X, b, W: by_differences(b + X @ W.T).argmax(axis=1),
        lambda X, b, W: [np.argmax(b + W @ x) for x in X],
        lambda X, b, W: np.argsort(np.einsum("nd,cd->nc", X, W) + b)[:, -1],
    ],
}
