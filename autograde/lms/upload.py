"""What every LMS's download comes down to: files, each with an owner."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from autograde.lms.archive import Entry


@dataclass(frozen=True)
class Upload:
    entry: Entry
    key: str  # what the download calls the student
    path: tuple[str, ...]  # within the student's submission; empty for Blackboard's receipt
    name: str = ""
    time: datetime | None = None
    number: int | None = None  # Canvas's attachment id
    late: bool = False


@dataclass(frozen=True)
class Lms:
    name: str
    pattern: str | None  # of the first part of a path in its download
    read: Callable[[Sequence[Entry], str, Sequence[str]], list[Upload]]
    key_is: str  # "user id", "participant", "username" or "anything"
    own_files: tuple[str, ...] = ()  # which belong to no student
    is_instructors: bool = False  # so that a timestamp.txt in it is believed
    advice: str = "rename it"  # for a file that could be either of two students'

    def match(self, entry: Entry) -> re.Match[str] | None:
        return re.fullmatch(self.pattern, entry.parts[0]) if self.pattern else None


def path_in(match: re.Match[str], entry: Entry) -> tuple[str, ...]:
    """What follows the owner, whether that names a folder or begins the file's name."""
    return ((match["file"],) if match["file"] else ()) + entry.parts[1:]
