"""`mlcourse export`: grades as CSV. Work that has no score is given a 0 only when asked."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.grading.standing import released_exercises
from autograde.lms.download import KNOWN
from autograde.lms.enrol import enrol
from autograde.lms.enrolment import Place
from autograde.lms.grades import Grades, Row
from autograde.lms.moodle import write_worksheet
from autograde.lms.participants import require_own_worksheet
from autograde.lms.plain import write as write_plain
from autograde.lms.register import open_register
from autograde.lms.roster import read_roster
from autograde.lms.standings import class_standings
from autograde.lms.totals import Rule, add_totals, count_missing_as_zero, write_totals

WRITERS = {"csv": write_plain} | {lms.name.lower(): lms.write for lms in KNOWN if lms.write}


def export(
    course: Course,
    form: str,
    only: Sequence[str] = (),
    roster: Path | None = None,
    total: Rule | None = None,
    missing_as_zero: bool = False,
) -> tuple[str, list[str]]:
    """The file's text, and what the instructor should know before uploading it."""
    handed_in = [name for name in course.assignments("release") if course.submitters(name)]
    weighted = total.weights if total else {}
    for name in weighted:
        course.require(name)
    names = only or sorted({*handed_in, *filter(weighted.get, weighted)})
    if not names:
        raise UserError(
            "There are no submissions yet; run `mlcourse collect` and `mlcourse grade`."
        )
    grades = _grades(course, names, roster)
    if missing_as_zero:
        count_missing_as_zero(grades)
    for name in names:
        _warn_about(grades, name)
    totals = add_totals(grades, total) if total else None
    rows = write_totals(grades, totals) if totals and form == "csv" else WRITERS[form](grades)
    return _as_csv(rows), list(dict.fromkeys(grades.warnings))


def filled_worksheet(course: Course, assignment: str, roster: Path | None) -> tuple[str, list[str]]:
    """Moodle's grading worksheet: the one that is given, or else the one from collecting."""
    grades = _grades(course, [assignment], roster)
    if not grades.enrolment.of(assignment).worksheet:
        raise UserError(f"{roster} is not Moodle's grading worksheet; download that, and pass it.")
    return _as_csv(write_worksheet(grades)), grades.warnings


def _as_csv(rows: Iterable[Row]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue()


def _grades(course: Course, names: Sequence[str], roster: Path | None) -> Grades:
    """A roster that is given here holds for this export only."""
    register = open_register(course, names[0])
    if roster:
        listed = read_roster(roster)
        if listed.is_worksheet and len(names) > 1:
            raise UserError(f"{roster} is one assignment's worksheet; say which with --assignment.")
        require_own_worksheet(roster, listed, register.numbered(register.students))
        enrol(register, listed, regroup=False)
    results = {
        name: {one.student.id: one for one in class_standings(course, name, register)}
        for name in names
    }
    maxima = {
        n: sum(cell.max_points for cell in released_exercises(course, n).values()) for n in names
    }
    grades = Grades(results, maxima, register.enrolment, is_roster_given=bool(roster))
    shown = {id for own in results.values() for id in own}
    dropped = {id for id in register.students if register.listing(id).place is Place.DROPPED}
    if left_out := len(dropped - shown):
        grades.warnings.append(f"Left out: {left_out} whom the roster has dropped.")
    return grades


def _warn_about(grades: Grades, name: str) -> None:
    found = grades.results[name].values()
    if blank := Counter(one.status for one in found if grades.scores[name][one.student.id] is None):
        causes = ", ".join(f"{count} {status}" for status, count in blank.most_common())
        grades.warnings.append(f"{name}: left blank for {causes}.")
    if waiting := sum(bool(one.unmarked) for one in found):
        grades.warnings.append(
            f"{name}: {waiting} scores are provisional, with answers still to mark."
        )
    flagged = [one.student.id for one in found if any(note.doubtful for note in one.notes)]
    grades.warn(f"{name}: flagged, for reasons that `mlcourse report` gives", flagged)
    grades.warn(f"{name}: late", [one.student.id for one in found if one.late])


def as_text(value: object) -> object:
    if isinstance(value, float):
        return round(value, 4)
    # A spreadsheet would run these as formulas. An LMS's own "-" or "-1.5" is none.
    is_formula = isinstance(value, str) and re.match(r"\s*(?:[=+@]|-(?![\d.,]*$))", value)
    return f"'{value}" if is_formula else value
