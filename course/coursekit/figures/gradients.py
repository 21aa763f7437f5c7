"""Figures for lesson 7."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from coursekit.figures.display import Explorer, Plot, slider
from coursekit.figures.style import BLUE, CLASS_COLOURS, GREY, RED, new_figure

Loss = Callable[[np.ndarray], float]


def jacobian(matrix: np.ndarray) -> Plot:
    figure = new_figure(4.6, 3.3)
    axes = figure.subplots()
    figure.colorbar(axes.imshow(matrix, cmap="PuOr_r", vmin=-0.5, vmax=0.5), label="slope")
    for (i, j), value in np.ndenumerate(matrix):
        axes.text(j, i, f"{value:+.2f}", ha="center", va="center")
    classes = range(len(matrix))
    axes.set_xticks(classes, [f"$z_{c}$" for c in classes])
    axes.set_yticks(classes, [f"$p_{c}$" for c in classes])
    axes.set(xlabel="score that is raised", ylabel="probability that responds")
    return Plot(figure, "The Jacobian is positive on its diagonal and negative everywhere else.")


def error_signal(p: np.ndarray, gradient: np.ndarray, names: Sequence[str]) -> Plot:
    figure = new_figure(8.4, 2.6)
    shown = {
        "probability $p$": p,
        "label $y$": (p - gradient).round(),
        "gradient $p - y$": gradient,
    }
    for axes, (label, values) in zip(
        figure.subplots(1, 3, sharey=True), shown.items(), strict=True
    ):
        axes.bar_label(axes.bar(names, values, color=CLASS_COLOURS[:3]), fmt="%.2f")
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.set(ylabel=label, ylim=(-1.1, 1.25))
    return Plot(figure, "The gradient is negative for the true class and positive for the others.")


def step_sizes(error: Callable[[float], float]) -> Plot:
    figure = new_figure(6.4, 3.2)
    axes = figure.subplots()
    h = np.geomspace(1e-13, 1, 53)
    axes.loglog(h, list(map(error, h)), "o", markersize=4)
    axes.text(1e-12, 1e-2, "rounding", color=GREY)
    axes.text(1e-3, 1e-2, "curvature", color=GREY)
    axes.set(xlabel="step $h$", ylabel="error of the estimate")
    return Plot(figure, "The error of a finite difference is least for a step near 1e-5.")


def explore_descent(loss: Loss, descend: Callable[[float, int], np.ndarray]) -> Explorer:
    """`descend(rate, steps)` gives the (intercept, slope) after each step."""
    figure = new_figure(8.4, 3.7)
    surface, history = figure.subplots(1, 2, width_ratios=[3, 2])
    b0, b1 = np.meshgrid(np.linspace(-16, 8, 97), np.linspace(-1, 19, 41))
    heights = np.apply_along_axis(loss, -1, np.stack([b0, b1], axis=-1))
    levels = [0.31, 0.33, 0.37, 0.45, 0.6, 0.9, 1.4, 3, 5]
    surface.contour(b0, b1, heights, levels, colors=GREY, linewidths=0.8)
    (path,) = surface.plot([], [], "-o", color=RED, markersize=3, linewidth=1, label="path")
    surface.set(xlabel="intercept", ylabel="slope")
    history.yaxis.set_major_formatter("{x:.1f}")  # labels of one width, whatever the limits
    surface.yaxis.set_major_locator(MaxNLocator(integer=True))
    (curve,) = history.plot([], [], color=BLUE)
    history.set(xlabel="step", ylabel="mean loss", xlim=(0, 60))

    def update(rate: float, steps: float) -> None:
        points = descend(rate, int(steps))
        path.set_data(points.T)
        losses = list(map(loss, points))
        curve.set_data(range(len(points)), losses)
        history.set_title(f"final loss {losses[-1]:.3f}")
        # The view holds still until a long step would leave it.
        in_view = np.vstack([points - 0.5, points + 0.5, (-5, -1), (5, 13)])
        across, up = zip(in_view.min(axis=0), in_view.max(axis=0), strict=True)
        surface.set(xlim=across, ylim=up)
        history.set_ylim(0.25, 1.05 * max(losses))

    controls = {"rate": slider("rate", 12, 1, 40, 1), "steps": slider("steps", 40, 0, 60, 1)}
    return Explorer(figure, "Gradient descent crosses the contours of the loss.", update, controls)
