"""Figures for lesson 8."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.special import expit

from coursekit.figures.display import Explorer, Plot, slider
from coursekit.figures.style import BLUE, GREY, ORANGE, RED, new_figure


def race(gaps: Mapping[str, Sequence[float]]) -> Plot:
    figure = new_figure(6.4, 3.2)
    axes = figure.subplots()
    for (name, gap), marker in zip(gaps.items(), "os", strict=True):
        # Below this there is only rounding error, which differs from one machine to the next.
        axes.semilogy(np.maximum(gap, 1e-13), marker=marker, label=name)
    axes.set(xlabel="step", ylabel="distance from the best parameters")
    axes.legend(loc="lower left")
    return Plot(figure, "Newton's method converges in a few steps. Gradient descent hardly moves.")


def intervals(estimates: np.ndarray, errors: np.ndarray, truth: float) -> Plot:
    figure = new_figure(7.2, 3.0)
    axes = figure.subplots()
    covers = abs(estimates - truth) <= 1.96 * errors
    for chosen, look, name in [(covers, (BLUE, "o"), "covers it"), (~covers, (RED, "X"), "misses")]:
        place, spread = np.flatnonzero(chosen) + 1, 1.96 * errors[chosen]
        axes.errorbar(
            place, estimates[chosen], spread, fmt=look[1], color=look[0], lw=1, label=name
        )
    axes.axhline(truth, color="black", linewidth=1, label="true slope")
    axes.set(xlabel="simulated data set", ylabel="estimated slope")
    figure.legend(loc="outside upper center", ncols=3)
    return Plot(figure, "Most of the intervals cover the true slope.")


def runaway(slopes: Sequence[float], losses: Sequence[float]) -> Plot:
    figure = new_figure(7.6, 2.8)
    left, right = figure.subplots(1, 2)
    left.plot(slopes, "o")
    left.set(xlabel="Newton step", ylabel="slope")
    right.semilogy(losses, "o")
    right.set(xlabel="Newton step", ylabel="total loss")
    return Plot(figure, "On separable data the slope grows and the loss falls, without end.")


def explore_penalty(x: np.ndarray, y: np.ndarray, fit: Callable[[float], np.ndarray]) -> Explorer:
    """`fit(l2)` gives the intercept and slope."""
    figure = new_figure()
    axes = figure.subplots()
    axes.plot(x, y, "|", color="black", markersize=10, alpha=0.5)
    grid = np.linspace(x.min(), x.max(), 401)
    (curve,) = axes.plot(grid, np.zeros_like(grid), color=ORANGE, label="model")
    axes.axhline(y.mean(), color=GREY, linewidth=1, linestyle=":")
    axes.set(xlabel="flipper length (cm) less bill depth (mm)", ylabel="probability of Gentoo")

    def update(power: float) -> None:
        intercept, slope = fit(10**power)
        curve.set_ydata(expit(intercept + slope * grid))
        axes.set_title(f"λ = {10**power:.3g}, slope {slope:.2f}")

    controls = {"power": slider("λ, as a power of ten", 1, -3, 5)}
    return Explorer(figure, "A stronger penalty gives a gentler curve.", update, controls)
