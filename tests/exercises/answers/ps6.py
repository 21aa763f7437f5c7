"""Model-written right answers that differ from the master's, and some wrong trainers."""

import random

import numpy as np


def ones_first(X):
    return np.insert(X, 0, 1, axis=1)


def with_one_hot(X, y, beta, l2):
    z, Y = ones_first(X) @ beta.T, y[:, None] == np.arange(len(beta))
    log_p = z - np.logaddexp.reduce(z, axis=1, keepdims=True)
    weights = beta * (np.arange(beta.shape[1]) > 0)
    loss = -np.sum(Y * log_p) / len(y) + l2 * np.linalg.norm(weights) ** 2 / 2
    return loss, (np.exp(log_p) - Y).T @ ones_first(X) / len(y) + l2 * weights


def row_by_row(X, y, beta, l2):
    loss, gradient = 0, np.zeros(beta.shape)
    for x, label in zip(ones_first(X), y, strict=True):
        z = beta @ x
        weights = np.exp(z - max(z))
        loss += max(z) + np.log(sum(weights)) - z[label]
        gradient += np.outer(weights / sum(weights), x) / len(y)
        gradient[label] -= x / len(y)
    gradient[:, 1:] += l2 * beta[:, 1:]
    return [loss / len(y) + 0.5 * l2 * (beta[:, 1:] ** 2).sum(), gradient]


def classes_in_rows(X, y, beta, l2):
    b, W = beta[:, :1], beta[:, 1:]
    leads = W @ X.T + b - np.choose(y, W @ X.T + b)
    losses = np.logaddexp.reduce(leads)
    errors = np.exp(leads - losses) - np.eye(len(b))[:, y]
    gradient = np.c_[errors.mean(axis=1), np.einsum("cn,nd->cd", errors, X) / len(X) + l2 * W]
    return float(losses.mean() + l2 * np.vdot(W, W) / 2), gradient.tolist()


def steps(X, y, beta, batches, rate, l2):
    for rows in batches:
        beta = beta - rate * with_one_hot(X[rows], y[rows], beta, l2)[1]
    return beta


def cut(order, size):
    return np.split(np.array(order), range(size, len(order), size))


def reordered_first(X, y, beta, order, size, rate, l2):
    X, y, beta = X[order], y[order], beta.copy()
    while len(y):
        beta -= rate * row_by_row(X[:size], y[:size], beta, l2)[1]
        X, y = X[size:], y[size:]
    return beta


def decay_apart(X, y, beta, order, size, rate, l2):
    for rows in cut(order, size):
        step = rate * with_one_hot(X[rows], y[rows], beta, 0)[1]
        beta = np.c_[beta[:, 0], (1 - rate * l2) * beta[:, 1:]] - step
    return beta


def trainer(deal):
    """`deal(rng, n, size, seed)` gives one epoch's batches."""

    def train(X, y, C, size, rates, l2, seed):
        rng, beta = np.random.default_rng(seed + 1), np.zeros((C, 1 + X.shape[1]))
        for rate in rates:
            beta = steps(X, y, beta, deal(rng, len(y), size, seed), rate, l2)
        return beta

    return train


def shuffled_together(X, y, C, size, rates, l2, seed):
    state, table = np.random.RandomState(seed), np.c_[X, y]
    beta = np.zeros((C, table.shape[1]))
    for rate in rates:
        state.shuffle(table)
        batches = cut(range(len(y)), size)
        beta = steps(table[:, :-1], table[:, -1].astype(int), beta, batches, rate, l2)
    return beta


def popped_from_a_list(X, y, C, size, rates, l2, seed):
    rng, beta = random.Random(seed), np.zeros((C, 1 + X.shape[1]))
    for rate in rates:
        left = rng.sample(range(len(y)), len(y))
        while left:
            beta = steps(X, y, beta, [[left.pop() for _ in left[:size]]], rate, l2)
    return beta


