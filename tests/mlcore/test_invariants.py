import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

import mlcore as m

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def scores(shape, reach=30):
    return arrays(float, shape, elements=st.floats(-reach, reach))


def labels(classes):
    return arrays(int, 3, elements=st.integers(0, classes - 1))


@seeded
@given(st.floats(-700, 5))
def test_logit_inverts_sigmoid(z):
    assert m.logit(m.sigmoid(z)) == pytest.approx(z, rel=1e-13, abs=1e-15)


@seeded
@given(scores((3, 4), 1e300))
def test_probabilities_sum_to_one(z):
    assert_allclose(m.softmax(z).sum(axis=1), 1, rtol=1e-15)
    assert_allclose(m.sigmoid(z) + m.sigmoid(-z), 1, rtol=1e-15)


@seeded
@given(scores((3, 4)), st.floats(-100, 100))
def test_a_shift_or_a_pin_changes_nothing(z, shift):
    assert_allclose(m.softmax(z + shift), m.softmax(z), rtol=1e-13)
    assert_allclose(m.softmax(m.pin_class(z, 1, axis=1)), m.softmax(z), rtol=1e-13)
    assert_allclose(m.logsumexp(z + shift), m.logsumexp(z) + shift, atol=1e-13)


@seeded
@given(scores(3, 700), labels(2))
def test_two_classes_equal_binary(z, y):
    pair = m.sigmoid_to_softmax(z)
    assert_allclose(m.softmax_to_sigmoid(pair), z, rtol=0)
    assert_allclose(m.softmax(pair)[:, 1], m.sigmoid(z), rtol=1e-15)
    assert_allclose(m.cross_entropy(pair, y), m.binary_cross_entropy(z, y), rtol=1e-15)
    assert_allclose(
        m.cross_entropy_gradient(pair, y)[:, 1], m.binary_cross_entropy_gradient(z, y), rtol=1e-15
    )


def differences(function, z, h=1e-5):
    nudges = h * np.eye(z.size).reshape(-1, *z.shape)
    return np.array([(function(z + d) - function(z - d)) / (2 * h) for d in nudges])


@seeded
@given(scores((3, 4), 8), labels(4), st.sampled_from(["mean", "sum"]))
def test_gradients_equal_finite_differences(z, y, reduction):
    for loss, gradient, at, target in [
        (m.cross_entropy, m.cross_entropy_gradient, z, y),
        (m.binary_cross_entropy, m.binary_cross_entropy_gradient, z[:, 0], y / 3),
    ]:
        numeric = differences(lambda s, f=loss, t=target: f(s, t, reduction), at)
        assert_allclose(gradient(at, target, reduction).ravel(), numeric, atol=1e-8)
    assert_allclose(m.softmax_jacobian(z[0]), differences(m.softmax, z[0]), atol=1e-9)


@seeded
@given(scores(4), scores(4))
def test_cross_entropy_is_entropy_plus_divergence(a, b):
    p, q = m.softmax(a), m.softmax(b)
    total = m.entropy(p) + m.kl_divergence(p, q)
    assert_allclose(
        [m.distribution_cross_entropy(p, q), m.soft_cross_entropy(b, p)], total, atol=1e-13
    )
