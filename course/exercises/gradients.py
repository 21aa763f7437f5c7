"""Exercises on lesson 7."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

import mlcore
from autograde.declare import (
    DerivationExercise,
    Form,
    FunctionExercise,
    Group,
    Inputs,
    Landscape,
    Mistake,
)
from autograde.exercises.common import (
    A_FEW_STEPS,
    MANY_STEPS,
    ONE_PAIR,
    Array,
    arrays,
    extreme_rows,
    labelled_extremes,
    labelled_tables,
    logistic,
    one_hot,
    scores,
    shares,
)

curvature_steps = DerivationExercise(
    id="curvature_steps",
    lesson=7,
    start="diff(p, z, 2)",
    ranges={"z": (-3, 3)},
    names=["p := sigma(z)"],
    stages=[
        Form(
            "written with the first derivative taken, so that no second derivative is left",
            ("p", "z", "exp", "log", "sigma", "tanh", "sinh", "cosh", "sech", "diff"),
        )
    ],
    form=Form("written with p alone", ("p",)),
    result="p (1 - p) (1 - 2p)",
    mistakes=[
        Mistake(
            "chain-rule-missing",
            "1 - 2p",
            "This is the derivative by p. The derivative by z also needs how p moves with z.",
        ),
        Mistake("first-derivative", "p (1 - p)", "This is the first derivative. Go once more."),
        Mistake(
            "product-rule-sign",
            "p (1 - p)^2",
            "Both factors of the slope depend on z, and the product rule has a term for each.",
            also=["-p^2 (1 - p)"],
        ),
    ],
)


jacobian_steps = DerivationExercise(
    id="jacobian_steps",
    lesson=7,
    start="diff(p_0 + p_1, z_1)",
    ranges={"z_0": (-2, 2), "z_1": (-2, 2), "z_2": (-2, 2), "T": (0.6, 3)},
    names=[f"p_{k} := e^(z_{k}/T) / (e^(z_0/T) + e^(z_1/T) + e^(z_2/T))" for k in range(3)],
    stages=[
        Form(
            "written with the Jacobian's entries worked out, with exponentials, or as p_2's slope",
            ("p_0", "p_1", "p_2", "z_0", "z_1", "z_2", "T", "exp", "log", "diff"),
        )
    ],
    form=Form(
        "written with p_1 once, p_2 once and T alone", ("p_1", "p_2", "T"), {"p_1": 1, "p_2": 1}
    ),
    result="p_1 p_2 / T",
    mistakes=[
        Mistake(
            "temperature-lost",
            "p_1 p_2",
            "That is right for T = 1. The score is divided by T, so the chain rule adds a factor.",
        ),
        Mistake(
            "diagonal-only",
            "p_1 (1 - p_1) / T",
            "This treats p₀ as a constant. It has z₁ in its denominator, so it moves too.",
        ),
        Mistake(
            "off-diagonal-sign",
            "(p_1 (1 - p_1) + p_0 p_1) / T",
            "Raising one class's score lowers every other class's probability.",
        ),
    ],
)


def _diagonal(values: Array) -> Array:
    return values[:, :, None] * np.eye(values.shape[1])


def _outer(p: Array) -> Array:
    return p[:, :, None] * p[:, None, :]


softmax_jacobian = FunctionExercise(
    id="softmax_jacobian",
    lesson=7,
    parameters=("z",),
    reference=mlcore.softmax_jacobian,
    groups=[
        Group("one row", 1, arrays((1, 3), (1, 4)), examples=[(np.array([[1.0, 1.0]]),)]),
        Group("several rows", 1, arrays((3, 3), (2, 4))),
        Group(
            "scores up to ±1000",
            1,
            lambda rng: [(extreme_rows(rng),)],
            extreme=True,
            tolerance=MANY_STEPS,
        ),
    ],
    tolerance=A_FEW_STEPS,
    mistakes=[
        Mistake(
            "diagonal-only",
            lambda z: _diagonal(shares(z) * (1 - shares(z))),
            "You have only each probability's slope by its own score. Every score is in the "
            "shared denominator, so the other entries are not zero.",
            also=[lambda z: shares(z) * (1 - shares(z))],
        ),
        Mistake(
            "off-diagonal-sign",
            lambda z: _diagonal(shares(z) * (1 - 2 * shares(z))) + _outer(shares(z)),
            "The diagonal is right. Off it, raising a rival's score must lower a probability.",
        ),
        Mistake(
            "diagonal-term-missing",
            lambda z: -_outer(shares(z)),
            "The entries off the diagonal are right. A class's own score is in its numerator as "
            "well, which adds a term.",
        ),
        Mistake(
            "ones-on-diagonal",
            lambda z: np.eye(z.shape[1]) - _outer(shares(z)),
            "The entries off the diagonal are right. The term that is added on it is 1 here, and "
            "should be the class's own probability.",
        ),
        Mistake(
            "square-subtracted-twice",
            lambda z: _diagonal(shares(z) * (1 - shares(z))) - _outer(shares(z)),
            "The diagonal has lost p² twice: once in p(1 − p), and again with the outer product.",
        ),
        Mistake(
            "scores-for-probabilities",
            lambda z: _diagonal(z) - _outer(z),
            "The formula is in terms of probabilities, and you have put the scores into it.",
        ),
        Mistake(
            "one-row-formula",
            lambda z: np.diag(shares(z)) - np.outer(shares(z), shares(z)),
            "This is the formula for one row, given the whole table. Each row needs a matrix of "
            "its own.",
            also=[lambda z: np.diag(shares(z)) - _outer(shares(z))],
        ),
        Mistake(
            "diagonal-formula-everywhere",
            lambda z: shares(z)[:, :, None] * (1 - shares(z)[:, None, :]),
            "The diagonal is right, and its formula is used off it too. The 1 in it belongs only "
            "where the two classes are the same.",
        ),
        Mistake(
            "jacobian-of-logarithm",
            lambda z: np.eye(z.shape[1]) - shares(z)[:, None, :],
            "These are the slopes of log p. Those of p itself have one more factor.",
        ),
        Mistake(
            "first-row-only",
            lambda z: (_diagonal(shares(z)) - _outer(shares(z)))[0],
            "This is the Jacobian of the first row alone. Each row has a matrix of its own.",
        ),
    ],
)


def _unshifted(z: Array) -> Array:
    return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)


def _whole_columns(z: Array, y: Array) -> Array:
    p = shares(z)
    p[:, y] -= 1
    return p / len(y)


def _shifted_in_place(z: Array, y: Array) -> Array:
    z -= z.max(axis=1, keepdims=True)
    return (shares(z) - one_hot(y, z)) / len(y)


cross_entropy_gradient = FunctionExercise(
    id="cross_entropy_gradient",
    lesson=7,
    parameters=("z", "y"),
    reference=mlcore.cross_entropy_gradient,
    groups=[
        Group("ordinary scores", 3, labelled_tables, examples=[ONE_PAIR]),
        Group("scores up to ±1000", 1, labelled_extremes, extreme=True, tolerance=MANY_STEPS),
    ],
    tolerance=A_FEW_STEPS,
    mistakes=[
        Mistake(
            "sign-reversed",
            lambda z, y: (one_hot(y, z) - shares(z)) / len(y),
            "This is the gradient of the log-likelihood. Raising the true class's score lowers "
            "the loss, so that entry must be negative.",
        ),
        Mistake(
            "not-divided-by-n",
            lambda z, y: shares(z) - one_hot(y, z),
            "This is the gradient of the total loss. In the mean, each row counts for less.",
        ),
        Mistake(
            "divided-by-wrong-count",
            lambda z, y: (shares(z) - one_hot(y, z)) / z.size,
            "The mean is over the rows. The number of classes does not come into it.",
            also=[lambda z, y: (shares(z) - one_hot(y, z)) / z.shape[1]],
        ),
        Mistake(
            "index-subtracted",
            lambda z, y: (shares(z) - y[:, None]) / len(y),
            "You subtract the class's index. In p − y, y stands for a row that is 1 at the true "
            "class and 0 elsewhere.",
        ),
        Mistake(
            "scores-for-probabilities",
            lambda z, y: (z - one_hot(y, z)) / len(y),
            "The labels are subtracted from the scores. Those must become probabilities first.",
        ),
        Mistake(
            "whole-columns-picked",
            _whole_columns,
            "1 is taken from whole columns, for every label that occurs. Each row has its own "
            "label.",
        ),
        Mistake(
            "true-class-only",
            lambda z, y: (shares(z) - 1) * one_hot(y, z) / len(y),
            "Only the true class has a slope here. The other scores are in the denominator, so "
            "they move the loss too.",
        ),
        Mistake(
            "rows-averaged",
            lambda z, y: (shares(z) - one_hot(y, z)).mean(axis=0),
            "The rows have been averaged into one. Each score has a slope of its own, so the "
            "gradient has the shape of z.",
        ),
        Mistake(
            "no-shift",
            lambda z, y: (_unshifted(z) - one_hot(y, z)) / len(y),
            "Your softmax overflows on large scores. Shift each row first.",
        ),
        Mistake(
            "modifies-argument",
            _shifted_in_place,
            "The gradient is right, but the caller's scores were changed in place on the way.",
        ),
        Mistake(
            "labels-left-out",
            lambda z, y: shares(z) / len(y),
            "The labels have no effect here. The true class's own score enters the loss a second "
            "time.",
        ),
        Mistake(
            "sigmoid-for-softmax",
            lambda z, y: (logistic(z) - one_hot(y, z)) / len(y),
            "Each score has been given its own sigmoid. The classes of a row share one "
            "denominator.",
        ),
    ],
)


def _upstream(rng: Generator, n: int, d: int, classes: int) -> Inputs:
    return scores(rng, (n, d)), scores(rng, (n, classes), 1)


parameter_gradients = FunctionExercise(
    id="parameter_gradients",
    lesson=7,
    parameters=("X", "G"),
    reference=lambda X, G: (G.sum(axis=0), G.T @ X),
    groups=[
        Group(
            "square tables",
            1,
            lambda rng: [_upstream(rng, k, k, k) for k in (2, 3)],
            examples=[(np.array([[1.0, 2], [0, 3]]), np.array([[0.5, -0.5], [-0.25, 0.25]]))],
        ),
        Group("other shapes", 2, lambda rng: [_upstream(rng, 5, 2, 3), _upstream(rng, 2, 4, 3)]),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "divided-by-n-again",
            lambda X, G: (G.mean(axis=0), G.T @ X / len(X)),
            "G is the gradient of the loss as it stands, with any 1/n already in it. The chain "
            "rule only adds up.",
            also=[lambda X, G: (G.mean(axis=0), G.T @ X)],
        ),
        Mistake(
            "elementwise-product",
            lambda X, G: (G.sum(axis=0), G * X),
            "`*` pairs entries one to one. A coefficient's slope is a sum over all the "
            "observations, which is a matrix product.",
            also=[lambda X, G: (G.sum(axis=0), G.T * X)],
        ),
        Mistake(
            "coefficients-transposed",
            lambda X, G: (G.sum(axis=0), X.T @ G),
            "Your table has a row for each input. `coef` has a row for each class.",
        ),
        Mistake(
            "intercepts-summed-over-classes",
            lambda X, G: (G.sum(axis=1), G.T @ X),
            "There is an intercept for each class, shared by all the observations. You have "
            "summed over the classes.",
            also=[lambda X, G: (G.sum(), G.T @ X)],
        ),
        Mistake(
            "intercepts-without-chain-rule",
            lambda X, G: (np.ones(G.shape[1]), G.T @ X),
            "1 is the slope of a score by its intercept. The slope of the loss needs G as well.",
        ),
    ],
)

Function = Callable[[Array], float]


def _landscapes(rng: Generator, *shapes: tuple[int, ...]) -> list[Inputs]:
    return [
        (Landscape(scores(rng, s, 2), scores(rng, s, 2)), scores(rng, s, 2), h)
        for s, h in zip(shapes, (0.1, 0.01), strict=True)
    ]


def _rises(f: Function, w: Array, ahead: float, behind: float) -> Array:
    nudges = np.eye(w.size).reshape(-1, *w.shape)
    return np.reshape([f(w + ahead * e) - f(w - behind * e) for e in nudges], w.shape)


def _never_put_back(f: Function, w: Array, h: float) -> Array:
    w, slopes = w.copy(), np.zeros(w.shape)
    for i in np.ndindex(w.shape):
        w[i] += h
        ahead = f(w)
        w[i] -= 2 * h
        slopes[i] = (ahead - f(w)) / (2 * h)
    return slopes


def _whole_rows(f: Function, w: Array, h: float) -> Array:
    slopes = np.zeros(w.shape)
    for i in range(len(w)):
        nudge = np.zeros(w.shape)
        nudge[i] = h
        slopes[i] = (f(w + nudge) - f(w - nudge)) / (2 * h)
    return slopes


numerical_gradient = FunctionExercise(
    id="numerical_gradient",
    lesson=7,
    parameters=("f", "w", "h"),
    reference=lambda f, w, h: _rises(f, w, h, h) / (2 * h),
    groups=[
        Group("a row", 2, lambda rng: _landscapes(rng, (2,), (4,))),
        Group("a table", 1, lambda rng: _landscapes(rng, (2, 2), (2, 3))),
    ],
    tolerance=(1e-9, 1e-10),  # rounding errors of 1e-14 in f are divided by h
    mistakes=[
        Mistake(
            "one-sided",
            lambda f, w, h: _rises(f, w, h, 0) / h,
            "You step to one side only, which leaves an error in proportion to h. A central "
            "difference steps both ways.",
            also=[lambda f, w, h: _rises(f, w, 0, h) / h],
        ),
        Mistake(
            "one-point-not-moved",
            lambda f, w, h: _rises(f, w, h, 0) / (2 * h),
            "One of your two points is `w` itself, so they are only h apart. Each should lie h "
            "from `w`, on opposite sides.",
            also=[lambda f, w, h: _rises(f, w, 0, h) / (2 * h)],
        ),
        Mistake(
            "run-too-short",
            lambda f, w, h: _rises(f, w, h, h) / h,
            "Your slopes are twice too large. How far apart are the two points?",
        ),
        Mistake(
            "run-not-bracketed",
            lambda f, w, h: _rises(f, w, h, h) / 2 * h,
            "You divide by 2 and then multiply by h. The run needs brackets.",
        ),
        Mistake(
            "all-entries-at-once",
            lambda f, w, h: (f(w + h) - f(w - h)) / (2 * h),
            "Adding h to the array moves every entry together. A partial derivative moves one.",
            also=[lambda f, w, h: np.full(w.shape, (f(w + h) - f(w - h)) / (2 * h))],
        ),
        Mistake(
            "entry-not-put-back",
            _never_put_back,
            "The first slope is right, and the later ones are taken at a point that has "
            "drifted. Each entry must be back in its place before the next one moves.",
        ),
        Mistake(
            "own-step-size",
            lambda f, w, h: _rises(f, w, 1e-5, 1e-5) / 2e-5,
            "Your slopes are good, but are not those for the step that was given. Use `h`.",
        ),
        Mistake(
            "rows-moved-together",
            _whole_rows,
            "In a table, a whole row is moved at once, so its entries share one slope. Visit "
            "every entry, whatever the number of dimensions.",
        ),
    ],
)
