"""Exercises on lesson 2."""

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
    NumberExercise,
    StandIn,
)
from autograde.exercises.common import MANY_STEPS, Array, Shape, logistic

AXIS = np.linspace(0.01, 0.99, 99)
MODEL = {"intercept": -5.16, "slope": 1.24}  # male on body mass in kg, for all the penguins


def _chances(rng: Generator, shape: Shape) -> Array:
    return rng.uniform(0.02, 0.98, shape).round(3)


def _near_the_ends(rng: Generator) -> list[Inputs]:
    # Multiples of 2⁻⁵², for which 1 − p, 2p − 1 and 1/p − 1 all keep their digits. So every
    # correct formula passes, and any epsilon shows.
    tiny = rng.integers(1, 100, 2) * 2.0**-52
    return [(np.array([tiny[0], rng.uniform(0.1, 0.4), 1 - tiny[1]]),)]


logit = FunctionExercise(
    id="logit",
    lesson=2,
    parameters=("p",),
    reference=mlcore.logit,
    warm_up=True,
    stand_in=StandIn("scipy.special.logit"),
    groups=[
        Group(
            "a row of probabilities",
            1,
            lambda rng: [(_chances(rng, n),) for n in (3, 6)],
            examples=[(np.array([0.5, 0.9]),)],
        ),
        Group("tables", 1, lambda rng: [(_chances(rng, s),) for s in [(2, 3), (2, 2, 2)]]),
        Group("probabilities very near 0 and 1", 1, _near_the_ends, extreme=True),
    ],
    tolerance=(1e-12, 1e-14),  # 1/p − 1 magnifies a rounding error fifty times at p = 0.98
    drawing=Drawing("curve", (AXIS,), AXIS, ("probability p", "logit(p)")),
    mistakes=[
        Mistake(
            "returns-odds",
            lambda p: p / (1 - p),
            "These are the odds, which are never negative. The logit goes one step further.",
        ),
        Mistake(
            "inverted-ratio",
            lambda p: np.log((1 - p) / p),
            "These are the log odds against. A probability above one half has a positive logit.",
        ),
        Mistake(
            "plus-in-odds",
            lambda p: np.log(p / (1 + p)),
            "Odds compare the chance that it happens with the chance that it does not. Dividing "
            "by one plus something is the way back, from odds to a probability.",
        ),
        Mistake(
            "wrong-base",
            lambda p: np.log10(p / (1 - p)),
            "The logit undoes an exponential of base e, so it needs the natural logarithm.",
            also=[lambda p: np.log2(p / (1 - p))],
        ),
        Mistake(
            "ratio-of-logs",
            lambda p: np.log(p) / np.log(1 - p),
            "The logarithm of a ratio is not the ratio of the logarithms.",
        ),
        Mistake(
            "log-of-top-only",
            lambda p: np.log(p) / (1 - p),
            "Only the top of the ratio is inside your logarithm. Check where its bracket closes.",
        ),
        Mistake(
            "log-probability",
            lambda p: np.log(p),
            "This is the logarithm of the probability. The logit is the logarithm of the odds.",
        ),
        Mistake(
            "denominator-not-bracketed",
            lambda p: np.log(p / 1 - p),
            "Every value is −∞, the logarithm of 0. What is left inside your logarithm once "
            "Python has done each division before any subtraction? Check the brackets.",
        ),
        Mistake(
            "reciprocal-for-inverse",
            lambda p: 1 / logistic(p),
            "This is 1 divided by the sigmoid. The inverse function is what undoes it.",
        ),
        Mistake(
            "epsilon-added",
            lambda p: np.log(p / (1 - p + 1e-12)),
            "A small number added for safety changes the answer near 0 and 1. No input here is "
            "exactly 0 or 1, so nothing needs protecting.",
            also=[
                lambda p: np.log(p / (1 - p + 1e-15)),
                lambda p: np.log(p / (1 - p + 1e-10)),
                lambda p: np.log(p / (1 - p + 1e-9)),
                lambda p: np.log(p / (1 - p + 1e-8)),
                lambda p: np.log(p / (1 - p) + 1e-12),
                lambda p: np.log((p + 1e-12) / (1 - p + 1e-12)),
            ],
        ),
        Mistake(
            "sigmoid-for-logit",
            lambda p: logistic(p),
            "This is the sigmoid, which goes from a score to a probability. The logit goes the "
            "other way.",
        ),
    ],
)


def _model(rng: Generator) -> dict[str, float]:
    """The odds are even at about 4 kg, as they are for real penguins."""
    slope = rng.integers(105, 200) / 100
    return {"intercept": round(-slope * rng.uniform(3.8, 4.6), 2), "slope": slope}


def _score(g: Any) -> str:
    return rf"The score is $z = {g.intercept:.2f} + {g.slope:.2f} \times \text{{mass in kg}}$."


