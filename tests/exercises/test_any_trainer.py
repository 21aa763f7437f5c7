"""A trainer's verdict depends on whether it is right, and never on its random numbers."""

import dataclasses

import numpy as np
import pytest

from coursekit.checks.notebook import run
from coursekit.data import load_digits
from tests.classroom import DECLARED
from tests.exercises.conftest import SECRETS, frozen, topics

(ANSWERS,) = (topic for topic in topics() if "TRAINERS" in topic)
RIGHT, WRONG = ANSWERS["TRAINERS"], ANSWERS["WRONG_TRAINERS"]


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_trainer_loses_points(name):
    for secret in SECRETS:
        assert run(frozen("train_classifier", secret), {"train_classifier": WRONG[name]}).share < 1


def test_no_shuffle_comes_near_the_edge_of_a_tolerance():
    """Where the order matters at all, the edge is eight standard deviations away."""
    train = RIGHT["a permutation"]
    for case in frozen("train_classifier", "one").cases:
        errors = np.array([train(*case.inputs[:-1], seed) for seed in range(60)]) - case.expected
        assert (abs(errors.mean(axis=0)) + 8 * errors.std(axis=0) < case.atol).all(), case.group


@pytest.mark.parametrize("name", ["dealt like cards", "one shuffle for every epoch"])
def test_the_digits_have_one_answer_whoever_trains(name):
    X, y = load_digits()
    labels = y[:100].copy()
    labels[::3] = y[1000:1034]
    rates = np.linspace(0.25, 0, 400)
    tables = [RIGHT[name](X[:100], labels, 10, 50, rates, l2, 7) for l2 in (0.001, 0.02, 0.3)]

    def loss(beta, start):
        return ANSWERS["with_one_hot"](X[start : start + 80], y[start : start + 80], beta, 0)[0]

    exercise = dataclasses.replace(DECLARED.exercises["digits_losses"], mistakes=[])
    for _, g in zip(range(64), exercise.givens.draws(exercise.id, "one"), strict=False):
        pairs = [(loss(beta, g["valid"]), loss(beta, g["test"])) for beta in tables]
        tuned_on_test = min(pairs, key=lambda pair: pair[1])
        check = exercise.variant(g).freeze()
        assert run(check, {exercise.id: min(pairs)}).passed
        assert not run(check, {exercise.id: tuned_on_test}).passed
