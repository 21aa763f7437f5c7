"""Exercises on lesson 6."""

import numpy as np
from numpy.random import Generator

import mlcore
from autograde.declare import FunctionExercise, Group, Inputs, Mistake, StandIn
from autograde.exercises.common import (
    A_FEW_STEPS,
    MANY_STEPS,
    ONE_PAIR,
    Array,
    arrays,
    at_labels,
    extreme_rows,
    labelled_extremes,
    labelled_tables,
    labels,
    log_shares,
    logistic,
    one_hot,
    scores,
    shares,
)


def _shift_not_undone(z: Array) -> Array:
    return z - np.log(np.exp(z - z.max(axis=-1, keepdims=True)).sum(axis=-1, keepdims=True))


def _over(z: Array, axis: int | None) -> Array:
    shifted = z - z.max(axis=axis, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=axis, keepdims=True))


log_softmax = FunctionExercise(
    id="log_softmax",
    lesson=6,
    parameters=("z",),
    reference=mlcore.log_softmax,
    stand_in=StandIn("scipy.special.log_softmax", {"axis": -1}),
    groups=[
        Group("one row", 1, arrays(3, 5), examples=[(np.array([1.0, 2.0]),)]),
        Group("two and three dimensions", 1, arrays((2, 3), (3, 3), (2, 3, 4))),
        Group(
            "scores up to ±1000",
            2,
            lambda rng: [(scores(rng, 2) + [990, 0],), (extreme_rows(rng),)],
            extreme=True,
            tolerance=MANY_STEPS,
        ),
    ],
    tolerance=A_FEW_STEPS,
    mistakes=[
        Mistake(
            "log-of-softmax",
            lambda z: np.log(shares(z)),
            "A probability below 1e-324 is stored as 0, and its logarithm is then −∞. Work the "
            "logarithm into the formula, so that the probability is never formed.",
        ),
        Mistake(
            "no-shift",
            lambda z: z - np.log(np.exp(z).sum(axis=-1, keepdims=True)),
            "The sum of exponentials overflows, or underflows, before its logarithm is taken. "
            "Shift the row first.",
            also=[lambda z: np.log(np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True))],
        ),
        Mistake(
            "shift-not-undone",
            _shift_not_undone,
            "Each row is off by its own largest score. The shift is in one of your two terms, "
            "and not in the other.",
        ),
        Mistake(
            "normalises-over-all-axes",
            lambda z: _over(z, None),
            "The whole array is treated as one distribution. Each row is its own.",
        ),
        Mistake(
            "wrong-axis",
            lambda z: _over(z, 0),
            "You normalise down the columns. The classes lie along the last axis.",
        ),
        Mistake(
            "returns-probabilities",
            lambda z: shares(z),
            "These are the probabilities. Their logarithms are wanted.",
        ),
        Mistake(
            "logarithm-missing",
            lambda z: z - z.max(axis=-1, keepdims=True),
            "This is the shift alone. The logarithm of the denominator has still to come off.",
        ),
        Mistake(
            "epsilon-or-clip",
            lambda z: np.log(shares(z) + 1e-12),
            "An epsilon or a clip puts a floor under the result, so a score that trails by 1000 "
            "looks like one that trails by 30. Avoid forming the probability at all.",
            also=[
                lambda z: np.log(shares(z) + 1e-15),
                lambda z: np.log(shares(z) + 1e-10),
                lambda z: np.log(shares(z) + 1e-9),
                lambda z: np.log(shares(z) + 1e-8),
                lambda z: np.log(shares(z).clip(1e-12)),
                lambda z: np.log(shares(z).clip(1e-15)),
            ],
        ),
        Mistake(
            "returns-log-sum-exp",
            lambda z: (z - log_shares(z))[..., :1],
            "This is the logarithm of the denominator alone. Each score has a result of its own.",
            also=[lambda z: (z - log_shares(z))[..., 0]],
        ),
    ],
)


def _binary_cases(rng: Generator) -> list[Inputs]:
    return [(scores(rng, n), labels(rng, n, 2)) for n in (3, 5, 8)]


def _confident(rng: Generator) -> list[Inputs]:
    """Sure and right, then sure and wrong."""
    z = scores(rng, 5) + [990, -990, 50, -50, 0]
    return [(z, np.array([1, 0, 1, 0, 1])), (z, np.array([0, 1, 0, 1, 1]))]