odds_ratio = NumberExercise(
    id="odds_ratio",
    lesson=2,
    givens=Givens(
        master=MODEL | {"grams": 250},
        draw=lambda rng: _model(rng) | {"grams": rng.choice([150, 200, 250, 300, 400, 600, 750])},
        show=lambda g: f"{_score(g)} One bird is **{g.grams} g** heavier than the other.",
    ),
    reference=lambda g: (
        mlcore.odds(mlcore.sigmoid(g.intercept + g.slope * (4 + g.grams / 1000)))
        / mlcore.odds(mlcore.sigmoid(g.intercept + g.slope * 4))
    ),
    places=3,
    mistakes=[
        Mistake(
            "change-in-log-odds",
            lambda g: g.slope * g.grams / 1000,
            "That is what is added to the log odds. What does adding to a logarithm do to the "
            "odds themselves?",
        ),
        Mistake(
            "per-kilogram",
            lambda g: np.exp(g.slope),
            "That is the odds ratio for a whole kilogram, and the birds differ by less.",
        ),
        Mistake(
            "ratio-scaled-linearly",
            lambda g: np.exp(g.slope) * g.grams / 1000,
            "Odds ratios multiply: the ratios of several small steps must multiply up to one "
            "kilogram's. It is the log odds that can be divided into equal parts.",
            also=[lambda g: 1 + np.expm1(g.slope) * g.grams / 1000],
        ),
        Mistake(
            "inverted-ratio",
            lambda g: np.exp(-g.slope * g.grams / 1000),
            "That compares the lighter bird with the heavier. More mass raises the odds.",
        ),
        Mistake(
            "sigmoid-of-coefficient",
            lambda g: logistic(g.slope * g.grams / 1000),
            "The sigmoid turns a whole score into a probability. A change in the score is not a "
            "score, and an odds ratio is not a probability.",
        ),
    ],
)

mass_at_90 = NumberExercise(
    id="mass_at_90",
    lesson=2,
    givens=Givens(master=MODEL, draw=_model, show=_score),
    reference=lambda g: (mlcore.logit(0.9) - g.intercept) / g.slope,
    places=3,
    mistakes=[
        Mistake(
            "probability-as-score",
            lambda g: (0.9 - g.intercept) / g.slope,
            "At that mass the score is 0.9. First find the score whose probability is 0.9.",
        ),
        Mistake(
            "odds-as-score",
            lambda g: (9 - g.intercept) / g.slope,
            "At that mass the score equals the odds. A score is the logarithm of the odds.",
        ),
        Mistake(
            "returns-score",
            lambda g: np.log(9),
            "That is the right score. Now find the mass that gives it.",
        ),
        Mistake(
            "intercept-sign",
            lambda g: (np.log(9) + g.intercept) / g.slope,
            "The mass is negative. Mind the intercept's sign when it changes sides.",
        ),
        Mistake(
            "base-ten",
            lambda g: (np.log10(9) - g.intercept) / g.slope,
            "You have used the logarithm to base 10. Log odds are natural logarithms.",
        ),
        Mistake(
            "other-class",
            lambda g: (-np.log(9) - g.intercept) / g.slope,
            "At that mass it is female that has probability 0.9. The odds are upside down.",
        ),
        Mistake(
            "in-grams",
            lambda g: 1000 * (np.log(9) - g.intercept) / g.slope,
            "That is the mass in grams. Give it in kilograms, as the model has it.",
            also=[lambda g: round(1000 * (np.log(9) - g.intercept) / g.slope)],
        ),
        Mistake(
            "sum-not-bracketed",
            lambda g: np.log(9) - g.intercept / g.slope,
            "Only the intercept is divided by the coefficient. The whole sum needs brackets.",
        ),
    ],
)


def _ratios(low: float, high: float, rng: Generator) -> list[Inputs]:
    return [(_chances(rng, n), round(rng.uniform(low, high), 2)) for n in (3, 6)]


apply_odds_ratio = FunctionExercise(
    id="apply_odds_ratio",
    lesson=2,
    parameters=("p", "ratio"),
    reference=lambda p, ratio: mlcore.sigmoid(mlcore.logit(p) + np.log(ratio)),
    lends=("sigmoid", "logit"),
    groups=[
        Group(
            "ratios above 1",
            1,
            lambda rng: _ratios(1.5, 20, rng),
            examples=[(np.array([0.2, 0.5]), 4.0)],
        ),
        Group("ratios below 1", 1, lambda rng: _ratios(0.05, 0.8, rng)),
    ],
    tolerance=MANY_STEPS,
    drawing=Drawing("curve", (AXIS, 4.0), AXIS, ("probability before", "after, for a ratio of 4")),
    mistakes=[
        Mistake(
            "multiplies-probability",
            lambda p, ratio: p * ratio,
            "Your values come to the probabilities times the ratio, at least where that is below "
            "1. Is it the odds that you multiply? And on the way back to a probability, do you "
            "use the new odds throughout?",
            also=[lambda p, ratio: np.minimum(p * ratio, 1)],
        ),
        Mistake(
            "returns-odds",
            lambda p, ratio: ratio * p / (1 - p),
            "These are the new odds. Turn them back into a probability.",
        ),
        Mistake(
            "ratio-added-to-log-odds",
            lambda p, ratio: logistic(np.log(p / (1 - p)) + ratio),
            "A ratio of 1 should change nothing. What is added to the log odds is not the ratio "
            "itself.",
        ),
        Mistake(
            "ratio-times-log-odds",
            lambda p, ratio: logistic(np.log(p / (1 - p)) * ratio),
            "You multiply the log odds, which leaves p = ½ where it was. The ratio multiplies "
            "the odds.",
        ),
        Mistake(
            "sigmoid-of-odds",
            lambda p, ratio: logistic(ratio * p / (1 - p)),
            "The sigmoid takes log odds, and you have given it odds.",
        ),
        Mistake(
            "probability-taken-for-odds",
            lambda p, ratio: ratio * p / (1 + ratio * p),
            "The way back is right, but p was multiplied as if it were already odds.",
        ),
        Mistake(
            "returns-log-odds",
            lambda p, ratio: np.log(ratio * p / (1 - p)),
            "These are the new log odds. Turn them back into a probability.",
        ),
    ],
)


