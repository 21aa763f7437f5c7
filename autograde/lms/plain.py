"""No LMS: folders or files that are named for their students, and a table of every result."""

import re
from collections.abc import Iterator, Sequence

from autograde.files import is_notebook
from autograde.lms.archive import Entry
from autograde.lms.grades import Grades, Row
from autograde.lms.identity import Identity
from autograde.lms.upload import Lms, Upload

HEADER = (
    *("assignment", "student_id", "last_name", "first_name", "email", "status", "answers_to_mark"),
    *("days_late", "raw_score", "late_submission_penalty", "score", "max_score", "late", "flagged"),
)


def read(entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]) -> Iterator[Upload]:
    """`student/files`, `student/ps1/files`, or a notebook or zip that is named for its student."""
    for entry in entries:
        top, *rest = entry.parts
        if rest:
            path = rest[1:] if rest[0] == assignment and rest[1:] else rest
            yield Upload(entry, _senders(top), tuple(path))
        elif top not in notebooks and (owner := _owner(top, assignment)):
            yield Upload(entry, _senders(owner), (top,))


def _owner(file: str, assignment: str) -> str:
    if not (is_notebook(file) or file.lower().endswith(".zip")):
        return ""
    stem, title = re.sub(r"(?i)( \(\d+\))?\.(ipynb.*|zip)$", "", file), re.escape(assignment)
    return re.sub(rf"(?i)^{title}([-_ ]+|$)|[-_ ]+{title}$", "", stem)


def _senders(owner: str) -> tuple[Identity, ...]:
    """A pair's work is named `one+other`. A single email address may have a plus of its own."""
    names = [owner] if owner.count("@") == 1 else re.split(r"[+&]", owner)
    return tuple(Identity((name,)) for name in [n.strip() for n in names if n.strip()] or [owner])


def write(grades: Grades) -> Iterator[Row]:
    yield HEADER
    for name, results in grades.results.items():
        for one in results.values():
            who = one.student
            figures: Row = [None, None, None, None, grades.scores[name][who.id]]
            if one.score is not None:
                raw = one.score + one.penalty
                figures = [len(one.unmarked), one.days_late, raw, one.penalty, one.score]
            late = "late" if one.late else None
            flagged = " ".join(note.text for note in one.notes if note.doubtful)
            about = name, who.id, who.last_name, who.first_name, who.email, one.status
            yield *about, *figures, grades.maxima[name], late, flagged


PLAIN = Lms("plain", None, read, write, is_instructors=True)
