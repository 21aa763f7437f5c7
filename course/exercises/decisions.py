"""Exercises on the first half of lesson 9: costs, and counting errors."""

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
)
from autograde.exercises.common import MANY_STEPS, Array, distributions, labels

cutoff_steps = DerivationExercise(
    id="cutoff_steps",
    lesson=9,
    start="log(t / (1 - t))",
    ranges={"a": (0.5, 9), "b": (0.5, 9)},
    names=["t := a / (a + b)"],
    stages=[
        Form(
            "written with a and b in place of one t or both, before a + b cancels",
            ("t", "a", "b", "log"),
            needs=("a", "b"),
        )
    ],
    form=Form("written with log, a once and b once", ("log", "a", "b"), {"a": 1, "b": 1}),
    result="log(a / b)",
    mistakes=[
        Mistake(
            "costs-swapped",
            "log(b / a)",
            "Costly false alarms should raise the cut-off, and here they lower it.",
        ),
        Mistake("logarithm-lost", "a / b", "These are the odds at the threshold, not the score."),
        Mistake(
            "ratio-of-logs",
            "log(a) / log(b)",
            "The logarithm of a ratio is not the ratio of the logarithms.",
        ),
    ],
)

inspect_above = NumberExercise(
    id="inspect_above",
    lesson=9,
    givens=Givens(
        master={"needless": 20, "missed": 500, "caught": 120},
        draw=lambda rng: {
            "needless": 5 * rng.integers(2, 13),
            "missed": 50 * rng.integers(6, 19),
            "caught": 10 * rng.integers(8, 21),
        },
        show=lambda g: (
            f"""
            | | Ship | Inspect |
            |---|--:|--:|
            | The part is sound | 0 | {g.needless} |
            | The part is faulty | {g.missed} | {g.caught} |
        """
        ),
    ),
    # What a wrong decision costs, over and above the right one for the same part.
    reference=lambda g: mlcore.decision_threshold(g.needless - 0, g.missed - g.caught),
    places=4,
    mistakes=[
        Mistake(
            "right-decision-taken-as-free",
            lambda g: g.needless / (g.needless + g.missed),
            "That would be right if catching a faulty part cost nothing. Write down both "
            "expected costs, with all four entries.",
        ),
        Mistake(
            "costs-swapped",
            lambda g: (g.missed - g.caught) / (g.missed - g.caught + g.needless),
            "That is the probability that the part is sound. Costly misses make the threshold low.",
        ),
        Mistake(
            "odds-for-probability",
            lambda g: g.needless / (g.missed - g.caught),
            "Those are the odds at the threshold, and not its probability. Is the cost for a "
            "sound part weighted by 1 − p?",
        ),
        Mistake(
            "one-half",
            lambda g: 0.5,
            "One half makes the fewest errors, but here the two errors cost different amounts.",
        ),
    ],
)


def _choices(rng: Generator, classes: int, actions: int) -> list[Inputs]:
    """Every action is the best for some row, never by a tie, and not for the obvious reason."""
    while True:
        p, costs = distributions(rng, (30, classes)), rng.integers(0, 20, (classes, actions))
        expected = np.sort(p @ costs)
        best = (p @ costs).argmin(axis=1)
        obvious = [p.argmax(axis=1), costs[p.argmax(axis=1)].argmin(axis=1)]
        varied = len(set(best)) == actions and all((best != rule).any() for rule in obvious)
        if varied and (expected[:, 1] > expected[:, 0]).all():
            return [(p, costs.astype(float))]


