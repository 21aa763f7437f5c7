"""Canvas."""

from collections.abc import Sequence

from autograde.gradebook.students import Student
from autograde.lms.archive import Entry
from autograde.lms.upload import Lms, Upload, path_in

PATTERN = r"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<key>[1-9]\d*)_(?P<upload>\d+)_(?P<file>.+)"
HEADER = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
MATCHED_BY = "lms_user_id"


def read(entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]) -> list[Upload]:
    return [
        Upload(e, m["key"], path_in(m, e), m["name"], None, int(m["upload"]), bool(m["late"]))
        for e in entries
        if (m := CANVAS.match(e))
    ]


def row(who: Student) -> Sequence[object]:
    name = ", ".join(filter(None, (who.last_name, who.first_name))) or who.id
    return name, who.lms_user_id, None, None if who.id == who.lms_user_id else who.id, None


CANVAS = Lms("Canvas", PATTERN, read, "user id")
