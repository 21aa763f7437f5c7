"""Exercises on lesson 1."""

import numpy as np
import sympy as sp

import mlcore
from autograde.declare import DerivationExercise, Drawing, FunctionExercise, Group, Mistake
from coursekit import sigma
from coursekit.checks.derivation_check import Form

SCORES = np.linspace(-6, 6, 121)

sigmoid = FunctionExercise(
    id="sigmoid",
    lesson=1,
    parameters=("z",),
    reference=mlcore.sigmoid,
    groups=[
        Group("single numbers", 1, lambda rng: [(rng.uniform(-4, 4),)], examples=[(2.0,)]),
        Group("arrays", 1, lambda rng: [(rng.uniform(-6, 6, s).round(2),) for s in [3, (2, 3)]]),
    ],
    # (1 + tanh(z/2))/2 is a correct formula, and is off by up to 1e-16 however small the result.
    tolerance=(1e-12, 1e-15),
    drawing=Drawing("curve", (SCORES,), SCORES, ("score z", "σ(z)")),
    mistakes=[
        Mistake(
            "lost-minus-sign",
            lambda z: 1 / (1 + np.exp(z)),
            "Your curve falls as the score rises: it is σ(−z). Which way should the denominator "
            "move when z grows?",
        ),
    ],
)

z = sp.Symbol("z", real=True)

tanh_steps = DerivationExercise(
    id="tanh_steps",
    lesson=1,
    start=sp.tanh(z),
    ranges={z: (-3, 3)},
    form=Form("written with σ once, and no other function", ("sigma", "z"), {"sigma": 1}),
    mistakes=[
        Mistake(
            "score-not-doubled", 2 * sigma(z) - 1, "The range is right, but the slope at 0 is not."
        )
    ],
)
