"""Whose is each upload, and under whose id is it kept? A team's work is kept once."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograde.lms.archive import Refused
from autograde.lms.enrolment import Place
from autograde.lms.identity import Identity, could_be, differ, letters, without_group, words
from autograde.lms.register import Register
from autograde.lms.upload import Upload

TEAM_WORDS = r"^(?:project)?(?:team|group|pair|grupp?[eo]|equip[eo])|(?:team|group)\d*$"


@dataclass
class Placed:
    by_holder: dict[str, list[Upload]] = field(default_factory=lambda: defaultdict(list))
    unplaced: list[str] = field(default_factory=list)
    copies: dict[str, list[Upload]] = field(default_factory=dict)  # of a team-mate's, by student


class Placer:
    def __init__(
        self,
        register: Register,
        sent_by: Mapping[str, Identity],
        anonymous_files: Mapping[int, str],
    ) -> None:
        """`sent_by` has every holder so far, with whoever handed that work in.

        `anonymous_files` gives the holder of each file that was collected without a name.
        """
        self.register, self.record, self.sent_by = register, register.record, dict(sent_by)
        self.holders, self.anonymous_files = set(sent_by), anonymous_files
        self.namesakes: Counter[str] = Counter()
        self.teams = {letters(name): ids for name, ids in self.record.teams.items()}

    def place(self, uploads: Sequence[Upload]) -> Placed:
        by_senders = defaultdict(list)
        for upload in uploads:
            by_senders[upload.senders].append(upload)
        # One user's name may be spelt in two ways, but two participants are two people.
        people = {(letters(w.name), w.key) for s in by_senders for w in s}
        self.namesakes = Counter(name for name, _ in people if name)
        placed = Placed()
        for senders, own in by_senders.items():
            if holder := self._holder(senders, own):
                placed.by_holder[holder] += own
                self.sent_by[holder] = senders[0]
            else:
                placed.unplaced += [
                    f"{upload.entry.name} shares its student's name; rename it or, for Moodle, "
                    "pass the grading worksheet as --roster"
                    for upload in own
                ]
        self._flag_possible_teams(placed.by_holder)
        self._drop_copies(placed.by_holder, placed.copies)
        return placed

    def _holder(self, senders: Sequence[Identity], uploads: list[Upload]) -> str | None:
        who = senders[0]
        if len(senders) == 1 and (holder := self._team_holder(who)):
            return holder
        ids = [id for sender in senders if (id := self._student(sender))]
        if len(ids) < len(senders):
            return None
        for upload in uploads:
            if not who.alias and upload.file_id in self.anonymous_files:
                self.record.owners[self.anonymous_files[upload.file_id or 0]] = ids
        if len(ids) > 1:
            return self._share(ids, ids[0])
        return self._holder_for(ids) or ids[0]

    def _team_holder(self, who: Identity) -> str | None:
        """For work that bears a team's name, or whose user id is the name of a team of one."""
        register, members = self.register, self._team_named(who)
        sender = register.by_key(who)
        if sender in members:
            return self._share(members, sender)
        if sender and register.listing(sender).place is Place.LISTED:
            return None  # a student's name or id may happen to be a team's name too
        named = self.teams.get(who.lms_user_id, []) if who.lms_user_id else []
        if len(named) == 1 and not self._has_other_id(who, named[0]):
            return self._give(register.stand_in(sender or who.lms_user_id, Place.TEAM), named)
        if members and not self._could_be_another(who, members):
            return self._share(members, None, sender or (who.name or who.ids[0]).lower())
        return None

    def _could_be_another(self, who: Identity, members: list[str]) -> bool:
        """A team's name never joins the work of two people who happen to bear it."""
        if self.namesakes[letters(who.name)] > 1:
            return True
        if len(members) > 1:
            return False  # its work may come under the id of any member
        before = self.sent_by.get(self._holder_for(members) or "", Identity())
        is_other = who.name and before.name and differ(who.key, before.key)
        return bool(is_other) or self._has_other_id(who, members[0])

    def _has_other_id(self, who: Identity, id: str) -> bool:
        student = self.register.students.get(id)
        return bool(student and differ(who.lms_user_id, student.lms_user_id))

    def _team_named(self, who: Identity) -> list[str]:
        name = who.name or (who.ids[0] if who.ids else "")
        return self.teams.get(letters(name)) or self.teams.get(letters(name.split(" - ")[0]), [])

    def _share(self, members: list[str], sender: str | None, team: str = "") -> str:
        """Where the team's work is already, so that its marks stay with it."""
        holder = self._holder_for(members)
        if not holder and sender:
            holder = next((id for id in members if id in self.holders), sender)
        return self._give(holder or self.register.stand_in(team, Place.TEAM), members)

    def _give(self, holder: str, members: list[str]) -> str:
        for owners in self.record.owners.values():
            owners[:] = [id for id in owners if id not in members]
        self.record.owners[holder] = list(members)
        self.holders.add(holder)
        return holder

    def _holder_for(self, ids: list[str]) -> str | None:
        own = (holder for holder, owners in self.record.owners.items() if {*owners} == {*ids})
        return next((holder for holder in own if holder in self.holders), None)

    def _student(self, who: Identity) -> str | None:
        """None if it could be either of two."""
        register = self.register
        id = register.by_key(who)
        if not id:
            id = register.stand_in(who.alias, Place.ANONYMOUS) if who.alias else self._by_name(who)
        if id:
            register.learn(id, who)
        return id

    def _by_name(self, who: Identity) -> str | None:
        register, has_namesake = self.register, self.namesakes[letters(who.name)] > 1
        numbered = Identity((f"{who.name.lower()} {who.participant}",))  # as `add` names namesakes
        if who.participant and (id := register.by_key(numbered)):
            return id
        options = [who, *(replace(who, last_name=name) for name in without_group(who.last_name))]
        alike = next(filter(None, map(register.by_name, options)), [])
        has_namesake |= any(register.has_other_number(who, id) for id in alike)
        if len(alike) == 1 and not has_namesake:
            return alike[0]
        if alike and not (who.lms_user_id or who.username or who.email):
            return None
        id = register.add(who, Place.UNLISTED, has_namesake)
        if who == Identity((id,)):  # a folder that the instructor named
            register.listing(id).username = id
        return id

    def _flag_possible_teams(self, by_holder: dict[str, list[Upload]]) -> None:
        """A team's work may come under one member's id, with only its name to show that."""
        register, record = self.register, self.record
        in_teams = set(record.owners).union(*record.owners.values(), *record.teams.values())
        listed = {id for id in register.students if register.listing(id).place is Place.LISTED}
        anyone_missing = bool(listed - self.holders - by_holder.keys() - in_teams)
        for holder in by_holder.keys() - in_teams:
            name, own = by_holder[holder][0].senders[0].name, register.students[holder].name
            is_theirs = could_be(name, own) or any(word in letters(name) for word in words(own))
            if holder in listed:
                is_suspect = anyone_missing and not is_theirs and len(name) > 4
            else:
                is_suspect = bool(re.search(TEAM_WORDS, letters(name)))
            if is_suspect:
                doubt = (
                    f"The download calls this work {name!r}. If that is a team, its other members "
                    "have no score; name them with `collect --teams`."
                )
                by_holder[holder] = [replace(u, doubt=u.doubt or doubt) for u in by_holder[holder]]

    def _drop_copies(
        self, by_holder: dict[str, list[Upload]], dropped: dict[str, list[Upload]]
    ) -> None:
        """Team-mates who each hand in the same files are graded and marked once."""
        for members in self.record.sharing_teams().values():
            sent = [id for id in members if id in by_holder]
            for holder in self.record.owners.keys() & members:  # they may be copies no longer
                owners = self.record.owners[holder]
                owners[:] = [id for id in owners if id == holder or id not in sent]
            if len(sent) > 1 and len({_contents(by_holder[id]) for id in sent}) == 1:
                first = min(sent, key=lambda id: (id not in self.holders, _lateness(by_holder[id])))
                if copies := [id for id in sent if id != first and id not in self.holders]:
                    self.record.owners[first] = [first, *copies]
                for id in copies:
                    dropped[id] = by_holder.pop(id)


def _contents(uploads: list[Upload]) -> frozenset[bytes]:
    try:
        return frozenset(hashlib.sha256(u.entry.read()).digest() for u in uploads if u.path)
    except Refused:
        return frozenset([uploads[0].entry.name.encode()])


def _lateness(uploads: list[Upload]) -> tuple[bool, str]:
    return max((upload.late, str(upload.time)) for upload in uploads)
