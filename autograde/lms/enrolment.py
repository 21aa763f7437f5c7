"""What rosters and downloads have said about the class, and nbgrader has no column for."""

import json
import re
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.files import write_whole
from autograde.gradebook.students import Student
from autograde.lms.identity import as_id
from autograde.lms.worksheet import time_column

FILE, FORMAT = "enrolment.json", 1
LARGEST_TEAM = 6  # a larger group is a section or a lab, unless the download names it


class Place(StrEnum):
    LISTED = "listed"  # by a roster
    UNLISTED = "unlisted"  # known only from their work
    DROPPED = "dropped"
    ANONYMOUS = "anonymous"  # no student, but a name that work is kept under
    TEAM = "team"  # the same


@dataclass
class Listing:
    place: Place = Place.UNLISTED
    ids: list[str] = field(default_factory=list)
    username: str = ""  # never made up
    section: str = ""
    cells: dict[str, str] = field(default_factory=dict)  # their rows of the rosters, by header
    still_in: list[str] = field(default_factory=list)  # assignments handed in since being dropped
    # Once dropped, their row of the gradebook, to know them by should it be removed.
    was: dict[str, Any] = field(default_factory=dict)


@dataclass
class AssignmentRecord:
    """Each value that is no cell is a student's id. A holder is a folder in submitted/."""

    participants: dict[str, str] = field(default_factory=dict)  # by Moodle's number
    worksheet: dict[str, dict[str, str]] = field(default_factory=dict)  # cells, by that number
    teams: dict[str, list[str]] = field(default_factory=dict)  # by name, as the instructor says
    owners: dict[str, list[str]] = field(default_factory=dict)  # by holder, as the download says

    def sharing_teams(self) -> dict[str, list[str]]:
        """Those in which work under one member's own name counts for the others."""
        rows = {id: self.worksheet.get(number, {}) for number, id in self.participants.items()}

        def work_alone(name: str, ids: list[str]) -> bool:
            """In a team submission, Moodle's worksheet gives every member the same time."""
            own = [rows[id] for id in ids if name in rows.get(id, {}).values()]
            return len({row.get(time_column(list(row))) for row in own}) > 1

        return {
            name: ids
            for name, ids in self.teams.items()
            if len(ids) <= LARGEST_TEAM and not work_alone(name, ids)
        }


@dataclass
class Enrolment:
    students: dict[str, Listing] = field(default_factory=dict)
    assignments: dict[str, AssignmentRecord] = field(default_factory=dict)
    teams: dict[str, list[str]] = field(default_factory=dict)  # the class roster's
    maxima: dict[str, str] = field(default_factory=dict)  # of the roster's columns, by header
    has_roster: bool = False
    zone: str = ""  # the last that was given

    def of(self, assignment: str) -> AssignmentRecord:
        return self.assignments.setdefault(assignment, AssignmentRecord(teams=dict(self.teams)))


def read_enrolment(course: Course, students: Collection[Student]) -> Enrolment:
    """With a listing for each of the gradebook's students, however they came to be there."""
    path = course.root / FILE
    enrolment = _parsed(path.read_bytes()) if path.exists() else Enrolment()
    if others := [student for student in students if student.id not in enrolment.students]:
        working = {id for name in course.assignments("release") for id in course.submitters(name)}
        enrolment.students |= {s.id: _presumed(s, s.id in working) for s in others}
        listed = [s for s in others if enrolment.students[s.id].place is Place.LISTED]
        enrolment.has_roster |= any(student.name or student.email for student in listed)
    return enrolment


def write_enrolment(course: Course, enrolment: Enrolment) -> None:
    contents = {"format": FORMAT} | asdict(enrolment)
    write_whole(course.root / FILE, json.dumps(contents, indent=1).encode())


def _parsed(data: bytes) -> Enrolment:
    try:
        contents = json.loads(data)
        if contents.pop("format") != FORMAT:
            raise UserError(f"{FILE} was written by a newer mlcourse; upgrade this one.")
        contents["students"] = {
            id: Listing(**fields | {"place": Place(fields["place"])})
            for id, fields in contents["students"].items()
        }
        records = contents["assignments"].items()
        contents["assignments"] = {name: AssignmentRecord(**fields) for name, fields in records}
        return Enrolment(**contents)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UserError(
            f"{FILE} is damaged; restore it, or delete it and collect again with the roster."
        ) from None


def _presumed(student: Student, has_work: bool) -> Listing:
    """For one whom nbgrader or release 1.0 added. The latter made ids of names and numbers."""
    if re.fullmatch(r"unnamed(-2)*|participant-\d+", student.id):
        return Listing(Place.ANONYMOUS)
    of_name = student.id == as_id(student.name).lower() and student.id != student.name
    made_up = of_name or student.id in (student.lms_user_id, student.email)
    described = student.email or student.first_name or (student.last_name and not made_up)
    place = Place.LISTED if described or not has_work else Place.UNLISTED
    return Listing(place, username="" if made_up else student.id)
