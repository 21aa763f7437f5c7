"""What the lessons' figures draw, since nbval compares no pictures."""

import ast
import functools
from types import SimpleNamespace

import ipywidgets as widgets
import nbformat
import numpy as np
import pytest
from matplotlib.contour import ContourSet
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax
from sklearn.metrics import confusion_matrix, log_loss

from coursekit.data import load_digits, load_penguins
from coursekit.figures.display import Explorer, Plot
from coursekit.figures.softmax_to_sigmoid import PLANE, STAR, FourClasses, _boundaries
from tests.classroom import REPOSITORY


@functools.cache
def lesson(number):
    """What a lesson defines, and in `shown` each figure that it shows, by its function's name."""
    (path,) = REPOSITORY.glob(f"course/lessons/{number:02}_*.ipynb")
    names = {"shown": {}}
    with np.errstate(), np.printoptions():  # which the lessons change
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "code" and "reference" not in cell.metadata.get("tags", []):
                *lines, last = map(ast.unparse, ast.parse(cell.source).body)
                exec("\n".join(lines), names)
                if last.startswith("figures."):
                    name = last.removeprefix("figures.").partition("(")[0]
                    names["shown"].setdefault(name, eval(last, names))
                else:
                    exec(last, names)
    return SimpleNamespace(**names)


def drawn(number, name, panel=0, **controls):
    shown = lesson(number).shown[name]
    for control, value in controls.items():
        shown.controls[control].value = value
    return shown.figure.axes[panel]


def line(axes, label):
    return next(line for line in axes.lines if line.get_label() == label).get_xydata().T


def heights(axes):
    return np.array([bar.get_height() for bar in axes.patches])


def test_the_data_are_the_published_ones():
    penguins, (pixels, digits) = load_penguins(), load_digits()
    assert np.unique(penguins.species, return_counts=True)[1].tolist() == [146, 68, 119]
    assert (penguins.body_mass_kg.min(), penguins.body_mass_kg.max()) == (2.7, 6.3)
    assert (pixels.shape, pixels.min(), pixels.max(), len(set(digits))) == ((1797, 64), 0, 1, 10)


def test_there_are_35_figures_or_more():
    shown = [figure for number in range(10) for figure in lesson(number).shown.values()]
    assert sum(isinstance(figure, Plot | Explorer) for figure in shown) >= 35


@pytest.mark.parametrize("number", range(10))
def test_every_control_redraws_its_figure_at_both_ends(number):
    explorers = [one for one in lesson(number).shown.values() if isinstance(one, Explorer)]
    assert explorers
    for explorer, control in [(one, c) for one in explorers for c in one.controls.values()]:
        start, pictures = control.value, set()
        is_slider = isinstance(control, widgets.FloatSlider)
        for value in (start, control.min, control.max) if is_slider else (start, not start):
            control.value = value
            pictures.add(bytes(explorer.image.value))
        control.value = start
        assert len(pictures) > 1, control


def test_lesson_1_draws_the_rates_and_the_curves():
    one = lesson(1)
    dots = drawn(1, "rates_and_model").collections[0].get_offsets()
    inside = (one.mass >= 3.5) & (one.mass < 3.75)
    assert_allclose(dots[3], [one.mass[inside].mean(), one.y[inside].mean()])
    z, p = line(drawn(1, "curve"), "sigmoid")
    assert_allclose(p, expit(z))
    z, slope = line(drawn(1, "slopes", 1), "derivative")
    assert_allclose(slope, 0.25 / np.cosh(z / 2) ** 2)
    kg, p = line(drawn(1, "explore_fit", intercept=-1, slope=4), "model")
    assert_allclose(p, expit(-1 + 4 * (kg - 3.7)))


def test_lesson_2_draws_odds_and_their_logarithm():
    rate, odds, log_odds = (
        drawn(2, "three_scales", panel).collections[0].get_offsets()[:, 1] for panel in range(3)
    )
    assert_allclose([odds / (1 + odds), expit(log_odds)], [rate, rate])
    title = drawn(2, "explore_step", before=0.2, coefficient=np.log(4)).get_title()
    assert "odds × 4.00" in title and "0.20 → 0.50" in title
    (contours,) = [c for c in drawn(2, "held_fixed").collections if isinstance(c, ContourSet)]
    for path, odds in zip(contours.get_paths(), (0.01, 1, 100), strict=True):
        beta = lesson(2).beta
        assert_allclose(beta[0] + path.vertices @ beta[1:], np.log(odds), atol=1e-9)


def test_lesson_3_draws_softmax():
    assert_allclose(heights(drawn(3, "stages", 2)), softmax([-1, 1, 0]))
    T, p = line(drawn(3, "temperatures"), "Chinstrap")
    assert_allclose(p, softmax(np.outer(1 / T, [-1, 1, 0]), axis=1)[:, 1])
    point = line(drawn(3, "explore_triangle", z0=2, z1=2, z2=2), "point")
    assert_allclose(point.ravel(), [0.5, np.sqrt(3) / 6])  # the triangle's centre
    bars = drawn(3, "explore_triangle", 1, z0=4, T=2)
    assert_allclose(heights(bars), softmax([2, 1, 1]))