def _from_probabilities(p: Array, y: Array, epsilon: float = 0) -> Array:
    return -np.mean(y * np.log(p + epsilon) + (1 - y) * np.log(1 - p + epsilon))


def _binary_losses(z: Array, y: Array) -> Array:
    return np.logaddexp(0, z) - y * z


binary_cross_entropy = FunctionExercise(
    id="binary_cross_entropy",
    lesson=6,
    parameters=("z", "y"),
    reference=mlcore.binary_cross_entropy,
    groups=[
        Group(
            "ordinary scores", 1, _binary_cases, examples=[(np.array([0.0, 2]), np.array([1, 0]))]
        ),
        Group("scores up to ±1000", 1, _confident, extreme=True, tolerance=MANY_STEPS),
    ],
    tolerance=A_FEW_STEPS,
    mistakes=[
        Mistake(
            "lost-minus-sign",
            lambda z, y: -_binary_losses(z, y).mean(),
            "This is the mean log-likelihood, which is negative. A loss has the other sign.",
        ),
        Mistake(
            "sum-for-mean",
            lambda z, y: _binary_losses(z, y).sum(),
            "This is the total, which grows with the number of observations. Give the mean.",
        ),
        Mistake(
            "not-averaged",
            lambda z, y: _binary_losses(z, y),
            "These are the observations' own losses. One number is wanted: their mean.",
        ),
        Mistake(
            "labels-flipped",
            lambda z, y: _binary_losses(-z, y).mean(),
            "Your loss is small when the model is wrong. A positive score favours the label 1.",
        ),
        Mistake(
            "zeros-left-out",
            lambda z, y: np.mean(y * np.logaddexp(0, -z)),
            "Observations labelled 0 cost nothing here, so a model could always answer 1. They "
            "have a term of their own.",
        ),
        Mistake(
            "scores-as-probabilities",
            lambda z, y: _from_probabilities(z, y),
            "You get NaN on ordinary scores. Is z going into a logarithm as if it were a "
            "probability? A score can be negative, or above 1.",
        ),
        Mistake(
            "labels-and-predictions-swapped",
            lambda z, y: _from_probabilities(y, logistic(z)),
            "You are taking the logarithm of 0 on ordinary input. Are the labels inside the "
            "logarithms? They belong in front, as weights.",
        ),
        Mistake(
            "broadcast-to-square",
            lambda z, y: _binary_losses(z[:, None], y).mean(),
            "Every score is being paired with every label. Shapes (n, 1) and (n,) broadcast to "
            "(n, n), and the mean hides it.",
        ),
        Mistake(
            "sigmoid-applied-twice",
            lambda z, y: _binary_losses(logistic(z), y).mean(),
            "You make probabilities and then use a formula that is meant for scores, so the "
            "sigmoid is applied twice.",
        ),
        Mistake(
            "log-of-saturated-probability",
            lambda z, y: _from_probabilities(logistic(z), y),
            "Beyond a score of 37 the sigmoid rounds to 1, and you take the logarithm of 0. "
            "Write the loss in terms of the score, with no probability on the way.",
        ),
        Mistake(
            "exponential-overflows",
            lambda z, y: np.mean(np.log(1 + np.exp(z)) - y * z),
            "The formula is true, but on large scores a step leaves the range of floats before "
            "the logarithm can undo it. Work from the score, with no probability on the way, and "
            "arrange for the exponent never to be positive.",
            also=[lambda z, y: np.mean(np.log1p(np.exp((1 - 2 * y) * z)))],
        ),
        Mistake(
            "epsilon-or-clip",
            lambda z, y: _from_probabilities(logistic(z).clip(1e-15, 1 - 1e-15), y),
            "An epsilon or a clip caps the loss, so a score that is wrong by 1000 costs no more "
            "than one that is wrong by 40. Work from the score itself.",
            also=[
                lambda z, y: _from_probabilities(logistic(z).clip(1e-12, 1 - 1e-12), y),
                lambda z, y: _from_probabilities(logistic(z).clip(1e-7, 1 - 1e-7), y),
                lambda z, y: _from_probabilities(logistic(z), y, 1e-15),
                lambda z, y: _from_probabilities(logistic(z), y, 1e-12),
                lambda z, y: _from_probabilities(logistic(z), y, 1e-9),
                lambda z, y: _from_probabilities(logistic(z), y, 1e-8),
            ],
        ),
        Mistake(
            "max-for-maximum",
            lambda z, y: np.mean(np.max(z, 0) - y * z + np.log1p(np.exp(-abs(z)))),
            "Every observation is given the largest score of all, where it needs the larger of "
            "its own and 0. `np.max` finds one largest entry; `np.maximum` compares entry by "
            "entry.",
        ),
        Mistake(
            "squared-error",
            lambda z, y: np.mean((logistic(z) - y) ** 2),
            "This is the mean squared error. The cross-entropy is built from the logarithm of the "
            "probability that each label was given.",
        ),
        Mistake(
            "labels-as-signs",
            lambda z, y: np.logaddexp(0, -y * z).mean(),
            "This form of the loss is for labels of −1 and 1. With a label of 0, the score drops "
            "out.",
        ),
        Mistake(
            "shift-not-undone",
            lambda z, y: np.mean(np.log1p(np.exp(-abs(z))) - y * z),
            "Making the exponent negative takes something out of the logarithm for each positive "
            "score, and it has not been put back.",
        ),
        Mistake(
            "scores-clipped",
            lambda z, y: _from_probabilities(logistic(z.clip(-30, 30)), y),
            "Large scores are cut off, which caps the loss. A score that is wrong by 1000 must "
            "cost 1000.",
            also=[
                lambda z, y: _from_probabilities(logistic(z.clip(-20, 20)), y),
                lambda z, y: _binary_losses(z.clip(-500, 500), y).mean(),
                lambda z, y: _binary_losses(z.clip(-700, 700), y).mean(),
            ],
        ),
    ],
)


