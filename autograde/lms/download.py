"""Which LMS made this download? Each has its own way to name files."""

from collections.abc import Sequence
from dataclasses import replace

from autograde.files import is_notebook
from autograde.lms.archive import Entry
from autograde.lms.blackboard import BLACKBOARD
from autograde.lms.brightspace import BRIGHTSPACE
from autograde.lms.canvas import CANVAS
from autograde.lms.gradescope import GRADESCOPE
from autograde.lms.moodle import MOODLE
from autograde.lms.plain import PLAIN
from autograde.lms.upload import Lms, Upload

KNOWN = (MOODLE, BLACKBOARD, BRIGHTSPACE, GRADESCOPE, CANVAS)  # the hardest to fit by chance first


def read_download(
    entries: Sequence[Entry], assignment: str, notebooks: Sequence[str]
) -> tuple[Lms, list[Upload], list[str]]:
    """The LMS, the files that have an owner, and why each of the others has none."""
    sound = _unwrapped([entry for entry in entries if not entry.fault], {assignment, *notebooks})
    lms = _maker(sound)
    found = list(lms.read(sound, assignment, notebooks))
    uploads = [one for one in found if isinstance(one, Upload)]
    refused = [one for one in (*entries, *found) if isinstance(one, Entry) and one.fault]
    seen = {entry.name for entry in (*refused, *(upload.entry for upload in uploads))}
    strays = [e for e in sound if e.name not in seen and "/".join(e.parts) not in lms.own_files]
    unplaced = [f"{e.name} {e.fault or 'does not say whose it is'}" for e in (*refused, *strays)]
    return lms, uploads, unplaced


def _maker(entries: Sequence[Entry]) -> Lms:
    counts = {lms: sum(bool(lms.match(entry)) for entry in entries) for lms in KNOWN}
    lms = max(counts, key=counts.__getitem__)
    work = [e for e in entries if is_notebook(e.parts[-1]) or e.parts[-1].lower().endswith(".zip")]
    # A few names in a plain folder may fit the looser patterns by chance.
    by_chance = lms not in (MOODLE, BLACKBOARD) and counts[lms] < len(work) / 2
    return PLAIN if by_chance or not counts[lms] else lms


def _unwrapped(entries: Sequence[Entry], inside: set[str]) -> Sequence[Entry]:
    """Without the folder that everything was put in, unless that is one student's own."""
    while len({e.parts[0] for e in entries}) == 1 and all(len(e.parts) > 1 for e in entries):
        inner = [replace(entry, parts=entry.parts[1:]) for entry in entries]
        tops = {entry.parts[0] for entry in inner}
        is_download = any(lms.match(entry) for lms in KNOWN for entry in inner)
        is_lone_file = len(inner) == 1 and len(inner[0].parts) == 1 and not is_download
        # A folder such as `assignment_12_34_export` fits Canvas's pattern, but Canvas makes none.
        is_students = any(lms.match(entries[0]) for lms in KNOWN if lms is not CANVAS)
        if tops & inside or is_lone_file or is_students:
            break
        entries = inner
    return entries
