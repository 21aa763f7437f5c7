"""What grading found out about each submission, in the one table that we add to the gradebook.

It lies there so that it is written, backed up and restored together with the scores that it
describes, and so that no command of nbgrader's deletes it.
"""

import json
from dataclasses import asdict, dataclass, field

from sqlalchemy import Column, MetaData, String, Table, Text, delete, insert, inspect, select

from autograde.errors import UserError
from autograde.gradebook.connection import Database
from autograde.gradebook.own_numbers import OwnNumbers
from autograde.gradebook.status import Status
from autograde.repair.note import Note
from coursekit.checks.verdict import Verdict

FORMAT = 2
RESULTS = Table(
    "mlcourse_result",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("contents", Text, nullable=False),
)


@dataclass(frozen=True)
class Result:
    """The dictionaries' keys are `notebook/grade_id`."""

    status: Status
    cause: str = ""  # why there is no score, as a sentence
    submission_digest: str = ""
    edition: str = ""
    run_digest: str = ""  # of all else that could change a score: hidden cases, limits, the grader
    notes: list[Note] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)  # those notes that its student may be told
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # where points were lost
    answer_digests: dict[str, str] = field(default_factory=dict)  # which the marks were given for
    own_numbers: dict[str, OwnNumbers] = field(default_factory=dict)
    # What was written in nbgrader's tables, to notice if another program writes over it.
    automatic: dict[str, float | None] = field(default_factory=dict)
    submitted_at: str = ""


def read_results(db: Database, assignment: str, student: str | None = None) -> dict[str, Result]:
    """By student."""
    if not inspect(db.connection()).has_table(RESULTS.name):
        return {}
    query = select(RESULTS).where(RESULTS.c.assignment == assignment)
    rows = db.execute(query.where(RESULTS.c.student == student) if student else query)
    return {row.student: _from_json(row.contents) for row in rows}


def make_room_for_results(db: Database) -> None:
    RESULTS.create(db.connection(), checkfirst=True)


def write_result(db: Database, assignment: str, student: str, result: Result) -> None:
    contents = json.dumps({"format": FORMAT} | asdict(result))
    db.execute(delete(RESULTS).filter_by(assignment=assignment, student=student))
    db.execute(insert(RESULTS).values(assignment=assignment, student=student, contents=contents))


def _from_json(text: str) -> Result:
    fields = json.loads(text)
    if fields.pop("format") != FORMAT:
        raise UserError("The gradebook was written by a newer mlcourse; upgrade this one.")
    fields["status"] = Status(fields["status"])
    fields["notes"] = [Note(**note) for note in fields["notes"]]
    fields["verdicts"] = {key: Verdict(**one) for key, one in fields["verdicts"].items()}
    own = fields.get("own_numbers", {})
    fields["own_numbers"] = {key: OwnNumbers(**one) for key, one in own.items()}
    return Result(**fields)
