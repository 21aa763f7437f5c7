"""What grading found out about one submission, apart from scores, which only the gradebook holds.

It is kept beside the autograded notebooks.
"""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path

from autograde.errors import UserError
from autograde.files import write_whole
from autograde.repair.note import Note

RESULT_FILE = "mlcourse.json"
FORMAT = 1


@dataclass(frozen=True)
class Finding:
    """Why a test cell lost points. It is safe to show to the student."""

    problem: str = ""
    mistake: str | None = None
    hint: str = ""


@dataclass(frozen=True)
class Mark:
    """A marker's work on one cell."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    needs_review: bool = False


@dataclass(frozen=True)
class Result:
    """The dictionaries' keys are `notebook/grade_id`."""

    status: str  # "graded", or one word for why not
    cause: str = ""  # why not, as a sentence
    submission_digest: str = ""
    tests_digest: str = ""
    repairs: list[Note] = field(default_factory=list)
    findings: dict[str, Finding] = field(default_factory=dict)
    answer_digests: dict[str, str] = field(default_factory=dict)  # to see what has changed
    # While a submission cannot be graded it is out of the gradebook, and these wait here.
    held_marks: dict[str, Mark] = field(default_factory=dict)
    held_extension_seconds: float | None = None


def write_result(folder: Path, result: Result) -> None:
    contents = {"format": FORMAT} | dataclasses.asdict(result)
    write_whole(folder / RESULT_FILE, json.dumps(contents, indent=1).encode())


def read_result(folder: Path) -> Result | None:
    path = folder / RESULT_FILE
    if not path.exists():
        return None
    try:
        contents = json.loads(path.read_bytes())
        if contents.pop("format") != FORMAT:
            raise UserError(f"{path} was written by a newer mlcourse; upgrade this one.")
        contents["repairs"] = [Note(**repair) for repair in contents["repairs"]]
        for key, kind in (("findings", Finding), ("held_marks", Mark)):
            contents[key] = {cell: kind(**fields) for cell, fields in contents[key].items()}
        return Result(**contents)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UserError(f"{path} is damaged; delete it and grade again.") from None
