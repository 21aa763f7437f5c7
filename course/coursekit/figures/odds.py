"""Figures for lesson 2."""

import numpy as np
from scipy.special import expit, logit

from coursekit.figures.display import Explorer, Plot, slider
from coursekit.figures.sigmoid import Curve, Groups
from coursekit.figures.style import BLUE, GREY, ORANGE, RED, new_figure


def three_scales(groups: Groups, odds: Curve) -> Plot:
    figure = new_figure(8.4, 2.9)
    scales = {"rate": groups.rate, "odds": odds(groups.rate), "log odds": np.log(odds(groups.rate))}
    for axes, (name, values) in zip(figure.subplots(1, 3), scales.items(), strict=True):
        axes.scatter(groups.centre, values, s=2 * groups.size)
        axes.set(xlabel="bill depth (mm)", ylabel=f"{name} of male")
    line = np.polynomial.Polynomial.fit(groups.centre, values, 1, w=np.sqrt(groups.size))
    axes.plot(groups.centre, line(groups.centre), color=ORANGE, zorder=0)
    return Plot(figure, "The rates bend, the odds shoot up, and the log odds are nearly straight.")


def inverse(to_score: Curve, mark: float) -> Plot:
    figure = new_figure(7.6, 3.2)
    left, right = figure.subplots(1, 2)
    z = np.linspace(-5, 5, 201)
    score = float(to_score(np.array(mark)))
    left.plot(z, expit(z))
    left.plot([score, score, -5], [0, mark, mark], ":", color=RED)
    left.set(
        xlabel="score $z$", ylabel="probability $p$", title="sigmoid", xlim=(-5, 5), ylim=(0, 1)
    )
    right.plot(expit(z), to_score(expit(z)), color=ORANGE)
    right.plot([mark, mark, 0], [-5, score, score], ":", color=RED)
    right.set(
        xlabel="probability $p$", ylabel="score $z$", title="logit", xlim=(0, 1), ylim=(-5, 5)
    )
    return Plot(figure, "The logit is the sigmoid with its axes exchanged.")


def explore_step() -> Explorer:
    figure = new_figure()
    axes = figure.subplots()
    z = np.linspace(-7, 7, 201)
    axes.plot(z, expit(z))
    (step,) = axes.plot([], [], "-o", color=RED, markevery=[0, 2])
    axes.set(xlabel="score, or log odds", ylabel="probability", ylim=(-0.03, 1.03))

    def update(before: float, coefficient: float) -> None:
        start = logit(before)
        after = expit(start + coefficient)
        step.set_data([start, start + coefficient, start + coefficient], [before, before, after])
        axes.set_title(
            f"odds × {np.exp(coefficient):.2f}      probability {before:.2f} → {after:.2f} "
            f"({after - before:+.2f}, or × {after / before:.2f})"
        )

    controls = {
        "before": slider("probability before", 0.3, 0.02, 0.98, 0.01),
        "coefficient": slider("coefficient β", 1.63, -3, 3, 0.01),
    }
    return Explorer(
        figure, "One step along the score, and its rise in probability.", update, controls
    )


def held_fixed(mass: np.ndarray, depth: np.ndarray, y: np.ndarray, beta: np.ndarray) -> Plot:
    """The birds, with lines of equal odds under the score β₀ + β₁·depth + β₂·mass."""
    figure = new_figure(6.4, 4.0)
    axes = figure.subplots()
    for label, name, colour, marker in [(0, "female", BLUE, "o"), (1, "male", ORANGE, "s")]:
        axes.scatter(depth[y == label], mass[y == label], 16, colour, marker=marker, label=name)
    x, kg = np.meshgrid(np.linspace(15, 22, 30), np.linspace(2.7, 4.9, 30))
    names = {np.log(0.01): "1 to 100", 0.0: "evens", np.log(100): "100 to 1"}
    lines = axes.contour(x, kg, beta[0] + beta[1] * x + beta[2] * kg, list(names), colors=GREY)
    lines.set(linewidth=1, linestyle="-")
    axes.clabel(lines, fmt=names, manual=[(15.6, 3.45), (21.3, 3.25), (15.7, 4.7)])
    axes.set(xlabel="bill depth (mm)", ylabel="body mass (kg)")
    figure.legend(loc="outside right upper")
    return Plot(figure, "Deep bills go with heavy birds. Lines of equal odds are parallel.")
