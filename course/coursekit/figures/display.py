"""How a figure reaches the page: as a still `Plot`, or as an `Explorer` with controls."""

import base64
import html
import io
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

# JupyterLab saves a widget's id and not its picture, so a lesson that is reopened would show an
# error where each widget was. A hidden picture follows the widget, and this style swaps the two
# while the widget's box holds nothing but text.
_DEAD = ".jp-OutputArea-child:has(> .jupyter-widgets):not(:has(> .jupyter-widgets > *))"
_UNDERSTUDY = f"""<style>
{_DEAD}:has(+ * .coursekit-still) {{ display: none }}
{_DEAD} + * .coursekit-still {{ display: block !important }}
</style><div class="coursekit-still" style="display: none">
<img src="data:image/png;base64,%s" alt="%s"><p><i>Run this cell to get its controls.</i></p>
</div>"""


def _render(figure: Figure) -> Image.Image:
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()
    return Image.frombytes("RGBA", size, pixels).convert("RGB")


def png(figure: Figure) -> bytes:
    """A palette PNG: a third of the size of Matplotlib's own, which keeps stored lessons small."""
    packed = io.BytesIO()
    _render(figure).quantize(method=Image.Quantize.MAXCOVERAGE).save(packed, "png")
    return packed.getvalue()


@dataclass(frozen=True)
class Plot:
    """A figure that shows itself as the last line of a cell."""

    figure: Figure
    description: str  # for readers who cannot see the picture

    def __repr__(self) -> str:
        return self.description

    def _repr_png_(self) -> tuple[bytes, dict[str, str]]:
        return png(self.figure), {"alt": self.description}


class Explorer:
    """A figure with controls. Where there is no kernel, its first picture stands in for it.

    `update` takes each control's value by name and changes the figure's artists in place, which is
    several times quicker than drawing a new figure. `panel` arranges the controls, if a plain
    column will not do.
    """

    def __init__(
        self,
        figure: Figure,
        description: str,
        update: Callable[..., None],
        controls: Mapping[str, widgets.ValueWidget],
        panel: widgets.Widget | None = None,
    ) -> None:
        self.figure, self.description = figure, description
        self.update, self.controls = update, controls
        self.image = widgets.Image(format="png", layout={"max_width": "100%"})
        self.redraw()
        figure.set_layout_engine("none")  # or the axes would jump as the labels change
        for control in controls.values():
            control.observe(self.redraw, names="value")
        panel = panel or widgets.VBox(list(controls.values()))
        self.widget = widgets.VBox([panel, self.image], layout={"align_items": "flex-start"})

    def redraw(self, _change: object = None) -> None:
        self.update(**{name: control.value for name, control in self.controls.items()})
        frame = io.BytesIO()  # never stored, so speed matters more than size
        _render(self.figure).save(frame, "png", compress_level=1)
        self.image.value = frame.getvalue()

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        still = {"image/png": png(self.figure), "text/plain": self.description}
        alt = {"image/png": {"alt": self.description}}
        # Written out, since ipywidgets 7, which Colab has, gives its widgets no such method.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return {"application/vnd.jupyter.widget-view+json": view} | still, alt

    def _ipython_display_(self) -> None:
        data, metadata = self._repr_mimebundle_()
        display(data, metadata=metadata, raw=True)
        if "JPY_SESSION_NAME" in os.environ:  # a Jupyter server started this kernel
            picture = base64.b64encode(data["image/png"]).decode()
            display({"text/html": _UNDERSTUDY % (picture, html.escape(self.description))}, raw=True)


def slider(label: str, value: float, low: float, high: float, step: float = 0.1) -> widgets.Widget:
    return widgets.FloatSlider(
        value=value,
        min=low,
        max=high,
        step=step,
        description=label,
        style={"description_width": "initial"},
    )


def move(control: widgets.FloatSlider, value: float, low: float, high: float) -> None:
    """Set a slider from Python.

    While it updates continuously, the browser reports each of these changes back as if a hand had
    made it, and a late report would overwrite a newer value.
    """
    control.continuous_update = False
    control.min, control.max = low, high
    control.value = value
    control.continuous_update = True
