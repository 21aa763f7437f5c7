"""Which LMS made this download? Each has its own way to name files."""

from collections.abc import Sequence
from dataclasses import replace

from autograde.files import is_notebook
from autograde.lms.archive import Entry
from autograde.lms.blackboard import BLACKBOARD
from autograde.lms.brightspace import BRIGHTSPACE
from autograde.lms.canvas import CANVAS
from autograde.lms.moodle import MOODLE
from autograde.lms.plain import PLAIN
from autograde.lms.upload import Lms, Upload

KNOWN = (MOODLE, BLACKBOARD, BRIGHTSPACE, CANVAS)  # the hardest to fit by chance first


def read_download(
    entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]
) -> tuple[Lms, list[Upload], list[Entry]]:
    """The LMS, the files that have an owner, and those that have none."""
    entries = _unwrapped(entries, {assignment, *notebooks})
    lms = _maker(entries)
    uploads = lms.read(entries, assignment, notebooks)
    placed = {upload.entry.parts for upload in uploads} | {(name,) for name in lms.own_files}
    return lms, uploads, [entry for entry in entries if entry.parts not in placed]


def _maker(entries: Sequence[Entry]) -> Lms:
    counts = {lms: sum(bool(lms.match(entry)) for entry in entries) for lms in KNOWN}
    lms = max(counts, key=counts.__getitem__)
    work = [e for e in entries if is_notebook(e.parts[-1]) or e.parts[-1].lower().endswith(".zip")]
    # A few names in a plain folder may look like Canvas's by chance.
    by_chance = lms is CANVAS and counts[lms] < len(work) / 2
    return PLAIN if by_chance or not counts[lms] else lms


def _unwrapped(entries: Sequence[Entry], inside: set[str]) -> Sequence[Entry]:
    """Without the folder that everything was put in, unless that is one student's own."""
    while len({e.parts[0] for e in entries}) == 1 and all(len(e.parts) > 1 for e in entries):
        inner = [replace(entry, parts=entry.parts[1:]) for entry in entries]
        tops = {entry.parts[0] for entry in inner}
        is_download = any(lms.match(entry) for lms in KNOWN for entry in inner)
        is_lone_file = len(inner) == 1 and len(inner[0].parts) == 1 and not is_download
        if tops & inside or is_lone_file or any(lms.match(entries[0]) for lms in KNOWN):
            break
        entries = inner
    return entries
