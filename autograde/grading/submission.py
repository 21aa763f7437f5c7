"""Read one student's folder: its notebooks, its other files and its time."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from autograde.errors import Ungradable
from autograde.files import TIMESTAMP, files_in, is_notebook
from autograde.grading.assignment import Assignment
from autograde.lms.times import read_timestamp
from autograde.repair.note import Note
from autograde.repair.places import Rebuilt
from autograde.repair.rebuild import rebuild
from autograde.repair.recognise import Cell
from autograde.repair.template import Template
from autograde.sandbox.limits import MB, Limits

MOST_NOTEBOOKS, MOST_CELLS, MOST_CODE, MOST_FILES = 20, 1000, MB, 5000


@dataclass(frozen=True)
class Submission:
    notebooks: list[Rebuilt]
    files: dict[Path, Path]  # what lies beside the notebooks when they run
    timestamp: datetime | None
    repairs: list[Note]


def read_submission(folder: Path, assignment: Assignment, limits: Limits) -> Submission:
    paths = files_in(folder)
    candidates = [path for path in paths if is_notebook(path.name)]
    others = [path for path in paths if path not in candidates]
    if not candidates:
        held = ", ".join(path.name for path in others[:5] if path.name != TIMESTAMP) or "nothing"
        raise Ungradable("no-notebook", f"There is no .ipynb file; the submission holds {held}.")
    too_many = (
        len(candidates) > MOST_NOTEBOOKS + len(assignment.templates) or len(paths) > MOST_FILES
    )
    if too_many or sum(path.stat().st_size for path in others) > limits.disk_mb * MB:
        raise Ungradable(
            "too-large",
            f"The submission has over {MOST_NOTEBOOKS} extra notebooks, over {MOST_FILES} files, "
            f"or over {limits.disk_mb:g} MB of other files, the limit c.Limits.disk_mb.",
        )

    notebooks, repairs, failures = [], [], []
    names = {f"{template.name}.ipynb" for template in assignment.templates}
    for template in assignment.templates:
        own_name = f"{template.name}.ipynb"
        possible = [path for path in candidates if path.name not in names - {own_name}]
        try:
            path, work = _best(possible, template, limits)
            candidates.remove(path)
        except Ungradable as failure:
            if any(path.name == own_name for path in possible):
                raise
            failures.append(failure)
            work = rebuild([], template)
            work.repairs = [Note(f"{own_name} was not submitted, and scores 0.", doubtful=True)]
        notebooks.append(work)
        repairs += work.repairs
    if len(failures) == len(notebooks):
        raise failures[0]

    files = {path.relative_to(folder): path for path in others}
    taken = {part for name in assignment.files for part in name.parents}
    files = {
        name: path
        for name, path in files.items()
        if name not in taken and assignment.files.keys().isdisjoint(name.parents)
    }
    return Submission(notebooks, files | assignment.files, _timestamp(folder, repairs), repairs)


def _best(paths: list[Path], template: Template, limits: Limits) -> tuple[Path, Rebuilt]:
    """Of the files that could be this notebook, the one with the most answers."""
    own_name = f"{template.name}.ipynb"
    fitting, failures = {}, []
    for path in sorted(paths, key=lambda path: path.name != own_name):
        try:
            work = rebuild(read_cells(path, limits), template)
            if not work.fits:
                raise Ungradable("wrong-assignment", f"{path.name} is not {template.name}.")
            fitting[path] = work
        except Ungradable as failure:
            failures.append(failure)
    if not fitting:
        raise failures[0] if failures else Ungradable("no-notebook", f"There is no {own_name}.")
    path = max(fitting, key=lambda path: fitting[path].answered)
    work = fitting[path]
    if len(fitting) > 1 or any(failure.status != "wrong-assignment" for failure in failures):
        work.note(f"Of several notebooks, {path.name} has most answers, and was graded.", True)
    elif path.name != own_name:
        work.note(f"{path.name} was graded as {own_name}.")
    return path, work


def read_cells(path: Path, limits: Limits) -> list[Cell]:
    if path.stat().st_size > limits.notebook_mb * MB:
        raise Ungradable(
            "too-large",
            f"{path.name} is over {limits.notebook_mb:g} MB, the limit c.Limits.notebook_mb.",
        )
    data = path.read_bytes()
    try:
        listed = json.loads(data)["cells"]
        cells = [_cell(cell) for cell in listed[: MOST_CELLS + 1]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Ungradable("unreadable", f"{path.name} {_what_is_wrong(data)}.") from None
    if len(cells) > MOST_CELLS or sum(len(c.source) for c in cells if c.kind == "code") > MOST_CODE:
        raise Ungradable(
            "too-large", f"{path.name} has over {MOST_CELLS} cells, or over 1 MB of code."
        )
    return cells


def _cell(cell: dict[str, Any]) -> Cell:
    source = "".join(cell.get("source") or "").encode(errors="replace").decode()
    tags = _as_dict(_as_dict(cell.get("metadata")).get("nbgrader"))
    attachments = {
        name: {mime: "".join(data) for mime, data in bundle.items() if mime.startswith("image/")}
        for name, bundle in _as_dict(cell.get("attachments")).items()
    }
    kind = cell["cell_type"] if cell["cell_type"] in ("code", "raw") else "markdown"
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    return Cell(kind, source, cell.get("id"), tags.get("grade_id"), attachments)


def _as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _what_is_wrong(data: bytes) -> str:
    start = data[:100].lstrip(b"\xef\xbb\xbf \r\n\t")
    for sign, kind in ((b"%PDF", "a PDF"), (b"<", "a web page"), (b"PK", "a zip archive")):
        if start.startswith(sign):
            return f"is {kind}, not a notebook"
    return "is not a whole notebook: its JSON is cut short or damaged" if start else "is empty"


def _timestamp(folder: Path, repairs: list[Note]) -> datetime | None:
    path = folder / TIMESTAMP
    if not path.is_file() or path.is_symlink():
        return None
    time, doubt = read_timestamp(path.read_bytes())
    if doubt:
        repairs.append(Note(f"{TIMESTAMP} {doubt}.", doubtful=True))
    return time
