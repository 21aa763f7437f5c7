"""Model-written right answers that differ from the master's."""

import numpy as np


def shares(z):
    return np.exp(z - np.logaddexp.reduce(z, axis=-1, keepdims=True))


def chance(X, beta):
    return (1 + np.tanh((beta[0] + X @ beta[1:]) / 2)) / 2


def slope(X, y, beta):
    errors = chance(X, beta) - y
    return np.r_[errors.mean(), (errors[:, None] * X).mean(axis=0)]


def ones_first(X):
    return np.insert(X, 0, 1, axis=1)


def moved_and_put_back(f, w, h):
    gradient = np.empty_like(w)
    for i, old in enumerate(w.flatten()):
        w.flat[i] = old + h
        ahead = f(w)
        w.flat[i] = old - h
        gradient.flat[i] = (ahead - f(w)) / (2 * h)
        w.flat[i] = old
    return gradient


def on_a_copy(f, w, h):
    w, gradient = w.copy(), np.zeros_like(w)
    for i in np.ndindex(w.shape):
        w[i] += h
        gradient[i] = f(w)
        w[i] -= 2 * h
        gradient[i] -= f(w)
        w[i] += h
    return gradient / 2 / h


def descend_in_place(X, y, rate, steps):
    beta = np.zeros(1 + X.shape[1])
    for _ in range(steps):
        beta -= rate * slope(X, y, beta)
    return beta


def descend_by_recursion(X, y, rate, steps):
    if steps == 0:
        return np.zeros(1 + X.shape[1])
    beta = descend_by_recursion(X, y, rate, steps - 1)
    return beta - rate * slope(X, y, beta)


def descend_apart(X, y, rate, steps):
    b, w = 0, np.zeros(X.shape[1])
    while steps:
        errors = y - 1 / (1 + np.exp(-b - X @ w))
        b, w, steps = b + rate * errors.mean(), w + rate * errors @ X / len(X), steps - 1
    return [b, *w]


def reweighted_least_squares(X, y, beta):
    q = chance(X, beta)
    root = np.sqrt(q * (1 - q))
    return beta + np.linalg.lstsq(ones_first(X) * root[:, None], (y - q) / root)[0]


def curvature(X, beta):
    q = chance(X, beta)
    return ones_first(X).T @ np.diag(q - q * q) @ ones_first(X) / len(X)


CORRECT = {
    "softmax_jacobian": [
        lambda z: [np.diag(q) - np.outer(q, q) for q in shares(z)],
        lambda z: np.einsum("ni,nij->nij", shares(z), np.eye(z.shape[1]) - shares(z)[:, None]),
        lambda z: [[a * (np.eye(len(q))[i] - q) for i, a in enumerate(q)] for q in shares(z)],
    ],
    "cross_entropy_gradient": [
        lambda z, y: (shares(z) - np.eye(z.shape[1])[y]) / len(z),
        lambda z, y: (shares(z) - (y[:, None] == np.arange(z.shape[1]))) * (1 / y.size),
        lambda z, y: [(shares(z[i]) - np.eye(len(z.T))[k]) / len(y) for i, k in enumerate(y)],
    ],
    "parameter_gradients": [
        lambda X, G: (np.ones(len(G)) @ G, (X.T @ G).T),
        lambda X, G: (np.einsum("nc->c", G), np.einsum("nc,nd->cd", G, X)),
        lambda X, G: [sum(G), sum(map(np.outer, G, X))],
    ],
    "numerical_gradient": [
        moved_and_put_back,
        on_a_copy,
        lambda f, w, h: np.reshape(
            [(f(w + e) - f(w - e)) / (2 * h) for e in h * np.eye(w.size).reshape(-1, *w.shape)],
            w.shape,
        ),
    ],
    "gradient_descent": [descend_in_place, descend_by_recursion, descend_apart],
    "penalised_gradient": [
        lambda X, y, beta, l2: slope(X, y, beta) + l2 * np.r_[0, beta[1:]],
        lambda X, y, beta, l2: slope(X, y, beta) + l2 * beta * (np.arange(len(beta)) > 0),
        lambda X, y, beta, l2: (chance(X, beta) - y) @ ones_first(X) / len(y) + [0, *l2 * beta[1:]],
    ],
    "newton_step": [
        reweighted_least_squares,
        lambda X, y, beta: beta - np.linalg.inv(curvature(X, beta)) @ slope(X, y, beta),
        lambda X, y, beta: beta - np.linalg.pinv(curvature(X, beta)).dot(slope(X, y, beta)),
    ],
}
