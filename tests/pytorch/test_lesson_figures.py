"""What lesson 11 draws, since nbval compares no pictures."""

import numpy as np
import pytest

from tests.coursekit.test_figures import drawn, lesson, line

pytestmark = pytest.mark.torch


@pytest.mark.parametrize("C", [2, 10, 50])
def test_the_explorer_draws_both_losses_their_slopes_and_the_floor(C):
    losses, slopes = (drawn(11, "explore_floor", panel, classes=C) for panel in (0, 1))
    lead, once = line(losses, "softmax once")
    p, floor = np.exp(lead) / (np.exp(lead) + C - 1), np.log(1 + (C - 1) / np.e)
    twice = line(losses, "softmax twice")[1]
    assert once == pytest.approx(-np.log(p))
    assert twice == pytest.approx(np.log(1 + (C - 1) * np.exp((1 - p) / (C - 1) - p)))
    assert line(losses, "the floor")[1] == pytest.approx(floor)
    assert floor < twice.min() < floor + 0.02
    assert once.max() < losses.get_ylim()[1]
    assert line(slopes, "softmax once")[1] == pytest.approx(p - 1)
    assert line(slopes, "softmax twice")[1] == pytest.approx(np.gradient(twice, lead), abs=0.005)


def test_the_mended_model_is_lesson_10s():
    layer = lesson(11).model
    ours = np.column_stack([layer.bias.detach(), layer.weight.detach()])
    assert ours == pytest.approx(lesson(10).beta, abs=1e-4)
    curves = drawn(11, "mended")
    once, twice, floor = (
        line(curves, x)[1] for x in ("softmax once", "softmax twice", "the floor")
    )
    assert once[-1] < 0.1 < floor[0] < twice.min()


def test_attention_shares_sum_to_one_and_spare_later_words():
    shares = np.array(drawn(11, "attention").images[0].get_array())
    assert shares.sum(axis=1) == pytest.approx(1)
    assert ((shares > 0) == np.tri(len(shares))).all()
