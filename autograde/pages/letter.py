"""What one student is told about their work. A page and a notebook both say just this.

It is made from the student's own cells and the grader's findings. No test cell and no output goes
into it, so neither can a hidden case.
"""

import json
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

from autograde.course.directory import Course
from autograde.gradebook.status import Status
from autograde.grading.standing import CellScore
from autograde.late import in_words
from autograde.lms.standings import ClassStanding
from autograde.marking.earned import Earned
from autograde.pages.rendering import Heading, Lesson, called, headings, number
from autograde.repair.answers import ELSEWHERE

Cell = dict[str, Any]

NOTHING_TO_TELL = (Status.MISSING, Status.UNGRADED)
LONGEST_CODE = 20_000  # characters shown of a cell
OWN_LESSONS = "http://localhost:8888/lab/tree/lessons"  # in a student's own JupyterLab
REPAIRED = "Your notebook was repaired before it was graded. Repairs cost no points."
MOST_ADDED = 10  # cells shown beside an answer


@dataclass(frozen=True)
class Remark:
    label: str
    text: str
    # Markdown is a person's. A hint has only `code` in it, and a problem is laid out in columns.
    form: Literal["markdown", "hint", "problem"] = "markdown"


@dataclass(frozen=True)
class Part:
    """About one exercise."""

    heading: Heading
    score: CellScore
    cells: list[Cell]  # the work that was graded
    remarks: list[Remark]
    lesson_link: str

    @property
    def points(self) -> str:
        most = number(self.score.cell.max_points)
        if self.score.needs_marking:
            return f"to be marked, out of {most}"
        return f"{number(self.score.points)} of {most}"

    @property
    def is_blank(self) -> bool:
        return not (self.cells or self.score.points or self.score.needs_marking)

    @property
    def state(self) -> Literal["open", "full", "short"]:
        if self.score.needs_marking or self.is_blank:
            return "open"
        return "full" if self.score.points >= self.score.cell.max_points else "short"


@dataclass(frozen=True)
class Letter:
    assignment: str
    addressed_to: str  # the course, and the student or students
    standing: ClassStanding
    most: float
    folder: Path  # of the graded work, where its pictures lie
    news: list[str]  # sentences about the whole
    parts: list[Part] = field(default_factory=list)

    @property
    def headline(self) -> str:
        if (score := self.standing.score) is None:
            return "Your submission has no score yet."
        so_far = ", so far" if self.standing.unmarked else ""
        return f"{number(score)} of {number(self.most)} points{so_far}"


class Letters:
    """Those of one assignment."""

    def __init__(self, course: Course, assignment: str, lessons_url: str = "") -> None:
        self.course, self.assignment, self.lessons_url = course, assignment, lessons_url
        self.headings = headings(course, assignment)
        self.released = {path.stem: cells_in(path) for path in course.released(assignment)}
        self.earned = Earned(course, assignment)

    def to(self, standing: ClassStanding, *team_mates: ClassStanding) -> Letter:
        folder = self.course.folder("autograded", self.assignment, standing.holder)
        graded = {name: cells_in(folder / f"{name}.ipynb") for name in self.released}
        parts = []
        for name, score in standing.exercises.items():
            notebook, heading = score.cell.notebook, self.headings[name]
            cells = _work(score, graded[notebook], self.released[notebook])
            remarks = _remarks(score, self.earned.in_words(standing.holder, score))
            parts.append(Part(heading, score, cells, remarks, self._link(heading.lesson)))
        most = sum(heading.cell.max_points for heading in self.headings.values())
        names = ", ".join(called(one.student) for one in (standing, *team_mates))
        to = ": ".join(filter(None, (self.course.config.Course.get("title", ""), names)))
        return Letter(self.assignment, to, standing, most, folder, _news(standing), parts)

    def _link(self, lesson: Lesson | None) -> str:
        """To the notebook in the folder that was named, or else to the course's site, if any."""
        if lesson is None:
            return ""
        if lesson.on_site and not self.lessons_url:
            return lesson.on_site
        return f"{(self.lessons_url or OWN_LESSONS).rstrip('/')}/{lesson.file}"


def cells_in(path: Path) -> list[Cell]:
    """Of a notebook that we or nbgrader wrote, each with its source as one text."""
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


def _news(standing: ClassStanding) -> list[str]:
    if standing.score is None:
        ours = "The grader had a fault of its own. It is not your doing."
        cause = ours if standing.status == Status.CHECKER_FAULT else standing.cause
        return [f"{cause} Please speak to your instructor."]
    news = []
    if standing.unmarked:
        news.append(f"Still to be marked by a person: {len(standing.unmarked)} of your answers.")
    if standing.extension:
        news.append(f"Your deadline was extended by {in_words(standing.extension)}.")
    if standing.penalty:
        points = f"{number(standing.penalty)} point{'s' * (standing.penalty != 1)}"
        late = in_words(timedelta(days=standing.days_late))
        news.append(f"This is after a penalty of {points} for being {late} late.")
    return news


def _remarks(score: CellScore, rubric: str) -> list[Remark]:
    remarks, verdict = [], score.verdict
    if score.is_overridden:
        gave = f"The automatic check gave {number(score.automatic or 0)}."
        remarks.append(Remark("A person set this score.", gave))
    if not (score.is_overridden and score.points >= score.cell.max_points):
        found = "What the check found" if score.is_overridden else "What went wrong"
        remarks += [
            Remark(found, verdict.problem, "problem"),
            Remark("Hint.", verdict.hint, "hint"),
        ]
    remarks += [Remark("By the rubric.", rubric), Remark("From the marker.", score.comment)]
    return [remark for remark in remarks if remark.text]


def _work(score: CellScore, graded: list[Cell], released: list[Cell]) -> list[Cell]:
    """The answer's cells, with those that the student added beside them. Empty if there is none."""
    given = {key for cell in released for key in (cell.get("id"), cell["source"]) if key}
    stubs = {_tags(cell).get("grade_id"): cell["source"].strip() for cell in released}
    added = {
        place
        for place, cell in enumerate(graded)
        if not _tags(cell).get("grade_id")
        and cell["source"].strip()
        and given.isdisjoint((cell.get("id"), cell["source"]))
    }
    shown: set[int] = set()
    for place, cell in enumerate(graded):
        if (id := _tags(cell).get("grade_id")) not in score.cell.answers:
            continue
        above, below = range(place - 1, -1, -1), range(place + 1, len(graded))
        beside = [*takewhile(added.__contains__, below), *takewhile(added.__contains__, above)]
        is_answered = cell["source"].strip() not in ("", stubs.get(id), ELSEWHERE)
        if is_answered and _tags(cell).get("solution"):
            shown.add(place)
        elif not beside and (score.points or score.comment or score.needs_marking):
            # It was found somewhere else, by a marker or by running the notebook.
            beside = [one for one in sorted(added) if graded[one]["cell_type"] == cell["cell_type"]]
        shown.update(beside[:MOST_ADDED])
    if not (shown or score.cell.by_hand) and score.verdict.attempted:
        shown = {i for i, c in enumerate(graded) if _tags(c).get("grade_id") in score.cell.answers}
    return [_without_outputs(graded[place]) for place in sorted(shown)]


def _without_outputs(cell: Cell) -> Cell:
    if cell["cell_type"] == "markdown":
        return {key: cell[key] for key in ("cell_type", "source", "attachments") if key in cell}
    return {"cell_type": "code", "source": cell["source"][:LONGEST_CODE]}


def _tags(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})
