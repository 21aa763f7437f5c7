"""Figures for lesson 3."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from coursekit.figures.display import Explorer, Plot, slider
from coursekit.figures.style import CLASS_COLOURS, CLASS_MARKERS, GREY, new_figure

Softmax = Callable[[np.ndarray], np.ndarray]

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])


def species(X: np.ndarray, y: np.ndarray, names: Sequence[str], bird: np.ndarray) -> Plot:
    figure = new_figure()
    axes = figure.subplots()
    for c, name in enumerate(names):
        axes.scatter(X[y == c, 0], X[y == c, 1], s=14, marker=CLASS_MARKERS[c], label=name)
    axes.plot(*bird, "*", color="black", markersize=14, label="our bird")
    axes.set(xlabel="bill length (mm)", ylabel="bill depth (mm)")
    figure.legend(loc="outside right upper")
    return Plot(figure, "Three species by bill length and depth, and one bird where they meet.")


def stages(z: np.ndarray, p: np.ndarray, names: Sequence[str]) -> Plot:
    figure = new_figure(8.4, 2.6)
    shown = {"score": z, "weight": np.exp(z), "probability": p}
    for axes, (label, values) in zip(figure.subplots(1, 3), shown.items(), strict=True):
        axes.bar_label(axes.bar(names, values, color=CLASS_COLOURS[:3]), fmt="%.2f")
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.set_ylabel(label)
        axes.margins(y=0.2)
    return Plot(figure, "Scores become positive weights, and weights become shares of one.")


def temperatures(z: np.ndarray, softmax: Softmax, names: Sequence[str]) -> Plot:
    figure = new_figure()
    axes = figure.subplots()
    T = np.geomspace(0.03, 100, 121)
    p = np.array([softmax(z / t) for t in T])
    for c, name in enumerate(names):
        axes.semilogx(T, p[:, c], label=name, marker=CLASS_MARKERS[c], markevery=15)
    axes.axhline(1 / len(z), color=GREY, linewidth=1, linestyle=":")
    axes.axvline(1, color=GREY, linewidth=1, linestyle=":")
    axes.set(xlabel="temperature $T$", ylabel="probability")
    axes.legend()
    return Plot(figure, "When cold, the leader takes all. When hot, each class has a third.")


def _draw_triangle(axes: Axes, names: Sequence[str]) -> None:
    axes.fill(*CORNERS.T, facecolor="#F6F6F6", edgecolor=GREY, zorder=0)
    for c, (corner, name) in enumerate(zip(CORNERS, names, strict=True)):
        between = (CORNERS.sum(axis=0) - corner) / 2
        axes.plot(*np.transpose([between, CORNERS.mean(axis=0)]), ":", color=GREY, linewidth=1)
        axes.text(corner[0], corner[1] + (0.04 if c == 2 else -0.08), name, ha="center")
    axes.set(aspect="equal", xlim=(-0.15, 1.15), ylim=(-0.12, 0.97))
    axes.set_axis_off()


def triangle(p: np.ndarray, y: np.ndarray, names: Sequence[str]) -> Plot:
    figure = new_figure(6.4, 3.8)
    axes = figure.subplots()
    for c, name in enumerate(names):
        across, up = (p[y == c] @ CORNERS).T
        axes.scatter(across, up, s=26, marker=CLASS_MARKERS[c], alpha=0.7, label=name)
    _draw_triangle(axes, [f"surely {name}" for name in names])
    axes.legend(title="true species", loc="upper right")
    return Plot(
        figure, "Most birds sit in a corner of the triangle, and the doubtful on its edges."
    )


def explore_triangle(z: np.ndarray, softmax: Softmax, names: Sequence[str]) -> Explorer:
    figure = new_figure(7.6, 3.2)
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    _draw_triangle(left, names)
    (path,) = left.plot([], [], color=GREY, linewidth=1, label="path")
    (point,) = left.plot([], [], "*", color="black", markersize=14, label="point")
    bars = right.bar(names, np.zeros(3), color=CLASS_COLOURS[:3])
    right.set(ylim=(0, 1), ylabel="probability")

    def update(T: float, **scores: float) -> None:
        row = np.array(list(scores.values()))
        p = softmax(row / T)
        point.set_data((p @ CORNERS)[:, np.newaxis])
        path.set_data(
            (np.array([softmax(row / t) for t in np.geomspace(0.02, 99, 80)]) @ CORNERS).T
        )
        for bar, height in zip(bars, p, strict=True):
            bar.set_height(height)

    controls = {f"z{c}": slider(f"{name} score", z[c], -5, 5) for c, name in enumerate(names)}
    controls["T"] = slider("temperature", 1, 0.1, 8)
    return Explorer(
        figure, "Three scores as a point in the probability triangle.", update, controls
    )
