"""In a lesson's kernel: draw each figure with controls at the settings that the site will offer."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display

from coursekit.figures import softmax_to_sigmoid
from coursekit.figures.display import Explorer, png
from coursekit.figures.style import CLASS_COLOURS

CONTROLS = "application/vnd.mlcourse.controls+json"  # beside the first picture, in an output
# The most steps that a slider has, by how many controls share its figure. Two controls take a frame
# for every pair of settings. More would take too many, so only one of those moves at a time.
STEPS = {1: 60, 2: 12}
STEPS_IN_TURN = 20


@dataclass(frozen=True)
class Control:
    kind: str  # slider, choice or tick
    label: str
    stops: list[str]  # each setting, as the reader sees it
    start: int


def capture_explorers(folder: str, suggested: Sequence[float]) -> None:
    """From now on, showing an `Explorer` writes its frames. Sliders stop at `suggested` too."""
    numbers = itertools.count()

    def show(explorer: Explorer) -> None:
        data: dict[str, Any] = {"image/png": png(explorer.figure)}
        if isinstance(explorer, softmax_to_sigmoid.FourClasses):
            data[CONTROLS] = _four_classes(explorer)
        else:
            data[CONTROLS] = draw_frames(explorer, Path(folder, str(next(numbers))), suggested)
        display(data, metadata={"image/png": {"alt": explorer.description}}, raw=True)

    get_ipython().display_formatter.ipython_display_formatter.for_type(Explorer, show)


def _four_classes(explorer: softmax_to_sigmoid.FourClasses) -> dict[str, Any]:
    """What the browser needs to draw this one itself."""
    return {
        "kind": "four-classes",
        "beta": explorer.beta.tolist(),
        "colours": CLASS_COLOURS[:4],
        "star": softmax_to_sigmoid.STAR,
        "reach": softmax_to_sigmoid.SLIDER_REACH,
    }


def draw_frames(explorer: Explorer, folder: Path, suggested: Sequence[float]) -> dict[str, Any]:
    """`3-0.png` has the first control at its stop 3, and the second at its stop 0."""
    initial = {name: widget.value for name, widget in explorer.controls.items()}
    in_turn = len(initial) not in STEPS
    if in_turn:  # so that one can be brought level with another
        suggested = [*suggested, *(v for v in initial.values() if isinstance(v, float))]
    most = STEPS.get(len(initial), STEPS_IN_TURN)
    offers = [_offer(name, widget, most, suggested) for name, widget in explorer.controls.items()]
    controls = [control for control, _ in offers]
    folder.mkdir(parents=True)
    for places in _settings(controls, in_turn):
        values = (stops[place] for (_, stops), place in zip(offers, places, strict=True))
        explorer.update(**dict(zip(initial, values, strict=True)))
        (folder / f"{'-'.join(map(str, places))}.png").write_bytes(png(explorer.figure))
    explorer.update(**initial)
    return {
        "kind": "frames",
        "folder": f"{folder.parent.name}/{folder.name}",
        "controls": list(map(asdict, controls)),
        "in_turn": in_turn,
    }


def _settings(controls: Sequence[Control], in_turn: bool) -> Iterator[tuple[int, ...]]:
    if not in_turn:
        yield from itertools.product(*(range(len(control.stops)) for control in controls))
        return
    starts = [control.start for control in controls]
    for moved, control in enumerate(controls):
        for place in range(len(control.stops)):
            yield (*starts[:moved], place, *starts[moved + 1 :])


def _offer(
    name: str, widget: Any, most: int, suggested: Sequence[float]
) -> tuple[Control, list[Any]]:
    """A widget's stand-in, and the value at each of its stops."""
    control = functools.partial(Control, label=getattr(widget, "description", "") or name)
    if isinstance(widget, widgets.FloatSlider | widgets.IntSlider):
        values = slider_stops(widget, most, suggested)
        stops = [f"{value:z.6g}".replace("-", "−") for value in values]
        start = min(range(len(values)), key=lambda place: abs(values[place] - widget.value))
        return control("slider", stops=stops, start=start), values
    if isinstance(widget.value, bool) and not hasattr(widget, "options"):
        return control("tick", stops=["no", "yes"], start=int(widget.value)), [False, True]
    if isinstance(getattr(widget, "index", None), int):
        options = widget.options.items() if isinstance(widget.options, dict) else widget.options
        pairs = [one if isinstance(one, tuple) else (one, one) for one in options]
        stops = [str(label) for label, _ in pairs]
        return control("choice", stops=stops, start=widget.index), [value for _, value in pairs]
    return control("choice", stops=[str(widget.value)], start=0), [widget.value]


def slider_stops(slider: Any, most: int, suggested: Sequence[float]) -> list[float]:
    """Its ends and its value, round numbers between, and those suggested that it can reach."""

    def is_whole_steps(distance: float) -> bool:
        return math.isclose(distance / slider.step, round(distance / slider.step))

    strides = (slider.step * size * 10**power for power in range(20) for size in (1, 2, 2.5, 5))
    stride = next(
        stride
        for stride in strides
        if is_whole_steps(stride) and slider.max - slider.min <= stride * most * (1 + 1e-9)
    )
    origin = 0 if is_whole_steps(slider.min) else slider.min
    first = math.ceil((slider.min - origin) / stride)
    between = [origin + stride * count for count in range(first, first + most + 1)]
    reachable = [value for value in suggested if is_whole_steps(value - slider.min)]
    stops = {round(v, 9) for v in (slider.min, slider.max, slider.value, *between, *reachable)}
    lowest, highest = round(slider.min, 9), round(slider.max, 9)
    return [type(slider.value)(stop) for stop in sorted(stops) if lowest <= stop <= highest]
