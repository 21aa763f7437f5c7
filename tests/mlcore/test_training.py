import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression

from mlcore import loss_and_gradient, sgd_epoch

RNG = np.random.default_rng(0)
X, Y, BETA = RNG.normal(size=(5, 2)), np.array([0, 2, 1, 2, 2]), RNG.normal(size=(4, 3))


def objective(X, y, beta, l2):
    """From the definition, one number at a time."""
    total = 0
    for x, label in zip(X.tolist(), y, strict=True):
        weights = [mpmath.exp(row[0] + mpmath.fdot(row[1:], x)) for row in beta]
        total -= mpmath.log(weights[label] / sum(weights))
    return total / len(y) + l2 * sum(w**2 for row in beta for w in row[1:]) / 2


def slopes(X, y, beta, l2):
    def slope(index):
        nudge = np.zeros(beta.shape, dtype=object)
        nudge[index] = 1
        return mpmath.diff(lambda h: objective(X, y, beta.astype(object) + nudge * h, l2), 0)

    return np.array([slope(index) for index in np.ndindex(beta.shape)], float).reshape(beta.shape)


@pytest.mark.parametrize(("scale", "l2"), [(1, 0), (1, 0.3), (500, 0.01)])
def test_the_loss_and_its_gradient_are_the_definitions(scale, l2):
    loss, gradient = loss_and_gradient(X, Y, scale * BETA, l2)
    assert_allclose(loss, float(objective(X, Y, scale * BETA, l2)), rtol=1e-13)
    assert_allclose(gradient, slopes(X, Y, scale * BETA, l2), rtol=1e-11, atol=1e-13)


def test_an_epoch_steps_through_the_order_and_keeps_the_short_batch():
    expected, start = BETA, BETA.copy()
    for batch in ([3, 0], [4, 1], [2]):
        expected = expected - 0.7 * slopes(X[batch], Y[batch], expected, 0.2)
    assert_allclose(sgd_epoch(X, Y, start, [3, 0, 4, 1, 2], 2, 0.7, 0.2), expected, rtol=1e-12)
    assert_array_equal(start, BETA)


def test_falling_rates_reach_scikit_learns_fit():
    rng = np.random.default_rng(1)
    inputs, y, beta = rng.normal(size=(30, 2)), rng.integers(3, size=30), np.zeros((3, 3))
    for rate in np.geomspace(1, 0.01, 200):
        beta = sgd_epoch(inputs, y, beta, rng.permutation(30), 10, rate, l2=0.1)
    model = LogisticRegression(C=1 / (30 * 0.1), tol=1e-10).fit(inputs, y)
    assert_allclose(beta, np.column_stack([model.intercept_, model.coef_]), atol=2e-3)


def test_float32_stays_and_huge_weights_cost_nothing_without_a_penalty():
    narrow = X.astype(np.float32), Y, BETA.astype(np.float32)
    results = *loss_and_gradient(*narrow, np.float64(1)), sgd_epoch(*narrow, [0], 1, np.float64(1))
    assert {result.dtype for result in results} == {np.dtype(np.float32)}
    assert loss_and_gradient([[1]], [0], [[0, 1e200], [0, 0]])[0] == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": X[:, 0]}, r"X must have shape \(n, d\)"),
        ({"y": Y[:, None]}, "shapes do not match"),
        ({"y": Y + 2}, "the label 4 is too large"),
        ({"beta": BETA.T}, r"beta must have shape \(C, 3\)"),
        *(({"order": order}, "order must list") for order in ([], [5], [-1], [0.0], [True], 3)),
        *(({"size": size}, "size must be") for size in (0, 2.5)),
        *(({"rate": rate}, "rate must be") for rate in (-1, np.nan)),
        ({"l2": -1}, "l2 must be"),
    ],
)
def test_bad_input_is_named(change, message):
    arguments = {"X": X, "y": Y, "beta": BETA, "order": range(5), "size": 2, "rate": 1}
    with pytest.raises(ValueError, match=message):
        sgd_epoch(**arguments | change)
