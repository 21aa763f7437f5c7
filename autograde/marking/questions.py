"""What a marker needs from the master: each exercise's question, model answer and rubric."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader import utils
from traitlets.config import Config

from autograde.course.cells import STATEMENT, GradedCell, grade_id, read_notebook
from autograde.course.directory import Course
from autograde.course.wording import filled_master
from autograde.marking.rubric import Rubric, read_rubric, split_scheme

_DELIMITER = re.compile(r"(?m)^.*(?:BEGIN|END) SOLUTION.*\n?")


@dataclass(frozen=True)
class Question:
    statement: list[NotebookNode]
    model: list[NotebookNode]
    rubric: Rubric


def read_question(course: Course, assignment: str, graded: GradedCell) -> Question:
    """From the release, and so with no model answer, if the master has been renamed."""
    master = course.folder("source", assignment) / f"{graded.notebook}.ipynb"
    if master.exists():
        cells = filled_master(course, master, read_notebook(master)).cells
        return question_in(cells, graded, course.config)
    cells = read_notebook(course.folder("release", assignment) / master.name).cells
    return Question(question_in(cells, graded, course.config).statement, [], Rubric())


def question_in(cells: Sequence[NotebookNode], graded: GradedCell, config: Config) -> Question:
    texts, schemes = zip(*(split_scheme(cell.source, config) for cell in cells), strict=True)
    is_scheme = [bool(scheme and not text) for text, scheme in zip(texts, schemes, strict=True)]
    ids = list(map(grade_id, cells))
    first, last = ids.index((*graded.answers, graded.grade_id)[0]), ids.index(graded.grade_id)
    # A cell that is only a mark scheme belongs to the answer just above it, if there is one.
    ends = [
        place + 1 + any(is_scheme[place + 1 : place + 2])
        for place, cell in enumerate(cells[: last + 1])
        if _has_points(cell)
    ]
    start = max((end for end in ends if end <= first), default=0)
    scheme = "\n".join(
        schemes[place] if cells[place].cell_type != "code" else _uncommented(schemes[place])
        for place in range(start, ends[-1])
    )
    # The parts of a question share its stem, which begins at the last heading.
    heading = max((p for p in range(first + 1) if _begins_question(cells[p])), default=start)
    shown = [
        NotebookNode(cells[place] | {"source": _DELIMITER.sub("", texts[place])})
        for place in range(heading, last + 1)
        if texts[place]
    ]
    return Question(
        [c for c in shown if not (utils.is_solution(c) or utils.is_grade(c))],
        [c for c in shown if grade_id(c) in graded.answers and utils.is_solution(c)],
        read_rubric(scheme) if graded.by_hand else Rubric(),
    )


def _has_points(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) or utils.is_task(cell)


def _begins_question(cell: NotebookNode) -> bool:
    is_heading = cell.cell_type == "markdown" and cell.source.lstrip().startswith("#")
    return grade_id(cell).endswith(STATEMENT) or (is_heading and not utils.is_solution(cell))


def _uncommented(code: str) -> str:
    return re.sub(r"(?m)^[ \t]*#+ ?", "", code)
