"""anes96_stata_table.csv holds Stata 11's estimates, as recorded in statsmodels' tests."""

import csv
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from statsmodels.datasets import anes96
from statsmodels.discrete.discrete_model import MNLogit

import mlcore
from coursekit.data import load_digits, load_penguins

pytestmark = pytest.mark.filterwarnings("error")

BIRDS = load_penguins()
BILLS = np.column_stack([BIRDS.bill_length_mm, BIRDS.bill_depth_mm])
MEASURES = np.column_stack([BILLS, BIRDS.flipper_length_mm, BIRDS.body_mass_kg])


def test_published_fit_of_sex_on_mass():
    model = mlcore.fit(MEASURES[:, 3:], BIRDS.sex)
    assert [model.intercept[1].round(6), model.coef[1, 0].round(6)] == [-5.162542, 1.239819]
    assert [model.intercept_se[1].round(4), model.coef_se[1, 0].round(4)] == [0.7244, 0.1727]


def test_published_three_class_likelihood():
    assert round(mlcore.fit(BILLS, BIRDS.species).log_likelihood, 6) == -23.889384


def test_published_stata_table():
    data = anes96.load_pandas()
    X = data.exog.astype(np.float32)  # as Stata stores its data
    model = mlcore.fit(X, data.endog)
    assert round(model.log_likelihood, 9) == -1461.922747312
    with Path(__file__).with_name("anes96_stata_table.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 36
    estimates = np.column_stack([model.coef, model.intercept])[1:].ravel()
    errors = np.column_stack([model.coef_se, model.intercept_se])[1:].ravel()
    for value, row in zip(estimates, rows, strict=True):
        last_digit = 10.0 ** -len(row["coef"].partition(".")[2])
        assert abs(value - float(row["coef"])) < last_digit
    # The table prints ten decimals, but statsmodels too agrees with it only to nine.
    assert_allclose(errors, [float(row["se"]) for row in rows], rtol=0, atol=5e-10)
    theirs = MNLogit(data.endog, X.astype(float).assign(const=1.0)).fit(disp=False)
    assert_allclose(errors, theirs.bse.to_numpy().T.ravel(), rtol=0, atol=1e-12)


@pytest.mark.parametrize("classes", [2, 10])
def test_agrees_with_scikit_learn_on_digits(classes):
    X, y = load_digits()
    X, y = X[y < classes], y[y < classes]
    theirs = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(X, y)
    ours = mlcore.fit(X, y, l2=2, reference=-1)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-9)
    assert not ours.coef[-1].any() and ours.intercept[-1] == 0


@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e200, 0), ([1e9, 1e-9], 0), (1, 1e7)])
def test_units_do_not_matter(scale, offset):
    plain, scaled = (mlcore.fit(X, BIRDS.species) for X in (BILLS, BILLS * scale + offset))
    assert_allclose(scaled.coef * scale, plain.coef, rtol=1e-7)
    assert_allclose(scaled.coef_se * scale, plain.coef_se, rtol=1e-7)


@pytest.mark.parametrize("outlier", [1e3, 1e6])
def test_an_outlier_on_its_own_side_changes_nothing(outlier):
    mass = MEASURES[:, 3:]
    model = mlcore.fit(np.vstack([mass, [outlier]]), [*BIRDS.sex, "male"])
    assert model.coef[1, 0].round(6) == 1.239819


def test_classes_that_barely_overlap_are_fitted():
    X, y = np.array([[-2], [-1], [1e-5], [-1e-5], [1], [2]]), np.array([0, 0, 0, 1, 1, 1])
    residuals = mlcore.fit(X, y).predict_proba(X)[:, 1] - y
    assert_allclose(residuals @ X, 0, atol=1e-14)


def test_columns_follow_classes_whatever_the_order_of_labels():
    model = mlcore.fit(BILLS[::-1], BIRDS.species[::-1].tolist(), reference=1)
    assert_array_equal(
        model.classes[model.predict_proba(BILLS).argmax(axis=1)], model.predict(BILLS)
    )
    assert (model.predict(BILLS) == BIRDS.species).mean() > 0.95


def test_no_inputs_gives_the_log_odds():
    assert_allclose(mlcore.fit(np.empty((4, 0)), [1, 1, 1, 0]).intercept, [0, np.log(3)])


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0], [1], [2], [3]], [0, 0, 1, 1]),
        ([[-1], [0], [0], [1]], [0, 0, 1, 1]),
        ([[0.1], [0.3], [0.3], [0.3], [0.7]], [0, 0, 1, 1, 1]),
        (MEASURES, BIRDS.species == "Gentoo"),
        (MEASURES[:, 1:], BIRDS.species),  # Gentoo apart; the other two overlap
        (np.column_stack([BILLS, np.arange(333) == 7]), BIRDS.sex),  # a category seen once
    ],
)
def test_separation_is_an_error_that_a_penalty_cures(X, y):
    with pytest.raises(mlcore.SeparationError, match="l2"):
        mlcore.fit(X, y)
    assert np.isfinite(mlcore.fit(X, y, l2=1e-4).coef_se).all()


@pytest.mark.parametrize(
    "extra", [BILLS @ [0.3, -7.1], BILLS[:, 0] + 1e9, np.full(333, 0.1), np.zeros(333)]
)
@pytest.mark.parametrize("dtype", [float, np.float32])
def test_collinearity_is_an_error_that_a_penalty_cures(extra, dtype):
    X = np.column_stack([BILLS, extra]).astype(dtype)
    with pytest.raises(mlcore.CollinearityError, match="2"):
        mlcore.fit(X, BIRDS.sex)
    assert np.isfinite(mlcore.fit(X, BIRDS.sex, l2=1).coef).all()


@pytest.mark.parametrize(
    ("X", "y", "options", "cause"),
    [
        ([[0], [np.nan]], [0, 1], {}, "NaN"),
        ([[0], [1]], ["a", np.nan], {}, "missing label"),
        ([[0], [1]], [1, 1], {}, "one class"),
        ([[0], [1]], [0, 1, 1], {}, "shapes"),
        ([0, 1], [0, 1], {}, "reshape"),
        (np.empty((0, 1)), [], {}, "no rows"),
        ([[0], [1]], [0, 1], {"l2": -1}, "l2"),
        ([[0], [1]], ["a", "b"], {"reference": "a"}, "index"),
        ([[0], [1]], [0, 1], {"l2": 1e-300}, "converge"),
    ],
)
def test_bad_input_names_its_cause(X, y, options, cause):
    with pytest.raises(ValueError, match=cause):
        mlcore.fit(X, y, **options)
