import numpy as np
import pytest
from scipy import optimize, special
from sklearn import metrics

import mlcore

RNG = np.random.default_rng(0)
Z = RNG.normal(0, 2, (200, 3))
Y = (Z + RNG.gumbel(0, 2, Z.shape)).argmax(axis=1)


def test_the_threshold_is_where_the_cheaper_decision_changes():
    p = mlcore.decision_threshold(2, 7) + np.array([-1e-9, 1e-9])
    assert mlcore.min_cost_decision(np.column_stack([1 - p, p]), [[0, 2], [7, 0]]).tolist() == [
        0,
        1,
    ]


def test_confusion_matrix_and_auc_agree_with_scikit_learn():
    decided, tied = Z.argmax(axis=1), Z[:, 0].round()
    assert (mlcore.confusion_matrix(Y, decided, 3) == metrics.confusion_matrix(Y, decided)).all()
    assert mlcore.roc_auc(tied, Y == 0) == pytest.approx(metrics.roc_auc_score(Y == 0, tied))


def test_calibration_error_by_hand():
    p = [[0.75, 0.25], [0.4, 0.6], [0, 1], [0.8, 0.2]]
    # (0.5, 0.75] holds two, right once; (0.75, 1] holds two, both right.
    expected = (abs(1 - 1.35) + abs(2 - 1.8)) / 4
    assert mlcore.calibration_error(p, [0, 0, 1, 0], bins=4) == pytest.approx(expected)


def test_temperature_agrees_with_a_general_minimiser():
    best = optimize.minimize_scalar(
        lambda t: -special.log_softmax(Z / t, axis=1)[np.arange(200), Y].sum(), bracket=(1, 3)
    )
    assert mlcore.fit_temperature(Z, Y) == pytest.approx(best.x, rel=1e-6)


@pytest.mark.parametrize(("y", "cause"), [(Z.argmax(1), "top score"), (Z.argmin(1), "uniform")])
def test_temperature_without_a_minimum(y, cause):
    with pytest.raises(ValueError, match=cause):
        mlcore.fit_temperature(Z, y)
