import math
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal

import mlcore as m

pytestmark = pytest.mark.filterwarnings("error")

LOG2, TINY = math.log(2), 4.248354255291589e-18
NO_LIMIT = [[-inf, -inf], [inf, inf], [nan, 0], [inf, nan]]


@pytest.mark.parametrize(
    ("function", "arguments", "expected"),
    [
        (m.sigmoid, [-720.0], 2.0322308024e-313),
        (m.sigmoid, [[-inf, inf, nan]], [0, 1, nan]),
        (m.sigmoid_derivative, [[40, -inf, inf]], [TINY, 0, 0]),
        (m.log_sigmoid, [[-inf, inf]], [-inf, 0]),
        (m.logit, [0.4999999999999], -3.999023334699814e-13),
        (m.logit, [[0, 1, nan, 5e-324]], [-inf, inf, nan, -1074 * LOG2]),
        (m.logsumexp, [[0, -40]], TINY),
        (m.logsumexp, [[-1, 1]], 1.1269280110429725),
        (m.logsumexp, [NO_LIMIT], [-inf, inf, nan, nan]),
        (m.log_softmax, [[0, -40]], [-TINY, -40]),
        (m.log_softmax, [[[inf, 0], *NO_LIMIT]], [[0, -inf]] + [[nan, nan]] * 4),
        (m.softmax, [[[inf, 0], *NO_LIMIT]], [[1, 0]] + [[nan, nan]] * 4),
        (m.softmax, [[-inf, 0, 0]], [0, 0.5, 0.5]),
        (m.softmax, [[1e308, -1e308]], [1, 0]),
        (m.softmax, [np.array([127, -128], np.int8)], [1, math.exp(-255)]),
        (m.softmax, [np.empty((0, 3))], np.empty((0, 3))),
        (m.softmax_jacobian, [[inf, 0]], [[0, 0], [0, 0]]),
        (m.softmax_to_sigmoid, [[[-inf, 0], [inf, inf]]], [inf, nan]),
        (m.pin_class, [[-inf, 3, 1]], [-inf, 2, 0]),
        (m.binary_cross_entropy, [[-inf, inf, inf], [0, 1, 0], "none"], [0, 0, inf]),
        (m.binary_cross_entropy, [[1e308, 1e308], [0, 0]], 1e308),
        (m.binary_cross_entropy_gradient, [[-inf, inf], [1, 1], "sum"], [-1, 0]),
        (m.cross_entropy, [[[-inf, 0], [-inf, 0], [nan, 0]], [1, 0, 1], "none"], [0, inf, nan]),
        (m.cross_entropy_gradient, [[[-inf, 0], [nan, 0]], [0, 0], "sum"], [[-1, 1], [nan, nan]]),
        (m.soft_cross_entropy, [[[-inf, 0]], [[0, 1]]], 0),
        (m.log_likelihood, [[0, 0], [0, 1]], -2 * LOG2),
        (m.entropy, [[0, 0.5, 0.5]], LOG2),
        (m.distribution_cross_entropy, [[0.5, 0.5], [1, 0]], inf),
        (
            m.kl_divergence,
            [[[0, 1], [1, 0], [1, 0]], [[0, 1], [0, 1], [5e-324, 1]]],
            [0, inf, 1074 * LOG2],
        ),
    ],
)
def test_value(function, arguments, expected):
    with np.errstate(all="raise"):
        got = function(*arguments)
    assert np.shape(got) == np.shape(expected)
    assert_allclose(got, expected, rtol=1e-15)


def test_large_float32_scores_cost_log_two():
    loss = m.cross_entropy(np.float32([[1e8, 1e8]]), [0])
    assert loss.dtype == np.float32
    assert loss == pytest.approx(LOG2, rel=2e-7)


def with_labels(function, labels):
    return lambda z: function(z, labels)


