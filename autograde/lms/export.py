"""`mlcourse export`: grades as CSV. Work that has no score is left blank, and never 0."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.gradebook.students import Student
from autograde.grading.standing import Standing, released_exercises, standings
from autograde.lms import canvas, moodle

WRITERS = {"canvas": canvas, "moodle": moodle}
Results = dict[str, list[Standing]]  # by assignment
Row = Sequence[object]


def export(course: Course, form: str, only: Sequence[str] = ()) -> tuple[str, list[str]]:
    """The file's text, and what the instructor should know before uploading it."""
    names = only or [name for name in course.assignments("release") if course.submitters(name)]
    if not names:
        raise UserError(
            "There are no submissions yet; run `mlcourse collect` and `mlcourse grade`."
        )
    results = {name: standings(course, name) for name in names}
    lms = WRITERS.get(form)
    rows = _by_student(results, lms.HEADER, lms.row) if lms else _plain(course, results)
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return text.getvalue(), list(_warnings(results, lms.MATCHED_BY if lms else None))


def _plain(course: Course, results: Results) -> Iterator[Row]:
    yield (
        *("assignment", "student_id", "last_name", "first_name", "email", "status"),
        *(
            "answers_to_mark",
            "days_late",
            "raw_score",
            "late_submission_penalty",
            "score",
            "max_score",
        ),
    )
    for name, found in results.items():
        most = sum(cell.max_points for cell in released_exercises(course, name).values())
        for one in found:
            who = one.student
            figures: Row = [None] * 5
            if one.score is not None:
                raw = one.score + one.penalty
                figures = [len(one.unmarked), one.days_late, raw, one.penalty, one.score]
            yield name, who.id, who.last_name, who.first_name, who.email, one.status, *figures, most


def _by_student(results: Results, header: Row, who: Callable[[Student], Row]) -> Iterator[Row]:
    yield *header, *results
    scores = {(name, one.student.id): one.score for name in results for one in results[name]}
    students = {one.student.id: one.student for found in results.values() for one in found}
    for id in sorted(students):
        yield *who(students[id]), *(scores.get((name, id)) for name in results)


def _as_text(value: object) -> object:
    if isinstance(value, float):
        return round(value, 4)
    # A spreadsheet would run these as formulas.
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def _warnings(results: Results, field: str | None) -> Iterator[str]:
    for name, found in results.items():
        if blank := Counter(one.status for one in found if one.score is None):
            causes = ", ".join(f"{count} {status}" for status, count in blank.most_common())
            yield f"{name}: left blank for {causes}."
        if waiting := sum(bool(one.unmarked) for one in found):
            yield f"{name}: {waiting} scores are provisional, with answers still to mark."
    students = {one.student for found in results.values() for one in found}
    if field and (unknown := sum(not getattr(student, field) for student in students)):
        yield (
            f"{unknown} students have no {field}, so the LMS must match them by login; "
            "`mlcourse collect --roster` fills it in."
        )
