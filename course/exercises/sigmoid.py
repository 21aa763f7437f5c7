"""Exercises on lesson 1."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

import mlcore
from autograde.declare import (
    DerivationExercise,
    Drawing,
    Form,
    FunctionExercise,
    Givens,
    Group,
    Inputs,
    Mistake,
    StandIn,
)
from autograde.exercises.common import MANY_STEPS, arrays, logistic, scores

AXIS = np.linspace(-6, 6, 121)
SMALL = [(np.array([0.0, 2.0]),)]

sigmoid = FunctionExercise(
    id="sigmoid",
    lesson=1,
    parameters=("z",),
    reference=mlcore.sigmoid,
    warm_up=True,
    stand_in=StandIn("scipy.special.expit"),
    groups=[
        Group("a row of scores", 1, arrays(3, 6), examples=SMALL),
        Group("tables of scores", 1, arrays((2, 3), (2, 2, 2))),
        Group(
            "scores up to ±1000",
            1,
            lambda rng: [(scores(rng, 7) + [-990, -700, -20, 0, 20, 700, 990],)],
            extreme=True,
        ),
    ],
    # (1 + tanh(z/2))/2 is a correct formula, and is off by up to 1e-16 however small the result.
    tolerance=(1e-13, 5e-16),
    drawing=Drawing("curve", (AXIS,), AXIS, ("score z", "σ(z)")),
    mistakes=[
        Mistake(
            "lost-minus-sign",
            lambda z: 1 / (1 + np.exp(z)),
            "Your curve falls as the score rises: it is σ(−z). Is a sign lost, or, if you choose "
            "between two forms, have they changed places?",
        ),
        Mistake(
            "denominator-not-bracketed",
            lambda z: 1 / 1 + np.exp(-z),
            "Your values are the denominator alone, so they are above 1. Is all of it being "
            "divided by? Without brackets, division comes before addition.",
        ),
        Mistake(
            "math-exp-on-array",
            lambda z: 1 / (1 + math.exp(-z)),
            "Something here wants one number and was given an array. The `math` module's "
            "functions do; NumPy's work on every entry at once.",
        ),
        Mistake(
            "branches-on-array",
            lambda z: 1 / (1 + np.exp(-z)) if z >= 0 else np.exp(z) / (1 + np.exp(z)),
            "Something needs one yes or no, as `if` and Python's `max` do, and an array gives one "
            "for each entry. Use a formula that needs no choice, or choose entry by entry.",
        ),
        Mistake(
            "overflows-to-nan",
            lambda z: np.exp(z) / (1 + np.exp(z)),
            "For a large score, the top and the bottom of your ratio both overflow, and ∞/∞ is "
            "NaN. The sigmoid has another form, which overflows harmlessly there.",
        ),
        Mistake(
            "minus-in-denominator",
            lambda z: 1 / (1 - np.exp(-z)),
            "Your function blows up at z = 0. The denominator is a total of two positive "
            "weights, so nothing in it is subtracted.",
        ),
        Mistake(
            "forms-mixed",
            lambda z: np.exp(z) / (1 + np.exp(-z)),
            "You have the top of one form of the sigmoid and the bottom of the other. In each "
            "form, the numerator is one of the denominator's two terms.",
        ),
        Mistake(
            "one-inside-exponential",
            lambda z: 1 / np.exp(1 - z),
            "The 1 has slipped inside the exponential. It is the other class's weight, and is "
            "added after exponentiating.",
        ),
        Mistake(
            "rounded-e",
            lambda z: 1 / (1 + 2.718**-z),
            "The values are close, but e has been rounded. NumPy has the exponential function "
            "itself, right to 16 digits.",
            also=[
                lambda z: 1 / (1 + 2.7**-z),
                lambda z: 1 / (1 + 2.71**-z),
                lambda z: 1 / (1 + 2.72**-z),
                lambda z: 1 / (1 + 2.7183**-z),
                lambda z: 1 / (1 + 2.71828**-z),
            ],
        ),
        Mistake(
            "wrong-base",
            lambda z: 1 / (1 + 10.0**-z),
            "The shape is right and the steepness is not. The sigmoid's exponential has base e.",
            also=[lambda z: 1 / (1 + 2.0**-z)],
        ),
        Mistake(
            "softmax-for-sigmoid",
            lambda z: np.exp(z) / np.exp(z).sum(),
            "Your values sum to 1, so the scores compete with one another. The sigmoid treats "
            "each score alone.",
        ),
        Mistake(
            "one-left-out",
            lambda z: np.exp(z),
            "This is an exponential alone, which has no ceiling. A probability is one weight's "
            "share of a total of two.",
            also=[lambda z: np.exp(-z)],
        ),
        Mistake(
            "tanh-for-sigmoid",
            lambda z: np.tanh(z),
            "This is tanh, which runs from −1 to 1. A probability runs from 0 to 1, and is ½ at a "
            "score of 0.",
        ),
    ],
)

sigmoid_derivative = FunctionExercise(
    id="sigmoid_derivative",
    lesson=1,
    parameters=("z",),
    reference=mlcore.sigmoid_derivative,
    warm_up=True,
    lends=("sigmoid",),
    groups=[
        Group("a row of scores", 1, arrays(3, 6), examples=SMALL),
        Group("tables of scores", 1, arrays((2, 3), (2, 2, 2))),
        Group(
            "scores up to ±30",
            1,
            lambda rng: [(scores(rng, 5) + [-26, -12, 0, 12, 26],)],
            extreme=True,
        ),
    ],
    tolerance=(1e-13, 1e-15),  # 1 − σ(z) is off by 1e-16 however small it is
    drawing=Drawing("curve", (AXIS,), AXIS, ("score z", "σ′(z)")),
    mistakes=[
        Mistake(
            "score-for-probability",
            lambda z: z * (1 - z),
            "The rule p(1 − p) is about the probability p, and your argument is the score z. "
            "There is a step between them.",
        ),
        Mistake(
            "one-factor-missing",
            lambda z: 1 - logistic(z),
            "This is 1 − σ(z), which is near 1 for very negative scores, where the sigmoid is "
            "flat. The slope has a second factor that vanishes there.",
        ),
        Mistake(
            "slope-of-tanh",
            lambda z: 1 - logistic(z) ** 2,
            "One minus the square is the rule for tanh. The sigmoid's slope vanishes at both ends.",
        ),
        Mistake(
            "returns-sigmoid",
            lambda z: logistic(z),
            "This is the sigmoid's height. Its slope falls back to 0 for large scores.",
        ),
        Mistake(
            "one-factor-is-score",
            lambda z: logistic(z) * (1 - z),
            "One of your two factors uses the score where it needs the probability.",
            also=[lambda z: z * (1 - logistic(z))],
        ),
        Mistake(
            "complement-inside",
            lambda z: logistic(z) * logistic(1 - z),
            "σ(1 − z) is not 1 − σ(z). The complement is taken of the probability.",
        ),
        Mistake(
            "factor-not-bracketed",
            lambda z: logistic(z) * 1 - logistic(z),
            "The result is always 0, so something cancels itself. Multiplication comes before "
            "subtraction: does each factor have the brackets that it needs?",
        ),
        Mistake(
            "inner-derivative-missing",
            lambda z: 1 / (1 + np.exp(-z)) ** 2,
            "This is ±σ(z)². The chain rule also multiplies by the derivative of the denominator.",
            also=[lambda z: -1 / (1 + np.exp(-z)) ** 2],
        ),
        Mistake(
            "slope-negative",
            lambda z: -np.exp(-z) / (1 + np.exp(-z)) ** 2,
            "The sigmoid rises, so its slope is positive. The chain rule brings in two minus "
            "signs, and you have kept one.",
        ),
        Mistake(
            "sigmoid-applied-twice",
            lambda z: logistic(logistic(z)) * (1 - logistic(logistic(z))),
            "The sigmoid has been applied twice, so this is the slope at σ(z) and not at z.",
        ),
        Mistake(
            "finite-difference",
            lambda z: (logistic(z + 1e-5) - logistic(z)) / 1e-5,
            "These slopes are measured over a small step, so they are only close. The statement "
            "asks for the exact formula.",
            also=[
                lambda z: (logistic(z + 1e-6) - logistic(z)) / 1e-6,
                lambda z: (logistic(z + 1e-5) - logistic(z - 1e-5)) / 2e-5,
                lambda z: (logistic(z + 1e-6) - logistic(z - 1e-6)) / 2e-6,
            ],
        ),
        Mistake(
            "sigmoid-taken-last",
            lambda z: logistic(z * (1 - z)),
            "The rule p(1 − p) is applied to the score, and the sigmoid after it. The probability "
            "comes first.",
        ),
    ],
)


def _model(rng: Generator, n: int, d: int) -> Inputs:
    return scores(rng, (n, d), 2), rng.uniform(0.3, 2), scores(rng, d, 2)


predict_probability = FunctionExercise(
    id="predict_probability",
    lesson=1,
    parameters=("X", "intercept", "coef"),
    reference=lambda X, intercept, coef: mlcore.sigmoid(intercept + X @ coef),
    lends=("sigmoid",),
    groups=[
        Group(
            "one input",
            1,
            lambda rng: [_model(rng, 4, 1)],
            examples=[(np.array([[0.0], [1.0]]), -1.0, np.array([3.0]))],
        ),
        Group("several inputs", 2, lambda rng: [_model(rng, *s) for s in [(3, 2), (3, 3), (2, 5)]]),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "returns-scores",
            lambda X, intercept, coef: intercept + X @ coef,
            "These are the scores. They still have to become probabilities.",
        ),
        Mistake(
            "intercept-left-out",
            lambda X, intercept, coef: logistic(X @ coef),
            "The intercept is not used, so inputs of zero would always give one half.",
        ),
        Mistake(
            "intercept-outside-sigmoid",
            lambda X, intercept, coef: logistic(X @ coef) + intercept,
            "The intercept is part of the score. Added afterwards, it can push a probability "
            "out of [0, 1].",
        ),
        Mistake(
            "products-not-summed",
            lambda X, intercept, coef: logistic(intercept + X * coef),
            "You have a number for each input of each row. `*` multiplies entry by entry; a "
            "score also adds up its row's products.",
        ),
        Mistake(
            "intercept-counted-d-times",
            lambda X, intercept, coef: logistic((intercept + X * coef).sum(axis=1)),
            "The intercept is added to each product before the sum, so it counts d times.",
        ),
        Mistake(
            "sums-whole-table",
            lambda X, intercept, coef: logistic(intercept + np.sum(X * coef)),
            "All the rows have been added into one score. Each observation needs its own.",
        ),
        Mistake(
            "first-input-only",
            lambda X, intercept, coef: logistic(intercept + X[:, 0] * coef[0]),
            "Only the first input counts here. A score has a term for each of the d inputs.",
        ),
        Mistake(
            "sigmoid-before-sum",
            lambda X, intercept, coef: logistic(intercept + X * coef).sum(axis=1),
            "Each input is given a sigmoid of its own. The products are added into one score "
            "first.",
            also=[lambda X, intercept, coef: logistic(intercept + X * coef).mean(axis=1)],
        ),
    ],
)

ONE_SIGMOID = Form("written with σ once, and no other function", ("sigma", "z"), {"sigma": 1})


def _by(factor: int) -> str:
    return "" if factor == 1 else str(factor)


def _tanh(g: Any) -> str:
    return f"{_by(g.a)} tanh({_by(g.k)}z)".strip()


tanh_steps = DerivationExercise(
    id="tanh_steps",
    lesson=1,
    givens=Givens(
        master={"a": 1, "k": 1},
        draw=lambda rng: {"a": rng.integers(2, 26), "k": rng.integers(2, 5)},
        show=lambda g: rf"Start from ${_by(g.a)}\tanh({_by(g.k)}z)$, typed as `{_tanh(g)}`.",
    ),
    start=_tanh,
    ranges={"z": (-3, 3)},
    stages=[
        Form(
            "written with exponentials or sinh and cosh, and with no tanh",
            ("z", "exp", "sinh", "cosh", "sigma"),
        )
    ],
    form=ONE_SIGMOID,
    working=[lambda g: f"{g.a} (1 - e^(-{2 * g.k}z)) / (1 + e^(-{2 * g.k}z))"],
    result=lambda g: f"{2 * g.a} sigma({2 * g.k}z) - {g.a}",
    mistakes=[
        Mistake(
            "score-not-doubled",
            lambda g: f"{2 * g.a} sigma({g.k}z) - {g.a}",
            "The range is right, but the slope at 0 is not. Look again at the exponents.",
        ),
        Mistake(
            "range-not-stretched",
            lambda g: f"{g.a} sigma({2 * g.k}z)",
            "A sigmoid runs from 0 to 1, and tanh from −1 to 1. A term of the numerator is lost.",
        ),
        Mistake(
            "not-shifted",
            lambda g: f"{2 * g.a} sigma({2 * g.k}z)",
            "The height is right, but tanh(0) is 0 and this is not.",
        ),
    ],
)


def _u(g: Any) -> str:
    """The score inside the softplus."""
    shift = f" {'+' if g.b > 0 else '-'} {abs(g.b)}" if g.b else ""
    return f"{'' if g.k == 1 else g.k}z{shift}"


def _softplus(g: Any) -> str:
    return f"diff(log(1 + e^({_u(g)})), z)"


softplus_steps = DerivationExercise(
    id="softplus_steps",
    lesson=1,
    givens=Givens(
        master={"k": 1, "b": 0},
        draw=lambda rng: {"k": rng.integers(2, 8), "b": rng.choice([-1, 1]) * rng.integers(1, 7)},
        show=lambda g: rf"Differentiate $\log(1 + e^{{{_u(g)}}})$: start from `{_softplus(g)}`.",
    ),
    start=_softplus,
    ranges={"z": (-3, 3)},
    stages=[
        Form(
            "a step of working: the chain rule applied, or the logarithm rewritten",
            ("z", "exp", "log", "sigma", "tanh", "cosh", "sinh", "diff"),
        )
    ],
    form=ONE_SIGMOID,
    working=[lambda g: f"{g.k} e^({_u(g)}) / (1 + e^({_u(g)}))"],
    result=lambda g: f"{g.k} sigma({_u(g)})",
    mistakes=[
        Mistake(
            "chain-rule-missing",
            lambda g: f"sigma(-({_u(g)}))",
            "This falls as z grows, and the slope rises. Either the chain rule's inner "
            "derivative is missing, or a sign was lost in naming the sigmoid.",
            also=[lambda g: f"{g.k} sigma(-({_u(g)}))"],
        ),
        Mistake(
            "coefficient-lost",
            lambda g: f"sigma({_u(g)})" if g.k != 1 else None,
            "The exponent has a slope of its own, and the chain rule makes that a factor.",
        ),
        Mistake(
            "differentiated-twice",
            lambda g: f"{g.k**2} sigma({_u(g)}) (1 - sigma({_u(g)}))",
            "This is the slope of the sigmoid. You have differentiated once too often.",
        ),
    ],
)
