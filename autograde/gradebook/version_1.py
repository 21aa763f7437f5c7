"""Release 1.0 kept each result in a file beside the autograded notebooks."""

import json
from datetime import timedelta
from pathlib import Path

from autograde.errors import UserError
from autograde.gradebook.results import Result
from autograde.gradebook.status import Status
from autograde.gradebook.store import Mark
from autograde.repair.note import Note
from coursekit.checks.verdict import Verdict


def read_result_file(path: Path) -> tuple[Result, dict[str, Mark], timedelta | None]:
    """With the marks and the extension that it held while the work could not be graded."""
    try:
        old = json.loads(path.read_bytes())
        result = Result(
            Status.UNGRADED if old["status"] == "interrupted" else Status(old["status"]),
            old["cause"],
            old["submission_digest"],
            notes=[Note(**note) for note in old["repairs"]],
            verdicts={key: Verdict(0.0, **why) for key, why in old["findings"].items()},
            answer_digests=old["answer_digests"],
        )
        marks = {key: Mark(**mark) for key, mark in old["held_marks"].items()}
        return result, marks, timedelta(seconds=old["held_extension_seconds"] or 0) or None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UserError(f"{path} is damaged; delete it and grade again.") from None
