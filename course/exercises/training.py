"""Exercises on lesson 10: the parts of a trainer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import mlcore
from autograde.declare import FunctionExercise, Group, Inputs, Mistake
from autograde.exercises.common import (
    MANY_STEPS,
    Array,
    at_labels,
    labels,
    log_shares,
    one_hot,
    scores,
    shares,
)


def _with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def _spared(beta: Array) -> Array:
    return beta * (np.arange(beta.shape[1]) > 0)


def _loss(X: Array, y: Array, beta: Array, l2: float = 0) -> float:
    losses = -at_labels(log_shares(_with_ones(X) @ beta.T), y)
    return losses.mean() + l2 / 2 * np.sum(beta[:, 1:] ** 2)


def _slope(X: Array, y: Array, beta: Array, l2: float = 0) -> Array:
    p = shares(_with_ones(X) @ beta.T)
    return (p - one_hot(y, p)).T @ _with_ones(X) / len(y) + l2 * _spared(beta)


def _problem(rng: Generator, n: int, d: int, C: int) -> Inputs:
    return scores(rng, (n, d), 2), labels(rng, n, C), scores(rng, (C, 1 + d), 1)


def _last_class_absent(rng: Generator) -> Inputs:
    X, y, beta = _problem(rng, 3, 1, 4)
    return X, y % 3, beta


def _huge_scores(rng: Generator) -> list[Inputs]:
    X, y, beta = _problem(rng, 4, 1, 3)
    alike = [(X, y, beta + [[top, 0], [-900, 0], [top, 0]], 0.1) for top in (900, -900)]
    # One shift for the whole table cannot serve these rows.
    return [*alike, (np.array([[1.0], [-1.0]]), y[:2], beta + [0, 900], 0.0)]


def _log_of_softmax(X: Array, y: Array, beta: Array, l2: float) -> tuple[float, Array]:
    losses = -np.log(at_labels(shares(_with_ones(X) @ beta.T), y))
    return losses.mean() + l2 / 2 * np.sum(beta[:, 1:] ** 2), _slope(X, y, beta, l2)


def _one_shift(X: Array, y: Array, beta: Array, l2: float) -> tuple[float, Array]:
    z = _with_ones(X) @ beta.T
    log_p = z - z.max() - np.log(np.exp(z - z.max()).sum(axis=1, keepdims=True))
    errors = np.exp(log_p) - one_hot(y, log_p)
    loss = -at_labels(log_p, y).mean() + l2 / 2 * np.sum(beta[:, 1:] ** 2)
    return loss, errors.T @ _with_ones(X) / len(y) + l2 * _spared(beta)


def _unshifted(X: Array, y: Array, beta: Array, l2: float) -> tuple[float, Array]:
    weights = np.exp(_with_ones(X) @ beta.T)
    p = weights / weights.sum(axis=1, keepdims=True)
    loss = -np.log(at_labels(p, y)).mean() + l2 / 2 * np.sum(beta[:, 1:] ** 2)
    return loss, (p - one_hot(y, p)).T @ _with_ones(X) / len(y) + l2 * _spared(beta)


def _classes_from_labels(X: Array, y: Array, beta: Array, l2: float) -> tuple[float, Array]:
    errors = shares(_with_ones(X) @ beta.T) - np.eye(y.max() + 1)[y]
    return _loss(X, y, beta, l2), errors.T @ _with_ones(X) / len(y) + l2 * _spared(beta)


loss_and_gradient = FunctionExercise(
    id="loss_and_gradient",
    lesson=10,
    parameters=("X", "y", "beta", "l2"),
    reference=mlcore.loss_and_gradient,
    groups=[
        Group(
            "no penalty",
            1,
            lambda rng: [(*_problem(rng, 5, 3, 3), 0.0), (*_problem(rng, 3, 2, 3), 0.0)],
            examples=[(np.array([[1.0], [2.0], [3.0]]), np.array([0, 1, 1]), np.zeros((2, 2)), 0)],
        ),
        Group(
            "a penalty",
            1,
            lambda rng: [(*_problem(rng, 4, 2, 2), 0.5), (*_problem(rng, 6, 2, 4), 0.2)],
        ),
        Group("a class that no row has", 1, lambda rng: [(*_last_class_absent(rng), 0.1)]),
        Group("huge scores", 1, _huge_scores, extreme=True),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "gradient-summed",
            lambda X, y, beta, l2: (
                _loss(X, y, beta, l2),
                len(y) * _slope(X, y, beta) + l2 * _spared(beta),
            ),
            "The loss is a mean, and the gradient is that of the total. A step would then grow "
            "with the size of the batch.",
        ),
        Mistake(
            "total-for-mean",
            lambda X, y, beta, l2: (
                _loss(X, y, beta, l2) + (len(y) - 1) * _loss(X, y, beta),
                len(y) * _slope(X, y, beta) + l2 * _spared(beta),
            ),
            "The rows' losses are added up. The objective takes their mean.",
            also=[
                lambda X, y, beta, l2: (
                    _loss(X, y, beta, l2) + (len(y) - 1) * _loss(X, y, beta),
                    _slope(X, y, beta, l2),
                )
            ],
        ),
        Mistake(
            "intercepts-penalised",
            lambda X, y, beta, l2: (
                _loss(X, y, beta) + l2 / 2 * np.sum(beta**2),
                _slope(X, y, beta) + l2 * beta,
            ),
            "The penalty reaches the first column of `beta`. It should spare the intercepts, in "
            "both the loss and the gradient.",
            also=[
                lambda X, y, beta, l2: (_loss(X, y, beta, l2), _slope(X, y, beta) + l2 * beta),
                lambda X, y, beta, l2: (
                    _loss(X, y, beta) + l2 / 2 * np.sum(beta**2),
                    _slope(X, y, beta, l2),
                ),
            ],
        ),
        Mistake(
            "first-class-spared",
            lambda X, y, beta, l2: (
                _loss(X, y, beta) + l2 / 2 * np.sum(beta[1:] ** 2),
                _slope(X, y, beta) + l2 * _spared(beta.T).T,
            ),
            "The penalty spares the first row of `beta`, which is a class. The intercepts are its "
            "first column.",
        ),
        Mistake(
            "penalty-in-one-only",
            lambda X, y, beta, l2: (_loss(X, y, beta), _slope(X, y, beta, l2)),
            "The penalty is in only one of your two results, so the second is not the gradient "
            "of the first.",
            also=[lambda X, y, beta, l2: (_loss(X, y, beta, l2), _slope(X, y, beta))],
        ),
        Mistake(
            "penalty-divided-by-n",
            lambda X, y, beta, l2: (
                _loss(X, y, beta, l2 / len(y)),
                _slope(X, y, beta, l2 / len(y)),
            ),
            "Your penalty is n times too weak. Here it stands outside the mean.",
            also=[lambda X, y, beta, l2: (_loss(X, y, beta, l2), _slope(X, y, beta, l2 / len(y)))],
        ),
        Mistake(
            "half-misplaced",
            lambda X, y, beta, l2: (_loss(X, y, beta, 2 * l2), _slope(X, y, beta, l2)),
            "The penalty is off by a factor of 2. It has a ½, which the square cancels in its "
            "gradient.",
            also=[
                lambda X, y, beta, l2: (_loss(X, y, beta, l2), _slope(X, y, beta, l2 / 2)),
                lambda X, y, beta, l2: (_loss(X, y, beta, l2), _slope(X, y, beta, 2 * l2)),
                lambda X, y, beta, l2: (_loss(X, y, beta, 2 * l2), _slope(X, y, beta, 2 * l2)),
            ],
        ),
        Mistake(
            "truth-minus-prediction",
            lambda X, y, beta, l2: (_loss(X, y, beta, l2), l2 * _spared(beta) - _slope(X, y, beta)),
            "The errors have the wrong sign, so a step against this gradient would raise the loss.",
        ),
        Mistake(
            "classes-counted-from-labels",
            _classes_from_labels,
            "The number of classes seems to come from `y`, and a small batch may lack some of "
            "them. `beta` has a row for every class.",
        ),
        Mistake(
            "log-of-probability",
            _log_of_softmax,
            "A tiny probability rounds to 0, and its logarithm is infinite. Take the loss from "
            "the scores, as in lesson 6.",
        ),
        Mistake(
            "one-shift-for-all-rows",
            _one_shift,
            "A row whose scores are all far below another row's loses every exponential. Is each "
            "row shifted by its own maximum?",
        ),
        Mistake(
            "scores-not-shifted",
            _unshifted,
            "The formulas are right, but the exponentials overflow or vanish on huge scores. "
            "Lesson 6 shifts each row first.",
        ),
    ],
)


def _batches(order: Array, size: int) -> list[Array]:
    return [order[start : start + size] for start in range(0, len(order), size)]


def _descend(X: Array, y: Array, beta: Array, batches: list, rate: float, l2: float) -> Array:
    for rows in batches:
        beta = beta - rate * _slope(X[rows], y[rows], beta, l2)
    return beta


def _descend_unspared(
    X: Array, y: Array, beta: Array, batches: list, rate: float, l2: float
) -> Array:
    for rows in batches:
        beta = beta - rate * (_slope(X[rows], y[rows], beta) + l2 * beta)
    return beta


def _an_epoch(rng: Generator, n: int, size: int, l2: float) -> Inputs:
    """In an order that changes the first batch."""
    order = rng.permutation(n)
    while size < n and order[:size].max() < size:
        order = rng.permutation(n)
    return *_problem(rng, n, 2, 3), order, size, 0.5, l2


def _labels_left_behind(
    X: Array, y: Array, beta: Array, order: Array, size: int, rate: float, l2: float
) -> Array:
    return _descend(X[order], y, beta, _batches(np.arange(len(y)), size), rate, l2)


def _weighted_steps(
    X: Array, y: Array, beta: Array, batches: list, rate: float, l2: float, divisor: int
) -> Array:
    """Each batch's total gradient is divided by `divisor`, and not by its own length."""
    for rows in batches:
        slope = _slope(X[rows], y[rows], beta) * len(rows) / divisor
        beta = beta - rate * (slope + l2 * _spared(beta))
    return beta


