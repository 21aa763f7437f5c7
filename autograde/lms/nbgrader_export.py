"""`nbgrader export`, in its own columns, but with a blank for a score that is stale or withheld."""

import csv
from collections.abc import Iterator
from pathlib import Path

from nbgrader.plugins import ExportPlugin

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.gradebook.connection import Gradebook
from autograde.gradebook.sheets import due_dates, read_sheets
from autograde.gradebook.status import Status
from autograde.grading.standing import released_exercises
from autograde.lms.export import as_text
from autograde.lms.standings import class_standings

HEADER = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)


class CurrentScores(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        course = Course(self.parent.config, self.parent.coursedir)
        wanted = list(map(str, self.assignment))
        names = [name for name in course.assignments("release") if not wanted or name in wanted]
        try:
            rows = [row for name in names for row in self._rows(course, gradebook, name)]
        except UserError as error:
            self.parent.fail(str(error))
        with Path(self.to or "grades.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerows(map(as_text, row) for row in [HEADER, *rows])

    def _rows(self, course: Course, gradebook: Gradebook, name: str) -> Iterator[tuple]:
        due, sheets = due_dates(gradebook.db).get(name), read_sheets(gradebook.db, name)
        most = sum(cell.max_points for cell in released_exercises(course, name).values())
        for one in class_standings(course, name):
            who = one.student
            if self.student and who.id not in map(str, self.student):
                continue
            figures: tuple = (0.0, 0.0, 0.0)  # nbgrader's rule for missing work
            if one.score is not None:
                figures = (one.score + one.penalty, one.penalty, one.score)
            elif one.status != Status.MISSING:
                figures = (None, None, None)
                self.log.warning("%s, %s is left blank. %s", name, who.id, one.cause)
            sent = sheets[one.holder].submitted_at if one.holder in sheets else None
            yield name, due, sent, who.id, who.last_name, who.first_name, who.email, *figures, most
