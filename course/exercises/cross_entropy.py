"""Exercises on lesson 5."""

from typing import Any

import numpy as np
from numpy.random import Generator

import mlcore
from autograde.declare import (
    DerivationExercise,
    Form,
    FunctionExercise,
    Givens,
    Group,
    Inputs,
    Mistake,
    NumberExercise,
    StandIn,
)
from autograde.exercises.common import A_FEW_STEPS, Array, distributions


def _birds(rng: Generator) -> dict[str, Array]:
    tenths = rng.choice([1, 2, 3, 4, 6, 7, 8, 9], 4, replace=False)
    return {"p": tenths / 10, "male": rng.permutation([0, 0, 1, 1])}


def _show_birds(g: Any) -> str:
    return f"""
        | Bird | A | B | C | D |
        |---|---|---|---|---|
        | Probability of male | {" | ".join(map(str, g.p))} |
        | Sex | {" | ".join("male" if male else "female" for male in g.male)} |
    """


def _seen(g: Any) -> Array:
    return np.where(g.male, g.p, 1 - g.p)


four_birds = NumberExercise(
    id="four_birds",
    lesson=5,
    givens=Givens(
        master={"p": [0.9, 0.4, 0.7, 0.2], "male": [1, 0, 0, 1]}, draw=_birds, show=_show_birds
    ),
    reference=lambda g: mlcore.log_likelihood(mlcore.logit(g.p), g.male),
    places=3,
    mistakes=[
        Mistake(
            "labels-ignored",
            lambda g: np.log(g.p).sum(),
            "You have used the probability of male for every bird. The likelihood takes the "
            "probability of what was seen.",
        ),
        Mistake(
            "zeros-left-out",
            lambda g: (g.male * np.log(g.p)).sum(),
            "Only the males are counted. A label of 0 is evidence too.",
        ),
        Mistake("no-logarithm", lambda g: _seen(g).prod(), "That is the likelihood itself."),
        Mistake(
            "mean-for-sum",
            lambda g: np.log(_seen(g)).mean(),
            "Up to its sign, that is per bird. The log-likelihood belongs to all four together.",
            also=[lambda g: -np.log(_seen(g)).mean()],
        ),
        Mistake(
            "probabilities-added",
            lambda g: np.log(_seen(g).sum()),
            "The probabilities of independent events multiply. It is their logarithms that add.",
        ),
    ],
)


def _shares(g: Any) -> Array:
    return g.counts / g.counts.sum()


baseline_loss = NumberExercise(
    id="baseline_loss",
    lesson=5,
    givens=Givens(
        master={"counts": [146, 68, 119]},
        draw=lambda rng: {"counts": 10 * rng.choice(np.arange(2, 21), 3, replace=False)},
        show=lambda g: "**{}** Adelie, **{}** Chinstrap and **{}** Gentoo.".format(*g.counts),
    ),
    reference=lambda g: mlcore.entropy(_shares(g)),
    places=3,
    mistakes=[
        Mistake(
            "uniform-guess",
            lambda g: np.log(3),
            "That is the cost of giving each species a third. Knowing which are common does "
            "a little better.",
        ),
        Mistake(
            "species-not-weighted",
            lambda g: -np.log(_shares(g)).mean(),
            "The mean is over birds, not species, so a common species counts more often.",
        ),
        Mistake(
            "sum-for-mean",
            lambda g: -g.counts @ np.log(_shares(g)),
            "That is the total over all the birds. The loss is the mean.",
        ),
        Mistake(
            "error-rate",
            lambda g: 1 - _shares(g).max(),
            "That is how often the commonest species is the wrong guess. Cross-entropy judges "
            "probabilities, not guesses.",
        ),
    ],
)


def _with_a_zero(p: Array) -> Array:
    return np.insert(p, 1, 0, axis=-1)


def _plogq(p: Array, q: Array) -> Array:
    return np.where(p > 0, p * np.log(q), 0)