def _one_mean_step(
    X: Array, y: Array, beta: Array, order: Array, size: int, rate: float, l2: float
) -> Array:
    slopes = [_slope(X[rows], y[rows], beta, l2) for rows in _batches(order, size)]
    return beta - rate * np.mean(slopes, axis=0)


def _in_place(
    X: Array, y: Array, beta: Array, order: Array, size: int, rate: float, l2: float
) -> Array:
    beta[:] = _descend(X, y, beta, _batches(order, size), rate, l2)
    return beta


one_epoch = FunctionExercise(
    id="one_epoch",
    lesson=10,
    parameters=("X", "y", "beta", "order", "size", "rate", "l2"),
    reference=mlcore.sgd_epoch,
    groups=[
        Group(
            "batches of equal size",
            1,
            lambda rng: [_an_epoch(rng, 4, 2, 0.0), _an_epoch(rng, 6, 3, 0.1)],
        ),
        Group(
            "a smaller last batch",
            1,
            lambda rng: [_an_epoch(rng, *case) for case in [(3, 2, 0.0), (9, 4, 0.2), (4, 8, 0.1)]],
        ),
    ],
    tolerance=MANY_STEPS,
    lends=("loss_and_gradient",),
    mistakes=[
        Mistake(
            "labels-left-behind",
            _labels_left_behind,
            "The rows of `X` are reordered and their labels are not, so each row is trained on "
            "another's label. The same indices must pick both.",
        ),
        Mistake(
            "order-ignored",
            lambda X, y, beta, order, size, rate, l2: _descend(
                X, y, beta, _batches(np.arange(len(y)), size), rate, l2
            ),
            "Your batches are neighbouring rows of `X`. They should be neighbouring entries of "
            "`order`, which name the rows.",
        ),
        Mistake(
            "last-batch-dropped",
            lambda X, y, beta, order, size, rate, l2: _descend(
                X, y, beta, _batches(order, size)[: len(y) // size], rate, l2
            ),
            "The rows that are left after the last full batch get no step. They make one more, "
            "smaller batch.",
        ),
        Mistake(
            "batches-evened-out",
            lambda X, y, beta, order, size, rate, l2: _descend(
                X, y, beta, np.array_split(order, len(_batches(order, size))), rate, l2
            ),
            "The rows are spread evenly over the batches. Here every batch but the last has "
            "exactly `size` of them.",
        ),
        Mistake(
            "gradient-summed",
            lambda X, y, beta, order, size, rate, l2: _weighted_steps(
                X, y, beta, _batches(order, size), rate, l2, 1
            ),
            "Each step uses the batch's total gradient, so it is too long by the batch's size. "
            "It should use the mean.",
        ),
        Mistake(
            "short-batch-divided-by-size",
            lambda X, y, beta, order, size, rate, l2: _weighted_steps(
                X, y, beta, _batches(order, size), rate, l2, size
            ),
            "The last batch's step is too short. Its mean is over the rows that it has, which "
            "may be fewer than `size`.",
        ),
        Mistake(
            "whole-set-at-each-step",
            lambda X, y, beta, order, size, rate, l2: _descend(
                X, y, beta, [order] * len(_batches(order, size)), rate, l2
            ),
            "The number of steps is right, but each takes the gradient of all the rows. It should "
            "see only its own batch.",
        ),
        Mistake(
            "gradients-at-the-start",
            lambda X, y, beta, order, size, rate, l2: (
                beta - rate * sum(_slope(X[r], y[r], beta, l2) for r in _batches(order, size))
            ),
            "Every gradient is taken at the starting parameters. Each batch should see the result "
            "of the step before.",
            also=[_one_mean_step],
        ),
        Mistake(
            "one-step-only",
            lambda X, y, beta, order, size, rate, l2: _descend(
                X, y, beta, _batches(order, size)[:1], rate, l2
            ),
            "Only one batch's step is kept. Count how often the update runs: that depends on the "
            "loop's range, on what is indented under it, and on where `return` stands.",
            also=[
                lambda X, y, beta, order, size, rate, l2: _descend(
                    X, y, beta, _batches(order, size)[-1:], rate, l2
                )
            ],
        ),
        Mistake(
            "penalty-twice",
            lambda X, y, beta, order, size, rate, l2: _descend(
                X, y, beta, _batches(order, size), rate, 2 * l2
            ),
            "The penalty is twice too strong. The gradient of the objective already includes it.",
        ),
        Mistake(
            "intercepts-penalised",
            lambda X, y, beta, order, size, rate, l2: _descend_unspared(
                X, y, beta, _batches(order, size), rate, l2
            ),
            "The penalty reaches the first column of `beta`. It should spare the intercepts.",
        ),
        Mistake(
            "climbs-uphill",
            lambda X, y, beta, order, size, rate, l2: _descend(
                X, y, beta, _batches(order, size), -rate, l2
            ),
            "Your steps raise the loss. The gradient points uphill.",
        ),
        Mistake(
            "updates-in-place",
            _in_place,
            "The values are right, but one of the caller's arrays is overwritten. `-=` and "
            "assignment to entries work in place, where `beta = beta - …` makes a new array.",
        ),
    ],
)


# The student's shuffles are their own, so no case may depend on them. In the first three groups,
# every order of the rows gives the same parameters. In the last, all but a vanishing share of
# orders come within the tolerance, and the sorted order does not.


def _training(rng: Generator, data: Inputs, C: int, size: int, rates: list) -> Inputs:
    return *data, C, size, np.array(rates), 0.1, rng.integers(1000)


def _one_batch(rng: Generator) -> list[Inputs]:
    return [
        _training(rng, _problem(rng, 4, 1, 3)[:2], 3, 4, [0.6, 0.3]),
        _training(rng, _problem(rng, 7, 2, 3)[:2], 4, 10, [1.0, 0.5, 0.2]),
    ]


def _rows_alike(rng: Generator) -> list[Inputs]:
    return [
        _training(rng, (np.tile(scores(rng, 2, 2), (n, 1)), np.ones(n, int)), 3, size, [0.4, 0.2])
        for n, size in [(5, 2), (6, 3)]
    ]


def _tiny_rates(rng: Generator) -> list[Inputs]:
    """The parameters hardly move, so the steps add up to the same in any order."""
    return [_training(rng, _problem(rng, 12, 2, 3)[:2], 3, 3, [2e-7, 1e-7])]


def _sorted_rows(rng: Generator) -> list[Inputs]:
    """In the second, batches of one class go wrong in either order."""
    cases = []
    for counts, size in [([1200, 200], 200), ([400, 400], 400)]:
        y = np.repeat([0, 1], counts)
        cases.append(_training(rng, (rng.integers(2, size=(len(y), 1)) / 10, y), 2, size, [2.0]))
    return cases


def _reference_training(
    X: Array, y: Array, C: int, size: int, rates: Any, l2: float, seed: int
) -> Array:
    rng, beta = np.random.default_rng(seed), np.zeros((C, 1 + X.shape[1]))
    for rate in rates:
        beta = mlcore.sgd_epoch(X, y, beta, rng.permutation(len(y)), size, rate, l2)
    return beta


def _shuffled(rng: Generator, n: int, size: int) -> list[Array]:
    return _batches(rng.permutation(n), size)


def _train(
    X: Array,
    y: Array,
    C: int,
    size: int,
    rates: Any,
    l2: float,
    seed: int,
    deal: Callable[..., list] = _shuffled,
) -> Array:
    rng, beta = np.random.default_rng(seed), np.zeros((C, 1 + X.shape[1]))
    for rate in rates:
        beta = _descend(X, y, beta, deal(rng, len(y), size), rate, l2)
    return beta


def _unshuffled(rng: Generator, n: int, size: int) -> list[Array]:
    return _batches(np.arange(n), size)


def _full_batches(rng: Generator, n: int, size: int) -> list[Array]:
    return _shuffled(rng, n, size)[: n // size]


def _with_replacement(rng: Generator, n: int, size: int) -> list[Array]:
    return _batches(rng.integers(n, size=n), size)


def _drawn_afresh(rng: Generator, n: int, size: int) -> list[Array]:
    return [rng.choice(n, size) for _ in range(0, n, size)]


def _rows_shuffled_alone(
    X: Array, y: Array, C: int, size: int, rates: Any, l2: float, seed: int
) -> Array:
    rng, beta = np.random.default_rng(seed), np.zeros((C, 1 + X.shape[1]))
    for rate in rates:
        beta = _labels_left_behind(X, y, beta, rng.permutation(len(y)), size, rate, l2)
    return beta


train_classifier = FunctionExercise(
    id="train_classifier",
    lesson=10,
    parameters=("X", "y", "C", "size", "rates", "l2", "seed"),
    reference=_reference_training,
    groups=[
        Group("one batch that holds every row", 1, _one_batch),
        Group("rows that are all alike, so that only the steps count", 1, _rows_alike),
        Group("tiny rates, which show any row's absence", 1, _tiny_rates, tolerance=(0, 1e-11)),
        Group("rows that are sorted by label", 1, _sorted_rows, tolerance=(0, 0.45)),
    ],
    tolerance=MANY_STEPS,
    lends=("loss_and_gradient", "one_epoch"),
    mistakes=[
        Mistake(
            "not-shuffled",
            lambda X, y, C, size, rates, l2, seed: _train(
                X, y, C, size, rates, l2, seed, _unshuffled
            ),
            "The rows are taken as they come. When they are sorted by label, each batch holds one "
            "class, and the model leans towards the class that it saw last. If you draw a "
            "permutation, is it kept and used?",
        ),
        Mistake(
            "labels-left-behind",
            _rows_shuffled_alone,
            "The rows of `X` are shuffled and their labels are not. One order must serve both.",
        ),
        Mistake(
            "drawn-with-replacement",
            lambda X, y, C, size, rates, l2, seed: _train(
                X, y, C, size, rates, l2, seed, _with_replacement
            ),
            "Rows are drawn independently, as in lesson 10, so some come twice and others never. "
            "An epoch uses each exactly once.",
            also=[
                lambda X, y, C, size, rates, l2, seed: _train(
                    X, y, C, size, rates, l2, seed, _drawn_afresh
                )
            ],
        ),
        Mistake(
            "last-batch-dropped",
            lambda X, y, C, size, rates, l2, seed: _train(
                X, y, C, size, rates, l2, seed, _full_batches
            ),
            "Rows that do not fill a batch get no step. An epoch uses every row.",
        ),
        Mistake(
            "one-batch-an-epoch",
            lambda X, y, C, size, rates, l2, seed: _train(
                X, y, C, size, rates, l2, seed, lambda *deal: _shuffled(*deal)[:1]
            ),
            "Each rate gets one step, on one batch. An epoch takes a step for every batch.",
        ),
        Mistake(
            "starts-afresh",
            lambda X, y, C, size, rates, l2, seed: _train(X, y, C, size, rates[-1:], l2, seed),
            "Only the last epoch has any effect. Each should go on from the one before.",
        ),
        Mistake(
            "one-epoch-only",
            lambda X, y, C, size, rates, l2, seed: _train(X, y, C, size, rates[:1], l2, seed),
            "The result is that of the first epoch alone. Every epoch should count, each going on "
            "from the one before.",
        ),
        Mistake(
            "rate-never-changes",
            lambda X, y, C, size, rates, l2, seed: _train(
                X, y, C, size, [rates[0]] * len(rates), l2, seed
            ),
            "Every epoch uses the first rate. Each has its own.",
        ),
        Mistake(
            "penalty-left-out",
            lambda X, y, C, size, rates, l2, seed: _train(X, y, C, size, rates, 0, seed),
            "These are the parameters with no penalty. `l2` does not reach the gradient.",
        ),
        Mistake(
            "classes-counted-from-labels",
            lambda X, y, C, size, rates, l2, seed: _train(X, y, y.max() + 1, size, rates, l2, seed),
            "The table has a row only for the classes up to the largest label. `C` says how many "
            "there are, and some may be absent from `y`.",
        ),
    ],
)
