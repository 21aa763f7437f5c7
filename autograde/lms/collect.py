"""`mlcourse collect`: from a bulk download to submitted/."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.files import TIMESTAMP, is_notebook
from autograde.lms.archive import Refused, inner_entries, open_download
from autograde.lms.attempts import ORIGINALS, Attempt, keep
from autograde.lms.download import read_download
from autograde.lms.register import Register
from autograde.lms.roster import read_roster
from autograde.lms.upload import Lms, Upload


@dataclass
class Collected:
    lms: str
    zone: str | None  # in which the download's times were read, if it has any
    students: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    several_attempts: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)  # by Canvas's word, with no time
    unplaced: list[str] = field(default_factory=list)
    not_on_roster: list[str] = field(default_factory=list)
    not_submitted: list[str] = field(default_factory=list)


def collect(
    course: Course, assignment: str, path: Path, roster: Path | None = None, zone: str | None = None
) -> Collected:
    notebooks = [notebook.name for notebook in course.released(assignment)]
    people = read_roster(roster) if roster else []
    timezone = _timezone(zone or course.config.Exchange.get("timezone", "UTC"))
    with open_download(path) as entries, course.gradebook() as gradebook:
        lms, uploads, strays = read_download(
            [e for e in entries if not e.fault], assignment, notebooks
        )
        result = Collected(lms.name, timezone.key if any(u.time for u in uploads) else None)
        result.unplaced += [f"{entry.name} {entry.fault}" for entry in entries if entry.fault]
        result.unplaced += [f"{entry.name} does not say whose it is" for entry in strays]

        students = Register(gradebook)
        students.enrol(people)
        enrolled = set(students.all)
        by_student = _by_student(students, lms, uploads, result)
        gradebook.db.commit()
        for student, own in sorted(by_student.items()):
            groups = list(_group(own, notebooks))
            attempts = (_attempt(group, lms, notebooks, timezone, result) for group in groups)
            if sum(keep(course, assignment, student, a) for a in attempts if a.files):
                result.changed.append(student)
            result.students.append(student)
            result.several_attempts += [student] * (len(groups) > 1)
            result.late += [student] * any(upload.late for upload in groups[-1])
    result.not_on_roster = sorted(by_student.keys() - enrolled) if people else []
    result.not_submitted = sorted(students.all.keys() - set(course.submitters(assignment)))
    return result


def _timezone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError):
        raise UserError(f"{name!r} is no time zone; give one such as Europe/Paris.") from None


def _by_student(
    students: Register, lms: Lms, uploads: Sequence[Upload], result: Collected
) -> dict[str, list[Upload]]:
    names = {upload.key: upload.name for upload in uploads}
    counts = Counter(name.casefold() for name in names.values())
    ids = {
        key: students.identify(lms, key, name, counts[name.casefold()] if name else 1)
        for key, name in names.items()
    }
    owners = Counter(ids.values())
    found = defaultdict(list)
    for upload in uploads:
        if (student := ids[upload.key]) and owners[student] == 1:
            found[student].append(upload)
        else:
            result.unplaced.append(f"{upload.entry.name} shares its student's name; {lms.advice}")
    return found


def _group(uploads: list[Upload], notebooks: Sequence[str]) -> Iterator[list[Upload]]:
    """One student's uploads, attempt by attempt, the earliest first."""
    if uploads[0].number is None:
        for time in sorted({upload.time for upload in uploads}, key=str):
            yield [upload for upload in uploads if upload.time == time]
        return
    # Canvas numbers files and not attempts, so a new attempt begins when a file is replaced.
    current: dict[str, Upload] = {}
    for upload in sorted(uploads, key=lambda upload: upload.number or 0):
        role = re.sub(r"(-\d+| ?\(\d+\))+(?=\.\w+$)", "", "/".join(upload.path))
        if len(notebooks) == 1 and _holds_notebook(upload):
            role = notebooks[0]
        if role in current:
            yield list(current.values())
        current[role] = upload
    yield list(current.values())


def _holds_notebook(upload: Upload) -> bool:
    if not upload.path[-1].lower().endswith(".zip"):
        return is_notebook(upload.path[-1])
    try:
        return any(is_notebook(entry.name) for entry in inner_entries(upload.entry.read()))
    except Refused:
        return True  # so that an earlier attempt is not graded in its place


def _attempt(
    uploads: list[Upload], lms: Lms, notebooks: Sequence[str], zone: ZoneInfo, result: Collected
) -> Attempt:
    attempt = Attempt()
    for upload in uploads:
        try:
            attempt.add(upload.path or (ORIGINALS, "receipt.txt"), upload.entry, notebooks)
        except Refused as reason:
            result.unplaced.append(f"{upload.entry.name} {reason}")
    attempt.name_notebook(notebooks)
    # A student may not choose their own time. A plain folder is the instructor's, and may.
    is_trusted = lms.is_instructors and any(upload.path == (TIMESTAMP,) for upload in uploads)
    for path in [p for p in attempt.files if p[0].lower() == TIMESTAMP and not is_trusted]:
        attempt.put((ORIGINALS, *path), attempt.files.pop(path))
    if time := uploads[0].time:
        utc = time.replace(tzinfo=zone).astimezone(UTC)
        attempt.order = f"{time:%Y-%m-%d-%H-%M-%S}"
        attempt.put((TIMESTAMP,), f"{utc:%Y-%m-%d %H:%M:%S} UTC".encode())
    elif uploads[0].number is not None:
        attempt.order = f"{max(upload.number or 0 for upload in uploads):020}"
    return attempt
