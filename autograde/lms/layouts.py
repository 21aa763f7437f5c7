"""Whose file is this? Each LMS says so in the names of its bulk download."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from autograde.files import is_notebook
from autograde.lms.archive import Entry, Refused

# Each is matched against the first part of a path. In order of how hard they are to fit by chance.
PATTERNS = {
    "Moodle": r"(?P<name>.+?)_(?P<key>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)",
    "Blackboard": r"(?P<key>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)",
    "Brightspace": (
        r"(?P<key>\d+)-\d+ - (?P<name>.+?) - "
        r"(?P<time>[A-Za-z]{3,9} \d{1,2}, \d{4} \d{3,4}\s[AP]M)(?: - (?P<file>.+))?"
    ),
    "Canvas": r"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<key>[1-9]\d*)_(?P<upload>\d+)_(?P<file>.+)",
}
PLAIN = "plain"


@dataclass(frozen=True)
class Upload:
    entry: Entry
    key: str  # what the download calls the student
    path: tuple[str, ...]  # within the student's submission; empty for Blackboard's receipt
    name: str = ""
    time: datetime | None = None
    number: int | None = None  # Canvas's attachment id, which rises with time
    late: bool = False


def recognise(
    entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]
) -> tuple[str, list[Upload], list[Entry]]:
    """The layout's name, the files that fit it, and those that do not."""
    entries = _unwrapped(entries, {assignment, *notebooks})
    counts = {lms: sum(bool(_match(lms, entry)) for entry in entries) for lms in PATTERNS}
    lms = max(counts, key=counts.__getitem__)
    work = [e for e in entries if is_notebook(e.parts[-1]) or e.parts[-1].lower().endswith(".zip")]
    # A few names in a plain folder may look like Canvas's by chance.
    if not counts[lms] or (lms == "Canvas" and counts[lms] < len(work) / 2):
        lms = PLAIN
    uploads, strays = [], []
    for entry in entries:
        upload = _plain(entry, assignment, notebooks) if lms == PLAIN else _upload(lms, entry)
        if upload:
            uploads.append(upload)
        elif (lms, entry.parts) != ("Brightspace", ("index.html",)):
            strays.append(entry)
    return lms, _with_usernames(uploads, assignment) if lms == "Blackboard" else uploads, strays


def _match(lms: str, entry: Entry) -> re.Match[str] | None:
    return re.fullmatch(PATTERNS[lms], entry.parts[0])


def _unwrapped(entries: Sequence[Entry], inside: set[str]) -> Sequence[Entry]:
    """Without the folder that everything was put in, unless that is one student's own."""
    while len({e.parts[0] for e in entries}) == 1 and all(len(e.parts) > 1 for e in entries):
        inner = [replace(entry, parts=entry.parts[1:]) for entry in entries]
        tops = {entry.parts[0] for entry in inner}
        is_download = any(_match(lms, entry) for lms in PATTERNS for entry in inner)
        is_lone_file = len(inner) == 1 and len(inner[0].parts) == 1 and not is_download
        if tops & inside or is_lone_file or any(_match(lms, entries[0]) for lms in PATTERNS):
            break
        entries = inner
    return entries


def _upload(lms: str, entry: Entry) -> Upload | None:
    if not (match := _match(lms, entry)):
        return None
    found = {key: value for key, value in match.groupdict().items() if value}
    try:
        time = _time(found["time"]) if "time" in found else None
    except ValueError:
        return None
    path = ((found["file"],) if "file" in found else ()) + entry.parts[1:]
    number = int(found["upload"]) if "upload" in found else None
    return Upload(entry, found["key"], path, found.get("name", ""), time, number, "late" in found)


def _time(text: str) -> datetime:
    if text[0].isdigit():
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    month, day, year, clock, half = text.split()
    return datetime.strptime(f"{month[:3]} {day} {year} {clock:0>4} {half}", "%b %d, %Y %I%M %p")


def _plain(entry: Entry, assignment: str, notebooks: Sequence[str]) -> Upload | None:
    """`student/files`, `student/ps1/files`, or a notebook or zip that is named for its student."""
    top, *rest = entry.parts
    if rest:
        return Upload(entry, top, tuple(rest[1:] if rest[0] == assignment and rest[1:] else rest))
    if top in notebooks or not (is_notebook(top) or top.lower().endswith(".zip")):
        return None
    stem, title = re.sub(r"(?i)\.(ipynb.*|zip)$", "", top), re.escape(assignment)
    key = re.sub(rf"(?i)^{title}([-_ ]+|$)|[-_ ]+{title}$", "", re.sub(r" \(\d+\)$", "", stem))
    return Upload(entry, key, (top,)) if key else None


def _with_usernames(uploads: list[Upload], assignment: str) -> list[Upload]:
    """Blackboard joins title and username with an underscore, and either may have more."""
    people = {}
    for upload in uploads:
        try:
            receipt = b"" if upload.path else upload.entry.read()
        except Refused:
            continue
        line = re.search(r"Name: (.*) \((.+)\)", receipt[:1000].decode(errors="replace"))
        if line and upload.key.endswith(f"_{line[2]}"):
            people[upload.key] = (line[2], line[1])
    keys = [upload.key for upload in uploads]
    title = os.path.commonprefix(keys).rpartition("_")[0] + "_"
    if people:
        key, (username, _) = next(iter(people.items()))
        title = key.removesuffix(username)
    elif title.lower().startswith(f"{assignment.lower()}_"):
        title = title[: len(assignment) + 1]
    return [
        replace(upload, key=key, name=name)
        for upload in uploads
        for key, name in [people.get(upload.key, (upload.key.removeprefix(title), ""))]
    ]
