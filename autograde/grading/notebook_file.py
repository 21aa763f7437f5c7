"""Read the cells of a submitted notebook, which may be anything at all."""

import json
import re
from pathlib import Path
from typing import Any

from autograde.course.kit_cell import is_kit_cell, without_kit
from autograde.errors import Ungradable
from autograde.gradebook.status import Status
from autograde.repair.cell import Cell
from autograde.sandbox.limits import MB, Limits

MOST_CELLS, MOST_CODE = 1000, MB
_PASSED = re.compile(r"^✓ (\w+): passed", re.MULTILINE)  # as `check` and `summary` put it


def read_cells(path: Path, limits: Limits) -> list[Cell]:
    if path.stat().st_size > limits.notebook_mb * MB:
        raise Ungradable(
            Status.TOO_LARGE,
            f"{path.name} is over {limits.notebook_mb:g} MB, the limit c.Limits.notebook_mb.",
        )
    data = path.read_bytes()
    try:
        cells = cells_of(json.loads(data))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Ungradable(Status.UNREADABLE, f"{path.name} {_what_is_wrong(data)}.") from None
    if len(cells) > MOST_CELLS or sum(len(c.source) for c in cells if c.is_live) > MOST_CODE:
        raise Ungradable(
            Status.TOO_LARGE, f"{path.name} has over {MOST_CELLS} cells, or over 1 MB of code."
        )
    return cells


def cells_of(notebook: dict[str, Any]) -> list[Cell]:
    return [_cell(cell) for cell in notebook["cells"][: MOST_CELLS + 1]]


def _cell(cell: dict[str, Any]) -> Cell:
    source = "".join(cell.get("source") or "").encode(errors="replace").decode()
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    metadata = _as_dict(cell.get("metadata"))
    attachments = {
        name: {mime: "".join(data) for mime, data in bundle.items() if mime.startswith("image/")}
        for name, bundle in _as_dict(cell.get("attachments")).items()
    }
    outputs = list(map(_as_dict, _as_list(cell.get("outputs"))))
    has_failed = any("ename" in output or output.get("name") == "stderr" for output in outputs)
    return Cell(
        cell["cell_type"] if cell["cell_type"] in ("code", "raw") else "markdown",
        without_kit(source),
        cell.get("id"),
        _as_dict(metadata.get("nbgrader")).get("grade_id"),
        attachments,
        is_kit=is_kit_cell(source, cell.get("id"), metadata),
        shows_passed=frozenset(_PASSED.findall("\n".join(map(_text, outputs)))),
        shows_clean_run=bool(cell.get("execution_count")) and not has_failed,
    )


def _text(output: dict[str, Any]) -> str:
    text = output.get("text") or _as_dict(output.get("data")).get("text/plain")
    return text if isinstance(text, str) else "".join(map(str, _as_list(text)))


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _what_is_wrong(data: bytes) -> str:
    start = data[:100].lstrip(b"\xef\xbb\xbf \r\n\t")
    for sign, kind in ((b"%PDF", "a PDF"), (b"<", "a web page"), (b"PK", "a zip archive")):
        if start.startswith(sign):
            return f"is {kind}, not a notebook"
    return "is not a whole notebook: its JSON is cut short or damaged" if start else "is empty"
