"""The doubts that the instructor has looked into. Each is kept as a digest of its subject."""

from collections import defaultdict
from collections.abc import Collection

from nbgrader import api
from sqlalchemy import Column, MetaData, String, Table, delete, insert, inspect, select, update

from autograde.gradebook.connection import Database

SETTLED = Table(
    "mlcourse_settled_v1",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("holder", String(128), primary_key=True),
    Column("doubt", String(16), primary_key=True),
)


def read_settled(db: Database, assignment: str) -> dict[str, set[str]]:
    """By holder."""
    found = defaultdict(set)
    if inspect(db.connection()).has_table(SETTLED.name):
        for row in db.execute(select(SETTLED).filter_by(assignment=assignment)):
            found[row.holder].add(row.doubt)
    return dict(found)


def save_settled(db: Database, assignment: str, holder: str, doubts: Collection[str]) -> None:
    """In place of the holder's others. With none, formgrader's flag goes up again."""
    SETTLED.create(db.connection(), checkfirst=True)
    db.execute(delete(SETTLED).filter_by(assignment=assignment, holder=holder))
    for doubt in doubts:
        db.execute(insert(SETTLED).values(assignment=assignment, holder=holder, doubt=doubt))
    work, notebooks = api.SubmittedAssignment, api.SubmittedNotebook.__table__
    own = select(work.id).join(api.Assignment)
    own = own.where(api.Assignment.name == assignment, work.student_id == holder)
    flag = update(notebooks).where(notebooks.c.assignment_id.in_(own))
    db.execute(flag.values(flagged=not doubts))
    db.commit()