entropy = FunctionExercise(
    id="entropy",
    lesson=5,
    parameters=("p",),
    reference=mlcore.entropy,
    stand_in=StandIn("scipy.stats.entropy", {"axis": -1}),
    groups=[
        Group(
            "ordinary rows",
            2,
            lambda rng: [(distributions(rng, s),) for s in [(2, 3), (4, 4), (5, 2)]],
            examples=[(np.array([[0.5, 0.5]]),)],
        ),
        Group(
            "probabilities of 0",
            1,
            lambda rng: [(_with_a_zero(distributions(rng, (3, 3))),)],
            extreme=True,
        ),
    ],
    tolerance=A_FEW_STEPS,
    mistakes=[
        Mistake(
            "lost-minus-sign",
            lambda p: _plogq(p, p).sum(axis=1),
            "Entropy is never negative, but the logarithm of a probability is.",
        ),
        Mistake(
            "zero-times-infinity",
            lambda p: -(p * np.log(p)).sum(axis=1),
            "In floating point 0 × log 0 is NaN, though its limit is 0. No zero may reach the "
            "logarithm, or else its term must be replaced afterwards.",
        ),
        Mistake(
            "in-bits",
            lambda p: -_plogq(p, p).sum(axis=1) / np.log(2),
            "These entropies are in bits. The course uses natural logarithms.",
        ),
        Mistake(
            "rows-added-together",
            lambda p: -_plogq(p, p).sum(),
            "You return one number for the whole table. Each row is a distribution of its own. "
            "Does a sum have no axis, or has a mask such as `p[p > 0]` flattened the rows?",
        ),
        Mistake(
            "not-weighted",
            lambda p: -np.log(p).mean(axis=1),
            "Every class counts alike here. Entropy weights each surprise by how often it comes.",
            also=[lambda p: -np.log(p).sum(axis=1)],
        ),
        Mistake(
            "epsilon-in-logarithm",
            lambda p: -(p * np.log(p + 1e-12)).sum(axis=1),
            "A small number inside the logarithm avoids NaN, but makes every term slightly "
            "wrong. Only the zeros need special care.",
            also=[
                lambda p: -(p * np.log(p + 1e-10)).sum(axis=1),
                lambda p: -(p * np.log(p + 1e-9)).sum(axis=1),
                lambda p: -(p * np.log(p + 1e-8)).sum(axis=1),
            ],
        ),
    ],
)


def _pairs_with_zeros(rng: Generator) -> list[Inputs]:
    """p rules out a class, and then both do; in the last, q all but rules out one that p allows."""
    p, q = (_with_a_zero(distributions(rng, (2, 3))) for _ in range(2))
    return [(p, distributions(rng, (2, 4))), (p, q), (distributions(rng, (2, 4)), q + 1e-200)]


kl_divergence = FunctionExercise(
    id="kl_divergence",
    lesson=5,
    parameters=("p", "q"),
    reference=mlcore.kl_divergence,
    lends=("entropy",),
    groups=[
        Group(
            "ordinary rows",
            2,
            lambda rng: [(distributions(rng, s), distributions(rng, s)) for s in [(2, 3), (4, 4)]],
            examples=[(np.array([[0.5, 0.5]]), np.array([[0.25, 0.75]]))],
        ),
        Group("probabilities of 0, or nearly", 1, _pairs_with_zeros, extreme=True),
    ],
    tolerance=A_FEW_STEPS,
    mistakes=[
        Mistake(
            "arguments-swapped",
            lambda p, q: _plogq(q, q / p).sum(axis=1),
            "This is KL(Q ‖ P). The divergence is not symmetric: the average is taken under the "
            "true distribution.",
        ),
        Mistake(
            "cross-entropy-for-divergence",
            lambda p, q: -_plogq(p, q).sum(axis=1),
            "This is the cross-entropy, which is not 0 when Q equals P. The divergence is only "
            "the extra cost.",
        ),
        Mistake(
            "ratio-inverted",
            lambda p, q: _plogq(p, q / p).sum(axis=1),
            "These values have the wrong sign: a divergence is never negative. Check which way up "
            "the ratio is, and whether a minus sign belongs in front.",
        ),
        Mistake(
            "entropy-added",
            lambda p, q: -(_plogq(p, q) + _plogq(p, p)).sum(axis=1),
            "You add the entropy to the cross-entropy, which already includes it.",
        ),
        Mistake(
            "zero-times-infinity",
            lambda p, q: (p * np.log(p / q)).sum(axis=1),
            "A class that P rules out should add nothing, whatever Q says. In floating point it "
            "adds NaN, which survives a multiplication by 0 and is not even equal to `np.nan`. "
            "Keep such zeros from the logarithm, or replace their terms.",
        ),
        Mistake(
            "entropies-subtracted",
            lambda p, q: (_plogq(p, p) - _plogq(q, q)).sum(axis=1),
            "This is a difference of two entropies. In the divergence, both logarithms are "
            "weighted by P.",
        ),
        Mistake(
            "ratio-of-logs",
            lambda p, q: np.where(p > 0, p * np.log(p) / np.log(q), 0).sum(axis=1),
            "The logarithm of a ratio is not the ratio of the logarithms.",
        ),
        Mistake(
            "rows-added-together",
            lambda p, q: _plogq(p, p / q).sum(),
            "You return one number for the whole table. Each pair of rows has a divergence of its "
            "own. A mask of True and False flattens a table, as does a sum with no axis.",
        ),
    ],
)