@pytest.mark.parametrize("seed", range(20))
def test_boundaries_are_where_the_winner_changes_and_nowhere_else(seed):
    beta = np.random.default_rng(seed).uniform(-3, 3, (4, 3)).round(1)

    def scores(points):
        return beta[:, 0] + points @ beta[:, 1:].T

    segments = np.reshape(_boundaries(beta, PLANE), (-1, 2, 2))
    best = np.sort(scores(segments), axis=-1)
    assert_allclose(best[..., -1], best[..., -2], atol=1e-7)
    for height in (-2.123, 0.456, 2.789):
        walk = np.column_stack([np.linspace(-3, 3, 20_001), np.full(20_001, height)])
        changes = np.count_nonzero(np.diff(scores(walk).argmax(axis=1)))
        assert changes == np.sum(np.prod(segments[..., 1] - height, axis=1) < 0)


def test_shifting_and_pinning_change_the_twelve_numbers_and_not_the_map():
    four = lesson(4).four
    explorer = FourClasses(four, lesson(4).pin)
    plane, _, shares = explorer.figure.axes
    first_map = plane.images[0].get_array().copy()

    def assert_same_model(table):
        assert_allclose(explorer.beta, table, atol=1e-9)
        assert_array_equal(plane.images[0].get_array(), first_map)
        assert_allclose([bar.get_width() for bar in shares.patches], softmax(four @ [1, *STAR]))

    explorer.shift.value = 2.9
    assert_same_model(four + [2.9, 0, 0])
    for pinned in range(4):
        explorer.pinned.value = pinned
        assert_same_model(four - four[pinned])
    explorer.sliders[0][0].value += 1
    assert (plane.images[0].get_array() != first_map).any()


def test_lesson_4_draws_one_model_three_ways():
    panels = lesson(4).shown["scores_along_a_line"].figure.axes
    scores, shares = np.reshape(
        [[c.get_ydata() for c in p.lines[:3]] for p in panels], (2, 3, 3, -1)
    )
    assert not scores[1, 0].any() and not scores[2, 2].any()
    assert_allclose(shares, [softmax(scores[0], axis=0)] * 3, atol=1e-12)


def test_lesson_5_draws_the_loss_and_its_floor():
    q, cost = drawn(5, "floor").lines[0].get_xydata().T
    assert_allclose(cost, -0.7 * np.log(q) - 0.3 * np.log(1 - q))
    slopes, losses = drawn(5, "explore_likelihood", 1).lines[0].get_xydata().T
    five = lesson(5)
    assert_allclose(losses[16], log_loss(five.y, expit(slopes[16] * (five.mass - 3.7))))
    assert round(slopes[losses.argmin()]) == 8  # "near 8"
    z, loss = line(drawn(5, "two_losses"), "cross-entropy")
    assert_allclose(loss, np.logaddexp(0, -z))


def test_lesson_6_draws_the_failures_that_it_describes():
    assert line(drawn(6, "vanishing"), "product")[0][-1] == 323
    assert_allclose(line(drawn(6, "capped"), "clipped at 1e-7")[1].max(), 7 * np.log(10))
    assert line(drawn(6, "errors"), "from the score")[1].max() <= np.finfo(float).eps
    z, error = line(drawn(6, "errors"), "through the probability")
    assert (error[z >= 37] == 1).all() and (error[z <= 0] < 1e-15).all()
    for shift, last in [(1001, "0.245"), (0, "nan"), (2000, "nan")]:
        assert drawn(6, "explore_shift", 1, shift=shift).texts[-1].get_text() == last


def test_lesson_7_draws_gradients_and_descent():
    assert_allclose(heights(drawn(7, "error_signal", 2)), softmax([-1, 1, 0]) - [0, 0, 1])
    h, error = drawn(7, "step_sizes").lines[0].get_xydata().T
    assert 1e-7 < h[error.argmin()] < 1e-4
    slow, bouncing = (
        drawn(7, "explore_descent", 1, rate=rate, steps=60).lines[0].get_ydata() for rate in (2, 35)
    )
    assert (np.diff(slow) < 0).all() and (np.diff(bouncing) > 0).any()
    assert np.ptp(lesson(7).descend(35, 1000)[-10:, 0]) > 1  # it "never settles"
    for rate in (1, 35, 40):
        for panel in (0, 1):
            axes = drawn(7, "explore_descent", panel, rate=rate, steps=60)
            assert all(axes.viewLim.contains(*point) for point in axes.lines[0].get_xydata())


def test_lesson_8_draws_convergence_and_separation():
    eight, race = lesson(8), drawn(8, "race")
    assert line(race, "Newton's method")[1][-1] < 1e-12 < 5 < line(race, "gradient descent")[1][-1]
    _, hessian = eight.gradient_and_hessian(eight.best, eight.mass, eight.male)
    assert 0.001 < 2 / np.linalg.eigvalsh(hessian).max() < 0.002  # "about the largest rate"
    assert (np.diff(drawn(8, "runaway").lines[0].get_ydata()) > 0).all()
    _, p = line(drawn(8, "explore_penalty", power=5), "model")
    assert_allclose(p, 119 / 333, atol=0.02)


def test_lesson_9_draws_its_digits_and_rates():
    nine = lesson(9)
    assert len({axes.get_xlabel() for axes in nine.shown["doubtful"].figure.axes}) == 8
    table = confusion_matrix(nine.y[nine.valid], nine.p[nine.valid].argmax(axis=1))
    assert (table.sum(axis=0) + table.sum(axis=1) - 2 * table.diagonal()).argmax() == 8
    point = line(drawn(9, "explore_threshold", 1, threshold=0.1), "point")
    assert_allclose(point.ravel(), [(nine.p8[nine.is8 == k] > 0.1).mean() for k in (0, 1)])
    T, loss = drawn(9, "explore_temperature", 1).lines[0].get_xydata().T
    assert T[loss.argmin()] == pytest.approx(nine.best_T, abs=0.1)
