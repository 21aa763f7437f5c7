"""Write one assignment's scores into nbgrader's gradebook, keeping every mark made by hand.

It uses nbgrader's tables but not its objects, which work out class-wide sums whenever they load.
Nothing here commits, so the caller can make each student's changes all or nothing.
"""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import Table, bindparam, delete, insert, select, update

from autograde.gradebook.results import Mark, Result
from autograde.grading.scoring import Scored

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


class Store:
    def __init__(self, gradebook: api.Gradebook, assignment: str) -> None:
        self.db = gradebook.db
        found = gradebook.find_assignment(assignment)
        self.assignment_id = found.id
        self.notebooks = {notebook.name: notebook.id for notebook in found.notebooks}
        self.graded, self.commented = (
            {
                cell.id: (notebook.name, cell.name)
                for notebook in found.notebooks
                for cell in [*getattr(notebook, kind), *notebook.task_cells]
            }
            for kind in ("grade_cells", "solution_cells")
        )
        self.students = set(self.db.scalars(select(STUDENTS.c.id)))
        ours = select(WORK.c.student_id, WORK.c.id).where(WORK.c.assignment_id == found.id)
        self.submissions = {row.student_id: row.id for row in self.db.execute(ours)}
        self.db.commit()

    def save(
        self,
        student: str,
        timestamp: datetime | None,
        scored: Collection[Scored],
        previous: Result,
        changed: Collection[str],
        flag: bool | None,
    ) -> None:
        """`changed` names the answers that differ from last time, as `notebook/grade_id`."""
        if student not in self.submissions:
            self._add(student, previous)
        work = self.submissions[student]
        self.db.execute(update(WORK).where(WORK.c.id == work).values(timestamp=timestamp))
        if flag is not None:
            self.db.execute(
                update(NOTEBOOKS).where(NOTEBOOKS.c.assignment_id == work).values(flagged=flag)
            )
        by_name = {notebook.name: notebook for notebook in scored}
        grades, comments = [], []
        for row in self._rows(GRADES, work):
            notebook, cell = self.graded[row.cell_id]
            points = by_name[notebook].points.get(cell) if notebook in by_name else 0.0
            waits = points is None
            if row.manual_score is not None:
                waits = row.needs_manual_grade or f"{notebook}/{cell}" in changed
            grades.append({"row": row.id, "auto_score": points, "needs_manual_grade": waits})
        for row in self._rows(COMMENTS, work):
            notebook, cell = self.commented[row.cell_id]
            blank = notebook in by_name and cell in by_name[notebook].blank
            comments.append({"row": row.id, "auto_comment": "No response." if blank else None})
        for table, rows in ((GRADES, grades), (COMMENTS, comments)):
            if rows:
                self.db.execute(update(table).where(table.c.id == bindparam("row")), rows)

    def withdraw(self, student: str, previous: Result) -> tuple[dict[str, Mark], float | None]:
        """Take out a submission, so that no stale score is exported. Returns what to hold."""
        self._add_student(student)
        if (work := self.submissions.pop(student, None)) is None:
            return previous.held_marks, previous.held_extension_seconds
        fields: dict[tuple[str, str], dict[str, Any]] = {}
        for row in self._rows(GRADES, work):
            if row.manual_score is not None or row.extra_credit is not None:
                fields[self.graded[row.cell_id]] = {
                    "score": row.manual_score,
                    "extra_credit": row.extra_credit,
                    "needs_review": row.needs_manual_grade,
                }
        for row in self._rows(COMMENTS, work):
            if row.manual_comment:
                fields.setdefault(self.commented[row.cell_id], {})["comment"] = row.manual_comment
        extension = self.db.scalar(select(WORK.c.extension).where(WORK.c.id == work))
        own = select(NOTEBOOKS.c.id).where(NOTEBOOKS.c.assignment_id == work)
        for table in (GRADES, COMMENTS):
            self.db.execute(delete(table).where(table.c.notebook_id.in_(own)))
        self.db.execute(delete(NOTEBOOKS).where(NOTEBOOKS.c.assignment_id == work))
        self.db.execute(delete(WORK).where(WORK.c.id == work))
        marks = {"/".join(key): Mark(**values) for key, values in fields.items()}
        return marks, extension and extension.total_seconds()

    def _rows(self, table: Table, work: str) -> list[Any]:
        own = select(NOTEBOOKS.c.id).where(NOTEBOOKS.c.assignment_id == work)
        return list(self.db.execute(select(table).where(table.c.notebook_id.in_(own))))

    def _add_student(self, student: str) -> None:
        if student not in self.students:
            self.db.execute(insert(STUDENTS).values(id=student))
            self.students.add(student)

    def _add(self, student: str, previous: Result) -> None:
        self._add_student(student)
        work = self.submissions[student] = api.new_uuid()
        seconds = previous.held_extension_seconds
        extension = None if seconds is None else timedelta(seconds=seconds)
        row = {"id": work, "assignment_id": self.assignment_id, "student_id": student}
        self._insert(WORK, [row | {"extension": extension}])
        ids = {name: api.new_uuid() for name in self.notebooks}
        self._insert(
            NOTEBOOKS,
            [{"id": ids[n], "assignment_id": work, "notebook_id": self.notebooks[n]} for n in ids],
        )

        def rows(cells: Mapping[str, tuple[str, str]], **columns: str) -> list[dict[str, Any]]:
            return [
                {"id": api.new_uuid(), "notebook_id": ids[key[0]], "cell_id": cell_id}
                | {column: getattr(mark, name) for column, name in columns.items()}
                for cell_id, key in cells.items()
                if (mark := previous.held_marks.get("/".join(key), Mark()))
            ]

        marks = {"manual_score": "score", "needs_manual_grade": "needs_review"}
        self._insert(GRADES, rows(self.graded, extra_credit="extra_credit", **marks))
        self._insert(COMMENTS, rows(self.commented, manual_comment="comment"))

    def _insert(self, table: Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.db.execute(insert(table), rows)
