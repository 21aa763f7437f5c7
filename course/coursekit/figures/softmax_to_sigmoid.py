"""Figures for lesson 4. `beta` has one row a class: its intercept, then its two coefficients."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba_array
from scipy.special import expit, softmax

from coursekit.figures.display import Explorer, Plot, move, slider
from coursekit.figures.style import (
    BLUE,
    CLASS_COLOURS,
    CLASS_MARKERS,
    GREY,
    ORANGE,
    new_figure,
)

Window = tuple[float, float, float, float]  # left, right, bottom, top
Pin = Callable[[np.ndarray, int], np.ndarray]

PLANE = (-3.0, 3.0, -3.0, 3.0)
BILLS = (30.0, 62.0, 12.5, 22.0)
STAR = (1.0, 0.5)
GRID = 180
SLIDER_REACH = 5
DECIMALS = 9  # rounding to this many keeps floating-point residue from breaking an exact tie


def _boundaries(beta: np.ndarray, window: Window) -> list[np.ndarray]:
    """The two ends of each stretch of line on which two classes tie for first place."""
    left, right, bottom, top = window
    walls = [[-left, 1, 0], [right, -1, 0], [-bottom, 0, 1], [top, 0, -1]]
    segments = []
    for c, k in combinations(range(len(beta)), 2):
        leads = np.round(beta[c] - beta, DECIMALS)
        offset, normal = leads[k, 0], leads[k, 1:]
        if not normal.any():
            continue
        point = -offset * normal / (normal @ normal)
        along = np.array([-normal[1], normal[0]])
        # At point + t·along, each lead and each distance from a wall is height + t·rate.
        limits = np.vstack([np.delete(leads, [c, k], axis=0), walls])
        height = np.round(limits[:, 0] + limits[:, 1:] @ point, DECIMALS)
        rate = np.round(limits[:, 1:] @ along, DECIMALS)
        if (height[rate == 0] < 0).any():
            continue
        start = np.max(-height[rate > 0] / rate[rate > 0], initial=-np.inf)
        end = np.min(-height[rate < 0] / rate[rate < 0], initial=np.inf)
        if -np.inf < start < end < np.inf:
            segments.append(point + np.outer([start, end], along))
    return segments


class _Map:
    """Each grid point in the colour of its largest score, paler where that class is less sure."""

    def __init__(self, axes: Axes, window: Window, names: Sequence[str] = (), ink: float = 0.85):
        self.window, self.ink = window, ink
        centres = (np.arange(GRID) + 0.5) / GRID
        left, right, bottom, top = window
        x1, x2 = np.meshgrid(left + (right - left) * centres, bottom + (top - bottom) * centres)
        self.points = np.stack([np.ones_like(x1), x1, x2])
        blank = np.zeros((GRID, GRID, 4), np.uint8)
        self.image = axes.imshow(
            blank, extent=window, origin="lower", aspect="auto", interpolation="nearest"
        )
        self.lines = LineCollection([], colors="white", linewidths=2.5, capstyle="round")
        axes.add_collection(self.lines, autolim=False)
        box = {"boxstyle": "round,pad=0.35", "facecolor": "white", "linewidth": 0, "alpha": 0.85}
        self.labels = [
            axes.text(0, 0, name, ha="center", va="center", bbox=box, clip_on=True)
            for name in names
        ]
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)

    def show(self, beta: np.ndarray) -> np.ndarray:
        """Draw the table's map, and return the class that wins at each point of it."""
        z = np.tensordot(beta, self.points, axes=1)
        winner = np.round(z, DECIMALS).argmax(axis=0)
        guess = 1 / len(beta)
        sureness = np.round((softmax(z, axis=0).max(axis=0) - guess) / (1 - guess), DECIMALS)
        strength = self.ink * (0.2 + 0.8 * sureness[..., None] ** 1.5)
        colours = to_rgba_array(CLASS_COLOURS).take(winner, axis=0)
        self.image.set_data((255.5 - 255 * strength * (1 - colours)).astype(np.uint8))
        self.lines.set_segments(_boundaries(beta, self.window))
        for c, label in enumerate(self.labels):
            region = winner == c
            label.set_visible(region.mean() > 0.005)
            if label.get_visible():  # a region is convex, so its centre lies inside it
                label.set_position((self.points[1][region].mean(), self.points[2][region].mean()))
        return winner


