"""Moodle."""

from collections.abc import Sequence

from autograde.gradebook.students import Student
from autograde.lms.archive import Entry
from autograde.lms.upload import Lms, Upload, path_in

PATTERN = r"(?P<name>.+?)_(?P<key>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)"
HEADER = ("Full name", "Username", "Email address")
MATCHED_BY = "email"


def read(entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]) -> list[Upload]:
    return [
        Upload(e, m["key"], path_in(m, e), m["name"]) for e in entries if (m := MOODLE.match(e))
    ]


def row(who: Student) -> Sequence[object]:
    return who.name, who.id, who.email


MOODLE = Lms(
    "Moodle", PATTERN, read, "participant", advice="pass Moodle's grading worksheet as --roster"
)
