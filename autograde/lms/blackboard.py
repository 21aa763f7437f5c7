"""Blackboard. A download holds every attempt, each with a text file that describes it."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from autograde.lms.archive import Entry, Refused
from autograde.lms.grades import Grades, Row
from autograde.lms.identity import Identity
from autograde.lms.upload import Lms, Upload, path_in

PATTERN = r"(?P<prefix>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"


@dataclass(frozen=True)
class Description:
    name: str
    username: str
    original_names: dict[str, str]  # by the file's name in the download


def read(
    entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]
) -> Iterator[Upload | Entry]:
    found = [(entry, match) for entry in entries if (match := BLACKBOARD.match(entry))]
    described = [(m["prefix"], _description(e)) for e, m in found if not m["file"]]
    originals = {new: old for _, d in described for new, old in d.original_names.items()}
    signed = {p: d for p, d in described if d.username and p.endswith(f"_{d.username}")}
    title = _title([match["prefix"] for _, match in found], signed, assignment)
    for entry, match in found:
        try:
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            yield replace(entry, fault="has an impossible date in its name")
            continue
        who = signed.get(match["prefix"], Description("", match["prefix"].removeprefix(title), {}))
        sender = Identity((who.username,), last_name=who.name, username=who.username)
        original = originals.get(entry.parts[-1])
        path = (original,) if original and match["file"] else path_in(match, entry)
        yield Upload(entry, (sender,), path, match["time"], time)


def _description(entry: Entry) -> Description:
    try:
        text = entry.read()[:100_000].decode(errors="replace").replace("\r", "")
    except Refused:
        text = ""
    who = re.search(r"Name: (.*) \((.+)\)", text[:1000])
    files = re.findall(r"Original filename: (?:.*[/\\])?(.+)\n\s*Filename: (.+)", text)
    return Description(who[1] if who else "", who[2] if who else "", {n: o for o, n in files})


def _title(prefixes: list[str], signed: dict[str, Description], assignment: str) -> str:
    """What precedes each username. An underscore joins the two, and either may have more."""
    for prefix, description in signed.items():
        return prefix.removesuffix(description.username)
    shared = os.path.commonprefix(prefixes).rpartition("_")[0] + "_"
    is_named = shared.lower().startswith(f"{assignment.lower()}_")
    return shared[: len(assignment) + 1] if is_named else shared


def write(grades: Grades) -> Iterator[Row]:
    """For the Grade Center's upload, which finds a column by the number after its bar."""
    columns = {n: grades.column(n, r"(.*?) *(?:\[.*\] *)?\|\d+") or n for n in grades.maxima}
    students = grades.with_usernames()
    yield "Last Name", "First Name", "Username", *columns.values()
    cells = [grades.cells(name, column, students) for name, column in columns.items()]
    for student in students:
        about = student.last_name, student.first_name, grades.listing(student).username
        yield *about, *(column[student.id] for column in cells)


BLACKBOARD = Lms("Blackboard", PATTERN, read, write, dates_attempts=True)
