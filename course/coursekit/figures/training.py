"""Figures for lesson 10, and the one that ps6 uses."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from coursekit.figures.display import Explorer, Plot, slider
from coursekit.figures.style import CLASS_COLOURS, CLASS_MARKERS, GREY, new_figure

Curves = Mapping[str, Sequence[float]]

BLIND_LOSS = np.log(10)  # of a model that gives each digit the same probability


def _one_for_each_digit(figure: Figure, pictures: np.ndarray, **look: object) -> None:
    for digit, axes in enumerate(figure.subplots(2, 5).flat):
        axes.imshow(pictures[digit].reshape(8, 8), **look)
        axes.set(title=str(digit), xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color="#CCCCCC")


def examples(X: np.ndarray, y: np.ndarray) -> Plot:
    figure = new_figure(5.6, 2.7)
    _one_for_each_digit(figure, X[np.unique(y, return_index=True)[1]], cmap="gray_r")
    return Plot(figure, "One handwritten example of each digit, 8 pixels by 8.")


def weights(coef: np.ndarray) -> Plot:
    figure = new_figure(7.0, 3.1)
    reach = abs(coef).max()
    _one_for_each_digit(figure, coef, cmap="RdBu", vmin=-reach, vmax=reach)
    figure.colorbar(figure.axes[0].images[0], ax=figure.axes, label="weight of the pixel")
    return Plot(
        figure,
        "Each class's weights as a picture: positive where its digit has ink that the others lack, "
        "and negative where it has none, as in the middle of the 0.",
    )


def batch_gradients(clouds: Mapping[int, np.ndarray], whole: np.ndarray) -> Plot:
    """`clouds` holds, for each size of batch, two entries of many batches' gradients."""
    figure = new_figure(7.8, 3.1)
    panels = figure.subplots(1, len(clouds), sharex=True, sharey=True)
    for axes, (size, cloud) in zip(panels, clouds.items(), strict=True):
        axes.plot(*cloud.T, ".", alpha=0.35, markersize=4, label="one batch")
        axes.plot(*whole, "+", color="black", markersize=14, label="all the training images")
        axes.set(title=f"batches of {size}", xlabel="one entry of the gradient")
    panels[0].set_ylabel("another entry")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return Plot(
        figure,
        "The gradients of random batches scatter around the full gradient, "
        "and more tightly when the batches are larger.",
    )


def explore_training(steps: Sequence[int], run: Callable[[float, int], Curves]) -> Explorer:
    """`run(rate, size)` gives the training and validation losses at those steps."""
    figure = new_figure(6.8, 3.4)
    axes = figure.subplots()
    styles = {"training": "-", "validation": "--"}
    lines = {name: axes.plot([], [], style, label=name)[0] for name, style in styles.items()}
    axes.axhline(BLIND_LOSS, color=GREY, linewidth=1, linestyle=":", label="log 10")
    axes.set(xlabel="step", ylabel="mean loss", yscale="log")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.set(xlim=(0, steps[-1]), ylim=(0.01, 1000))
    figure.legend(loc="outside right upper")

    def update(rate: float, size: float) -> None:
        rate, size = 10**rate, round(2**size)
        for name, losses in run(rate, size).items():
            lines[name].set_data(steps, losses)
        axes.set_title(f"rate {rate:.3g}, batches of {size}")

    controls = {
        "rate": slider("rate, as a power of ten", 0, -2, 2, 0.5),
        "size": slider("batch size, as a power of two", 5, 0, 8, 1),
    }
    description = "Learning curves for any rate and batch size. At a rate of 1, both fall quickly."
    return Explorer(figure, description, update, controls)


def penalties(strengths: Sequence[float], curves: Curves) -> Plot:
    figure = new_figure(6.8, 3.2)
    axes = figure.subplots()
    for place, (name, losses) in enumerate(curves.items()):
        colour = CLASS_COLOURS[place]
        axes.plot(losses, marker=CLASS_MARKERS[place], color=colour, label=name)
        axes.plot(np.argmin(losses), min(losses), "o", color=colour, markersize=15, mfc="none")
    axes.set_xticks(range(len(strengths)), [f"{l2:g}" for l2 in strengths])
    axes.set(xlabel="λ", ylabel="validation loss", ylim=(0, None))
    axes.legend(loc="upper center")
    return Plot(
        figure,
        "Validation loss against the penalty. With many good labels, little or none is best. "
        "With few and unreliable ones, the loss is least at a moderate penalty.",
    )


def draw_curves(steps: Sequence[int], curves: Curves) -> Plot:
    """Side by side, each on a scale of its own."""
    figure = new_figure(2.0 * len(curves), 2.6)
    panels = figure.subplots(1, len(curves), squeeze=False)[0]
    for axes, (name, losses) in zip(panels, curves.items(), strict=True):
        axes.plot(steps, losses, marker=".")
        # Rounded as the losses are, or a right start would lie beside the line.
        axes.axhline(round(BLIND_LOSS, 2), color=GREY, linewidth=1, linestyle=":")
        axes.set(title=name, xlabel="step")
    panels[0].set_ylabel("mean loss")
    return Plot(figure, f"The learning curves {', '.join(curves)}, with a dotted line at log 10.")
