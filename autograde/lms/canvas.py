"""Canvas. A download holds only the current attempt, so all of a student's files are one.

A group's files bear the group's name and the user id of any one member.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograde.files import is_notebook
from autograde.lms.archive import Entry
from autograde.lms.grades import Grades, Row
from autograde.lms.identity import Identity, letters
from autograde.lms.receipt import Receipt
from autograde.lms.roster import CANVAS_TEST_STUDENT
from autograde.lms.upload import Lms, Upload, path_in

PATTERN = (
    r"(?:(?P<late_anon>LATE_)?anon_(?P<alias>[A-Za-z0-9]+)"
    r"|(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<user>[1-9]\d*))"
    r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)


def read(
    entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]
) -> Iterator[Upload | Entry]:
    for entry in entries:
        if not (match := CANVAS.match(entry)):
            continue
        if letters(match["name"] or "") in CANVAS_TEST_STUDENT:
            yield replace(entry, fault="is from Canvas's Test Student, who is no student")
            continue
        if match["alias"]:
            sender = Identity(alias=f"anon-{match['alias']}")
        else:
            sender = Identity(last_name=match["name"], lms_user_id=match["user"])
        file_id = int(match["attachment"]) if match["attachment"] else None
        late = bool(match["late"] or match["late_anon"])
        yield Upload(entry, (sender,), path_in(match, entry), file_id=file_id, late=late)


def write(grades: Grades) -> Iterator[Row]:
    """The importer goes by position up to Section, and finds an assignment by `title (id)`."""
    optional = [name for name in ("Integration ID", "Root Account") if name in grades.headers]
    about = ("Student", "ID", "SIS User ID", "SIS Login ID", *optional, "Section")
    columns = {name: grades.column(name, r"(.*) \(\d+\)") or name for name in grades.maxima}
    yield *about, *columns.values()
    maxima = [grades.maximum(name, grades.enrolment.maxima.get(c)) for name, c in columns.items()]
    yield "    Points Possible", *[None] * (len(about) - 1), *maxima

    students = grades.identified()
    cells = {name: grades.cells(name, column, students) for name, column in columns.items()}
    for student in students:
        listing = grades.listing(student)
        ours = {
            "Student": ", ".join(filter(None, (student.last_name, student.first_name)))
            or student.id,
            "ID": student.lms_user_id if re.fullmatch(r"\d+", student.lms_user_id or "") else None,
            "SIS Login ID": listing.username,
        }
        own = (listing.cells.get(name) or ours.get(name) for name in about)
        yield *own, *(cells[name][student.id] for name in columns)
    grades.warn(
        "No Canvas id is known, so Canvas must match by login or name (--roster mends that)",
        [student.id for student in students if not student.lms_user_id],
    )


def feedback_name(receipt: Receipt, assignment: str) -> str | None:
    """That of a file which was handed in, as the feedback will bear it. A PDF's would not open."""
    names = [
        (not is_notebook(part), assignment not in match["file"], part)
        for file in receipt.files
        for part in file.in_download.split("/")
        if (match := re.fullmatch(PATTERN, part))
        and match["attachment"] == str(file.file_id)
        and (is_notebook(part) or part.lower().endswith((".zip", ".html")))
    ]
    if not names:
        return None
    # The importer takes the first number for the user, and passes over what ends in `_link…`.
    name = re.sub(r"^(\d+)_", r"-\1-_", min(names)[-1])
    return re.sub(r"_(?=link[^_]*$)", "_-", name)


CANVAS = Lms(
    "Canvas",
    PATTERN,
    read,
    write,
    feedback_name=feedback_name,
    feedback_menu="Re-Upload Submissions",
)