min_cost_decision = FunctionExercise(
    id="min_cost_decision",
    lesson=9,
    parameters=("p", "costs"),
    reference=mlcore.min_cost_decision,
    groups=[
        Group(
            "an action for each class",
            2,
            lambda rng: _choices(rng, 2, 2) + _choices(rng, 3, 3),
            examples=[(np.array([[0.95, 0.05], [0.8, 0.2]]), np.array([[0.0, 1], [9, 0]]))],
        ),
        Group("other numbers of actions", 1, lambda rng: _choices(rng, 3, 4) + _choices(rng, 4, 2)),
    ],
    tolerance=(0, 0),
    mistakes=[
        Mistake(
            "costs-ignored",
            lambda p, costs: p.argmax(axis=1),
            "The most probable class is the best choice only when all errors cost the same.",
        ),
        Mistake(
            "costs-transposed",
            lambda p, costs: (p @ costs.T).argmin(axis=1),
            "You read the table the wrong way round. Its rows are what is true, and its columns "
            "what you do.",
        ),
        Mistake(
            "greatest-cost",
            lambda p, costs: (p @ costs).argmax(axis=1),
            "You choose the action that costs the most.",
        ),
        Mistake(
            "cost-for-action",
            lambda p, costs: (p @ costs).min(axis=1),
            "This is what the best action costs. The answer is which action it is.",
        ),
        Mistake(
            "decides-class-first",
            lambda p, costs: costs[p.argmax(axis=1)].argmin(axis=1),
            "You settle on the most probable class and act as if it were certain. A less likely "
            "class can still dominate the expected cost.",
        ),
        Mistake(
            "returns-expected-costs",
            lambda p, costs: p @ costs,
            "These are the expected costs of all the actions. Each row needs the index of its "
            "best one.",
        ),
    ],
)


def _outcomes(rng: Generator, classes: int, occurring: int) -> list[Inputs]:
    """Class 0 is taken for class 1 more often than the reverse, so the table is not symmetric."""
    y = np.r_[labels(rng, 24, occurring), 0, 0]
    decided = np.r_[labels(rng, 24, occurring), 1, 1]
    return [(y, np.where(y == 1, np.maximum(decided, 1), decided), classes)]


def _counts(y: Array, decided: Array, classes: int) -> Array:
    counts = np.zeros((classes, classes), dtype=int)
    np.add.at(counts, (y, decided), 1)
    return counts


confusion_matrix = FunctionExercise(
    id="confusion_matrix",
    lesson=9,
    parameters=("y", "decided", "classes"),
    reference=mlcore.confusion_matrix,
    groups=[
        Group(
            "every class occurs",
            1,
            lambda rng: _outcomes(rng, 2, 2) + _outcomes(rng, 3, 3),
            examples=[(np.array([0, 0, 0, 1]), np.array([0, 1, 1, 1]), 2)],
        ),
        Group("a class never occurs", 1, lambda rng: _outcomes(rng, 4, 3)),
    ],
    tolerance=(0, 0),
    mistakes=[
        Mistake(
            "both-bugs-remain",
            lambda y, decided, classes: _counts(decided, y, classes).clip(max=1),
            "The values are those of the given code: no count gets past 1, and rows and columns "
            "are swapped. Work the smallest case by hand.",
        ),
        Mistake(
            "repeats-counted-once",
            lambda y, decided, classes: _counts(y, decided, classes).clip(max=1),
            "No count is above 1, so a pair that occurs twice gains only once. That happens with "
            "`=`, with a matrix product of True and False, and with `+=` on arrays of indices, "
            "which reads all the old values first.",
        ),
        Mistake(
            "transposed",
            lambda y, decided, classes: _counts(decided, y, classes),
            "The counts are right, but your rows are the decisions. They should be the truth.",
        ),
        Mistake(
            "whole-arrays-in-the-loop",
            lambda y, decided, classes: len(y) * _counts(y, decided, classes).clip(max=1),
            "Every pair that occurs is counted n times. Does each round of a loop index with the "
            "whole arrays, and not with one observation?",
        ),
        Mistake(
            "size-from-data",
            lambda y, decided, classes: _counts(y, decided, y.max() + 1),
            "A class that never occurs still has a row and a column. Take the size from `classes`.",
        ),
        Mistake(
            "all-pairs-counted",
            lambda y, decided, classes: np.outer(
                *(np.bincount(x, minlength=classes) for x in (y, decided))
            ),
            "Every label is paired with every decision, so the counts add up to n². Each "
            "observation pairs only its own two.",
        ),
    ],
)


