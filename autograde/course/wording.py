"""Make what students read follow the course: numbers, points, names, and links to assignments."""

import copy
import re
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from autograde.course.cells import STATEMENT, GradedCell, grade_id, graded_cells, read_notebook
from autograde.course.directory import Course
from autograde.course.stock import STOCK

FIELD = re.compile(r"\{\{\s*(\w+)\s*\}\}")
# From a lesson, ../source/ps1/ps1.ipynb; from a master, ../ps1/ps1.ipynb.
_LINK = re.compile(r"\[([^\]]*)\]\(\.\./(source/)?([^/).]+/[^/)]+\.ipynb)")


def fill(text: str, values: dict[str, str]) -> str:
    """Other double braces are left, as they may be LaTeX."""
    return FIELD.sub(lambda field: values.get(field[1], field[0]), text)


def filled_master(course: Course, master: Path, notebook: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(notebook)
    graded = graded_cells(master.stem, notebook.cells)
    by_hand = total([cell for cell in graded if cell.by_hand])
    values = {
        "course": course.title,
        "assignment": master.parent.name,
        "file": master.name,
        "total": in_words(total(graded)),
        "automatic": f"{total(graded) - by_hand:g}",
        "by_hand": f"{by_hand:g}",
    }
    own_values = {
        place: {"number": str(number), "points": in_words(total(own))}
        for number, (place, own) in enumerate(statements(notebook.cells).items(), start=1)
    }
    for place, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            cell.source = relinked(course, fill(cell.source, values | own_values.get(place, {})))
    return notebook


def statements(cells: Sequence[NotebookNode]) -> dict[int, list[GradedCell]]:
    """The place of each exercise's statement, with the cells that carry its points."""
    places = [
        place
        for place, cell in enumerate(cells)
        if grade_id(cell).endswith(STATEMENT) or "number" in FIELD.findall(cell.source)
    ]
    found = {}
    for place, end in zip(places, [*places[1:], len(cells)], strict=False):
        graded = graded_cells("", cells[place:end])
        found[place] = [cell for cell in graded if cell.answers == graded[0].answers]
    return found


def total(cells: Sequence[GradedCell]) -> float:
    return round(sum(cell.max_points for cell in cells), 6)


def in_words(points: float) -> str:
    return "1 point" if points == 1 else f"{points:g} points"


def relinked(course: Course, text: str) -> str:
    """With each link to a stock assignment leading to it under its present name."""

    def follow(link: re.Match[str]) -> str:
        label, prefix, old = link[1], link[2] or "", Path(link[3])
        if (new := present_name(course, old)) is None:
            return link[0]
        label = re.sub(rf"\b{re.escape(old.parent.name)}\b", lambda _: new.parent.name, label)
        return f"[{label}](../{prefix}{new.as_posix().replace(' ', '%20')}"

    return _LINK.sub(follow, text)


def present_name(course: Course, stock_master: Path) -> Path | None:
    """Given ps1/ps1.ipynb that is gone, perhaps hw1/hw1.ipynb: the one with most of its cells."""
    original = STOCK / "source" / stock_master
    here = course.folder("source", stock_master.parent.name) / stock_master.name
    if here.exists() or not original.exists():
        return None
    wanted = _graded_ids(original)
    masters = [path for name in course.assignments() for path in course.masters(name)]
    heirs = [path for path in masters if len(wanted & _graded_ids(path)) > len(wanted) / 2]
    return Path(heirs[0].parent.name, heirs[0].name) if len(heirs) == 1 else None


def _graded_ids(master: Path) -> set[str]:
    return {cell.grade_id for cell in graded_cells("", read_notebook(master).cells)}
