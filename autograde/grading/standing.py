"""Where each student stands on an assignment: the gradebook's scores, with what grading found.

Reports, feedback and exports all read this, so they cannot disagree.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import nbformat
from nbgrader import api, utils
from sqlalchemy import Row, select

from autograde.course.directory import Course
from autograde.files import digest_of
from autograde.gradebook.results import Finding, Result, read_result
from autograde.late import update_penalties
from autograde.repair.note import Note


@dataclass(frozen=True)
class Student:
    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.first_name, self.last_name)))


@dataclass(frozen=True)
class GradedCell:
    notebook: str
    grade_id: str
    max_points: float
    by_hand: bool  # a written answer or a task
    answers: tuple[str, ...]  # the grade ids of the answer cells that it grades


@dataclass(frozen=True)
class CellScore:
    cell: GradedCell
    points: float
    needs_marking: bool
    finding: Finding
    comment: str  # the marker's


@dataclass(frozen=True)
class Standing:
    student: Student
    status: str
    cause: str = ""
    exercises: dict[str, CellScore] = field(default_factory=dict)  # empty unless graded
    repairs: list[Note] = field(default_factory=list)
    days_late: float = 0.0
    penalty: float = 0.0

    @property
    def score(self) -> float | None:
        """After any late penalty. Work that is not graded has no score, which is not a 0."""
        if self.status != "graded":
            return None
        return round(sum(score.points for score in self.exercises.values()) - self.penalty, 4)

    @property
    def unmarked(self) -> list[str]:
        return [name for name, score in self.exercises.items() if score.needs_marking]


def standings(course: Course, assignment: str) -> list[Standing]:
    """One for each student that the gradebook knows or who has submitted, in order of id."""
    cells = graded_cells(course, assignment)
    with course.gradebook() as gradebook:
        days_late = update_penalties(course, gradebook, assignment)
        columns = (getattr(api.Student, name) for name in Student.__dataclass_fields__)
        students = {row.id: Student(*row) for row in gradebook.db.execute(select(*columns))}
        grades = _rows(gradebook, assignment, api.Grade.score, api.Grade.needs_manual_grade)
        comments = _rows(gradebook, assignment, api.Comment.manual_comment)
    submitters = set(course.submitters(assignment))

    found = []
    for id in sorted(students.keys() | submitters):
        student = students.get(id, Student(id))
        result = read_result(course.folder("autograded", assignment, id))
        if id in submitters and result:
            now = digest_of(course.folder("submitted", assignment, id))
            if now != result.submission_digest:
                result = Result("ungraded", "The submission has changed since it was graded.")
        if not grades[id] and (result is None or result.status == "graded"):
            waiting = Result("ungraded", "The submission has not been graded yet.")
            result = waiting if id in submitters else Result("missing", "Nothing was submitted.")
        result = result or Result("graded")  # by `nbgrader autograde`, which keeps no result
        if result.status != "graded":
            found.append(Standing(student, result.status, result.cause))
            continue
        exercises = _exercises(grades[id], comments[id], cells, result)
        penalty = sum({row.notebook: row.penalty or 0.0 for row in grades[id]}.values())
        late = days_late.get(id, 0.0)
        found.append(Standing(student, "graded", "", exercises, result.repairs, late, penalty))
    return found


def graded_cells(course: Course, assignment: str) -> dict[str, GradedCell]:
    """The released cells that carry points, in order, by the name of their exercise."""
    cells = []
    for path in course.released(assignment):
        answers: list[str] = []
        for cell in nbformat.read(path, as_version=4).cells:
            tags = cell.metadata.get("nbgrader", {})
            by_hand = utils.is_solution(cell) or utils.is_task(cell)
            if utils.is_grade(cell) or utils.is_task(cell):
                own = (tags.grade_id,) if by_hand else tuple(answers)
                cells.append(GradedCell(path.stem, tags.grade_id, float(tags.points), by_hand, own))
                answers = answers if by_hand else []
            elif by_hand:
                answers.append(tags.grade_id)
    names = [cell.grade_id.removesuffix("-test") for cell in cells]
    counts = Counter(names)
    return {
        name if counts[name] == 1 else f"{cell.notebook}/{cell.grade_id}": cell
        for name, cell in zip(names, cells, strict=True)
    }


def _rows(gradebook: api.Gradebook, assignment: str, *columns: Any) -> dict[str, list[Row]]:
    """Some columns of every grade, or of every comment, by student.

    nbgrader's objects work out class-wide sums whenever they load, which takes minutes for a large
    class. Plain columns take a moment.
    """
    table, work, notebook = columns[0].class_, api.SubmittedAssignment, api.SubmittedNotebook
    query = (
        select(
            work.student_id,
            api.Notebook.name.label("notebook"),
            api.BaseCell.name.label("grade_id"),
            notebook.late_submission_penalty.label("penalty"),
            *columns,
        )
        .select_from(table)
        .join(api.BaseCell, table.cell_id == api.BaseCell.id)
        .join(notebook, table.notebook_id == notebook.id)
        .join(api.Notebook, notebook.notebook_id == api.Notebook.id)
        .join(work, notebook.assignment_id == work.id)
        .join(api.Assignment, work.assignment_id == api.Assignment.id)
        .where(api.Assignment.name == assignment)
    )
    rows = defaultdict(list)
    for row in gradebook.db.execute(query):
        rows[row.student_id].append(row)
    return rows


def _exercises(
    grades: list[Row], comments: list[Row], cells: dict[str, GradedCell], result: Result
) -> dict[str, CellScore]:
    grade_of = {(row.notebook, row.grade_id): row for row in grades}
    said = {(row.notebook, row.grade_id): row.manual_comment for row in comments}
    return {
        name: CellScore(
            cell,
            grade.score,
            grade.needs_manual_grade,
            result.findings.get(f"{cell.notebook}/{cell.grade_id}", Finding()),
            "\n\n".join(filter(None, (said.get((cell.notebook, id)) for id in cell.answers))),
        )
        for name, cell in cells.items()
        if (grade := grade_of.get((cell.notebook, cell.grade_id)))
    }