def _ranked(rng: Generator, n: int, levels: int) -> Inputs:
    """Probabilities that favour the positives, who are a third of the observations."""
    y = rng.permutation(np.arange(n) % 3 == 0).astype(int)
    rank = (y + rng.normal(size=n)).argsort().argsort()
    return (1 + rank * levels // n) / 64, y


def _thresholds(rng: Generator, offset: float) -> list[Inputs]:
    cases = [_ranked(rng, n, n) for n in (12, 30)]
    return [(p, y, np.sort(rng.choice(p, 7, replace=False)) + offset) for p, y in cases]


def _reference_rates(p: Array, y: Array, thresholds: Array) -> tuple[Array, Array]:
    tables = np.array([mlcore.confusion_matrix(y, p > threshold, 2) for threshold in thresholds])
    false_positive, true_positive = (tables[:, :, 1] / tables.sum(axis=2)).T
    return false_positive, true_positive


def _above(p: Array, thresholds: Array) -> Array:
    return (p[:, None] > thresholds).sum(axis=0)


def _rates(p: Array, y: Array, thresholds: Array) -> list[Array]:
    return [_above(p[y == k], thresholds) / np.sum(y == k) for k in (0, 1)]


roc_points = FunctionExercise(
    id="roc_points",
    lesson=9,
    parameters=("p", "y", "thresholds"),
    reference=_reference_rates,
    groups=[
        Group(
            "thresholds between the probabilities",
            2,
            lambda rng: _thresholds(rng, -1 / 128),
            examples=[
                (np.array([0.1, 0.6, 0.8]), np.array([0, 0, 1]), np.array([0.5, 0.7])),
                (np.array([0.1, 0.6, 0.8]), np.array([0, 0, 1]), np.array([0.7, 0.05, 0.5])),
            ],
        ),
        Group("thresholds equal to a probability", 1, lambda rng: _thresholds(rng, 0)),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "rates-swapped",
            lambda p, y, thresholds: _rates(p, y, thresholds)[::-1],
            "Both rates are right, and in the other order.",
        ),
        Mistake(
            "divided-by-everyone",
            lambda p, y, thresholds: [_above(p[y == k], thresholds) / len(y) for k in (0, 1)],
            "You divide by all the observations. Each rate is a share of one true class.",
        ),
        Mistake(
            "divided-by-decisions",
            lambda p, y, cuts: [_above(p[y == k], cuts) / _above(p, cuts) for k in (0, 1)],
            "You divide by the number of positive decisions, which gives the precision. Each "
            "rate is a share of one true class.",
        ),
        Mistake(
            "false-share-of-decisions",
            lambda p, y, cuts: (_above(p[y == 0], cuts) / _above(p, cuts), _rates(p, y, cuts)[1]),
            "The false positives are divided by the number of positive decisions. Their rate is "
            "a share of the true negatives and false positives: all whose label is 0.",
        ),
        Mistake(
            "counts-for-rates",
            lambda p, y, thresholds: [_above(p[y == k], thresholds) for k in (0, 1)],
            "These are counts. A rate lies between 0 and 1.",
        ),
        Mistake(
            "threshold-included",
            lambda p, y, thresholds: _rates(p, y, thresholds - 1e-9),
            "A probability equal to the threshold counts as positive here. The statement says "
            "strictly above.",
        ),
        Mistake(
            "specificity",
            lambda p, y, thresholds: (1 - _rates(p, y, thresholds)[0], _rates(p, y, thresholds)[1]),
            "The first result is the share of negatives that are decided rightly, the "
            "specificity. The false positive rate is the share that are not.",
        ),
        Mistake(
            "complement-of-a-rate",
            lambda p, y, thresholds: (1 - _rates(p, y, thresholds)[1], _rates(p, y, thresholds)[1]),
            "One minus the true positive rate is the share of positives that are missed. False "
            "positives are counted among the negatives.",
        ),
    ],
)


def _wins(p: Array, y: Array, tie: float) -> float:
    lead = p[y == 1][:, None] - p[y == 0]
    return np.mean((lead > 0) + tie * (lead == 0))


def _wins_in_order(p: Array, y: Array, tie: float) -> float:
    return np.mean([(a > b) + tie * (a == b) for a, b in zip(p[y == 1], p[y == 0], strict=False)])


def _count_of_wins(p: Array, y: Array, tie: float) -> float:
    return _wins(p, y, tie) * y.sum() * (1 - y).sum()


