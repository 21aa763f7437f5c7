"""Blackboard."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from autograde.lms.archive import Entry, Refused
from autograde.lms.upload import Lms, Upload, path_in

PATTERN = r"(?P<key>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"


def read(entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]) -> list[Upload]:
    found = [(entry, match) for entry in entries if (match := BLACKBOARD.match(entry))]
    signed = {m["key"]: who for e, m in found if not m["file"] and (who := _signed(e, m["key"]))}
    title = _title([match["key"] for _, match in found], signed, assignment)
    uploads = []
    for entry, match in found:
        username, name = signed.get(match["key"], (match["key"].removeprefix(title), ""))
        with suppress(ValueError):
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            uploads.append(Upload(entry, username, path_in(match, entry), name, time))
    return uploads


def _signed(receipt: Entry, prefix: str) -> tuple[str, str] | None:
    """The username and the name in the text file that comes with each attempt."""
    try:
        line = re.search(r"Name: (.*) \((.+)\)", receipt.read()[:1000].decode(errors="replace"))
    except Refused:
        return None
    return (line[2], line[1]) if line and prefix.endswith(f"_{line[2]}") else None


def _title(prefixes: list[str], signed: dict[str, tuple[str, str]], assignment: str) -> str:
    """What precedes each username. An underscore joins the two, and either may have more."""
    for prefix, (username, _) in signed.items():
        return prefix.removesuffix(username)
    shared = os.path.commonprefix(prefixes).rpartition("_")[0] + "_"
    is_named = shared.lower().startswith(f"{assignment.lower()}_")
    return shared[: len(assignment) + 1] if is_named else shared


BLACKBOARD = Lms("Blackboard", PATTERN, read, "username")