cross_entropy = FunctionExercise(
    id="cross_entropy",
    lesson=6,
    parameters=("z", "y"),
    reference=mlcore.cross_entropy,
    lends=("log_softmax",),
    groups=[
        Group("ordinary scores", 1, labelled_tables, examples=[ONE_PAIR]),
        Group("scores up to ±1000", 1, labelled_extremes, extreme=True, tolerance=MANY_STEPS),
    ],
    tolerance=A_FEW_STEPS,
    mistakes=[
        Mistake(
            "lost-minus-sign",
            lambda z, y: at_labels(log_shares(z), y).mean(),
            "This is the mean log-likelihood, which is negative. A loss has the other sign.",
        ),
        Mistake(
            "sum-for-mean",
            lambda z, y: -at_labels(log_shares(z), y).sum(),
            "This is the total, which grows with the number of rows. Give the mean.",
        ),
        Mistake(
            "not-averaged",
            lambda z, y: -at_labels(log_shares(z), y),
            "These are the rows' own losses. One number is wanted: their mean.",
        ),
        Mistake(
            "mean-over-classes-too",
            lambda z, y: -(one_hot(y, z) * log_shares(z)).mean(),
            "Your loss is C times too small. The mean is over rows; over classes it is a sum.",
        ),
        Mistake(
            "whole-columns-picked",
            lambda z, y: -log_shares(z)[:, y].mean(),
            "Every row is paired with every label, as when whole columns are picked. Row i needs "
            "only its own label.",
        ),
        Mistake(
            "no-logarithm",
            lambda z, y: -at_labels(shares(z), y).mean(),
            "You average the true classes' probabilities. The loss averages their logarithms.",
        ),
        Mistake(
            "log-of-mean",
            lambda z, y: -np.log(at_labels(shares(z), y).mean()),
            "You take the mean and then the logarithm. In that order, one good prediction "
            "hides any number of terrible ones.",
        ),
        Mistake(
            "scores-as-probabilities",
            lambda z, y: -np.log(at_labels(z, y)).mean(),
            "You get NaN on ordinary scores. Is a score going into a logarithm as if it were a "
            "probability already? It can be negative.",
        ),
        Mistake(
            "not-normalised",
            lambda z, y: -at_labels(z, y).mean(),
            "A score is not yet a log-probability: the other classes' scores matter too.",
        ),
        Mistake(
            "softmax-applied-twice",
            lambda z, y: -at_labels(log_shares(shares(z)), y).mean(),
            "Softmax has been applied twice. Log-softmax takes scores, and includes it.",
        ),
        Mistake(
            "labels-ignored",
            lambda z, y: -log_shares(z).max(axis=1).mean(),
            "You take the class that the model prefers. The loss is about the one that was seen.",
        ),
        Mistake(
            "log-of-saturated-probability",
            lambda z, y: -np.log(at_labels(shares(z), y)).mean(),
            "The loss is infinite on extreme scores, because an exponential has left the range "
            "of floats. Go from shifted scores straight to log-probabilities.",
        ),
        Mistake(
            "epsilon-or-clip",
            lambda z, y: -np.log(at_labels(shares(z), y) + 1e-12).mean(),
            "An epsilon or a clip caps each row's loss, so the worst predictions look far better "
            "than they are. Go from scores straight to log-probabilities.",
            also=[
                lambda z, y: -np.log(at_labels(shares(z), y) + 1e-15).mean(),
                lambda z, y: -np.log(at_labels(shares(z), y) + 1e-10).mean(),
                lambda z, y: -np.log(at_labels(shares(z), y) + 1e-9).mean(),
                lambda z, y: -np.log(at_labels(shares(z), y) + 1e-8).mean(),
                lambda z, y: -np.log(at_labels(shares(z), y).clip(1e-15)).mean(),
                lambda z, y: -np.log(at_labels(shares(z), y).clip(1e-12)).mean(),
            ],
        ),
        Mistake(
            "error-rate",
            lambda z, y: np.mean(z.argmax(axis=1) != y),
            "This is a chance of being wrong, which is never above 1. The loss is built from the "
            "logarithm of the true class's probability.",
            also=[lambda z, y: 1 - at_labels(shares(z), y).mean()],
        ),
    ],
)


