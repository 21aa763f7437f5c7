"""Extensions, which can be granted before there is any work to attach them to.

nbgrader keeps one only on a submission's row. So what is granted has a table of its own, what is
in force for each piece of work has another, and that is copied to nbgrader's column where it can
be. A value there that we did not copy is somebody's own, such as release 1.0's, and it counts.
"""

from collections.abc import Mapping
from datetime import timedelta

from nbgrader import api
from sqlalchemy import (
    Column,
    Interval,
    MetaData,
    Row,
    String,
    Table,
    delete,
    insert,
    inspect,
    select,
    update,
)

from autograde.gradebook.connection import Database

EVERY = "*"  # in place of an assignment, for a standing allowance
NONE = timedelta()

_TABLES = MetaData()
GRANTED = Table(
    "mlcourse_extension_v1",
    _TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("length", Interval, nullable=False),
)
IN_FORCE = Table(
    "mlcourse_extension_in_force_v1",
    _TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("holder", String(128), primary_key=True),
    Column("length", Interval, nullable=False),
    Column("copied_to", String(32)),  # the id of the submission's row
)


def read_granted(db: Database, assignment: str) -> dict[str, timedelta]:
    """By student."""
    ours = {row.student: row.length for row in _rows(db, GRANTED, assignment)}
    return {id: length for id, length in (ours | _set_by_others(db, assignment)).items() if length}


def read_in_force(db: Database, assignment: str, only: str | None = None) -> dict[str, timedelta]:
    """By holder. It may leave out all but one."""
    ours = {row.holder: row.length for row in _rows(db, IN_FORCE, assignment)}
    return ours | _set_by_others(db, assignment, only)


def are_in_use(db: Database) -> bool:
    return inspect(db.connection()).has_table(GRANTED.name)


def save(
    db: Database,
    assignment: str,
    granted: Mapping[str, timedelta],
    in_force: Mapping[str, timedelta],
) -> None:
    """In place of all that the assignment had, and without committing."""
    _TABLES.create_all(db.connection())
    for table in (GRANTED, IN_FORCE):
        db.execute(delete(table).filter_by(assignment=assignment))
    for id, length in granted.items():
        db.execute(insert(GRANTED).values(assignment=assignment, student=id, length=length))
    copied_to, works = {}, api.SubmittedAssignment.__table__
    for work in _submissions(db, assignment):
        # nbgrader fails on an extension to no deadline.
        copy = in_force.get(work.student_id) if work.duedate else None
        if copy != work.extension:
            db.execute(update(works).filter_by(id=work.id).values(extension=copy))
        copied_to[work.student_id] = work.id if copy else None
    for id, length in in_force.items():
        row = {"holder": id, "length": length, "copied_to": copied_to.get(id)}
        db.execute(insert(IN_FORCE).values(assignment=assignment, **row))


def _set_by_others(db: Database, assignment: str, only: str | None = None) -> dict[str, timedelta]:
    copied = {row.copied_to: row.length for row in _rows(db, IN_FORCE, assignment)}
    return {
        work.student_id: work.extension or NONE
        for work in _submissions(db, assignment, only)
        if (work.extension or NONE) != copied.get(work.id, NONE)
    }


def _submissions(db: Database, assignment: str, only: str | None = None) -> list[Row]:
    work = api.SubmittedAssignment
    query = select(work.id, work.student_id, work.extension, api.Assignment.duedate)
    query = query.join(api.Assignment).where(api.Assignment.name == assignment)
    return list(db.execute(query.where(work.student_id == only) if only else query))


def _rows(db: Database, table: Table, assignment: str) -> list[Row]:
    if not inspect(db.connection()).has_table(table.name):
        return []
    return list(db.execute(select(table).filter_by(assignment=assignment)))
