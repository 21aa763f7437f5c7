"""Figures for lesson 11. They take plain numbers, so this module needs no PyTorch."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from coursekit.figures.display import Explorer, Plot, slider
from coursekit.figures.style import BLUE, GREY, RED, new_figure

_LOOKS = {"once": (BLUE, "-"), "twice": (RED, "--")}  # by how often softmax is applied
LEADS = np.linspace(-8, 8, 65)


def stuck(losses: Mapping[int, float]) -> Plot:
    figure = new_figure(6.4, 2.9)
    axes = figure.subplots()
    axes.plot(list(losses), list(losses.values()), "--", color=RED)
    axes.set(xlabel="step", ylabel="training loss", ylim=(0, 2.5))
    return Plot(figure, "The loss falls at first, and then levels off far above zero.")


def mended(curves: Mapping[str, Mapping[int, float]], floor: float) -> Plot:
    figure = new_figure(6.8, 3.2)
    axes = figure.subplots()
    for name, losses in curves.items():
        colour, dashes = _LOOKS[name]
        axes.plot(
            list(losses), list(losses.values()), dashes, color=colour, label=f"softmax {name}"
        )
    axes.axhline(floor, color=GREY, linewidth=1, linestyle=":", label="the floor")
    axes.set(xlabel="step", ylabel="training loss", ylim=(0, 2.5))
    figure.legend(loc="outside right upper")
    return Plot(
        figure,
        "Both curves start together. With softmax twice the loss settles just above the floor, "
        "and with softmax once it goes on towards zero.",
    )


def explore_floor(
    loss_and_slope: Callable[[float, int, bool], tuple[float, float]],
    floor: Callable[[int], float],
) -> Explorer:
    """`loss_and_slope(lead, C, twice)` is for a true class that leads each other by `lead`."""
    figure = new_figure(8.2, 3.5)
    panels = left, right = figure.subplots(1, 2)
    curves, marks = {}, {}
    for name, (colour, dashes) in _LOOKS.items():
        label = f"softmax {name}"
        curves[name] = [a.plot([], [], dashes, color=colour, label=label)[0] for a in panels]
        marks[name] = [a.plot([], [], "o", color=colour)[0] for a in panels]
    level = left.axhline(0, color=GREY, linewidth=1, linestyle=":", label="the floor")
    left.set(ylabel="loss", ylim=(-0.3, 12.5))
    right.set(ylabel="slope of the loss", ylim=(-1.05, 0.05))
    for axes in panels:
        axes.set(xlabel="the true class's lead over each other score", xlim=(-8.3, 8.3))
    left.legend(loc="upper right")

    def update(classes: float, lead: float) -> None:
        C, here = round(classes), {}
        for name in _LOOKS:
            everywhere = np.array([loss_and_slope(x, C, name == "twice") for x in LEADS.tolist()])
            here[name] = loss_and_slope(lead, C, name == "twice")
            for panel in (0, 1):
                curves[name][panel].set_data(LEADS, everywhere[:, panel])
                marks[name][panel].set_data([lead], [here[name][panel]])
        level.set_ydata([floor(C)] * 2)
        (loss, slope), (loss_twice, slope_twice) = here.values()
        left.set_title(f"once {loss:.2f}, twice {loss_twice:.2f}, floor {floor(C):.2f}")
        right.set_title(f"once {slope:.4f}, twice {slope_twice:.4f}")

    controls = {"classes": slider("classes", 10, 2, 50, 1), "lead": slider("lead", 5, -8, 8, 0.5)}
    controls["classes"].readout_format = "d"
    description = (
        "With softmax twice, the loss cannot fall below its floor, and is flat where the model is "
        "badly wrong. With softmax once, that is where it is steepest."
    )
    return Explorer(figure, description, update, controls)


def attention(weights: np.ndarray, words: Sequence[str]) -> Plot:
    figure = new_figure(4.6, 3.2)
    axes = figure.subplots()
    axes.imshow(weights, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), weight in np.ndenumerate(weights):
        colour = "white" if weight > 0.6 else "black"
        axes.text(column, row, f"{weight:.2f}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(words)), words)
    axes.set_yticks(range(len(words)), words)
    axes.set(xlabel="the word that is looked at (key)", ylabel="the word that looks (query)")
    return Plot(
        figure, "Attention weights. Each row sums to 1, and gives nothing to any later word."
    )