def _smoothed(z: Array, y: Array, own: float, every: float) -> Array:
    """The loss against a target of `own` on the label, plus `every` on each class."""
    return -((own * one_hot(y, z) + every) * log_shares(z)).sum(axis=1).mean()


def _with_alpha(rng: Generator, cases: list[Inputs]) -> list[Inputs]:
    return [(*case, round(rng.uniform(0.05, 0.4), 2)) for case in cases]


smoothed_loss = FunctionExercise(
    id="smoothed_loss",
    lesson=6,
    parameters=("z", "y", "alpha"),
    reference=lambda z, y, a: mlcore.soft_cross_entropy(z, (1 - a) * one_hot(y, z) + a / len(z.T)),
    lends=("log_softmax",),
    groups=[
        Group(
            "ordinary scores",
            2,
            lambda rng: _with_alpha(rng, labelled_tables(rng)),
            examples=[(*ONE_PAIR, 0.3)],
        ),
        Group(
            "scores up to ±1000",
            1,
            lambda rng: _with_alpha(rng, labelled_extremes(rng)),
            extreme=True,
        ),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "both-bugs-remain",
            lambda z, y, alpha: (
                _smoothed(z, y, 1 - alpha - alpha / len(z.T), alpha / len(z.T)) / len(z.T)
            ),
            "The values are those of the given code, with both bugs. For equal scores the loss "
            "must be log C: work that case by hand, and print `target` and its row sums.",
        ),
        Mistake(
            "label-loses-its-share",
            lambda z, y, alpha: _smoothed(z, y, 1 - alpha - alpha / len(z.T), alpha / len(z.T)),
            "The rows of the target do not sum to 1. The true class gets its "
            "part of α, like every other.",
        ),
        Mistake(
            "mean-over-classes-too",
            lambda z, y, alpha: _smoothed(z, y, 1 - alpha, alpha / len(z.T)) / len(z.T),
            "The loss is C times too small. What is the mean taken over?",
        ),
        Mistake(
            "spread-over-other-classes",
            lambda z, y, alpha: _smoothed(
                z, y, 1 - alpha - alpha / (len(z.T) - 1), alpha / (len(z.T) - 1)
            ),
            "Your target is a distribution, but it spreads α over the wrong classes only. The "
            "statement spreads it over all C.",
        ),
        Mistake(
            "label-loses-one-share",
            lambda z, y, alpha: _smoothed(z, y, 1 - 2 * alpha / len(z.T), alpha / len(z.T)),
            "The true class has 1 − α/C here, so the rows of the target sum to 1 only with two "
            "classes. It gives up the whole of α, and then gets a share like every other.",
        ),
        Mistake(
            "label-keeps-too-much",
            lambda z, y, alpha: _smoothed(z, y, 1 - alpha / len(z.T), alpha / len(z.T)),
            "The rows of the target sum to more than 1. What is spread over the classes must be "
            "taken from the true label.",
            also=[lambda z, y, alpha: _smoothed(z, y, 1, alpha / len(z.T))],
        ),
    ],
)
