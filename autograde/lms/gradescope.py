"""Gradescope's export of submissions: a folder for each, and one file that says whose they are.

It takes grades from an autograder or by hand, and has no import for them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC
from typing import Any

import yaml

from autograde.errors import UserError
from autograde.lms.archive import Entry, Refused
from autograde.lms.identity import Identity
from autograde.lms.times import read_time
from autograde.lms.upload import Lms, Upload

METADATA = "submission_metadata.yml"


def read(
    entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]
) -> Iterator[Upload | Entry]:
    metadata = _metadata([entry for entry in entries if entry.parts == (METADATA,)])
    for entry in entries:
        if not GRADESCOPE.match(entry) or len(entry.parts) < 2:
            continue
        senders, printed = metadata.get(entry.parts[0], ((), ""))
        if not senders:
            yield replace(entry, fault=f"has no owner in Gradescope's {METADATA}")
            continue
        time, doubt = read_time(printed, UTC)
        doubt = doubt and f"{METADATA} {doubt}."
        time = time and time.replace(tzinfo=UTC)
        yield Upload(entry, senders, entry.parts[1:], entry.parts[0], time, doubt=doubt)


def _metadata(files: list[Entry]) -> dict[str, tuple[tuple[Identity, ...], str]]:
    """The owners and the time of each folder."""
    try:
        # Every value stays text, as an id may begin with 0. Exports have stray ends of documents.
        text = b"".join(file.read() for file in files).replace(b"\n...", b"\n---")
        return {
            folder: (
                tuple(map(_sender, about.get(":submitters") or ())),
                about.get(":created_at", ""),
            )
            for document in yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            for folder, about in (document or {}).items()
        }
    except (Refused, yaml.YAMLError, AttributeError, TypeError):
        raise UserError(f"{METADATA} is damaged; export the submissions again.") from None


def _sender(submitter: dict[str, Any]) -> Identity:
    sid, name, email = (submitter.get(key, "").strip() for key in (":sid", ":name", ":email"))
    return Identity((sid,) if sid not in ("", "~", "null") else (), last_name=name, email=email)


GRADESCOPE = Lms("Gradescope", r"submission_\d+", read, None, (METADATA,), dates_attempts=True)
