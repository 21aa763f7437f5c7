"""Where the class stands: grading's results, with what collecting knows about whose they are."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from autograde.course.directory import Course
from autograde.files import TIMESTAMP, digest_of, short_digest
from autograde.gradebook.extensions import NONE, read_in_force
from autograde.gradebook.settled import read_settled
from autograde.gradebook.sheets import due_dates
from autograde.gradebook.status import Status
from autograde.grading.own_numbers import shared_login_notes
from autograde.grading.standing import Standing, standings
from autograde.late import in_words
from autograde.lms.attempts import History
from autograde.lms.register import Register, open_register
from autograde.lms.shares import shares
from autograde.repair.note import Note

WIDEST_ZONE = 14 / 24  # days from UTC
FAULTS_OF_THE_WORK = set(Status) - {
    Status.GRADED,
    Status.MISSING,
    Status.UNGRADED,
    Status.CHECKER_FAULT,
}


@dataclass(frozen=True)
class ClassStanding(Standing):
    holder: str = ""  # whose folders and gradebook rows hold the work: theirs, or their team's
    late: bool = False  # by its time or, failing that, by the LMS's word
    extension: timedelta = timedelta()
    deadline: datetime | None = None  # with the extension, in UTC
    settled: list[str] = field(default_factory=list)  # doubts that the instructor has cleared

    @property
    def doubts(self) -> list[str]:
        """What a person has yet to look into, including why there is no score."""
        is_open = self.status in FAULTS_OF_THE_WORK and self.cause not in self.settled
        return [self.cause] * is_open + [note.text for note in self.notes if note.doubtful]


def class_standings(
    course: Course, assignment: str, register: Register | None = None
) -> list[ClassStanding]:
    """In order of id. Reports, feedback and exports all read this, so they cannot disagree."""
    own = {one.student.id: one for one in standings(course, assignment)}
    register = register or open_register(course, assignment)
    with course.reading() as db:
        due, extensions = due_dates(db).get(assignment), read_in_force(db, assignment)
        settled = read_settled(db, assignment)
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
        history, extension = History(course, assignment, holder), extensions.get(holder, NONE)
        late, about_time = _lateness(course, history, work, bool(due), extension)
        work = replace(work, student=student, notes=notes + about_time)
        deadline = due + extension if due else None
        found.append(
            ClassStanding(
                **vars(work), holder=holder, late=late, extension=extension, deadline=deadline
            )
        )
        works.append(min(share.holders, default=id))  # a team's copies are one submission
    shared = shared_login_notes({w: one.logins for w, one in zip(works, found, strict=True)})
    found = [replace(one, notes=one.notes + shared[w]) for w, one in zip(works, found, strict=True)]
    return [_cleared(course, assignment, one, settled.get(one.holder, set())) for one in found]


def doubt_digests(
    course: Course, assignment: str, standing: ClassStanding, doubts: list[str]
) -> list[str]:
    """The same words about other work are another doubt."""
    work = digest_of(course.folder("submitted", assignment, standing.holder))
    return [short_digest([work, doubt]) for doubt in doubts]


def _cleared(
    course: Course, assignment: str, one: ClassStanding, settled: set[str]
) -> ClassStanding:
    if not settled:
        return one
    digests = doubt_digests(course, assignment, one, one.doubts)
    texts = [text for text, digest in zip(one.doubts, digests, strict=True) if digest in settled]
    notes = [Note(f"Settled: {note.text}") if note.text in texts else note for note in one.notes]
    return replace(one, notes=notes, settled=texts)


def _lateness(
    course: Course, history: History, work: Standing, has_deadline: bool, extension: timedelta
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
    if extension:
        text += f"; it has an extension of {in_words(extension)}"
    return True, [Note(f"{text}.", doubtful=_penalises(course))]


def _penalises(course: Course) -> bool:
    method = course.config.LateSubmissionPlugin.get("penalty_method", "none")
    return bool(course.config.PerDayPenalty.get("share")) or method != "none"
