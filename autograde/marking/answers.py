"""What a marker is shown of a student's graded notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import utils

from autograde.course.cells import GradedCell, grade_id, read_notebook
from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.files import content_digest, files_in, short_digest
from autograde.repair.answers import ELSEWHERE

FORMAT = "v1"  # of a page's CSV. It also keeps a spreadsheet from taking a digest for a number.


@dataclass(frozen=True)
class Answer:
    cells: list[NotebookNode]
    added: list[NotebookNode]  # the student's own cells, which may hold a part of it
    folder: Path  # where any pictures lie that are not attached

    @property
    def digest(self) -> str:
        """Changes with its words or pictures, and not with its outputs, which may be random."""
        cells = [*self.cells, *self.added]
        parts = [(cell.source.split(), cell.get("attachments") or None) for cell in cells]
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        pictures = [path for path in files_in(self.folder) if path.suffix != ".ipynb"]
        named = [content_digest(path) for path in pictures if path.name in text]
        return f"{FORMAT}-{short_digest([parts, named])}"


class Answers:
    """To one assignment, as repair left them."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self._released = {p.stem: read_notebook(p).cells for p in course.released(assignment)}

    def of(self, holder: str, graded: GradedCell) -> Answer:
        folder = self.course.folder("autograded", self.assignment, holder)
        try:  # without nbformat's validation, which takes ten times as long as the rest
            notebook = nbformat.v4.reads((folder / f"{graded.notebook}.ipynb").read_text("utf-8"))
        except (FileNotFoundError, ValueError):
            raise UserError(
                f"{folder} lacks its notebook; run `mlcourse grade {self.assignment} --force`."
            ) from None
        return Answer(*_cells_of(graded, notebook.cells, self._released[graded.notebook]), folder)


def _cells_of(
    graded: GradedCell, cells: Sequence[NotebookNode], released: Sequence[NotebookNode]
) -> tuple[list[NotebookNode], list[NotebookNode]]:
    """The answer's own, and those that were added next to it or, if it is blank, anywhere."""
    stubs = {grade_id(cell): cell.source.strip() for cell in released}
    ours = {cell.source for cell in released}

    def is_added(cell: NotebookNode) -> bool:
        return not grade_id(cell) and cell.source not in ours

    places = [place for place, cell in enumerate(cells) if grade_id(cell) in graded.answers]
    own = [cells[place] for place in places if utils.is_solution(cells[place])]
    if not (graded.by_hand and places):
        return own, []
    if own and own[0].source.strip() in ("", ELSEWHERE, stubs[graded.grade_id]):
        own, added = [], list(filter(is_added, cells))
    else:
        above = list(takewhile(is_added, reversed(cells[: places[0]])))
        added = [*reversed(above), *takewhile(is_added, cells[places[0] + 1 :])]
    return own, [cell for cell in added if cell.source.strip()]