def _number(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


def _draw_table(
    axes: Axes, beta: np.ndarray, rows: Sequence[str], columns: Sequence[str], decimals: int
) -> None:
    axes.set(xlim=(0, 4), ylim=(len(rows) + 0.5, -0.5))
    axes.set_axis_off()
    for j, column in enumerate(columns):
        axes.text(j + 2, 0, column, ha="right", va="center", color=GREY)
    axes.axhline(0.5, color=GREY, linewidth=0.6)
    for c, row in enumerate(rows):
        axes.plot(0.08, c + 1, CLASS_MARKERS[c], color=CLASS_COLOURS[c])
        axes.text(0.25, c + 1, row, va="center")
        weight = "normal" if beta[c].any() else "bold"
        for j, value in enumerate(beta[c]):
            text = _number(value, decimals)
            axes.text(j + 2, c + 1, text, ha="right", va="center", weight=weight)


def penguin_maps(
    tables: Mapping[str, np.ndarray], X: np.ndarray, y: np.ndarray, species: Sequence[str]
) -> Plot:
    """Each table of parameters above the map that it draws, with the penguins on top."""
    figure = new_figure(8.4, 4.6)
    panels = figure.subplots(2, len(tables), height_ratios=[1, 3.2], gridspec_kw={"wspace": 0.08})
    for (title, beta), (above, axes) in zip(tables.items(), panels.T, strict=True):
        _draw_table(above, beta, species, ["intercept", "length", "depth"], decimals=2)
        above.set_title(title)
        _Map(axes, BILLS, ink=0.35).show(beta)
        for c in range(len(species)):
            look: dict[str, Any] = {"marker": CLASS_MARKERS[c], "color": CLASS_COLOURS[c]}
            axes.scatter(*X[y == c].T, s=22, edgecolor="white", linewidth=0.4, zorder=3, **look)
        axes.set(xlabel="bill length (mm)", ylabel="bill depth (mm)")
    return Plot(figure, "Two different tables of parameters divide the penguins in the same way.")


def two_scores(p1: Callable[[float, float], float]) -> Plot:
    """`p1(z0, z1)` over the plane of two scores, and the same values against z1 − z0."""
    figure = new_figure(8.4, 3.6)
    plane, curve = figure.subplots(1, 2, width_ratios=[1, 1.1])
    z0, z1 = np.meshgrid(np.linspace(-4, 4, 41), np.linspace(-4, 4, 41))
    shades = LinearSegmentedColormap.from_list("classes", [BLUE, "white", ORANGE])
    bands = plane.contourf(z0, z1, np.vectorize(p1)(z0, z1), np.linspace(0, 1, 11), cmap=shades)
    figure.colorbar(bands, label="$p_1$")
    plane.set(xlabel="score $z_0$", ylabel="score $z_1$", aspect="equal", title="Two scores")
    gap = np.linspace(-6, 6, 200)
    curve.plot(gap, expit(gap), color=GREY, label=r"$\sigma(z_1 - z_0)$")
    for marker, lead in zip("os^", (-2, 0, 1.5), strict=True):
        pairs = [(start, start + lead) for start in (-1.5, 0, 2)]
        look: dict[str, Any] = {"marker": marker, "color": "black", "zorder": 3}
        plane.scatter(*np.transpose(pairs), s=25, **look)
        curve.scatter([lead] * len(pairs), [p1(*pair) for pair in pairs], s=45, **look)
    curve.set(xlabel="difference $z_1 - z_0$", ylabel="$p_1$", title="One difference")
    curve.legend(loc="upper left")
    return Plot(figure, "The probability is constant along diagonals; across them it is a sigmoid.")


def scores_along_a_line(
    tables: Mapping[str, np.ndarray], depth: float, species: Sequence[str]
) -> Plot:
    """Scores (above) and probabilities (below) against bill length, at one bill depth."""
    figure = new_figure(8.4, 4.4)
    panels = figure.subplots(2, len(tables), sharex=True, sharey="row", height_ratios=[3, 2])
    length = np.linspace(36, 58, 441)
    for (title, beta), (above, below) in zip(tables.items(), panels.T, strict=True):
        z = beta @ np.stack([np.ones_like(length), length, np.full_like(length, depth)])
        for c, name in enumerate(species):
            look: dict[str, Any] = {"marker": CLASS_MARKERS[c], "markevery": 88, "markersize": 5}
            above.plot(length, z[c], label=name, **look)
            below.plot(length, softmax(z, axis=0)[c], **look)
        for crossing in length[1:][np.diff(z.argmax(axis=0)) != 0]:
            for axes in (above, below):
                axes.axvline(crossing, color=GREY, linewidth=0.8, linestyle=":")
        above.set_title(title)
        below.set_xlabel("bill length (mm)")
    panels[0, 0].set_ylabel("score")
    panels[1, 0].set_ylabel("probability")
    figure.legend(*above.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return Plot(figure, "Pinning tilts the lines of scores, but not their gaps or their crossings.")


def four_class_maps(tables: Mapping[str, np.ndarray]) -> Plot:
    """Each table of twelve numbers above the map that it draws."""
    figure = new_figure(8.4, 4.0)
    panels = figure.subplots(2, len(tables), height_ratios=[1, 2.3], gridspec_kw={"wspace": 0.06})
    names = [f"class {c}" for c in range(4)]
    maps = []
    for (title, beta), (above, axes) in zip(tables.items(), panels.T, strict=True):
        _draw_table(above, beta, names, [rf"$\beta_{{c,{j}}}$" for j in range(3)], decimals=1)
        above.set_title(title)
        maps.append(_Map(axes, PLANE, "0123").show(beta))
        axes.set(xlabel="$x_1$", ylabel="$x_2$", xticks=[-2, 0, 2], yticks=[-2, 0, 2])
    counts = [str(len(np.unique(winners))) for winners in maps]
    if all(np.array_equal(winners, maps[0]) for winners in maps):
        seen = f"Different tables of twelve numbers draw the same {counts[0]} regions."
    else:
        seen = f"From the left, the maps have {' and '.join(counts)} regions."
    return Plot(figure, seen)


class _Bars:
    """One labelled bar a class."""

    def __init__(self, axes: Axes, title: str, decimals: int):
        self.axes, self.decimals = axes, decimals
        self.bars = axes.barh(range(4), np.zeros(4), height=0.7, color=CLASS_COLOURS[:4])
        beside = axes.get_yaxis_transform()
        self.values = [
            axes.text(1.17, c, "", ha="right", va="center", transform=beside) for c in range(4)
        ]
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set_title(title, loc="left", y=1)
        axes.set_yticks(range(4), [f"class {c}" for c in range(4)])
        axes.set(xticks=[], ylim=(3.6, -0.6))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)

    def show(self, values: np.ndarray, limits: tuple[float, float]) -> None:
        self.axes.set_xlim(limits)
        for bar, text, value in zip(self.bars, self.values, values, strict=True):
            bar.set_width(value)
            text.set_text(_number(value, self.decimals))


class FourClasses(Explorer):
    """Twelve sliders and their map. `shift` and `pinned` act by moving those same sliders."""

    def __init__(self, beta: np.ndarray, pin: Pin):
        self._pin, self._rewriting = pin, False
        self.sliders = [
            [slider("", value, -SLIDER_REACH, SLIDER_REACH) for value in row] for row in beta
        ]
        self.shift = slider("", 0, -3, 3)
        self.pinned = widgets.ToggleButtons(
            options=[("none", None), *((f"class {c}", c) for c in range(4))],
            value=None,
            style={"button_width": "70px"},
        )
        self.shift.observe(self._on_shift, names="value")
        self.pinned.observe(self._on_pin, names="value")

        figure = new_figure(8.0, 4.3)
        figure.set_layout_engine("none")
        plane = figure.add_axes((0.065, 0.11, 0.465, 0.865))
        self._map = _Map(plane, PLANE, [f"class {c}" for c in range(4)])
        plane.plot(*STAR, "*", markersize=15, color="black", markeredgecolor="white", zorder=4)
        plane.set(xlabel="input x₁", ylabel="input x₂", xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        self._scores = _Bars(figure.add_axes((0.64, 0.59, 0.29, 0.32)), "Scores at ★", 2)
        self._shares = _Bars(figure.add_axes((0.64, 0.11, 0.29, 0.32)), "Probabilities at ★", 3)

        controls = {f"beta_{c}_{j}": self.sliders[c][j] for c, j in np.ndindex(4, 3)}
        description = "Four classes divide the plane into regions with straight edges."
        super().__init__(figure, description, self._show, controls, self._panel())
        self._rewrite(beta)

    @property
    def beta(self) -> np.ndarray:
        return np.array([[control.value for control in row] for row in self.sliders])

    def redraw(self, _change: object = None) -> None:
        if not self._rewriting:
            super().redraw()

    def _show(self, **_values: float) -> None:
        self._map.show(self.beta)
        z = self.beta @ [1, *STAR]
        reach = max(6.0, np.abs(z).max())
        self._scores.show(z, (-reach, reach))
        self._shares.show(softmax(z), (0, 1))

    def _on_shift(self, change: Any) -> None:
        if not self._rewriting:
            self._rewrite(self.beta + [change.new - change.old, 0, 0])

    def _on_pin(self, change: Any) -> None:
        # A pinned row stays at zero, which leaves the intercepts no room to shift together.
        self.shift.disabled = change.new is not None
        for c, j in np.ndindex(4, 3):
            self.sliders[c][j].disabled = c == change.new
        if change.new is not None:
            self._rewrite(self._pin(self.beta, change.new))

    def _rewrite(self, beta: np.ndarray) -> None:
        """Move all twelve sliders, then draw once: half-way tables are different models."""
        self._rewriting = True
        # A slider clips its value to its range, and that would change the model too.
        reach = max(self.sliders[0][0].max, np.ceil(np.abs(beta).max()))
        for (c, j), value in np.ndenumerate(np.round(beta, DECIMALS)):
            move(self.sliders[c][j], value, -reach, reach)
        if self.shift.disabled:
            move(self.shift, 0, self.shift.min, self.shift.max)
        self._rewriting = False
        self.redraw()

    def _panel(self) -> widgets.Widget:
        headings = ["", "intercept", "coefficient of x₁", "coefficient of x₂"]
        cells: list[widgets.Widget] = [widgets.HTML(f"<b>{text}</b>") for text in headings]
        for c, row in enumerate(self.sliders):
            cells.append(widgets.HTML(f'<span style="color:{CLASS_COLOURS[c]}">●</span> class {c}'))
            for control in row:
                control.style.handle_color = CLASS_COLOURS[c]
                control.layout.width = "auto"
                control.readout_format = ".1f"
                cells.append(control.add_class("parameter"))
        self.shift.readout_format = "+.1f"
        self.shift.layout.width = "210px"
        columns = {"grid_template_columns": "70px repeat(3, minmax(0, 1fr))"}
        moves = [
            widgets.HBox(
                [widgets.HTML("<b>Shift all intercepts</b>"), self.shift.add_class("shift")]
            ),
            widgets.HBox([widgets.HTML("<b>Pin</b>"), self.pinned]),
        ]
        rule = {"border_top": "1px solid #ccc", "padding": "6px 0", "flex_flow": "row wrap"}
        return widgets.VBox(
            [widgets.GridBox(cells, layout=columns), widgets.HBox(moves, layout=rule)],
            layout={"width": "800px", "max_width": "100%"},
        )
