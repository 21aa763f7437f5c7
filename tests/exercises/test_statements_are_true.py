"""What a statement promises is so, and the method that it rules out loses points."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from autograde.course.drawing import draw_variants
from autograde.course.version_1 import as_in_version_1
from coursekit.checks.notebook import run
from coursekit.data import load_digits, load_penguins
from tests.classroom import DECLARED


@pytest.mark.parametrize(
    ("last", "fault"),
    [
        ("log(1 + e^z) - z sigma(z)", "gives inf at z = 1000"),
        ("-z sigma(z) - log(sigma(-z))", "gives inf at z = 1000"),
        ("log(1 + e^-z) + z (1 - e^z/(1 + e^z))", "gives nan at z = 1000"),
        ("-log(sigma(z)^sigma(z) sigma(-z)^sigma(-z))", "a function in an exponent"),
        ("log((1 + e^-z) e^(z sigma(-z)))", "a function in an exponent"),
    ],
)
def test_an_entropy_that_overflows_or_only_joins_the_logarithms_is_unfinished(last, fault):
    exercise = DECLARED.exercises["entropy_steps"]
    lines = [
        exercise.start,
        "sigma(z) log(1 + e^-z) + sigma(-z) log(1 + e^z) # why",
        f"{last} # so",
    ]
    answer = {exercise.id: "\n= ".join(lines)}
    verdict = run(exercise.freeze("one"), answer)
    assert (verdict.share, verdict.mistake) == (0.5, "unfinished")
    assert fault in verdict.problem
    assert run(as_in_version_1(exercise).freeze("one"), answer).passed


def test_the_penalty_on_the_mean_is_that_on_the_total_divided_by_n():
    exercise, birds = DECLARED.exercises["penalised_gradient"], load_penguins()
    X, y = birds[["body_mass_kg", "bill_depth_mm"]], (birds.sex == "male").astype(int)
    model = LogisticRegression(C=1 / (len(y) * 0.1), solver="newton-cholesky", tol=1e-12).fit(X, y)
    best = np.append(model.intercept_, model.coef_)
    assert exercise.reference(X, y, best, 0.1) == pytest.approx(0, abs=1e-9)

    def as_in_lesson_8(X, y, beta, l2):
        A = np.column_stack([np.ones(len(X)), X])
        return (A.T @ (1 / (1 + np.exp(-A @ beta)) - y) + l2 * np.r_[0, beta[1:]]) / len(y)

    verdict = run(exercise.freeze("one"), {exercise.id: as_in_lesson_8})
    assert verdict.share == 0
    assert "Lesson 8 added it to the total" in verdict.hint


def test_choosing_the_model_on_test_rows_fails_in_every_variant():
    exercise = DECLARED.exercises["digits_result"]
    X, y = load_digits()
    X, y = X[np.isin(y, [3, 5, 8, 9])], y[np.isin(y, [3, 5, 8, 9])]
    models = [
        LogisticRegression(C=C, solver="newton-cholesky", tol=1e-8).fit(X[:300], y[:300])
        for C in exercise.givens.master["choices"]
    ]
    forecasts = [model.predict_proba(X) for model in models]
    classes = np.unique(y, return_inverse=True)[1]

    def chosen_on(rows):
        return min(forecasts, key=lambda p: -np.log(p[np.arange(len(y)), classes][rows]).mean())

    for givens in [exercise.givens.master, *draw_variants(exercise, "one")]:
        own = slice(500 + givens["start"], 500 + givens["stop"])
        check, verdicts = exercise.variant(givens).freeze(), []
        for rows in (slice(300, 500), slice(500, None), own):
            p = chosen_on(rows)[own]
            answer = np.mean(p.argmax(axis=1) == classes[own]), log_loss(y[own], p)
            verdicts.append(run(check, {exercise.id: answer}))
        assert [verdict.share for verdict in verdicts] == [1, 0, 0]
        assert {verdict.mistake for verdict in verdicts[1:]} == {"chosen-on-test-data"}


def test_penguins_are_picked_as_from_a_table():
    penguins = load_penguins()
    adelies = penguins[penguins["species"] == "Adelie"]
    assert (len(penguins), len(adelies), set(adelies.species)) == (333, 146, {"Adelie"})
    first_two = [[3.75, 39.1], [3.8, 39.5]]
    for rows in (slice(2), [0, 1], np.arange(2), [True, True] + [False] * 144):
        assert adelies[rows][["body_mass_kg", "bill_length_mm"]].tolist() == first_two
    assert [bird.sex for bird in adelies[:2]] == ["male", "female"]
    with pytest.raises(KeyError, match="no column body_mass_g; choose from .*body_mass_kg"):
        penguins["body_mass_g"]
