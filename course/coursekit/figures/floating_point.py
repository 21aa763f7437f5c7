"""Figures for lesson 6."""

from collections.abc import Callable, Mapping

import mpmath
import numpy as np

from coursekit.figures.display import Explorer, Plot, slider
from coursekit.figures.style import BLUE, GREY, ORANGE, RED, new_figure

Loss = Callable[[float], float]  # of one score, for the label 1

DASHES = ("-", "--", ":")


def vanishing(product: np.ndarray, logs: np.ndarray) -> Plot:
    """The running likelihood's logarithm: from the product itself, and from a sum of logarithms."""
    figure = new_figure(6.4, 3.3)
    axes = figure.subplots()
    count, alive = np.arange(1, len(logs) + 1), product > 0
    axes.plot(count, logs / np.log(10), "--", color=BLUE, label="sum of logarithms, in base 10")
    axes.plot(count[alive], np.log10(product[alive]), color=ORANGE, linewidth=3, label="product")
    last = int(alive.sum())
    axes.plot(last, np.log10(product[last - 1]), "X", color=RED, markersize=10)
    axes.text(last + 40, -320, "the product is 0 from here on", color=RED)
    axes.set(xlabel="number of images", ylabel="likelihood, as a power of ten")
    axes.legend(loc="lower left")
    return Plot(figure, f"After {last} images the product is 0. The sum of logarithms goes on.")


def explore_shift(z: np.ndarray) -> Explorer:
    figure = new_figure(8.0, 2.9)
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    for low, high, word in [(-1500, -745, "weight is 0"), (709.8, 1500, "weight is ∞")]:
        left.axvspan(low, high, color=RED, alpha=0.12, linewidth=0)
        left.text((low + high) / 2, len(z) - 0.5, word, color=RED, ha="center")
    (dots,) = left.plot(z, range(len(z)), "o")
    left.set(xlim=(-1500, 1500), ylim=(-0.6, len(z)), yticks=range(len(z)))
    left.set(xlabel="score after the shift", ylabel="class")
    bars = right.barh(range(len(z)), np.zeros(len(z)))
    values = [right.text(0.98, c, "", ha="right", va="center") for c in range(len(z))]
    right.set(xlim=(0, 1), ylim=(-0.6, len(z)), yticks=range(len(z)), xlabel="computed probability")

    def update(shift: float) -> None:
        with np.errstate(all="ignore"):
            p = np.exp(z - shift) / np.exp(z - shift).sum()
        dots.set_xdata(z - shift)
        for bar, text, value in zip(bars, values, p, strict=True):
            bar.set_width(np.nan_to_num(value))
            text.set_text(f"{value:.3f}")

    controls = {"shift": slider("subtract", 1000, -400, 2400, 1)}
    return Explorer(figure, "The shift must keep the scores between two limits.", update, controls)


def capped(losses: Mapping[str, Loss]) -> Plot:
    figure = new_figure(6.4, 3.3)
    axes = figure.subplots()
    z = np.linspace(-60, 10, 141)
    for (name, loss), dashes in zip(losses.items(), DASHES, strict=False):
        axes.plot(z, list(map(loss, z)), dashes, label=name)
    axes.set(xlabel="score, for a label of 1", ylabel="loss")
    axes.legend()
    return Plot(figure, "A clipped loss goes flat where the true loss keeps rising.")


def errors(losses: Mapping[str, Loss]) -> Plot:
    """Each formula's relative error, against 60-digit arithmetic."""
    figure = new_figure(7.2, 3.6)
    axes = figure.subplots()
    z = np.linspace(-50, 50, 301)
    with mpmath.workdps(60):
        exact = [mpmath.log(1 + mpmath.exp(-score)) for score in z.tolist()]
        # The first is drawn largest, so that it shows where another lies on top of it.
        for (name, loss), marker, size in zip(losses.items(), "os^", (6, 2.5, 3), strict=False):
            error = [float(abs(float(loss(s)) / e - 1)) for s, e in zip(z, exact, strict=True)]
            axes.semilogy(z, np.clip(error, 1e-17, 1), marker, markersize=size, label=name)
    axes.axhline(np.finfo(float).eps, color=GREY, linewidth=1, linestyle=":")
    axes.set(xlabel="score, for a label of 1", ylabel="relative error")
    figure.legend(loc="outside upper center", ncols=3, markerscale=1.5)
    return Plot(figure, "Only the loss from scores is right to rounding error at every score.")
