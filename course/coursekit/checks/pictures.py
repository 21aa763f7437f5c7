"""Draw a wrong answer against its target."""

import math

import numpy as np
from matplotlib.colors import ListedColormap

from coursekit.checks.function_check import Picture
from coursekit.figures.display import Plot
from coursekit.figures.style import BLUE, CLASS_COLOURS, RED, new_figure


def compare(picture: Picture, got: np.ndarray) -> Plot | None:
    """Nothing, if the values cannot be drawn or the eye could not tell them from the target."""
    if got.shape != picture.target.shape or not np.isfinite(got).any():
        return None
    if np.allclose(got, picture.target, rtol=0, atol=0.01 * np.ptp(picture.target)):
        return None
    return _curves(picture, got) if picture.kind == "curve" else _regions(picture, got)


def _curves(picture: Picture, got: np.ndarray) -> Plot:
    figure = new_figure(5.0, 2.6)
    axes = figure.subplots()
    target = axes.plot(picture.where, picture.target, color=BLUE)
    yours = axes.plot(picture.where, got, color=RED, linestyle="--")
    # Follow the student's curve only so far, or a wild one would flatten the target.
    low, high, reach = picture.target.min(), picture.target.max(), 3 * np.ptp(picture.target)
    bottom, top = axes.get_ylim()
    axes.set_ylim(max(bottom, low - reach), min(top, high + reach))
    axes.set(xlabel=picture.labels[0], ylabel=picture.labels[1])
    figure.legend([target[0], yours[0]], ["target", "yours"], loc="outside right upper")
    return Plot(figure, "Your function's curve against the target.")


def _regions(picture: Picture, got: np.ndarray) -> Plot:
    figure = new_figure(5.6, 2.8)
    side = math.isqrt(len(got))
    x, y = (coordinate.reshape(side, side) for coordinate in picture.where.T)
    palette = ListedColormap(CLASS_COLOURS)
    panels = figure.subplots(1, 2)
    for axes, title, labels in zip(panels, ("target", "yours"), (picture.target, got), strict=True):
        axes.pcolormesh(x, y, labels.reshape(x.shape), cmap=palette, vmin=0, vmax=palette.N - 1)
        axes.set(title=title, xlabel=picture.labels[0], ylabel=picture.labels[1])
    return Plot(figure, "Your decision regions beside the target, with one colour a class.")
