"""Figures for lesson 5."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy.special import expit

from coursekit.figures.display import Explorer, Plot, slider
from coursekit.figures.sigmoid import Curve
from coursekit.figures.style import BLUE, GREY, ORANGE, RED, new_figure


def rivals(mass: np.ndarray, y: np.ndarray, models: Mapping[str, Curve]) -> Plot:
    figure = new_figure()
    axes = figure.subplots()
    axes.plot(mass, y, "|", color="black", markersize=10, alpha=0.5)
    kg = np.linspace(2.8, 4.8, 401)
    for (name, model), dashes in zip(models.items(), ("-", "--", "-."), strict=False):
        axes.plot(kg, model(kg), dashes, label=name)
    axes.set(xlabel="body mass (kg)", ylabel="probability of male")
    axes.legend(loc="center right")
    return Plot(figure, "Three curves cross one half at the same mass, with different slopes.")


def explore_likelihood(x: np.ndarray, y: np.ndarray, loss: Callable[[float], float]) -> Explorer:
    """Each bird's distance from the curve σ(slope · x), beside the mean loss at every slope."""
    figure = new_figure(8.4, 3.3)
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    grid = np.linspace(x.min(), x.max(), 301)
    (curve,) = left.plot(grid, grid, color=BLUE)
    birds = left.scatter(x, y, color=RED, alpha=0.35, linewidths=0)
    left.set(xlabel="body mass − 3.7 kg", ylabel="probability of male", ylim=(-0.15, 1.15))
    slopes = np.linspace(0, 40, 81)
    right.plot(slopes, [loss(slope) for slope in slopes], color=GREY)
    (point,) = right.plot([], [], "o", color=RED)
    right.set(xlabel="slope", ylabel="mean loss")

    def update(slope: float) -> None:
        curve.set_ydata(expit(slope * grid))
        birds.set_sizes(2 + 60 * np.logaddexp(0, (1 - 2 * y) * slope * x))
        point.set_data([slope], [loss(slope)])
        right.set_title(f"mean loss {loss(slope):.3f}")

    controls = {"slope": slider("slope", 20, 0, 40, 0.5)}
    return Explorer(
        figure, "Each bird's loss as the area of a dot, and their mean.", update, controls
    )


def floor(truth: float, cross_entropy: Callable[[list[float], list[float]], float]) -> Plot:
    figure = new_figure()
    axes = figure.subplots()
    q, P = np.linspace(0.1, 0.99, 179), [truth, 1 - truth]
    cost, entropy = [cross_entropy(P, [x, 1 - x]) for x in q], cross_entropy(P, P)
    axes.plot(q, cost, color="black", label="cross-entropy $H(P, Q)$")
    axes.fill_between(q, entropy, cost, color=ORANGE, alpha=0.4, label="KL divergence")
    axes.fill_between(q, 0, entropy, color=BLUE, alpha=0.25, label="entropy $H(P)$")
    axes.axvline(truth, color=GREY, linewidth=1, linestyle=":")
    axes.set(xlabel="the model's probability of male", ylabel="expected loss", ylim=(0, 1.7))
    axes.legend(loc="upper center")
    return Plot(figure, "The expected loss touches its floor only where the model tells the truth.")


def two_losses(losses: Mapping[str, Curve]) -> Plot:
    figure = new_figure(6.4, 3.3)
    axes = figure.subplots()
    z = np.linspace(-6, 6, 121)
    for (name, loss), dashes in zip(losses.items(), ("-", "--"), strict=True):
        axes.plot(z, loss(expit(z)), dashes, label=name)
    axes.set(xlabel="score, for a bird whose label is 1", ylabel="loss")
    axes.legend()
    return Plot(
        figure, "For very wrong scores, cross-entropy keeps rising and squared error is flat."
    )
