"""What each marker has handed in, in a table of our own.

The mark that counts is nbgrader's. This says who gave it and for which answer, so that a
correction can be told from a disagreement, and which of the rubric's items it stands for.
"""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass

from sqlalchemy import Column, MetaData, String, Table, Text, delete, insert, inspect, select

from autograde.errors import UserError
from autograde.gradebook.connection import Database

FORMAT = 1
MARKS = Table(
    "mlcourse_mark",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("cell", String(256), primary_key=True),
    Column("contents", Text, nullable=False),
)


@dataclass(frozen=True)
class Item:
    """One line of a rubric."""

    points: float  # below 0 for a deduction
    text: str  # Markdown
    applies: bool = False  # the marker ticked it


@dataclass(frozen=True)
class Given:
    """One marker's word on one answer."""

    marker: str
    points: float | None = None  # None: only a comment, unless it `clears`
    comment: str = ""
    clears: bool = False  # it takes the mark away, so that any automatic points count again
    # A marking page says these too.
    rubric: tuple[Item, ...] = ()  # as the marker saw it
    answer: str = ""  # a digest of what the marker saw
    revision: int = 0  # which grows whenever the marker changes their mind


def read_given(db: Database, assignment: str) -> dict[tuple[str, str], list[Given]]:
    """By student and cell's key: the last that was taken from each marker, the latest last."""
    found: dict[tuple[str, str], list[Given]] = defaultdict(list)
    if inspect(db.connection()).has_table(MARKS.name):
        for row in db.execute(select(MARKS).where(MARKS.c.assignment == assignment)):
            found[row.student, row.cell] = _from_json(row.contents)
    return found


def write_given(db: Database, assignment: str, student: str, key: str, given: list[Given]) -> None:
    MARKS.create(db.connection(), checkfirst=True)
    place = {"assignment": assignment, "student": student, "cell": key}
    contents = json.dumps({"format": FORMAT, "given": list(map(asdict, given))})
    db.execute(delete(MARKS).filter_by(**place))
    db.execute(insert(MARKS).values(contents=contents, **place))


def _from_json(text: str) -> list[Given]:
    contents = json.loads(text)
    if contents["format"] != FORMAT:
        raise UserError("The gradebook was written by a newer mlcourse; upgrade this one.")
    return [
        Given(**one | {"rubric": tuple(Item(**item) for item in one["rubric"])})
        for one in contents["given"]
    ]