FUNCTIONS = [
    *(m.sigmoid, m.sigmoid_derivative, m.log_sigmoid, m.odds, m.logit, m.entropy, m.pin_class),
    *(m.softmax, m.log_softmax, m.logsumexp, m.softmax_jacobian),
    *(m.softmax_to_sigmoid, m.sigmoid_to_softmax),
    *(
        with_labels(f, [0, 0])
        for f in (m.cross_entropy, m.cross_entropy_gradient, m.log_likelihood)
    ),
    with_labels(m.binary_cross_entropy, np.eye(2)),
    with_labels(m.binary_cross_entropy_gradient, np.eye(2)),
    with_labels(m.soft_cross_entropy, np.eye(2)),
    lambda p: m.kl_divergence(p, p),
]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_every_dtype_gives_the_same_values_and_is_left_alone(function):
    expected = function([[0.0, 1.0], [1.0, 0.0]])
    for dtype in [*np.typecodes["AllInteger"], bool, np.float16, np.float32, float, object]:
        values = np.array([[0, 1], [1, 0]], dtype)
        values.flags.writeable = False
        got = function(values)
        assert got.dtype == (np.float32 if dtype is np.float32 else np.float64)
        assert_allclose(got, expected, rtol=5e-7 if dtype is np.float32 else 0)


@pytest.mark.parametrize("function", FUNCTIONS[:5])
def test_a_scalar_gives_a_scalar(function):
    assert isinstance(function(0.25), float)
    assert isinstance(function(np.float32(0.25)), np.float32)


@pytest.mark.parametrize("function", [m.softmax, m.log_softmax, m.logsumexp])
@pytest.mark.parametrize("axis", [0, 1, 2, -2])
def test_any_axis(function, axis):
    z = np.random.default_rng(0).normal(size=(2, 3, 4))
    assert_array_equal(function(z, axis=axis), np.apply_along_axis(function, axis, z))


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (m.logit, [1.2], r"\[0, 1\]"),
        (m.odds, [[0.5, -0.1]], r"\[0, 1\]"),
        (m.sigmoid, [1j], "real numbers"),
        (m.sigmoid, ["1"], "real numbers"),
        (m.softmax, [np.ma.array([1, 2], mask=[0, 1])], "masked"),
        (m.softmax, [3.0], "one score for each class"),
        (m.softmax, [[]], "at least one class"),
        (m.softmax_to_sigmoid, [[1, 2, 3]], "two scores"),
        (m.pin_class, [[1, 2], 2], "reference"),
        (m.cross_entropy, [[[0, 0]], [-1]], "negative"),
        (m.cross_entropy, [[[0, 0]], [2]], "too large"),
        (m.cross_entropy_gradient, [[[0, 0]], [0.5]], "whole"),
        (m.cross_entropy, [[[0, 0]], [nan]], "whole"),
        (m.cross_entropy, [[[0, 0]], [[0]]], "shapes"),
        (m.log_likelihood, [[[0, 0]], [[0, 1]]], "shapes"),
        (m.cross_entropy, [np.empty((0, 2)), []], "no rows"),
        (m.cross_entropy, [[[0, 0]], [0], "max"], "reduction"),
        (m.binary_cross_entropy, [[0, 0], [[0], [1]]], "shapes"),
        (m.binary_cross_entropy, [[0], [-1]], r"\[0, 1\]"),
        (m.binary_cross_entropy, [[0], [nan]], "NaN"),
        (m.binary_cross_entropy_gradient, [[], []], "no rows"),
        (m.soft_cross_entropy, [[[0, 0]], [[0.5, 0.6]]], "sum to 1"),
        (m.kl_divergence, [[1, 0], [[1, 0]]], "shapes"),
    ],
)
def test_bad_input_names_its_cause(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)


@pytest.mark.parametrize("function", [m.sigmoid, m.logit, m.softmax, m.log_softmax, m.logsumexp])
def test_extra_memory_is_at_most_four_times_the_input(function):
    values = np.random.default_rng(0).random((100_000, 10))
    tracemalloc.start()
    function(values)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= 4 * values.nbytes


def test_importing_loads_no_heavy_library():
    code = (
        "import sys, mlcore; assert not {'sympy', 'matplotlib', 'scipy'} & set(sys.modules); "
        "mlcore.symbolic.logit()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