def count(n, size):
    return -(-n // size)


TRAINERS = {
    "a permutation": trainer(lambda rng, n, size, _: cut(rng.permutation(n), size)),
    "the short batch first": trainer(lambda rng, n, size, _: cut(rng.permutation(n), size)[::-1]),
    "sorting random keys": trainer(lambda rng, n, size, _: cut(rng.random(n).argsort(), size)),
    "batches of even size": trainer(
        lambda rng, n, size, _: np.array_split(rng.choice(n, n, replace=False), count(n, size))
    ),
    "dealt like cards": trainer(
        lambda rng, n, size, _: [
            order[k :: count(n, size)]
            for order in [rng.permutation(n)]
            for k in range(count(n, size))
        ]
    ),
    "one shuffle for every epoch": trainer(
        lambda _, n, size, seed: cut(np.random.default_rng(seed + 2).permutation(n), size)
    ),
    "shuffled together": shuffled_together,
    "popped from a list": popped_from_a_list,
}

WRONG_TRAINERS = {
    "only the batches shuffled": trainer(
        lambda rng, n, size, _: [cut(range(n), size)[k] for k in rng.permutation(count(n, size))]
    ),
    "shuffled within each batch": trainer(
        lambda rng, n, size, _: map(rng.permutation, cut(range(n), size))
    ),
    "reversed": trainer(lambda _, n, size, __: cut(range(n)[::-1], size)),
    "each batch drawn afresh": trainer(
        lambda rng, n, size, _: [rng.permutation(n)[:size] for _ in range(count(n, size))]
    ),
    "one batch again and again": trainer(
        lambda rng, n, size, _: [rng.permutation(n)[:size]] * count(n, size)
    ),
    "one batch an epoch": trainer(lambda rng, n, size, _: [rng.permutation(n)[:size]]),
    "no batches": trainer(lambda _, n, size, __: [np.arange(n)]),
    "one row at a time": trainer(lambda rng, n, size, _: cut(rng.permutation(n), 1)),
    "a row lost": trainer(lambda rng, n, size, _: cut(rng.permutation(n - 1), size)),
}


def network_loss(X, y, alpha, beta):
    z = ones_first(np.tanh(ones_first(X) @ alpha.T)) @ beta.T
    return np.mean(np.log(np.exp(z).sum(axis=1)) - z[np.arange(len(y)), y])


def by_complex_steps(X, y, alpha, beta):
    def slopes(table, loss):
        nudges = 1e-30j * np.eye(table.size).reshape(-1, *table.shape)
        return np.reshape([loss(table + nudge).imag * 1e30 for nudge in nudges], table.shape)

    return (
        slopes(alpha, lambda moved: network_loss(X, y, moved, beta)),
        slopes(beta, lambda moved: network_loss(X, y, alpha, moved)),
    )


def one_image_at_a_time(X, y, alpha, beta):
    by_alpha, by_beta = 0, 0
    for x, label in zip(ones_first(X), y, strict=True):
        h = np.r_[1, np.tanh(alpha @ x)]
        errors = np.exp(beta @ h) / np.exp(beta @ h).sum() - np.eye(len(beta))[label]
        by_alpha = by_alpha + np.outer((beta.T @ errors)[1:] / np.cosh(alpha @ x) ** 2, x)
        by_beta = by_beta + np.outer(errors, h)
    return by_alpha / len(y), by_beta / len(y)


def last_layer_reused(X, y, alpha, beta):
    H = 2 / (1 + np.exp(-2 * ones_first(X) @ alpha.T)) - 1
    errors = [with_one_hot(H[[i]], y[[i]], beta, 0)[1][:, 0] for i in range(len(y))]
    by_alpha = np.einsum("nc,ck,nk,nd->kd", errors, beta[:, 1:], 1 - H * H, ones_first(X))
    return by_alpha / len(y), with_one_hot(H, y, beta, 0)[1]


CORRECT = {
    "loss_and_gradient": [with_one_hot, row_by_row, classes_in_rows],
    "one_epoch": [
        reordered_first,
        decay_apart,
        lambda X, y, beta, order, size, rate, l2: steps(X, y, beta, cut(order, size), rate, l2),
    ],
    "train_classifier": list(TRAINERS.values()),
    "tanh_gradients": [by_complex_steps, one_image_at_a_time, last_layer_reused],
}