def _to_decide(low: float, high: float, rng: Generator) -> list[Inputs]:
    # Scores a quarter apart tell one cut-off from another, and none falls on the right one.
    threshold = round(rng.uniform(low, high), 2)
    grid = mlcore.logit(threshold).round(2) + np.arange(-19, 20, 2) / 8
    return [(rng.permutation(np.r_[grid, 0.1, -0.1, 0.4, -12, 12]).round(3), threshold)]


decide = FunctionExercise(
    id="decide",
    lesson=2,
    parameters=("z", "threshold"),
    reference=lambda z, threshold: mlcore.sigmoid(z) > threshold,
    lends=("sigmoid", "logit"),
    groups=[
        Group(
            "thresholds of ½ and above",
            1,
            lambda rng: _to_decide(0.85, 0.95, rng),
            examples=[(np.array([-1.0, 0.3, 0.6, 2.0]), 0.5)],
        ),
        Group("thresholds below ½", 1, lambda rng: _to_decide(0.05, 0.35, rng)),
    ],
    tolerance=(0, 0),
    mistakes=[
        Mistake(
            "score-against-probability",
            lambda z, threshold: (z > threshold).astype(int),
            "In effect the score is compared with the threshold, and they "
            "are on different scales: one is a score, and the other a probability.",
        ),
        Mistake(
            "threshold-ignored",
            lambda z, threshold: (z > 0).astype(int),
            "A score of 0 is the cut-off for a threshold of ½ only. Other thresholds have others.",
        ),
        Mistake(
            "sigmoid-on-wrong-side",
            lambda z, threshold: (z > logistic(threshold)).astype(int),
            "The threshold is already a probability, so the sigmoid does not belong on that side.",
        ),
        Mistake(
            "comparison-reversed",
            lambda z, threshold: (logistic(z) < threshold).astype(int),
            "The cut-off is in the right place, but the two decisions are swapped.",
        ),
        Mistake(
            "score-against-odds",
            lambda z, threshold: (z > threshold / (1 - threshold)).astype(int),
            "You compare a score with odds. A score is on the scale of log odds.",
        ),
        Mistake(
            "returns-probabilities",
            lambda z, threshold: logistic(z),
            "These are the probabilities. Each must still be compared with the threshold.",
        ),
        Mistake(
            "score-against-log-probability",
            lambda z, threshold: (z > np.log(threshold)).astype(int),
            "In effect you compare a score with the logarithm of a probability, or odds with a "
            "probability. A score is on the scale of log odds.",
        ),
        Mistake(
            "logit-of-score",
            lambda z, threshold: (np.log(z / (1 - z)) > threshold).astype(int),
            "The logit takes a probability, and you have given it a score, which is log odds "
            "already.",
        ),
    ],
)


evidence_steps = DerivationExercise(
    id="evidence_steps",
    lesson=2,
    start="sigma(a) sigma(b) / (sigma(a) sigma(b) + sigma(-a) sigma(-b))",
    ranges={"a": (-3, 3), "b": (-3, 3)},
    stages=[
        Form(
            "a step of working: the fraction divided through, or its sigmoids rewritten",
            ("a", "b", "exp", "log", "sigma", "tanh", "sinh", "cosh"),
        )
    ],
    form=Form("written with σ once, and no other function", ("sigma", "a", "b"), {"sigma": 1}),
    result="sigma(a + b)",
    mistakes=[
        Mistake(
            "exponents-multiplied",
            "sigma(a b)",
            "When two exponentials are multiplied, their exponents are not.",
        ),
        Mistake(
            "odds-inverted",
            "sigma(-a - b)",
            "This falls as the evidence grows. Check which way up σ(−a)/σ(a) is.",
        ),
        Mistake(
            "one-sign-lost",
            "sigma(a - b)",
            "The start is the same when a and b are swapped, and this line is not.",
            also=["sigma(b - a)"],
        ),
    ],
)
