"""Moodle. A download holds only the current attempt, and its times are in the grading worksheet.

The number in a name is a participant's or, for a team submission, the group's. Nothing in the
download says which.
"""

import re
from collections.abc import Iterator, Sequence

from autograde.gradebook.students import Student
from autograde.lms.archive import Entry
from autograde.lms.grades import Grades, Row
from autograde.lms.identity import Identity, letters
from autograde.lms.receipt import Receipt
from autograde.lms.upload import Lms, Upload, path_in
from autograde.lms.worksheet import PARTICIPANT, grade_columns

# The default group, of those who are in no team, has no number.
PATTERN = r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)"
HEADER = ("Full name", "Username", "Email address")


def read(entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]) -> Iterator[Upload]:
    for entry in entries:
        if match := MOODLE.match(entry):
            name, number = match["name"], match["number"] or ""
            if not name or re.fullmatch(PARTICIPANT, letters(name.rpartition("-")[2])):
                sender = Identity(participant=number, alias=f"participant-{number}")
            else:
                sender = Identity(last_name=name, participant=number)
            yield Upload(entry, (sender,), path_in(match, entry))


def write(grades: Grades) -> Iterator[Row]:
    """With a worksheet's columns after ours, the file is also that worksheet, filled in."""
    filled = [name for name in grades.maxima if grades.enrolment.of(name).worksheet]
    if len(filled) == len(grades.maxima) == 1:
        return _worksheet(grades, filled[0])
    grades.warn("To fill in its grading worksheet, export one of these with --assignment", filled)
    return _gradebook(grades)


def _gradebook(grades: Grades) -> Iterator[Row]:
    """One row that Moodle cannot match aborts the whole import, so such rows are left out."""
    students = grades.identified()
    by_email = [student for student in students if student.email]
    by_username = [student for student in students if grades.listing(student).username]
    key, matched = max(
        ("Email address", by_email), ("Username", by_username), key=lambda pair: len(pair[1])
    )
    if matched:
        grades.warnings.append(f"In Moodle's import, identify users by {key}.")
        grades.warn(
            f"Left out for want of that {key.lower()}, so enter their grades by hand",
            [student.id for student in students if student not in matched],
        )
        students = matched
    else:
        grades.warnings.append(
            "No username or email is known, so Moodle cannot import this; pass the grading "
            "worksheet as --roster."
        )
    yield *HEADER, *grades.maxima
    cells = [
        grades.cells(name, grades.column(name, r"[^:]+: (.*) \(\w+\)"), students)
        for name in grades.maxima
    ]
    for student in students:
        about = student.name, grades.listing(student).username, student.email
        yield *about, *(column[student.id] for column in cells)


def _worksheet(grades: Grades, assignment: str) -> Iterator[Row]:
    """Moodle finds its columns by name, so ours do no harm."""
    rows = _filled_rows(grades, assignment)
    theirs = [name for name in _header(grades, assignment) if name not in HEADER]
    yield *HEADER, assignment, *theirs
    for student, cells in rows:
        ours = student.name, grades.listing(student).username, student.email
        about = (cells.get(name) or own for name, own in zip(HEADER, ours, strict=True))
        yield *about, grades.scores[assignment][student.id], *map(cells.get, theirs)
    grades.warnings.append("Import this with the assignment's Upload grading worksheet.")


def write_worksheet(grades: Grades) -> Iterator[Row]:
    """The instructor's own worksheet for one assignment, with nothing changed but the grades."""
    (assignment,) = grades.maxima
    header = _header(grades, assignment)
    extra = [] if grade_columns(header)[0] else [assignment]
    yield *header, *extra
    for student, cells in _filled_rows(grades, assignment):
        yield *map(cells.get, header), *(grades.scores[name][student.id] for name in extra)


def _header(grades: Grades, assignment: str) -> list[str]:
    rows = grades.enrolment.of(assignment).worksheet.values()
    return list(dict.fromkeys(name for row in rows for name in row))


def _filled_rows(grades: Grades, assignment: str) -> list[tuple[Student, dict[str, object]]]:
    """Moodle leaves a grade alone where the cell is blank, or the row is absent."""
    record, scores = grades.enrolment.of(assignment), grades.scores[assignment]
    grade, maximum = grade_columns(_header(grades, assignment))
    if not grade:
        grades.warnings.append(f"Copy the column {assignment} to the worksheet's one for grades.")
    grades.maximum(assignment, next(iter(record.worksheet.values())).get(maximum))
    rows: list[tuple[Student, dict[str, object]]] = []
    replaced = []
    for participant, cells in record.worksheet.items():
        if (id := record.participants.get(participant, "")) not in scores:
            continue
        if grades.overwrites(cells.get(grade, ""), scores[id]):
            replaced.append(f"{id} ({cells[grade]})")
        filled = {} if scores[id] is None else {grade: scores[id]}
        rows.append((grades.results[assignment][id].student, {**cells, **filled}))
    written = {student.id for student, _ in rows}
    grades.warn(f"{assignment}: importing replaces what the worksheet has", replaced)
    grades.warn(
        f"{assignment}: not in the worksheet, so left out despite a score",
        [id for id, score in scores.items() if id not in written and score is not None],
    )
    return rows


def feedback_name(receipt: Receipt, assignment: str) -> str | None:
    """The importer takes whatever follows the first underscore for the number."""
    number = receipt.senders[0]["participant"]
    for part in receipt.files[0].in_download.split("/"):
        if (match := re.fullmatch(PATTERN, part)) and match["number"] == number:
            rest = part[match.end("name") : match.start("file")]
            return f"{match['name'].replace('_', ' ')}{rest}/{assignment}-feedback.html"
    return None


MOODLE = Lms(
    "Moodle",
    PATTERN,
    read,
    write,
    feedback_name=feedback_name,
    feedback_menu="Upload multiple feedback files in a zip",
)
