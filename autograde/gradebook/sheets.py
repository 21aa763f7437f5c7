"""Read each student's scores, marks and comments on one assignment.

nbgrader's objects work out class-wide sums whenever they load, which takes minutes for a large
class. Plain columns take a moment.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import Select, select

from autograde.gradebook.connection import Database
from autograde.gradebook.extensions import read_in_force


@dataclass(frozen=True)
class Entry:
    """One graded cell of one submission."""

    points: float  # as they count
    automatic: float | None
    mark: float | None  # a person's, in place of the automatic points
    needs_marking: bool


@dataclass(frozen=True)
class Sheet:
    """The dictionaries' keys are `notebook/grade_id`."""

    submitted_at: datetime | None
    late_by: timedelta  # after any extension; 0 if it is on time
    entries: dict[str, Entry] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)

    @property
    def automatic(self) -> dict[str, float | None]:
        return {key: entry.automatic for key, entry in self.entries.items()}

    @property
    def has_points(self) -> bool:
        """False where only the marks on earlier work are kept."""
        return any(entry.automatic is not None for entry in self.entries.values())


def read_sheets(db: Database, assignment: str, student: str | None = None) -> dict[str, Sheet]:
    """By student: of everyone who has a submission in the gradebook, or of one."""
    work, grade = api.SubmittedAssignment, api.Grade
    whose = [api.Assignment.name == assignment, *([work.student_id == student] if student else [])]
    times = select(work.student_id, work.timestamp, api.Assignment.duedate)
    sheets, extensions = {}, read_in_force(db, assignment, student)
    for id, sent, due in db.execute(times.join(api.Assignment).where(*whose)):
        late_by = sent - due - extensions.get(id, timedelta()) if sent and due else timedelta()
        sheets[id] = Sheet(sent, max(late_by, timedelta()))
    columns = (grade.score, grade.auto_score, grade.manual_score, grade.needs_manual_grade)
    for id, notebook, cell, *values in db.execute(_by_cell(grade, *columns).where(*whose)):
        sheets[id].entries[f"{notebook}/{cell}"] = Entry(*values)
    said = api.Comment.manual_comment
    for id, notebook, cell, text in db.execute(
        _by_cell(api.Comment, said).where(*whose, said != "")
    ):
        sheets[id].comments[f"{notebook}/{cell}"] = text
    return sheets


def due_dates(db: Database) -> dict[str, datetime | None]:
    rows = db.execute(select(api.Assignment.name, api.Assignment.duedate))
    return {row.name: row.duedate for row in rows}


def _by_cell(table: Any, *columns: Any) -> Select:
    work, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    return (
        select(work.student_id, api.Notebook.name, api.BaseCell.name, *columns)
        .select_from(table)
        .join(api.BaseCell, table.cell_id == api.BaseCell.id)
        .join(notebook, table.notebook_id == notebook.id)
        .join(api.Notebook, notebook.notebook_id == api.Notebook.id)
        .join(work, notebook.assignment_id == work.id)
        .join(api.Assignment, work.assignment_id == api.Assignment.id)
    )
