"""The look that every figure shares."""

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, PINK, RED, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#D55E00",
    "#56B4E9",
)
GREY = "#666666"
CLASS_COLOURS = (BLUE, ORANGE, GREEN, PINK, RED, SKY)
CLASS_MARKERS = ("o", "s", "^", "D", "v", "P")

STYLE = {
    "axes.prop_cycle": cycler(color=CLASS_COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "figure.dpi": 100,
    "legend.frameon": False,
    "lines.linewidth": 2,
}


def new_figure(width: float = 6.4, height: float = 3.6) -> Figure:
    """An empty figure in the course's style. pyplot does not know it, so it needs no closing."""
    mpl.rcParams.update(STYLE)  # type: ignore[arg-type]
    return Figure(figsize=(width, height))
