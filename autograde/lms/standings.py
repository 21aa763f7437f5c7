"""Where the class stands: grading's results, with what collecting knows about whose they are."""

from dataclasses import dataclass, replace

from autograde.course.directory import Course
from autograde.files import TIMESTAMP
from autograde.gradebook.sheets import due_dates
from autograde.gradebook.status import Status
from autograde.grading.own_numbers import shared_login_notes
from autograde.grading.standing import Standing, standings
from autograde.lms.attempts import History
from autograde.lms.register import Register, open_register
from autograde.lms.shares import shares
from autograde.repair.note import Note

WIDEST_ZONE = 14 / 24  # days from UTC


@dataclass(frozen=True)
class ClassStanding(Standing):
    holder: str = ""  # whose folders and gradebook rows hold the work: theirs, or their team's
    late: bool = False  # by its time or, failing that, by the LMS's word


def class_standings(
    course: Course, assignment: str, register: Register | None = None
) -> list[ClassStanding]:
    """In order of id. Reports, feedback and exports all read this, so they cannot disagree."""
    own = {one.student.id: one for one in standings(course, assignment)}
    register = register or open_register(course, assignment)
    with course.reading() as db:
        has_deadline = bool(due_dates(db).get(assignment))
    found, works = [], []
    for id, share in shares(course, assignment, register.enrolment, register.students).items():
        student = register.students.get(id) or own[id].student
        copies = [own[holder] for holder in share.holders or [id] if holder in own]
        missing = Standing(student, Status.MISSING, "Nothing was submitted.")
        # Of copies of the same work, the one that has been marked.
        work = min(copies, key=lambda one: (one.score is None, len(one.unmarked)), default=missing)
        holder, notes = work.student.id, [*work.notes, *share.notes]
        if len({one.score for one in copies if not one.unmarked} - {None}) > 1:
            notes.append(Note(f"Copies of this work differ in score; {holder}'s counts.", True))
        late, about_time = _lateness(
            course, History(course, assignment, holder), work, has_deadline
        )
        work = replace(work, student=student, notes=notes + about_time)
        found.append(ClassStanding(**vars(work), holder=holder, late=late))
        works.append(min(share.holders, default=id))  # a team's copies are one submission
    shared = shared_login_notes({w: one.logins for w, one in zip(works, found, strict=True)})
    return [replace(one, notes=one.notes + shared[w]) for w, one in zip(works, found, strict=True)]


def _lateness(
    course: Course, history: History, work: Standing, has_deadline: bool
) -> tuple[bool, list[Note]]:
    receipt = history.receipt
    if work.penalty and receipt.zone_assumed and work.days_late < WIDEST_ZONE:
        text = "This is late if the LMS's clock keeps UTC; collect again with --timezone."
        return True, [Note(text, doubtful=True)]
    is_timed = (history.submitted / TIMESTAMP).exists()
    is_judged = is_timed and has_deadline and work.score is not None
    if is_judged or not (receipt.late and history.submitted.exists()):
        return work.days_late > 0, []
    text = f"{receipt.lms} says that this is late"
    if not (is_timed and has_deadline):
        text += f", but with no {'deadline here' if is_timed else 'time'} there is no penalty"
    return True, [Note(f"{text}.", doubtful=_penalises(course))]


def _penalises(course: Course) -> bool:
    method = course.config.LateSubmissionPlugin.get("penalty_method", "none")
    return bool(course.config.PerDayPenalty.get("share")) or method != "none"
