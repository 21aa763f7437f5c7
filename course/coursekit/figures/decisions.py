"""Figures for lesson 9."""

from collections.abc import Callable

import numpy as np
from sklearn import metrics

from coursekit.figures.display import Explorer, Plot, slider
from coursekit.figures.sigmoid import group
from coursekit.figures.style import BLUE, GREY, ORANGE, RED, new_figure


def doubtful(X: np.ndarray, y: np.ndarray, p: np.ndarray) -> Plot:
    """Eight different digits, from one that the model is sure of to one that it is not."""
    figure = new_figure(8.4, 1.9)
    by_doubt, seen = np.argsort(p.max(axis=1)), set()
    for axes, rank in zip(figure.subplots(1, 8), [400, 200, 60, 40, 25, 15, 7, 0], strict=True):
        row = next(row for row in by_doubt[rank:] if y[row] not in seen)
        seen.add(y[row])
        axes.imshow(X[row].reshape(8, 8), cmap="gray_r")
        axes.set(xticks=[], yticks=[], xlabel=f"truly {y[row]}")
        axes.set_title(f"{p[row].argmax()}: {p[row].max():.2f}")
        axes.spines[:].set_visible(False)
    return Plot(figure, "Handwritten digits, each with the model's best guess and its probability.")


def expected_costs(a: float, b: float) -> Plot:
    figure = new_figure(6.4, 3.2)
    axes = figure.subplots()
    p = np.linspace(0, 0.5, 101)
    axes.plot(p, b * p, color=BLUE, label="decide 0")
    axes.plot(p, a * (1 - p), "--", color=ORANGE, label="decide 1")
    axes.fill_between(p, np.minimum(b * p, a * (1 - p)), color=GREY, alpha=0.15)
    axes.axvline(a / (a + b), color=GREY, linewidth=1, linestyle=":")
    axes.set(xlabel="probability $p$ that the label is 1", ylabel="expected cost", ylim=(0, 3 * a))
    axes.legend()
    return Plot(figure, "The two expected costs are straight lines, which cross at the threshold.")


def explore_threshold(
    p: np.ndarray, y: np.ndarray, counts: Callable[[float], np.ndarray]
) -> Explorer:
    figure = new_figure(8.0, 3.3)
    table, roc = figure.subplots(1, 2)
    table.imshow(np.eye(2), cmap="PuOr", vmin=-2, vmax=3)
    cells = [[table.text(j, i, "", ha="center", va="center") for j in (0, 1)] for i in (0, 1)]
    table.set_xticks([0, 1], ["0, not an 8", "1, an 8"])
    table.set_yticks([0, 1], ["0, not an 8", "1, an 8"])
    table.set(xlabel="decision", ylabel="truth")
    roc.plot(*metrics.roc_curve(y, p)[:2], color=BLUE)
    roc.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1)
    (point,) = roc.plot([], [], "o", color=RED, label="point")
    roc.set(xlabel="false positive rate", ylabel="true positive rate", aspect="equal")
    names = [["true negatives", "false positives"], ["false negatives", "true positives"]]

    def update(threshold: float) -> None:
        matrix = counts(threshold)
        for (i, j), count in np.ndenumerate(matrix):
            cells[i][j].set_text(f"{count}\n{names[i][j]}")
        point.set_data((matrix[:, 1] / matrix.sum(axis=1))[:, np.newaxis])

    controls = {"threshold": slider("threshold", 0.5, 0, 1, 0.01)}
    return Explorer(figure, "A threshold's confusion matrix, and its ROC point.", update, controls)


def explore_temperature(
    y: np.ndarray, predict: Callable[[float], np.ndarray], loss: Callable[[float], float]
) -> Explorer:
    figure = new_figure(8.0, 3.4)
    left, right = figure.subplots(1, 2)
    left.plot([0.2, 1], [0.2, 1], ":", color=GREY, linewidth=1)
    dots = left.scatter([], [], color=BLUE)
    left.set(
        xlabel="mean confidence", ylabel="share that are right", xlim=(0.2, 1.05), ylim=(0, 1.08)
    )
    grid = np.linspace(0.6, 5, 45)
    right.plot(grid, list(map(loss, grid)), color=GREY)
    (point,) = right.plot([], [], "o", color=RED)
    right.set(xlabel="temperature T", ylabel="validation loss")

    def update(T: float) -> None:
        p = predict(T)
        bins = group(p.max(axis=1), p.argmax(axis=1) == y, np.array([0.6, 0.8, 0.95, 0.995]))
        dots.set_offsets(np.column_stack([bins.centre, bins.rate]))
        dots.set_sizes(10 * np.sqrt(bins.size))
        point.set_data([T], [loss(T)])

    controls = {"T": slider("temperature", 1, 0.6, 5)}
    return Explorer(figure, "Confidence against accuracy, at any temperature.", update, controls)