entropy_steps = DerivationExercise(
    id="entropy_steps",
    lesson=5,
    start="-sigma(z) log(sigma(z)) - sigma(-z) log(sigma(-z))",
    ranges={"z": (-3, 3)},
    stages=[
        Form(
            "a step of working: the logarithms split, joined or rewritten",
            ("z", "exp", "log", "sigma", "tanh", "sinh", "cosh"),
        )
    ],
    form=Form(
        "written with log only once and no function in an exponent, and finite at z = 1000",
        ("z", "sigma", "exp", "log"),
        {"log": 1},
        plain_exponents=True,  # or joining the two logarithms, a^a b^b, would be the whole answer
        finite_at={"z": 1000},
    ),
    result="log(1 + e^-z) + z sigma(-z)",
    mistakes=[
        Mistake(
            "sign-of-score",
            "log(1 + e^z) + z sigma(z)",
            "This grows without limit, but a confident model has an entropy near 0. Check the "
            "sign of the term that has z as a factor.",
            also=["log(1 + e^-z) - z sigma(-z)"],
        ),
        Mistake(
            "weight-lost",
            "log(1 + e^z) - z",
            "This is the loss for one of the labels. In the entropy, each label's loss is weighted "
            "by its probability.",
            also=["log(1 + e^-z) + z"],
        ),
    ],
)


LOG_TOTAL = "log(e^z_0 + e^z_1 + e^z_2)"

uniform_kl_steps = DerivationExercise(
    id="uniform_kl_steps",
    lesson=5,
    start="(log(1 / (3 p_0)) + log(1 / (3 p_1)) + log(1 / (3 p_2))) / 3",
    ranges=dict.fromkeys(("z_0", "z_1", "z_2"), (-3, 3)),
    names=[f"p_{k} := e^z_{k} / (e^z_0 + e^z_1 + e^z_2)" for k in range(3)],
    stages=[
        Form(
            "written with the logarithms split or joined, or with each probability written out",
            ("p_0", "p_1", "p_2", "z_0", "z_1", "z_2", "exp", "log"),
        )
    ],
    form=Form(
        "written with log, the scores, and exp at most three times",
        ("exp", "log", "z_0", "z_1", "z_2"),
        {"exp": 3},
    ),
    result="log(e^z_0 + e^z_1 + e^z_2) - (z_0 + z_1 + z_2) / 3 - log(3)",
    mistakes=[
        Mistake(
            "entropy-left-out",
            f"{LOG_TOTAL} - (z_0 + z_1 + z_2) / 3",
            "This is the cross-entropy. With three equal scores the divergence must be 0, so a "
            "constant is missing.",
        ),
        Mistake(
            "constant-sign",
            f"{LOG_TOTAL} - (z_0 + z_1 + z_2) / 3 + log(3)",
            "The constant has the wrong sign: the logarithm of a third is negative.",
        ),
        Mistake(
            "total-counted-once",
            f"({LOG_TOTAL} - z_0 - z_1 - z_2) / 3 - log(3)",
            "The logarithm of the denominator comes once from each of the three classes.",
        ),
    ],
)
