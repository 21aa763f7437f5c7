"""Write one assignment's scores into the gradebook. Grading never removes a mark or a comment.

It uses nbgrader's tables but not its objects, which work out class-wide sums whenever they load.
Only `commit` commits, so the caller can make each student's changes all or nothing.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import Table, bindparam, delete, insert, select, update

from autograde.gradebook.penalties import LatePolicy
from autograde.gradebook.results import Result, make_room_for_results, write_result
from autograde.gradebook.sheets import Sheet, read_sheets

STUDENTS, WORK, NOTEBOOKS, GRADES, COMMENTS = (
    model.__table__
    for model in (
        api.Student,
        api.SubmittedAssignment,
        api.SubmittedNotebook,
        api.Grade,
        api.Comment,
    )
)


@dataclass(frozen=True)
class Mark:
    """A marker's work on one cell."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    needs_review: bool = False


class Store:
    """Cells are named by their keys, `notebook/grade_id`."""

    def __init__(self, gradebook: api.Gradebook, assignment: str) -> None:
        self.db, self.assignment = gradebook.db, assignment
        found = gradebook.find_assignment(assignment)
        self._assignment_id = found.id
        self._notebooks = {notebook.name: notebook.id for notebook in found.notebooks}
        self._keys = {
            table: {
                cell.id: f"{notebook.name}/{cell.name}"
                for notebook in found.notebooks
                for cell in [*getattr(notebook, kind), *notebook.task_cells]
            }
            for table, kind in ((GRADES, "grade_cells"), (COMMENTS, "solution_cells"))
        }
        self._students = set(self.db.scalars(select(STUDENTS.c.id)))
        ours = select(WORK.c.student_id, WORK.c.id).where(WORK.c.assignment_id == found.id)
        self._submissions = {row.student_id: row.id for row in self.db.execute(ours)}
        make_room_for_results(self.db)
        self.db.commit()

    def commit(self, student: str, result: Result) -> None:
        self._add_student(student)
        write_result(self.db, self.assignment, student, result)
        self.db.commit()

    def save_points(
        self, student: str, points: Mapping[str, float | None], changed: Collection[str]
    ) -> dict[str, float | None]:
        """Returns what it wrote. A mark on an answer that has `changed` stays, for review."""
        written, grades = {}, []
        for key, row in self._rows(GRADES, student):
            written[key] = points.get(key)  # None: for a person to mark
            waits = written[key] is None
            if row.manual_score is not None:
                waits = row.needs_manual_grade or key in changed
            grades.append({"row": row.id, "auto_score": written[key], "needs_manual_grade": waits})
        self._update(GRADES, grades)
        return written

    def save_details(
        self, student: str, timestamp: datetime | None, blank: Collection[str], flag: bool | None
    ) -> None:
        """What formgrader shows beside the points. A flag of None leaves the marker's own."""
        comments = [
            {"row": row.id, "auto_comment": "No response." if key in blank else None}
            for key, row in self._rows(COMMENTS, student)
        ]
        self._update(COMMENTS, comments)
        work = self._submissions[student]
        self._update(WORK, [{"row": work, "timestamp": timestamp}])
        if flag is not None:
            self.db.execute(update(NOTEBOOKS).filter_by(assignment_id=work).values(flagged=flag))

    def withdraw(self, student: str) -> None:
        """Take out a submission's automatic points, and all of it if that is all there is."""
        if (work := self._submissions.get(student)) is None:
            return
        grades = [row for _, row in self._rows(GRADES, student)]
        if (
            any(row.manual_score is not None or row.extra_credit is not None for row in grades)
            or any(row.manual_comment for _, row in self._rows(COMMENTS, student))
            or self.db.scalar(select(WORK.c.extension).where(WORK.c.id == work))
        ):
            self._update(GRADES, [{"row": row.id, "auto_score": None} for row in grades])
            return
        own = select(NOTEBOOKS.c.id).where(NOTEBOOKS.c.assignment_id == work)
        for table in (GRADES, COMMENTS):
            self.db.execute(delete(table).where(table.c.notebook_id.in_(own)))
        self.db.execute(delete(NOTEBOOKS).where(NOTEBOOKS.c.assignment_id == work))
        self.db.execute(delete(WORK).where(WORK.c.id == self._submissions.pop(student)))

    def restore(self, student: str, marks: Mapping[str, Mark], extension: timedelta | None) -> None:
        """Put back marks, where nobody has made others."""
        for key, row in self._rows(GRADES, student):
            if (mark := marks.get(key)) and row.manual_score is None:
                values = {"manual_score": mark.score, "needs_manual_grade": mark.needs_review}
                self._update(GRADES, [{"row": row.id, "extra_credit": mark.extra_credit} | values])
        for key, row in self._rows(COMMENTS, student):
            if (mark := marks.get(key)) and not row.manual_comment:
                self._update(COMMENTS, [{"row": row.id, "manual_comment": mark.comment}])
        if extension:
            self._update(WORK, [{"row": self._submissions[student], "extension": extension}])

    def settle(self, student: str, keys: Collection[str]) -> None:
        """Say that these marks need no review."""
        rows = [row for key, row in self._rows(GRADES, student) if key in keys]
        self._update(GRADES, [{"row": row.id, "needs_manual_grade": False} for row in rows])

    def save_mark(self, student: str, key: str, points: float | None) -> None:
        """As formgrader would. None takes the mark away."""
        row = dict(self._rows(GRADES, student))[key]
        waits = points is None and row.auto_score is None
        self._update(GRADES, [{"row": row.id, "manual_score": points, "needs_manual_grade": waits}])

    def save_comment(self, student: str, key: str, comment: str) -> None:
        row = dict(self._rows(COMMENTS, student))[key]
        self._update(COMMENTS, [{"row": row.id, "manual_comment": comment or None}])

    def save_penalties(self, policy: LatePolicy, sheets: dict[str, Sheet] | None = None) -> None:
        """For nbgrader's sake. We never read them back. Give `sheets` if they are at hand."""
        rows = [
            {"work": self._submissions[student], "notebook": id, "points": penalties.get(name)}
            for student, sheet in (sheets or read_sheets(self.db, self.assignment)).items()
            for penalties in [policy.penalties(student, sheet)]
            for name, id in self._notebooks.items()
        ]
        own = update(NOTEBOOKS).filter_by(
            assignment_id=bindparam("work"), notebook_id=bindparam("notebook")
        )
        change = own.values(late_submission_penalty=bindparam("points"))
        if rows:
            self.db.execute(change, rows)
        self.db.commit()

    def _rows(self, table: Table, student: str) -> list[tuple[str, Any]]:
        """A submission's grades or comments, which are made if it has none."""
        if student not in self._submissions:
            self._add_submission(student)
        own = select(NOTEBOOKS.c.id).filter_by(assignment_id=self._submissions[student])
        rows = self.db.execute(select(table).where(table.c.notebook_id.in_(own)))
        return [(self._keys[table][row.cell_id], row) for row in rows]

    def _add_student(self, student: str) -> None:
        if student not in self._students:
            self._insert(STUDENTS, [{"id": student}])
            self._students.add(student)

    def _add_submission(self, student: str) -> None:
        self._add_student(student)
        work = self._submissions[student] = api.new_uuid()
        self._insert(
            WORK, [{"id": work, "assignment_id": self._assignment_id, "student_id": student}]
        )
        for name, notebook in self._notebooks.items():
            own = api.new_uuid()
            self._insert(NOTEBOOKS, [{"id": own, "assignment_id": work, "notebook_id": notebook}])
            for table, keys in self._keys.items():
                cells = [id for id, key in keys.items() if key.startswith(f"{name}/")]
                self._insert(table, [{"notebook_id": own, "cell_id": id} for id in cells])

    def _insert(self, table: Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.db.execute(insert(table), rows)

    def _update(self, table: Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.db.execute(update(table).where(table.c.id == bindparam("row")), rows)
