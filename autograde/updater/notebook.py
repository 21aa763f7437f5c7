"""A notebook as plain JSON, and what its cells say of how they were handed out."""

import hashlib
import json
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]

STAMP = "mlcourse"  # in an assignment's metadata: the edition that it is


def parse(data: bytes) -> Notebook | None:
    """None if it is damaged."""
    try:
        notebook = json.loads(data)
        notebook["metadata"] = dict(notebook.get("metadata") or {})
        for cell in notebook["cells"]:
            cell["metadata"] = dict(cell.get("metadata") or {})
            cell_digest(cell), tags(cell)  # each fails on what is no cell
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return notebook


def dump(notebook: Notebook) -> bytes:
    written = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return written.encode(errors="backslashreplace")  # half an emoji stays an escape


def text(cell: Cell) -> str:
    return "".join(cell.get("source") or "").replace("\r\n", "\n")


def tags(cell: Cell) -> dict[str, Any]:
    return dict(cell["metadata"].get("nbgrader") or {})


def grade_id(cell: Cell) -> str:
    return str(tags(cell).get("grade_id") or "")


def is_answer(cell: Cell) -> bool:
    return bool(tags(cell).get("solution"))


def key(cell: Cell) -> str:
    """What a cell of the course's is known by, from one hand-out to the next."""
    return grade_id(cell) or cell.get("id") or cell_digest(cell)


def digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:12]


def cell_digest(cell: Cell) -> str:
    return digest(json.dumps([cell["cell_type"], text(cell)]).encode())


def fits_checksum(cell: Cell, released: dict[str, Any]) -> bool:
    """Whether a cell has the text that nbgrader released with these tags, by nbgrader's rule."""
    is_graded, is_solution = bool(released.get("grade")), bool(released.get("solution"))
    is_locked = not is_solution and (is_graded or bool(released.get("locked")))
    parts = [text(cell), cell["cell_type"], is_graded, is_solution, is_locked, released["grade_id"]]
    if is_graded:
        points = released.get("points")
        parts.append(float(points) if isinstance(points, int) else points)
    joined = "".join(map(str, parts)).encode(errors="replace")
    return hashlib.md5(joined, usedforsecurity=False).hexdigest() == released["checksum"]
