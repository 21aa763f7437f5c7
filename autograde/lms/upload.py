"""What an LMS's module provides: a reader that turns its download into uploads, and a writer."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from autograde.lms.archive import Entry
from autograde.lms.grades import Grades, Row
from autograde.lms.identity import Identity
from autograde.lms.receipt import Receipt


@dataclass(frozen=True)
class Upload:
    """One file of a download."""

    entry: Entry
    senders: tuple[Identity, ...]  # several, where the download names everyone in a team
    path: tuple[str, ...]  # within the submission; empty for the LMS's own note of an attempt
    attempt: str = ""  # the same for the files of one attempt, in a download that holds several
    time: datetime | None = None  # on the LMS's clock, unless it has a zone
    file_id: int | None = None
    late: bool = False
    doubt: str = ""


@dataclass(frozen=True)
class Lms:
    name: str
    pattern: str | None  # of the first part of a path in its download
    # Given the entries, the assignment and its notebooks' names. An entry that it can place
    # nowhere is left out, or comes back with a `fault`.
    read: Callable[[Sequence[Entry], str, Sequence[str]], Iterable[Upload | Entry]]
    write: Callable[[Grades], Iterable[Row]] | None = None
    own_files: tuple[str, ...] = ()  # which belong to no student
    dates_attempts: bool = False  # or else a download shows only how things stood when it was made
    is_instructors: bool = False  # so that a timestamp.txt in it is believed
    # If it takes feedback in bulk: a file's name in that upload, given the receipt of the work and
    # the assignment, or None if this work can have none; and what its menu calls the upload.
    feedback_name: Callable[[Receipt, str], str | None] | None = None
    feedback_menu: str = ""

    def match(self, entry: Entry) -> re.Match[str] | None:
        return re.fullmatch(self.pattern, entry.parts[0]) if self.pattern else None


def path_in(match: re.Match[str], entry: Entry) -> tuple[str, ...]:
    """What follows the owner, whether that names a folder or begins the file's name."""
    return ((match["file"],) if match["file"] else ()) + entry.parts[1:]
