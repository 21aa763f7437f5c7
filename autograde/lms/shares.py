"""Who is in the class for one assignment, whose folder holds each one's work, and any doubts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograde.course.directory import Course
from autograde.gradebook.students import Student
from autograde.lms.attempts import History, work_digest
from autograde.lms.enrolment import AssignmentRecord, Enrolment, Listing, Place
from autograde.lms.identity import letters, spellings
from autograde.repair.note import Note


@dataclass
class Share:
    holders: list[str]  # none, if nothing was handed in; several, if they hold the same work
    notes: list[Note] = field(default_factory=list)


def shares(
    course: Course, assignment: str, enrolment: Enrolment, students: Mapping[str, Student]
) -> dict[str, Share]:
    """In order of id. Those who have dropped are left out, and so are names that are no one's."""
    record, submitters = enrolment.of(assignment), set(course.submitters(assignment))
    found = {id: Share([id] * (id in submitters)) for id in sorted({*students, *submitters})}
    digests = _Digests(course, assignment)
    for holder, owners in record.owners.items():
        if holder in submitters:
            _share_named(found, holder, [id for id in owners if id in found], digests)
    _share_in_teams(found, record, digests)

    for id, share in list(found.items()):
        listing = enrolment.students.get(id, Listing())
        if _is_left_out(listing, assignment, bool(share.holders), bool(record.owners.get(id))):
            del found[id]
            continue
        if doubt := _doubt_about(listing, enrolment, bool(share.holders)):
            doubt = _about_namesakes(students.get(id, Student(id)), students, enrolment) or doubt
            share.notes.append(Note(doubt, doubtful=True))
        for holder in share.holders[:1]:
            share.notes += [
                Note(text, True) for text in History(course, assignment, holder).doubts()
            ]
    return found


class _Digests(dict[str, str]):
    """Of each holder's work, when it is first needed."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment

    def __missing__(self, holder: str) -> str:
        self[holder] = work_digest(self.course.folder("submitted", self.assignment, holder))
        return self[holder]


def _share_named(
    found: dict[str, Share], holder: str, owners: list[str], digests: _Digests
) -> None:
    """Work that the download gives to these students."""
    for id in owners:
        share = found[id]
        others = [other for other in share.holders if other != holder]
        copies = [other for other in others if digests[other] == digests[holder]]
        share.holders = [holder, *copies]
        if copies != others:
            text = f"The work under {holder} counts, and not the other under {others[0]}."
            share.notes.append(Note(text, doubtful=True))
        elif id != holder:
            share.notes.append(Note(f"The work is graded and marked under {holder}."))


def _share_in_teams(found: dict[str, Share], record: AssignmentRecord, digests: _Digests) -> None:
    """Work that a student handed in under their own name, for the instructor's teams."""
    teams = {
        name: members
        for name, ids in record.sharing_teams().items()
        if len(members := [id for id in ids if id in found]) > 1
    }
    holders = {n: sorted({h for id in ids for h in found[id].holders}) for n, ids in teams.items()}
    split = [name for name in teams if len({digests[h] for h in holders[name]}) > 1]
    if len(split) > max(1, sum(map(bool, holders.values())) / 2):
        return  # most hand in their own work, so this is no assignment for teams
    for name, members in teams.items():
        for id in members if holders[name] else ():
            share, where = found[id], " and ".join(holders[name])
            if name in split:
                text = f"In team {name}, {where} handed in different work, so none is shared."
                share.notes.append(Note(text, doubtful=True))
                continue
            if not share.holders:
                text = f"The work of team {name} is graded and marked under {where}."
                share.notes.append(Note(text, doubtful=bool(split)))
            share.holders = holders[name]


def _is_left_out(listing: Listing, assignment: str, has_work: bool, has_owners: bool) -> bool:
    if listing.place in (Place.ANONYMOUS, Place.TEAM):
        return has_owners or not has_work
    return listing.place is Place.DROPPED and assignment not in listing.still_in


def _about_namesakes(who: Student, students: Mapping[str, Student], enrolment: Enrolment) -> str:
    """For work with a user id, where the roster has its name but no user id beside that."""
    places = {id: listing.place for id, listing in enrolment.students.items()}
    if not who.lms_user_id or places.get(who.id) is not Place.UNLISTED:
        return ""
    alike = sorted(
        id
        for id, student in students.items()
        if places.get(id) is Place.LISTED
        and not student.lms_user_id
        and letters(who.name) in spellings(student.name)
    )
    if not alike:
        return ""
    return (
        f"Two or more students share this name, so the work may belong to {' or '.join(alike)}. "
        "Add a column `UserId` to the roster, with the download's ids, and collect again with it."
    )


def _doubt_about(listing: Listing, enrolment: Enrolment, has_work: bool) -> str:
    if listing.place is Place.ANONYMOUS:
        return (
            "This work is anonymous. Once the LMS shows names, collect again with a new download "
            "or worksheet; the marks stay."
        )
    if listing.place is Place.TEAM:
        return "Nobody is in this team now; name its members with `collect --teams`."
    has_roster = enrolment.has_roster
    if listing.place is Place.DROPPED or (
        listing.place is Place.UNLISTED and has_roster and has_work
    ):
        return "This student is not on the roster; collect again with a newer one as --roster."
    return ""
