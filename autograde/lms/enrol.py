"""Take in a roster: who is in the class, who has left it, and who works with whom."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import asdict, replace

from autograde.lms.enrolment import AssignmentRecord, Place
from autograde.lms.identity import Identity, differ, letters
from autograde.lms.register import NO_STUDENT, Register
from autograde.lms.roster import Roster, RosterRow

OWN_IDS = ("id", "studentid")  # the instructor's own, which stand for usernames if there are none


def enrol(register: Register, roster: Roster, regroup: bool = True) -> tuple[list[str], list[str]]:
    """Returns whom it drops, and whom it lacks but is too partial to drop."""
    enrolment, record = register.enrolment, register.record
    before = {id for id in register.students if register.listing(id).place is Place.LISTED}
    rows = _identified(register, roster, Place.LISTED)
    for id, row in rows.items():
        listing = register.listing(id)
        if row.who.participant:
            _forget_other_numbers(record, id, row.who.participant)
            record.worksheet[row.who.participant] = row.cells
        if row.who.alias:
            continue
        enrolment.has_roster = True
        if not (roster.is_worksheet and listing.place is Place.DROPPED):  # it may be an old one
            listing.place, listing.still_in, listing.was = Place.LISTED, [], {}
        if not roster.is_worksheet:
            listing.cells |= row.cells
            listing.section = row.section or listing.section
            if not (listing.username or row.who.lms_user_id):
                listing.username = _own_id(row)
    enrolment.maxima |= roster.maxima
    if regroup:
        record.teams = _regrouped(record.teams, rows)
    if regroup and not roster.is_worksheet:
        enrolment.teams = _regrouped(enrolment.teams, rows)
    absent = [] if any(row.who.alias for row in roster.rows) else sorted(before - rows.keys())
    is_partial = roster.is_worksheet or len(absent) > len(before) / 2
    dropped = [] if is_partial else _of_its_sections(register, absent, rows)
    for id in dropped:
        register.listing(id).place = Place.DROPPED
        register.listing(id).was = asdict(register.students[id])
    return dropped, [id for id in absent if id not in dropped]


def form_teams(register: Register, teams: Roster) -> None:
    """For this assignment alone. Nobody joins or leaves the class by it."""
    register.record.teams = _regrouped({}, _identified(register, teams, Place.UNLISTED))


def _identified(register: Register, roster: Roster, newcomers: Place) -> dict[str, RosterRow]:
    names = Counter(letters(row.who.name) for row in roster.rows)
    keyed = [_keyed(register, row.who) for row in roster.rows]
    rows, taken = {}, set(keyed)
    for row, id in zip(roster.rows, keyed, strict=True):
        who, has_namesake = row.who, names[letters(row.who.name)] > 1
        if who.alias:
            id = id or register.stand_in(who.alias, Place.ANONYMOUS)
        elif not id or id in rows:
            alike = [other for other in register.by_name(who) if other not in taken]
            has_namesake |= any(register.has_other_number(who, other) for other in alike)
            is_clear = len(alike) == 1 and not has_namesake
            id = alike[0] if is_clear else register.add(who, newcomers, has_namesake)
        if not who.alias:
            _unmask(register, who.participant, id)
        register.learn(id, who, corrects=True)
        rows[id] = row
        taken.add(id)
    return rows


def _keyed(register: Register, who: Identity) -> str | None:
    """A row may show that work which is kept under a bare user id is a known student's."""
    stray, id = register.by_key(who), register.by_key(replace(who, lms_user_id=""))
    if not (stray and id) or stray == id:
        return stray
    if (
        register.listing(stray).place not in (Place.UNLISTED, Place.TEAM)
        or register.listing(id).place in NO_STUDENT
        or differ(who.lms_user_id, register.students[id].lms_user_id)
    ):
        return stray
    register.listing(stray).place = Place.TEAM  # the work stays where it is, with its marks
    for record in register.enrolment.assignments.values():
        for ids in (*record.owners.values(), *record.teams.values()):
            ids[:] = dict.fromkeys(id if one == stray else one for one in ids)
        if id not in record.owners.get(stray, ()):
            record.owners[stray] = [id]
    return id


def _forget_other_numbers(record: AssignmentRecord, id: str, participant: str) -> None:
    """So that nobody has two rows in the worksheet."""
    for number, known in list(record.participants.items()):
        if known == id and number != participant:
            del record.participants[number]
            record.worksheet.pop(number, None)


def _unmask(register: Register, participant: str, id: str) -> None:
    """Work that was collected anonymously stays where it is, with its marks."""
    record = register.record
    masked = record.participants.get(participant)
    if masked and register.listing(masked).place is Place.ANONYMOUS:
        for owners in record.owners.values():
            owners[:] = [id if owner == masked else owner for owner in owners]
        record.owners[masked] = [id]


def _own_id(row: RosterRow) -> str:
    """A number is a student's number, and no username."""
    has_column = any(letters(name) in OWN_IDS for name in row.cells)
    return row.who.ids[0] if has_column and row.who.ids and not row.who.ids[0].isdigit() else ""


def _regrouped(teams: dict[str, list[str]], rows: dict[str, RosterRow]) -> dict[str, list[str]]:
    """A file with teams speaks for all whom it lists. One without changes nothing."""
    if not any(row.team for row in rows.values()):
        return teams
    found = defaultdict(list, {n: [id for id in ids if id not in rows] for n, ids in teams.items()})
    spelt = {letters(name): name for name in teams}
    for id, row in rows.items():
        if row.team:
            found[spelt.setdefault(letters(row.team), row.team)].append(id)
    return {name: ids for name, ids in found.items() if ids}


def _of_its_sections(register: Register, absent: list[str], present: Collection[str]) -> list[str]:
    """A roster that lacks a whole section is one of the other sections alone."""
    sections = Counter(register.listing(id).section for id in absent)
    others = {name for name in sections if name and sections[name] > 1}
    others -= {register.listing(id).section for id in present}
    return [id for id in absent if register.listing(id).section not in others]
