"""Give each person one id in the gradebook, the same from one roster or download to the next."""

import difflib
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.gradebook.students import Student, read_students
from autograde.lms.enrolment import Enrolment, Listing, Place, read_enrolment
from autograde.lms.identity import (
    Identity,
    as_id,
    could_be,
    differ,
    letters,
    spellings,
    without_group,
)

NO_STUDENT = (Place.ANONYMOUS, Place.TEAM)


class Register:
    """Works in memory, for one assignment. The caller stores `students` and `enrolment`."""

    def __init__(self, students: Iterable[Student], enrolment: Enrolment, assignment: str) -> None:
        self.enrolment, self.record = enrolment, enrolment.of(assignment)
        self.students: dict[str, Student] = {}
        self._by_lms_id: dict[str, set[str]] = defaultdict(set)
        self._by_key: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for student in students:
            self._index(student)

    def listing(self, id: str) -> Listing:
        return self.enrolment.students.setdefault(id, Listing())

    def by_key(self, who: Identity) -> str | None:
        """The student whom an id, an email address or a participant's number means."""
        ids = self._by_lms_id.get(who.lms_user_id, set())
        ids = {id for id in ids if self.listing(id).place not in NO_STUDENT} or ids
        if len(ids) == 1:
            return min(ids)
        for key in filter(None, (*who.ids, who.email, who.lms_user_id)):
            # One student's number may be another's user id.
            ids = self._by_key.get(key.casefold(), set()) | self._by_key.get(as_id(key), set())
            ids = {id for id in ids if not differ(who.lms_user_id, self.students[id].lms_user_id)}
            if key in ids or len(ids) == 1:
                return key if key in ids else min(ids)
        # The number may be a team's, and so some other participant's as well.
        known = self.students.get(self.record.participants.get(who.participant, ""))
        if known and self.listing(known.id).place not in NO_STUDENT:
            return known.id if could_be(who.name, known.name) else None
        return None

    def require(self, typed: str, also: Iterable[str] = ()) -> str:
        """The student whom the instructor means. `also` are further ids to suggest."""
        if id := typed if typed in self.students else self.by_key(Identity((typed.strip(),))):
            return id
        near = self.by_name(Identity(last_name=typed)) or difflib.get_close_matches(
            typed, sorted({*self.students, *also})
        )
        guess = f"perhaps you mean {' or '.join(near)}, or else " if near else ""
        raise UserError(
            f"There is no student {typed!r}; {guess}add them with `nbgrader db student add ID`."
        )

    def by_name(self, who: Identity) -> list[str]:
        """The students of that name, apart from those whom an id shows to be somebody else."""
        # Only a plain folder's name says no more than this, and it may be a name or an id.
        name = who.name or (who.ids[0] if who == Identity(who.ids[:1]) and who.ids else "")
        alike = sorted(self._by_name.get(letters(name), ()) if name else ())
        return [id for id in alike if not self._is_other(who, self.students[id])]

    def numbered(self, among: Container[str]) -> list[Identity]:
        """Those students, once for each participant's number that they have."""
        own = {n: self.students.get(id) for n, id in self.record.participants.items()}
        return [
            Identity(last_name=student.name, email=student.email or "", participant=number)
            for number, student in own.items()
            if student and student.id in among
        ]

    def has_other_number(self, who: Identity, id: str) -> bool:
        """Whether Moodle has that student as another participant in this assignment."""
        numbers = [number for number, known in self.record.participants.items() if known == id]
        return bool(who.participant and numbers) and who.participant not in numbers

    def add(self, who: Identity, place: Place, has_namesake: bool = False) -> str:
        name = who.name.lower() + (f" {who.participant}" if has_namesake else "")
        id = as_id(next(filter(None, (*who.ids, who.lms_user_id, who.email, name)), ""))
        while self._by_key.get(id.casefold()):
            id += "-2"
        self.enrolment.students[id] = Listing(place)
        self._index(Student(id, who.first_name or None, who.last_name or None))
        return id

    def stand_in(self, name: str, place: Place) -> str:
        """The id under which to keep work that is no one student's."""
        id = as_id(name)
        while id in self.students and self.listing(id).place in (Place.LISTED, Place.DROPPED):
            id += f"-{place}"
        self.listing(id).place = place
        self._index(self.students.get(id, Student(id)))
        return id

    def learn(self, id: str, who: Identity, corrects: bool = False) -> None:
        """A roster corrects what was known. A download only fills gaps."""
        student, listing = self.students[id], self.listing(id)
        said = {"email": who.email, "lms_user_id": who.lms_user_id}
        if corrects and who.name and (who.first_name or not student.first_name):
            said |= {"first_name": who.first_name, "last_name": who.last_name}
        news = {k: v for k, v in said.items() if v and (corrects or not getattr(student, k))}
        listing.username = who.username or listing.username
        if corrects:
            listing.ids = list(dict.fromkeys((*listing.ids, *who.ids)))
        if who.participant and (corrects or who.participant not in self.record.participants):
            self.record.participants[who.participant] = id
        self._index(replace(student, **news))

    def _is_other(self, who: Identity, student: Student) -> bool:
        listing = self.listing(student.id)
        # The name of a folder, or an id that was typed into nbgrader, may be no username.
        is_from_lms = student.name and (listing.place is Place.UNLISTED or listing.cells)
        return (
            listing.place in NO_STUDENT
            or differ(who.lms_user_id, student.lms_user_id)
            or differ(who.email, student.email)
            or bool(is_from_lms and differ(who.username, listing.username))
            or bool(who.name and who.ids and listing.ids)  # none is the same, or `by_key` had said
        )

    def _index(self, student: Student) -> None:
        self.students[student.id] = student
        listing = self.listing(student.id)
        for key in filter(None, (student.id, student.email, listing.username, *listing.ids)):
            self._by_key[key.casefold()].add(student.id)
        self._by_key[student.id].add(student.id)
        if student.lms_user_id:
            self._by_lms_id[student.lms_user_id].add(student.id)
        mailbox = letters((student.email or "").partition("@")[0])
        bare = without_group(student.name) if listing.place is Place.UNLISTED else []
        names = {one for name in (student.name or student.id, *bare) for one in spellings(name)}
        for spelling in filter(None, {*names, mailbox}):
            self._by_name[spelling].add(student.id)


def open_register(course: Course, assignment: str) -> Register:
    with course.reading() as db:
        students = read_students(db).values()
    enrolment = read_enrolment(course, students)
    dropped = [Student(**one.was) for one in enrolment.students.values() if one.was]
    return Register([*dropped, *students], enrolment, assignment)
