"""Where each student's feedback goes in an upload.

A name carries feedback only on the work that came under it. None is ever made from a roster or a
worksheet: to Moodle, the same number may be a participant or a group.
"""

from dataclasses import dataclass, field

from autograde.course.directory import Course
from autograde.lms.attempts import History, work_digest
from autograde.lms.download import KNOWN
from autograde.lms.enrolment import Place
from autograde.lms.identity import Identity, letters
from autograde.lms.receipt import Receipt
from autograde.lms.register import Register
from autograde.lms.standings import ClassStanding

RETURNING = {lms.name: lms for lms in KNOWN if lms.feedback_name}


@dataclass
class Addressed:
    # By LMS and by the file's name in its upload: those whose work the file is about.
    by_lms: dict[str, dict[str, list[ClassStanding]]] = field(default_factory=dict)
    others: list[ClassStanding] = field(default_factory=list)  # whom no upload is sure to reach


def address(
    course: Course, assignment: str, register: Register, standings: list[ClassStanding]
) -> Addressed:
    found = Addressed()
    for standing in standings:
        receipt = _receipt(course, assignment, standing)
        lms = RETURNING.get(receipt.lms)
        name = lms.feedback_name(receipt, assignment) if lms and lms.feedback_name else None
        if name:
            found.by_lms.setdefault(receipt.lms, {}).setdefault(name, []).append(standing)
        if not (name and _reaches(receipt, standing, register)):
            found.others.append(standing)
    for files in found.by_lms.values():
        for name, own in list(files.items()):
            if len({one.holder for one in own}) > 1:  # as when folders were copied by hand
                found.others += [one for one in files.pop(name) if one not in found.others]
    return found


def _receipt(course: Course, assignment: str, standing: ClassStanding) -> Receipt:
    """Of the student's own copy of a team's work, if they handed one in, or else of the work."""
    history = History(course, assignment, standing.holder)
    receipts = history.latest_receipts()
    if standing.student.id != standing.holder:
        own = History(course, assignment, standing.student.id)
        if not own.submitted.exists():
            receipts = [own.copy_receipt, *receipts]
        elif work_digest(own.submitted) == work_digest(history.submitted):
            receipts = [*own.latest_receipts(), *receipts]
    return next((receipt for receipt in receipts if receipt.lms in RETURNING), Receipt())


def _reaches(receipt: Receipt, standing: ClassStanding, register: Register) -> bool:
    """An LMS passes a file on to a whole team only if the team is one of its own groups."""
    id, record = standing.student.id, register.record
    sender = Identity(**receipt.senders[0])  # type: ignore[arg-type]
    names = {letters(sender.name), letters(sender.name.split(" - ")[0])}
    if register.listing(standing.holder).place is Place.TEAM or any(
        letters(team) in names and id in members for team, members in record.teams.items()
    ):
        return True
    if known := register.by_key(sender):
        return known == id
    return id == standing.holder or record.owners.get(standing.holder) == [id]
