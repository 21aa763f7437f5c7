"""Figures for lesson 0."""

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes

from coursekit.figures.display import Explorer, Plot
from coursekit.figures.style import BLUE, GREY, ORANGE, new_figure


def course_map() -> Plot:
    figure = new_figure(8.4, 2.2)
    axes = figure.subplots()
    stages = ["inputs\nx", "scores\nz", "probabilities\np", "loss", "decision"]
    places = [(0, 0), (2, 0), (4.3, 0), (6.7, 0.6), (6.7, -0.6)]
    for text, place in zip(stages, places, strict=True):
        box = {"boxstyle": "round,pad=0.5", "facecolor": "#E3F0F8", "edgecolor": BLUE}
        axes.text(*place, text, ha="center", va="center", bbox=box)
    for start, end, label, where in [
        ((0.4, 0), (1.6, 0), "linear", (1, 0.12)),
        ((2.4, 0.1), (3.65, 0.1), "sigmoid, softmax\n1, 3, 4", (3, 0.36)),
        ((3.65, -0.1), (2.4, -0.1), "logit\n2", (3, -0.55)),
        ((4.95, 0.1), (6.4, 0.55), "labels\n5, 6", (5.5, 0.42)),
        ((4.95, -0.1), (6.2, -0.55), "costs\n9", (5.5, -0.8)),
    ]:
        axes.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": GREY})
        axes.text(*where, label, ha="center", color=GREY)
    curved = {"arrowstyle": "->", "color": ORANGE, "connectionstyle": "arc3,rad=0.22"}
    axes.annotate("", (1, 0.35), (6.45, 0.75), arrowprops=curved)
    axes.text(3.7, 1.47, "fitting and training: 7, 8, 10, 11", ha="center", color=GREY)
    axes.set(xlim=(-0.5, 7.3), ylim=(-1, 1.7))
    axes.set_axis_off()
    return Plot(figure, "Inputs give scores, then probabilities, and then a loss or a decision.")


def _draw(axes: Axes, values: np.ndarray, title: str, colour: str, real: np.ndarray) -> None:
    """A table in which the entries that `real` lacks, made by broadcasting, are pale."""
    axes.clear()
    rows, columns = np.atleast_2d(real).shape
    for (i, j), value in np.ndenumerate(np.atleast_2d(values)):
        strength = 0.45 if i < rows and j < columns else 0.1
        axes.bar(j, 0.92, 0.92, i - 0.46, color=colour, alpha=strength)
        axes.text(j, i, f"{value:.2g}", ha="center", va="center")
    axes.set(title=title, xlim=(-0.6, 2.6), ylim=(2.6, -0.6), aspect="equal")
    axes.set_axis_off()


def sums(table: np.ndarray) -> Plot:
    figure = new_figure(7.6, 2.9)
    shown = {
        "table": table,
        "sum(axis=0)": table.sum(axis=0),
        "sum(axis=1)": table.sum(axis=1),
        "sum(axis=1,\nkeepdims=True)": table.sum(axis=1, keepdims=True),
    }
    for axes, (name, values) in zip(figure.subplots(1, 4), shown.items(), strict=True):
        _draw(
            axes,
            values,
            f"{name}\nshape {values.shape}",
            BLUE if values is table else ORANGE,
            values,
        )
    return Plot(figure, "A table and its sums. Only keepdims leaves the row totals as a column.")


def explore_broadcasting(table: np.ndarray) -> Explorer:
    figure = new_figure(7.0, 2.6)
    panels = figure.subplots(1, 3)

    def update(axis: int, keepdims: bool) -> None:
        totals = table.sum(axis, keepdims=True) if keepdims else table.sum(axis)
        stretched = np.broadcast_to(totals, table.shape)
        _draw(panels[0], table, "table", BLUE, table)
        _draw(panels[1], stretched, f"totals, shape {totals.shape}", ORANGE, totals)
        _draw(panels[2], table / totals, "table / totals", BLUE, table)

    controls = {
        "axis": widgets.ToggleButtons(options=[0, 1], value=1, description="axis"),
        "keepdims": widgets.Checkbox(True, description="keepdims"),
    }
    return Explorer(figure, "Broadcasting repeats the totals to fill the table.", update, controls)
