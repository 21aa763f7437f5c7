"""Brightspace."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from autograde.lms.archive import Entry
from autograde.lms.upload import Lms, Upload, path_in

PATTERN = (
    r"(?P<key>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<time>[A-Za-z]{3,9} \d{1,2}, \d{4} \d{3,4}\s[AP]M)(?: - (?P<file>.+))?"
)


def read(entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]) -> list[Upload]:
    uploads = []
    for entry in entries:
        if match := BRIGHTSPACE.match(entry):
            with suppress(ValueError):
                time = _time(match["time"])
                uploads.append(
                    Upload(entry, match["key"], path_in(match, entry), match["name"], time)
                )
    return uploads


def _time(text: str) -> datetime:
    month, day, year, clock, half = text.split()
    return datetime.strptime(f"{month[:3]} {day} {year} {clock:0>4} {half}", "%b %d, %Y %I%M %p")


BRIGHTSPACE = Lms("Brightspace", PATTERN, read, "user id", own_files=("index.html",))
