"""Folders or files that are named for their students."""

import re
from collections.abc import Sequence

from autograde.files import is_notebook
from autograde.lms.archive import Entry
from autograde.lms.upload import Lms, Upload


def read(entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]) -> list[Upload]:
    return [upload for entry in entries if (upload := _upload(entry, assignment, notebooks))]


def _upload(entry: Entry, assignment: str, notebooks: Sequence[str]) -> Upload | None:
    """`student/files`, `student/ps1/files`, or a notebook or zip that is named for its student."""
    top, *rest = entry.parts
    if rest:
        return Upload(entry, top, tuple(rest[1:] if rest[0] == assignment and rest[1:] else rest))
    if top in notebooks or not (is_notebook(top) or top.lower().endswith(".zip")):
        return None
    stem, title = re.sub(r"(?i)\.(ipynb.*|zip)$", "", top), re.escape(assignment)
    key = re.sub(rf"(?i)^{title}([-_ ]+|$)|[-_ ]+{title}$", "", re.sub(r" \(\d+\)$", "", stem))
    return Upload(entry, key, (top,)) if key else None


PLAIN = Lms("plain", None, read, "anything", is_instructors=True)
