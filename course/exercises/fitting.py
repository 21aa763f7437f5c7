"""Exercises on lesson 8."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import mlcore
from autograde.declare import FunctionExercise, Givens, Group, Inputs, Mistake, NumberExercise
from autograde.exercises.common import MANY_STEPS, Array, labels, logistic, scores
from coursekit.data import load_penguins

BIRDS = load_penguins()
MALE = (BIRDS.sex == "male").astype(int)
MEASURES = np.column_stack([BIRDS.body_mass_kg, BIRDS.bill_depth_mm, BIRDS.bill_length_mm])


def _with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def _slope(X: Array, y: Array, beta: Array) -> Array:
    return _with_ones(X).T @ (logistic(_with_ones(X) @ beta) - y) / len(y)


def _problem(rng: Generator, n: int, d: int) -> Inputs:
    beta = rng.uniform(0.2, 0.8, 1 + d).round(2) * rng.choice([-1, 1], 1 + d)
    return scores(rng, (n, d), 2), labels(rng, n, 2), beta


def _reference_gradient(X: Array, y: Array, beta: Array, l2: float = 0) -> Array:
    slopes = mlcore.binary_cross_entropy_gradient(_with_ones(X) @ beta, y)
    return slopes @ _with_ones(X) + l2 * np.r_[0, beta[1:]]


penalised_gradient = FunctionExercise(
    id="penalised_gradient",
    lesson=8,
    parameters=("X", "y", "beta", "l2"),
    reference=_reference_gradient,
    groups=[
        Group(
            "one input",
            1,
            lambda rng: [(*_problem(rng, 4, 1), 0.5)],
            examples=[(np.array([[-1.0], [1.0]]), np.array([0, 1]), np.array([1.0, 1.0]), 2.0)],
        ),
        Group("several inputs", 1, lambda rng: [(*_problem(rng, 6, d), 0.1 * d) for d in (2, 3)]),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "both-bugs-remain",
            lambda X, y, beta, l2: _slope(X, y, beta) + l2 * beta / len(y),
            "The values are those of the given code, whose two bugs both concern the penalty. "
            "Differentiate the stated objective by hand, and compare term by term.",
        ),
        Mistake(
            "intercept-penalised",
            lambda X, y, beta, l2: _slope(X, y, beta) + l2 * beta,
            "Only the first entry is wrong. Which parameters does the penalty's sum run over?",
        ),
        Mistake(
            "penalty-divided-by-n",
            lambda X, y, beta, l2: _slope(X, y, beta) + l2 * np.r_[0, beta[1:]] / len(y),
            "Your penalty is n times too weak. Lesson 8 added it to the total loss; here it is "
            "added to the mean, and so is not divided by n.",
        ),
        Mistake(
            "half-not-cancelled",
            lambda X, y, beta, l2: _slope(X, y, beta) + l2 * np.r_[0, beta[1:]] / 2,
            "The penalty's slope is off by a factor of 2. The square's 2 and the ½ cancel.",
            also=[lambda X, y, beta, l2: _slope(X, y, beta) + 2 * l2 * np.r_[0, beta[1:]]],
        ),
        Mistake(
            "penalty-left-out",
            lambda X, y, beta, l2: _slope(X, y, beta),
            "This is the gradient of the loss alone. The penalty has no effect on it.",
        ),
        Mistake(
            "penalty-for-its-slope",
            lambda X, y, beta, l2: _slope(X, y, beta) + l2 / 2 * np.sum(beta[1:] ** 2),
            "You add the penalty itself. A gradient needs its slope by each parameter.",
            also=[lambda X, y, beta, l2: _slope(X, y, beta) + l2 / 2 * np.r_[0, beta[1:]] ** 2],
        ),
        Mistake(
            "penalty-misaligned",
            lambda X, y, beta, l2: _slope(X, y, beta) + l2 * beta[1:],
            "The penalty's slopes are one fewer than the gradient's entries, so they are "
            "broadcast or do not fit. The intercept's entry must be left alone.",
        ),
        Mistake(
            "slopes-summed",
            lambda X, y, beta, l2: _slope(X, y, beta) + l2 * np.sum(beta[1:]),
            "Every entry gets the same amount from the penalty, the intercept's too. The penalty "
            "is a sum, but each parameter has a slope of its own.",
        ),
        Mistake(
            "half-and-intercept",
            lambda X, y, beta, l2: _slope(X, y, beta) + l2 * beta / 2,
            "The penalty's slope is off by a factor of 2, and it reaches the intercept too. "
            "Differentiate the stated objective by hand.",
            also=[lambda X, y, beta, l2: _slope(X, y, beta) + 2 * l2 * beta],
        ),
    ],
)


def _birds(rng: Generator, n: int, d: int) -> Inputs:
    """Standardised measurements of n penguins, with unequal numbers of the sexes."""
    rows = np.r_[
        rng.choice(np.flatnonzero(MALE), n // 2 + 1, replace=False),
        rng.choice(np.flatnonzero(1 - MALE), n // 2 - 1, replace=False),
    ]
    X = (MEASURES - MEASURES.mean(axis=0)) / MEASURES.std(axis=0)
    return X[rows, :d].round(2), MALE[rows]


def _reference_descent(X: Array, y: Array, rate: float, steps: int) -> Array:
    beta = np.zeros(1 + X.shape[1])
    for _ in range(steps):
        beta = beta - rate * _reference_gradient(X, y, beta)
    return beta


def _descend(X: Array, y: Array, rate: float | Array, steps: int) -> Array:
    beta = np.zeros(1 + X.shape[1])
    for _ in range(steps):
        beta = beta - rate * _slope(X, y, beta)
    return beta


def _one_after_the_other(X: Array, y: Array, rate: float, steps: int) -> Array:
    beta = np.zeros(1 + X.shape[1])
    for _ in range(steps):
        beta[0] -= rate * _slope(X, y, beta)[0]
        beta[1:] -= rate * _slope(X, y, beta)[1:]
    return beta


def _without_intercept(X: Array, y: Array, rate: float, steps: int) -> Array:
    coef = np.zeros(X.shape[1])
    for _ in range(steps):
        coef = coef - rate * X.T @ (logistic(X @ coef) - y) / len(y)
    return coef


gradient_descent = FunctionExercise(
    id="gradient_descent",
    lesson=8,
    parameters=("X", "y", "rate", "steps"),
    reference=_reference_descent,
    groups=[
        Group(
            "a few steps",
            1,
            lambda rng: [(*_birds(rng, 6, 1), 0.5, 2), (*_birds(rng, 8, 2), 0.3, 3)],
            examples=[(np.array([[-1.0], [1.0], [2.0]]), np.array([0, 1, 1]), 0.6, 1)],
        ),
        Group("many steps", 1, lambda rng: [(*_birds(rng, 20, d), 0.2, 40) for d in (2, 3)]),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "climbs-uphill",
            lambda X, y, rate, steps: _descend(X, y, -rate, steps),
            "Your steps raise the loss, so one sign is wrong. The gradient points uphill: check "
            "the order of prediction and label in it, and the sign of the update.",
        ),
        Mistake(
            "not-divided-by-n",
            lambda X, y, rate, steps: _descend(X, y, rate * len(y), steps),
            "Each step is n times too long. The loss here is the mean, not the total.",
        ),
        Mistake(
            "gradient-not-recomputed",
            lambda X, y, rate, steps: steps * _descend(X, y, rate, 1),
            "Every step repeats the first. The probabilities change as the parameters do, so "
            "they belong inside the loop.",
        ),
        Mistake(
            "one-step-only",
            lambda X, y, rate, steps: _descend(X, y, rate, 1),
            "Only one step is taken. Is `return` inside the loop, or is the update not kept?",
        ),
        Mistake(
            "off-by-one",
            lambda X, y, rate, steps: _descend(X, y, rate, steps - 1),
            "The path is right, but you stop one step from where you should.",
            also=[lambda X, y, rate, steps: _descend(X, y, rate, steps + 1)],
        ),
        Mistake(
            "intercept-never-moves",
            lambda X, y, rate, steps: _descend(X, y, rate * (np.arange(1 + len(X.T)) > 0), steps),
            "The intercept stays at zero. It is a parameter too, whose input is always 1.",
        ),
        Mistake(
            "updates-in-turn",
            _one_after_the_other,
            "The coefficients' slopes are found after the intercept has moved. One step takes "
            "the whole gradient at one point.",
        ),
        Mistake(
            "intercept-last",
            lambda X, y, rate, steps: np.roll(_descend(X, y, rate, steps), -1),
            "The numbers are right, and the intercept comes last. It should come first.",
        ),
        Mistake(
            "no-intercept",
            _without_intercept,
            "There is no intercept, so the result is one entry short. It is a parameter too, "
            "whose input is always 1.",
        ),
    ],
)


def _reference_newton(X: Array, y: Array, beta: Array) -> Array:
    A = _with_ones(X)
    hessian = (A.T * mlcore.sigmoid_derivative(A @ beta)) @ A / len(y)
    return beta - np.linalg.solve(hessian, _reference_gradient(X, y, beta))


def _curvature(X: Array, beta: Array) -> Array:
    p = logistic(_with_ones(X) @ beta)
    return (_with_ones(X).T * p * (1 - p)) @ _with_ones(X) / len(X)


def _step(X: Array, y: Array, beta: Array) -> Array:
    return -np.linalg.solve(_curvature(X, beta), _slope(X, y, beta))


def _complement(z: Array) -> Array:
    return 1 - logistic(z)


def _weighted_step(X: Array, y: Array, beta: Array, weight: Callable[[Array], Array]) -> Array:
    A = _with_ones(X)
    return beta - np.linalg.solve((A.T * weight(A @ beta)) @ A / len(y), _slope(X, y, beta))


newton_step = FunctionExercise(
    id="newton_step",
    lesson=8,
    parameters=("X", "y", "beta"),
    reference=_reference_newton,
    groups=[
        Group("one input", 1, lambda rng: [_problem(rng, n, 1) for n in (5, 8)]),
        Group("several inputs", 1, lambda rng: [_problem(rng, 12, d) for d in (2, 3)]),
    ],
    tolerance=(1e-9, 1e-10),  # solving magnifies rounding by the Hessian's condition number
    mistakes=[
        Mistake(
            "returns-the-step",
            lambda X, y, beta: _step(X, y, beta),
            "This is the step alone, up to its sign. Return where the parameters end up.",
            also=[lambda X, y, beta: -_step(X, y, beta)],
        ),
        Mistake(
            "climbs-uphill",
            lambda X, y, beta: beta - _step(X, y, beta),
            "The step has the right length and the opposite direction, so one sign is wrong. Check "
            "the order of prediction and label in the gradient, and the sign of the update.",
        ),
        Mistake(
            "mean-against-sum",
            lambda X, y, beta: beta + _step(X, y, beta) / len(y),
            "The step is off by a factor of n. The gradient and the Hessian must be of the same "
            "loss: both of the mean, or both of the total.",
            also=[lambda X, y, beta: beta + _step(X, y, beta) * len(y)],
        ),
        Mistake(
            "diagonal-only",
            lambda X, y, beta: beta - _slope(X, y, beta) / np.diag(_curvature(X, beta)),
            "Each parameter is stepped by its own curvature alone. The Hessian's other entries "
            "say how they interact, so there is a linear system to solve.",
        ),
        Mistake(
            "hessian-not-inverted",
            lambda X, y, beta: beta - _curvature(X, beta) @ _slope(X, y, beta),
            "You multiply by the Hessian. More curvature should mean a shorter step.",
        ),
        Mistake(
            "weights-left-out",
            lambda X, y, beta: (
                beta - np.linalg.solve(4 * _curvature(X, 0 * beta), _slope(X, y, beta))
            ),
            "That is the Hessian of least squares. Here each observation is weighted by the "
            "slope of the sigmoid at its score.",
        ),
        Mistake(
            "entries-inverted",
            lambda X, y, beta: beta - (1 / _curvature(X, beta)) @ _slope(X, y, beta),
            "You divide by the Hessian's entries one by one, which is not its inverse. There is a "
            "linear system to solve.",
            also=[lambda X, y, beta: beta - _slope(X, y, beta) / _curvature(X, beta)],
        ),
        Mistake(
            "wrong-weights",
            lambda X, y, beta: _weighted_step(X, y, beta, logistic),
            "The Hessian's weights have only one of their two factors. Each is the slope of the "
            "sigmoid at that observation's score.",
            also=[lambda X, y, beta: _weighted_step(X, y, beta, _complement)],
        ),
        Mistake(
            "gradient-step",
            lambda X, y, beta: beta - _slope(X, y, beta),
            "This is a step of plain gradient descent. Newton's method also uses the curvature.",
            also=[lambda X, y, beta: beta - _slope(X, y, beta) * len(y)],
        ),
    ],
)

ADELIE = np.flatnonzero(BIRDS.species == "Adelie")


def _some_adelies(rng: Generator) -> dict[str, Any]:
    """Enough that no line separates the sexes. Never bill depth, which lesson 2 fits."""
    count = 2 * rng.integers(45, 66)
    start = 2 * rng.integers((len(ADELIE) - count) // 2 + 1)
    other = rng.choice(["bill_length_mm", "flipper_length_mm"])
    return {"start": start, "stop": start + count, "other": other}


def _rows(g: Any) -> tuple[int, ...]:
    return tuple(ADELIE[g.start : g.stop])


@functools.cache
def _mass_coefficient(rows: tuple[int, ...], *others: str, l2: float = 0) -> float:
    """By bare Newton steps, as a class needs hundreds of fits and `mlcore.fit` is thorough."""
    inputs = ["body_mass_kg", *others]
    A, y = _with_ones(BIRDS[inputs][list(rows)]), MALE[list(rows)]
    beta, penalty = np.zeros(1 + len(inputs)), np.diag([0] + [l2] * len(inputs))
    for _ in range(10):
        p = logistic(A @ beta)
        beta -= np.linalg.solve((A.T * p * (1 - p)) @ A + penalty, A.T @ (p - y) + penalty @ beta)
    return beta[1]


mass_coefficient = NumberExercise(
    id="mass_coefficient",
    lesson=8,
    givens=Givens(
        master={"start": 0, "stop": len(ADELIE), "other": "bill_length_mm"},
        draw=_some_adelies,
        show=lambda g: (
            f"Of the Adelie penguins, use the rows `[{g.start}:{g.stop}]`. "
            f"The second input is `{g.other}`."
        ),
    ),
    reference=lambda g: _mass_coefficient(_rows(g), g.other),
    places=2,
    mistakes=[
        Mistake(
            "default-penalty",
            lambda g: _mass_coefficient(_rows(g), g.other, l2=1),
            "That is scikit-learn's fit with its default penalty, which is not maximum likelihood.",
        ),
        Mistake(
            "second-input-left-out",
            lambda g: _mass_coefficient(_rows(g)),
            "That is the coefficient when mass is the only input. It changes once the second "
            "input is held fixed.",
        ),
        Mistake(
            "all-rows",
            lambda g: (
                _mass_coefficient(tuple(ADELIE), g.other) if len(_rows(g)) < len(ADELIE) else None
            ),
            "That fit uses every Adelie. Keep only your own rows.",
        ),
        Mistake(
            "all-species",
            lambda g: _mass_coefficient(tuple(range(len(MALE))), g.other),
            "That fit uses all three species.",
        ),
        Mistake(
            "female-as-one",
            lambda g: -_mass_coefficient(_rows(g), g.other),
            "That is the coefficient for the log odds of female.",
        ),
        Mistake(
            "standardised-units",
            lambda g: _mass_coefficient(_rows(g), g.other) * MEASURES[_rows(g), 0].std(),
            "That is per standard deviation of mass. Convert it back to per kilogram.",
        ),
        Mistake(
            "odds-ratio",
            lambda g: np.exp(_mass_coefficient(_rows(g), g.other)),
            "That is the odds ratio. The coefficient is on the scale of log odds.",
        ),
    ],
)
