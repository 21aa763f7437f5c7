"""`mlcourse extend`. Of all that a student and their team-mates have, the longest counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.gradebook import extensions
from autograde.gradebook.connection import Database
from autograde.gradebook.extensions import EVERY, NONE, read_granted
from autograde.gradebook.penalties import late_policy
from autograde.gradebook.sheets import due_dates
from autograde.gradebook.store import Store
from autograde.lms.identity import Identity
from autograde.lms.register import Register, open_register
from autograde.lms.shares import shares
from autograde.lms.standings import ClassStanding, class_standings

LONGEST = 366  # days


@dataclass(frozen=True)
class Extension:
    assignment: str  # or EVERY
    student: str
    length: timedelta
    is_known: bool  # whether the class has such a student


@dataclass(frozen=True)
class Extended:
    extension: Extension
    # The student's standing before and after, on each assignment that is released and concerned.
    effects: dict[str, tuple[ClassStanding, ClassStanding]]


def extend(course: Course, assignment: str, typed: str, days: float) -> Extended:
    """In place of any earlier one, so 0 days takes it back."""
    if not 0 <= days <= LONGEST:
        raise UserError(f"An extension is of 0 to {LONGEST} days; 0 takes it back.")
    register = open_register(course, assignment)
    with course.reading() as db:
        granted = read_granted(db, assignment)
    student = _student(course, register, typed, granted)
    names = [name for name in _assignments(course) if assignment in (name, EVERY)]
    before = _standings(course, names, student)
    granted = {id: length for id, length in granted.items() if _id(register, id) != student}
    if length := timedelta(seconds=round(days * 24 * 60 * 60)):
        granted[student] = length
    with course.gradebook() as gradebook:
        if assignment == EVERY:
            extensions.save(gradebook.db, EVERY, granted, {})
        else:
            _save(course, gradebook.db, assignment, register, granted)
        gradebook.db.commit()
    for name in names:
        apply_extensions(course, name)
    effects = {
        name: (before[name], now) for name, now in _standings(course, names, student).items()
    }
    is_known = student in register.students or student in _submitters(course)
    return Extended(Extension(assignment, student, length, is_known), effects)


def apply_extensions(course: Course, assignment: str) -> None:
    """Bring what is in force, and nbgrader's penalties, up to date with the teams and the work."""
    with course.reading() as db:
        if not extensions.are_in_use(db):
            return
        granted, is_released = read_granted(db, assignment), assignment in due_dates(db)
    register = open_register(course, assignment)
    with course.gradebook() as gradebook:
        _save(course, gradebook.db, assignment, register, granted)
        gradebook.db.commit()
        if is_released:
            Store(gradebook, assignment).save_penalties(late_policy(course.config))


def granted_extensions(course: Course, assignment: str = EVERY) -> list[Extension]:
    """The standing allowances first."""
    register, known = open_register(course, EVERY), _submitters(course)
    known |= register.students.keys()
    with course.reading() as db:
        return [
            Extension(name, _id(register, id), length, _id(register, id) in known)
            for name in (EVERY, *_assignments(course))
            if EVERY in (name, assignment) or name == assignment
            for id, length in sorted(read_granted(db, name).items())
        ]


def _save(
    course: Course,
    db: Database,
    assignment: str,
    register: Register,
    granted: Mapping[str, timedelta],
) -> None:
    own: dict[str, timedelta] = {}
    for typed, length in (*read_granted(db, EVERY).items(), *granted.items()):
        id = _id(register, typed)
        own[id] = max(length, own.get(id, NONE))
    in_force = dict(own)
    for id, share in shares(course, assignment, register.enrolment, register.students).items():
        for holder in share.holders if id in own else ():
            in_force[holder] = max(own[id], in_force.get(holder, NONE))
    extensions.save(db, assignment, granted, in_force)


def _standings(course: Course, names: list[str], student: str) -> dict[str, ClassStanding]:
    return {
        name: one
        for name in names
        if course.notebooks("release", name)
        for one in class_standings(course, name)
        if student in (one.student.id, one.holder)
    }


def _student(
    course: Course, register: Register, typed: str, granted: Mapping[str, timedelta]
) -> str:
    """Before any roster or work has come there is nobody to check against, and any id will do."""
    submitters = _submitters(course)
    if typed in granted or typed in submitters:
        return _id(register, typed)
    if typed.strip() and not (register.students or submitters):
        return typed.strip()
    return register.require(typed, submitters)


def _id(register: Register, typed: str) -> str:
    """What was granted before the first roster may be under a username or an email address."""
    return typed if typed in register.students else register.by_key(Identity((typed,))) or typed


def _assignments(course: Course) -> list[str]:
    return sorted({*course.assignments(), *course.assignments("release")})


def _submitters(course: Course) -> set[str]:
    return {id for name in course.assignments("release") for id in course.submitters(name)}
