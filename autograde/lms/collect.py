"""`mlcourse collect`: from a bulk download to submitted/."""

from dataclasses import dataclass, field
from pathlib import Path

from autograde.course.directory import Course
from autograde.gradebook.students import save_students
from autograde.lms.archive import open_download
from autograde.lms.assemble import Assembler, by_attempt, with_worksheet
from autograde.lms.attempts import History
from autograde.lms.download import read_download
from autograde.lms.enrol import enrol, form_teams
from autograde.lms.enrolment import Place, write_enrolment
from autograde.lms.extend import apply_extensions, granted_extensions
from autograde.lms.identity import Identity
from autograde.lms.owners import Placer
from autograde.lms.participants import require_own_worksheet
from autograde.lms.register import NO_STUDENT, Register, open_register
from autograde.lms.roster import read_roster
from autograde.lms.shares import shares
from autograde.lms.times import zone_named


@dataclass
class Collected:
    lms: str
    unplaced: list[str]
    zone: str | None = None  # in which the download's times were read, if it has any
    students: list[str] = field(default_factory=list)  # under whose ids the work is kept
    changed: list[str] = field(default_factory=list)
    several_attempts: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)  # by the LMS's word, with no time
    newcomers: list[str] = field(default_factory=list)  # whom no roster lists
    dropped: list[str] = field(default_factory=list)
    not_dropped: list[str] = field(default_factory=list)  # though the roster lacks them
    not_submitted: list[str] = field(default_factory=list)
    idle_teams: list[str] = field(default_factory=list)  # of one, who was given no work
    unknown_extended: list[str] = field(default_factory=list)  # ids that are nobody's
    shared: dict[str, list[str]] = field(default_factory=dict)  # whom each holder's work is for
    flagged: dict[str, list[str]] = field(default_factory=dict)  # students, by the doubt


def collect(
    course: Course,
    assignment: str,
    path: Path,
    roster: Path | None = None,
    zone: str | None = None,
    teams: Path | None = None,
) -> Collected:
    notebooks = [notebook.name for notebook in course.released(assignment)]
    register = open_register(course, assignment)
    enrolment, record, known = register.enrolment, register.record, set(register.students)
    enrolment.zone = zone or enrolment.zone
    named = enrolment.zone or course.config.Exchange.get("timezone")
    timezone = zone_named(named) if named else None

    with open_download(path) as entries:
        lms, uploads, unplaced = read_download(entries, assignment, notebooks)
        result = Collected(lms.name, unplaced)
        submitters = course.submitters(assignment)
        if roster:
            listed, sent = read_roster(roster), [who for u in uploads for who in u.senders]
            require_own_worksheet(roster, listed, register.numbered(submitters), sent)
            result.dropped, result.not_dropped = enrol(register, listed)
        if teams:
            form_teams(register, read_roster(teams))
        sent_by = {holder: _sender(course, assignment, holder) for holder in submitters}
        anonymous = _anonymous_files(course, assignment, register, submitters)
        placed = Placer(register, sent_by, anonymous).place(uploads)
        with course.gradebook() as gradebook:
            save_students(gradebook.db, register.students.values())
        write_enrolment(course, enrolment)

        assembler = Assembler(lms, notebooks, timezone)
        for holder, own in sorted(placed.by_holder.items()):
            groups = by_attempt(with_worksheet(own, holder, record))
            history = History(course, assignment, holder)
            result.students.append(holder)
            result.changed += [holder] * history.keep(assembler.attempts(groups))
            result.several_attempts += [holder] * (len(groups) > 1)
            result.late += [holder] * (history.receipt.late and not history.receipt.clock)
            if (time := groups[-1][0].time) and not time.tzinfo:
                result.zone = named or "UTC"
        for student, own in placed.copies.items():  # so that feedback finds its way back
            *_, latest = assembler.attempts(by_attempt(own))
            History(course, assignment, student).keep_copy_receipt(latest.receipt)
        result.unplaced += placed.unplaced + assembler.refused

    for holder in result.changed:  # new work is never hidden, even from one who has left
        listing = register.listing(holder)
        if listing.place is Place.DROPPED and assignment not in listing.still_in:
            listing.still_in.append(assignment)
    write_enrolment(course, enrolment)
    apply_extensions(course, assignment)  # the teams may have changed
    granted = granted_extensions(course, assignment)
    result.unknown_extended = sorted({one.student for one in granted if not one.is_known})
    _summarise(result, course, assignment, register, known)
    if teams:
        alone = {name: ids[0] for name, ids in record.teams.items() if len(ids) == 1}
        result.idle_teams = [name for name, id in alone.items() if id in result.not_submitted]
    return result


def _sender(course: Course, assignment: str, holder: str) -> Identity:
    senders = History(course, assignment, holder).receipt.senders
    return Identity(**senders[0]) if senders else Identity()  # type: ignore[arg-type]


def _anonymous_files(
    course: Course, assignment: str, register: Register, submitters: list[str]
) -> dict[int, str]:
    return {
        file.file_id: holder
        for holder in submitters
        if holder in register.students and register.listing(holder).place is Place.ANONYMOUS
        for file in History(course, assignment, holder).receipt.files
        if file.file_id
    }


def _summarise(
    result: Collected, course: Course, assignment: str, register: Register, known: set[str]
) -> None:
    for id, share in shares(course, assignment, register.enrolment, register.students).items():
        place = register.listing(id).place
        if not share.holders and place not in NO_STUDENT:
            result.not_submitted.append(id)
        elif share.holders and share.holders != [id]:
            result.shared.setdefault(share.holders[0], []).append(id)
        if place is Place.UNLISTED and id not in known:
            result.newcomers.append(id)
        for note in share.notes:
            if note.doubtful:
                result.flagged.setdefault(note.text, []).append(id)