def _tied(rng: Generator) -> list[Inputs]:
    """The classes share their lowest value, so some pair is always a tie."""
    cases = [_ranked(rng, n, n // 4) for n in (15, 30, 45)]
    return [(np.r_[p, 1 / 64, 1 / 64], np.r_[y, 0, 1]) for p, y in cases]


roc_auc = FunctionExercise(
    id="roc_auc",
    lesson=9,
    parameters=("p", "y"),
    reference=mlcore.roc_auc,
    groups=[
        Group(
            "no ties",
            2,
            lambda rng: [_ranked(rng, n, n) for n in (9, 30, 45)],
            examples=[(np.array([0.1, 0.2, 0.3, 0.4, 0.9]), np.array([0, 1, 0, 0, 1]))],
        ),
        Group("ties", 1, _tied),
    ],
    tolerance=MANY_STEPS,
    mistakes=[
        Mistake(
            "ties-not-halved",
            lambda p, y: _wins(p, y, 0),
            "A tied pair counts as a whole win or a whole loss here. It is worth half.",
            also=[lambda p, y: _wins(p, y, 1)],
        ),
        Mistake(
            "ties-dropped",
            lambda p, y: _wins(p, y, 0) / (_wins(p, y, 0) + _wins(-p, y, 0)),
            "Tied pairs are left out of the count altogether. Each is a pair, and is worth half.",
        ),
        Mistake(
            "classes-swapped",
            lambda p, y: _wins(-p, y, 0.5),
            "This is the chance that the negative is ranked above the positive.",
            also=[lambda p, y: _wins(-p, y, 0), lambda p, y: _wins(-p, y, 1)],
        ),
        Mistake(
            "divided-by-all-pairs",
            lambda p, y: _wins(p, y, 0.5) * y.mean() * (1 - y.mean()),
            "You divide by n². Only pairs of one positive and one negative are compared.",
        ),
        Mistake(
            "accuracy-for-area",
            lambda p, y: np.mean((p > 0.5) == y),
            "This is the accuracy at one threshold. The area depends only on the ranking.",
        ),
        Mistake(
            "wins-not-divided-by-pairs",
            lambda p, y: _count_of_wins(p, y, 0.5) / len(y),
            "The count of wins is not divided by the right number, which is that of the pairs of "
            "one positive and one negative.",
            also=[
                lambda p, y: _count_of_wins(p, y, 0.5),
                lambda p, y: _count_of_wins(p, y, 0.5) / (len(y) * (len(y) - 1) / 2),
                lambda p, y: _count_of_wins(p, y, 0) / (len(y) * (len(y) - 1) / 2),
                lambda p, y: _count_of_wins(p, y, 1) / (len(y) * (len(y) - 1) / 2),
                lambda p, y: _count_of_wins(p, y, 0) / len(y),
                lambda p, y: _count_of_wins(p, y, 1) / len(y),
            ],
        ),
        Mistake(
            "paired-in-order",
            lambda p, y: _wins_in_order(p, y, 0.5),
            "Each positive meets only one negative here. It must be compared with all of them.",
            also=[lambda p, y: _wins_in_order(p, y, 0), lambda p, y: _wins_in_order(p, y, 1)],
        ),
        Mistake(
            "losses-subtracted",
            lambda p, y: 2 * _wins(p, y, 0.5) - 1,
            "A lost pair counts as −1 here, and a tie as 0. They are worth nothing and a half.",
        ),
        Mistake(
            "losses-count-half",
            lambda p, y: (1 + _wins(p, y, 0)) / 2,
            "A lost pair earns a half here, as a tie does. It is worth nothing.",
        ),
        Mistake(
            "ties-broken-by-order",
            lambda p, y: _wins(p.argsort().argsort(), y, 0),
            "Equal probabilities get different ranks here, so a tie is won or lost by its place "
            "in the array. It is worth half.",
            also=[lambda p, y: _wins(p.argsort(kind="stable").argsort(), y, 0)],
        ),
        Mistake(
            "means-compared",
            lambda p, y: p[y == 1].mean() - p[y == 0].mean(),
            "This is the gap between the classes' mean probabilities. The area depends only on "
            "which of each pair is higher.",
        ),
        Mistake(
            "one-threshold",
            lambda p, y: _wins(1.0 * (p > 0.5), y, 0.5),
            "The probabilities are turned into decisions first, which loses their ranking. "
            "Compare them as they are.",
        ),
    ],
)
