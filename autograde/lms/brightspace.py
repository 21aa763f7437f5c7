"""Brightspace. A download holds every attempt, dated in the language of whoever downloads it."""

import re
from collections.abc import Iterator, Sequence

from autograde.lms.archive import Entry
from autograde.lms.grades import Grades, Row
from autograde.lms.identity import Identity
from autograde.lms.receipt import Receipt
from autograde.lms.times import Unclear, read_clock
from autograde.lms.upload import Lms, Upload, path_in

# A name may have " - " in it. The date is the first part after it that has a year and more.
PATTERN = (
    r"(?P<user>\d+)-\d+ - (?P<name>.+?)"
    r"(?: - (?P<time>(?=(?:(?! - ).)*20\d\d)(?:(?! - ).){8,}?)(?: - (?P<file>.+))?)?"
)
CLOCK = r"(?i)(?<=[ ,])(\d\d?)[_.-]?(\d\d)(?=\s*(?:[ap]\.?\s?m\.?)?$)"  # a name cannot have a colon


def read(entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]) -> Iterator[Upload]:
    for entry in entries:
        if not (match := BRIGHTSPACE.match(entry)):
            continue
        name, path, printed = match["name"], path_in(match, entry), match["time"] or ""
        if not path:  # a file with no date
            name, _, file = name.partition(" - ")
            path = (file or entry.parts[0],)
        time, doubt = None, ""
        try:
            time = read_clock(re.sub(CLOCK, r"\1:\2", printed))
        except Unclear as why:
            doubt = (
                f"Brightspace's date {printed!r} {why}, so lateness and the order of attempts "
                "are unknown; download again with its language set to English."
            )
        sender = Identity(last_name=name, lms_user_id=match["user"])
        yield Upload(entry, (sender,), path, printed, time, doubt=doubt)


def write(grades: Grades) -> Iterator[Row]:
    columns = {name: grades.column(name, r"(.*) Points Grade.*") for name in grades.maxima}
    students = grades.with_usernames()
    headers = (column or f"{name} Points Grade" for name, column in columns.items())
    yield "Username", *headers, "End-of-Line Indicator"
    cells = [grades.cells(name, column, students) for name, column in columns.items()]
    for student in students:
        yield f"#{grades.listing(student).username}", *(c[student.id] for c in cells), "#"


def feedback_name(receipt: Receipt, assignment: str) -> str | None:
    """Any file in a folder that is named as in the download."""
    sender = receipt.senders[0]
    for part in receipt.files[0].in_download.split("/"):
        if (match := re.fullmatch(PATTERN, part)) and match["user"] == sender["lms_user_id"]:
            folder = filter(None, (part.partition(" - ")[0], sender["last_name"], match["time"]))
            return f"{' - '.join(map(str, folder))}/{assignment}-feedback.html"
    return None


BRIGHTSPACE = Lms(
    "Brightspace",
    PATTERN,
    read,
    write,
    ("index.html",),
    dates_attempts=True,
    feedback_name=feedback_name,
    feedback_menu="Add Feedback Files",
)
