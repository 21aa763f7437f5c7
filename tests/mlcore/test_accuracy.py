"""Every oracle here is a result of `mlcore.symbolic`, evaluated by mpmath."""

import functools

import mpmath
import numpy as np
import pytest
import sympy as sp

import mlcore
from mlcore import symbolic

pytestmark = pytest.mark.filterwarnings("error")

RNG = np.random.default_rng(0)
SIZES = 10.0 ** RNG.uniform(-323, 308, 300)
SCORES = np.concatenate([SIZES, -SIZES, RNG.uniform(-750, 750, 900), RNG.normal(0, 3, 1500), [0]])
SMALL = 10.0 ** RNG.uniform(-16, -1, 300)
PROBABILITIES = np.concatenate(
    [RNG.random(1500), 10.0 ** RNG.uniform(-323, 0, 400), 0.5 + SMALL, 0.5 - SMALL, 1 - SMALL]
)


@pytest.fixture(autouse=True)
def enough_digits():
    with mpmath.workdps(400):  # so that 1 − 1e-324 keeps its digits
        yield


def ulps(got, exact):
    return float(abs(mpmath.mpf(float(got)) - exact) / float(np.spacing(abs(float(exact)))))


def precise(variables, formula):
    function = sp.lambdify(variables, formula, "mpmath")
    return lambda *values: function(*(mpmath.mpf(float(value)) for value in values))


@pytest.mark.parametrize(
    ("function", "variable", "formula", "inputs"),
    [
        (mlcore.sigmoid, symbolic.z, symbolic.sigmoid(), SCORES),
        (
            mlcore.sigmoid_derivative,
            symbolic.z,
            symbolic.sigmoid_derivative().subs(symbolic.p, symbolic.sigmoid()),
            SCORES,
        ),
        (mlcore.log_sigmoid, symbolic.z, sp.log(symbolic.sigmoid()), SCORES),
        (mlcore.logit, symbolic.p, symbolic.logit(), PROBABILITIES),
        (mlcore.odds, symbolic.p, sp.exp(symbolic.logit()), PROBABILITIES),
    ],
    ids=["sigmoid", "sigmoid_derivative", "log_sigmoid", "logit", "odds"],
)
def test_within_four_ulp_over_the_whole_range(function, variable, formula, inputs):
    exact = precise([variable], formula)
    assert max(ulps(got, exact(x)) for x, got in zip(inputs, function(inputs), strict=True)) <= 4


@functools.cache
def formulas(classes):
    z, p = symbolic.scores(classes), symbolic.probabilities(classes)
    softmax = symbolic.shifted_softmax(classes)
    in_scores = dict(zip(p, softmax, strict=True))
    return {
        "softmax": precise(z, list(softmax)),
        "log_softmax": precise(z, list(softmax.applyfunc(sp.log))),
        "loss": precise(z, [symbolic.cross_entropy([z], [0])]),
        "jacobian": precise(z, list(symbolic.softmax_jacobian(classes).subs(in_scores))),
        "gradient": precise(z, list(symbolic.cross_entropy_gradient(classes, 0).subs(in_scores))),
    }


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("spread", [1e-9, 0.3, 5, 40, 370])
@pytest.mark.parametrize("offset", [0, -900, 1e9])
def test_rows_are_within_eight_ulp_plus_their_range(classes, spread, offset):
    for z in offset + np.random.default_rng(1).uniform(-spread, spread, (12, classes)):
        for name, got, factors in [
            ("softmax", mlcore.softmax(z), 1),
            ("log_softmax", mlcore.log_softmax(z), 1),
            ("loss", mlcore.cross_entropy(z, 0), 1),
            ("loss", mlcore.soft_cross_entropy(z, np.eye(classes)[0]), 1),
            ("gradient", mlcore.cross_entropy_gradient(z, 0), 1),
            ("jacobian", mlcore.softmax_jacobian(z), 2),  # a product of two probabilities
        ]:
            errors = map(ulps, np.ravel(got), formulas(classes)[name](*z))
            assert max(errors) <= factors * (8 + np.ptp(z)), (name, z)


@pytest.mark.parametrize("axis", [0, 1])
def test_many_classes_keep_the_bound_on_either_axis(axis):
    row = np.r_[0, np.full(49_999, -0.1)]
    z = np.ascontiguousarray(np.moveaxis([row, row], 1, axis))
    total = 1 + 49_999 * mpmath.exp(-0.1)
    assert ulps(mlcore.softmax(z, axis)[0, 0], 1 / total) <= 8
    assert ulps(mlcore.log_softmax(z, axis)[0, 0], -mpmath.log(total)) <= 8


@pytest.mark.parametrize("y", [0, 1, 0.25])
def test_binary_loss_and_gradient(y):
    p = symbolic.sigmoid()
    loss = symbolic.distribution_cross_entropy([y, 1 - y], [p, symbolic.sigmoid(-symbolic.z)])
    z = np.random.default_rng(2).uniform(-745, 745, 200)
    for function, formula in [
        (mlcore.binary_cross_entropy, loss),
        (mlcore.binary_cross_entropy_gradient, loss.diff(symbolic.z)),
    ]:
        exact = precise([symbolic.z], formula)
        assert max(map(ulps, function(z, np.full(200, y), "none"), map(exact, z))) <= 4


def test_the_reduction_gives_each_class_its_probability():
    z = np.array([-3.25, 30.5])
    exact = precise(symbolic.scores(2), list(symbolic.two_class_scores()))(*z)
    assert [-mlcore.softmax_to_sigmoid(z), mlcore.softmax_to_sigmoid(z)] == exact


def test_log_likelihood_is_the_logarithm_of_the_product():
    rows, labels = [symbolic.scores(3, "a"), symbolic.scores(3, "b")], [2, 0]
    z = np.array([[0.5, -1, 2], [3, 3.5, -7]])
    exact = precise([*rows[0], *rows[1]], symbolic.log_likelihood(rows, labels))(*z.ravel())
    assert ulps(mlcore.log_likelihood(z, labels), exact) <= 8
    assert ulps(mlcore.cross_entropy(z, labels), -exact / 2) <= 8


def test_kl_divergence_of_close_distributions():
    q = np.array([0.5 + 2**-20, 0.5 - 2**-20])
    exact = sum(mpmath.log(mpmath.mpf(0.5) / x) / 2 for x in q)
    assert mlcore.kl_divergence([0.5, 0.5], q) == pytest.approx(float(exact), rel=1e-9, abs=0)
