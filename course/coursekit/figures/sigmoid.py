"""Figures for lesson 1, the sigmoid."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from coursekit.figures.display import Explorer, Plot, slider
from coursekit.figures.style import BLUE, GREY, ORANGE, RED, new_figure

Curve = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Groups:
    """Observations grouped by their input. Each array has one entry a group."""

    centre: np.ndarray  # the mean input
    size: np.ndarray
    rate: np.ndarray  # the share of labels that are 1


def group(x: np.ndarray, y: np.ndarray, cuts: np.ndarray) -> Groups:
    """Split the observations at `cuts`. One that falls on a cut joins the group above it."""
    place = np.digitize(x, cuts)
    members = [place == occupied for occupied in np.unique(place)]
    return Groups(
        centre=np.array([x[inside].mean() for inside in members]),
        size=np.array([inside.sum() for inside in members]),
        rate=np.array([y[inside].mean() for inside in members]),
    )


def labels(x: np.ndarray, y: np.ndarray) -> Plot:
    """Each penguin's sex against its mass."""
    figure = new_figure(height=2.6)
    axes = figure.subplots()
    # Many penguins share a mass, and would otherwise hide one another.
    jitter = np.random.default_rng(0).uniform(-0.15, 0.15, len(y))
    for label, colour, marker in [(0, BLUE, "o"), (1, ORANGE, "s")]:
        chosen = y == label
        axes.plot(x[chosen], (y + jitter)[chosen], marker, color=colour, markersize=4, alpha=0.7)
    axes.set(xlabel="body mass (kg)", ylabel="label $y$", ylim=(-0.4, 1.4))
    axes.set_yticks([0, 1], ["female, 0", "male, 1"])
    return Plot(figure, "Sex against body mass: males are heavier, but the two overlap.")


def rates_and_line(groups: Groups, line: Curve) -> Plot:
    """The groups' rates, with a straight line and the values that no probability can take."""
    figure = new_figure()
    axes = figure.subplots()
    _draw_rates(axes, groups)
    x = _span(groups)
    axes.plot(x, line(x), color=ORANGE, label="least-squares line")
    for low, high, middle in [(-0.45, 0, -0.3), (1, 1.45, 1.3)]:
        axes.axhspan(low, high, color=RED, alpha=0.1, linewidth=0)
        axes.text(x.mean(), middle, "not a probability", color=RED, ha="center", va="center")
    axes.set(ylim=(-0.45, 1.45), yticks=[0, 0.5, 1])
    axes.legend(loc=(0.02, 0.55))
    return Plot(figure, "The rates trace an S. The straight line passes below 0 and above 1.")


def rates_and_model(groups: Groups, model: Curve) -> Plot:
    """The groups' rates, with a model's probability."""
    figure = new_figure()
    axes = figure.subplots()
    _draw_rates(axes, groups)
    x = _span(groups)
    axes.plot(x, model(x), color=ORANGE, label="logistic regression")
    axes.legend(loc="upper left")
    return Plot(figure, "The fitted sigmoid passes close to the rate of every group.")


def curve(sigmoid: Curve, mark: float) -> Plot:
    """The sigmoid, with the two equal lengths σ(−z) and 1 − σ(z) drawn at z = `mark`."""
    figure = new_figure()
    axes = figure.subplots()
    z = np.linspace(-6, 6, 241)
    axes.plot(z, sigmoid(z), label="sigmoid")
    left, middle, right = sigmoid(np.array([-mark, 0, mark]))
    axes.plot([-mark, -mark], [0, left], color=RED, linewidth=3, label="gap below")
    axes.plot([mark, mark], [right, 1], color=RED, linewidth=3, label="gap above")
    axes.text(-mark + 0.15, left / 2, rf"$\sigma({-mark:g})$ = {left:.2f}", va="center")
    above = rf"$1 - \sigma({mark:g})$ = {1 - right:.2f}"
    axes.text(mark - 0.15, (1 + right) / 2, above, ha="right", va="center")
    axes.plot(0, middle, "o", color=BLUE)
    axes.text(0.3, middle, rf"$\sigma(0)$ = {middle:g}", va="center")
    axes.hlines([0, 1], -6, 6, color=GREY, linewidth=1, linestyle=":")
    axes.set(xlabel="score $z$", ylabel=r"$\sigma(z)$", xlim=(-6, 6), yticks=[0, 0.5, 1])
    return Plot(figure, "The sigmoid rises from 0 to 1 and is symmetric about its middle.")


def slopes(sigmoid: Curve, slope: Curve, marks: list[float]) -> Plot:
    """The sigmoid with a tangent at each mark, above its derivative."""
    figure = new_figure(height=4.4)
    top, bottom = figure.subplots(2, sharex=True)
    z, at = np.linspace(-6, 6, 241), np.array(marks, dtype=float)
    top.plot(z, sigmoid(z), label="sigmoid")
    bottom.plot(z, slope(z), label="derivative")
    reach = np.array([-1.0, 1.0])
    for score, height, rise in zip(at, sigmoid(at), slope(at), strict=True):
        top.plot(score + reach, height + rise * reach, color=ORANGE, label="tangent")
        bottom.text(score, rise + 0.025, f"{rise:.3f}", ha="center")
    top.plot(at, sigmoid(at), "o", color=ORANGE)
    bottom.plot(at, slope(at), "o", color=ORANGE)
    top.set(ylabel=r"$\sigma(z)$", yticks=[0, 0.5, 1])
    bottom.set(xlabel="score $z$", ylabel=r"slope $\sigma'(z)$", xlim=(-6, 6), ylim=(0, 0.32))
    return Plot(figure, "The sigmoid with tangents, and its slope: a bump that peaks at zero.")


def explore_fit(groups: Groups, sigmoid: Curve, origin: float) -> Explorer:
    """Sliders for the intercept and slope of the score β₀ + β₁(mass − `origin`)."""
    figure = new_figure()
    axes = figure.subplots()
    _draw_rates(axes, groups)
    mass = _span(groups)
    (model,) = axes.plot(mass, np.zeros_like(mass), color=ORANGE, label="model")
    axes.axhline(0.5, color=GREY, linewidth=1, linestyle=":")
    axes.axvline(origin, color=GREY, linewidth=1, linestyle=":")
    axes.set_ylim(-0.05, 1.05)

    def update(intercept: float, slope: float) -> None:
        model.set_ydata(sigmoid(intercept + slope * (mass - origin)))
        # Plain text, because typesetting maths on each move would make the sliders lag.
        sign = "−" if slope < 0 else "+"
        axes.set_title(f"p = σ({intercept:.1f} {sign} {abs(slope):.1f} x)".replace("-", "−"))

    controls = {
        "intercept": slider("intercept β₀", 1, -5, 5),
        "slope": slider("slope β₁", 3, -15, 15),
    }
    description = "A sigmoid over the observed rates, with sliders for its intercept and slope."
    return Explorer(figure, description, update, controls)


def _draw_rates(axes: Axes, groups: Groups) -> None:
    axes.scatter(groups.centre, groups.rate, s=4 * groups.size, zorder=3, label="observed rate")
    axes.set(xlabel="body mass (kg)", ylabel="probability of male")


def _span(groups: Groups) -> np.ndarray:
    return np.linspace(groups.centre[0] - 0.15, groups.centre[-1] + 0.15, 200)
