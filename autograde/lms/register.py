"""Give each person one id in the gradebook, the same from one download to the next."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace

from nbgrader import api
from sqlalchemy import insert, select, update

from autograde.gradebook.students import Student
from autograde.lms.roster import RosterRow
from autograde.lms.upload import Lms

TABLE = api.Student.__table__


class Register:
    def __init__(self, gradebook: api.Gradebook) -> None:
        self.db = gradebook.db
        self.all: dict[str, Student] = {}
        self._by: dict[tuple[str, str], set[str]] = defaultdict(set)
        columns = (TABLE.c[name] for name in Student.__dataclass_fields__)
        for row in self.db.execute(select(*columns)):
            self._remember(Student(*row))

    def enrol(self, roster: Sequence[RosterRow]) -> None:
        names = [_letters(p.first_name + p.last_name) for p in roster]
        for person, name in zip(roster, names, strict=True):
            keys = [*person.ids, person.lms_user_id, person.email]
            known = self._one("lms", person.lms_user_id) or next(
                filter(None, (self._one("id", key) for key in keys)), None
            )
            namesake = self._one("name", name) if names.count(name) == 1 else None
            # Someone who was collected by name alone, before there was a roster.
            if not known and namesake and namesake.id == _safe(namesake.name).lower():
                known = namesake
            id = next(filter(None, keys), None)
            student = known or Student(
                self._fresh(id or f"{person.last_name} {person.first_name}".lower())
            )
            details = {key: value for key, value in asdict(person).items() if value}
            details = {key: details[key] for key in details.keys() & asdict(student).keys()}
            self._save(replace(student, **details))
            for key in person.ids:
                self._by["id", key.casefold()].add(student.id)
            self._by["participant", person.participant].add(student.id)

    def identify(self, lms: Lms, key: str, name: str, namesakes: int) -> str | None:
        """The id of whoever a download means, or None if that could be either of two people."""
        student = self._by_key(lms, key)
        if not student:
            alike = self._by_name(lms, key, name)
            if len(alike) == namesakes == 1:
                student = alike[0]
            elif alike and lms.key_is == "participant":
                return None
            else:
                student = self._newcomer(lms, key, name, namesakes)
        self._save(replace(student, lms_user_id=key) if lms.key_is == "user id" else student)
        return student.id

    def _by_key(self, lms: Lms, key: str) -> Student | None:
        if lms.key_is == "participant":
            return self._one("participant", key)
        return (self._one("lms", key) if lms.key_is == "user id" else None) or self._one("id", key)

    def _by_name(self, lms: Lms, key: str, name: str) -> list[Student]:
        spelling = _letters({"anything": key, "username": ""}.get(lms.key_is, name))
        alike = [self.all[id] for id in self._by["name", spelling] if spelling]
        return [s for s in alike if not (lms.key_is == "user id" and s.lms_user_id)]

    def _newcomer(self, lms: Lms, key: str, name: str, namesakes: int) -> Student:
        id = name.lower() if lms.key_is == "participant" else key
        if lms.key_is == "participant" and namesakes > 1:
            id, name = f"{id}-{key}", f"{name} ({key})"
        return self._one("id", _safe(id)) or Student(_safe(id), last_name=name or None)

    def _one(self, kind: str, key: str) -> Student | None:
        ids = self._by[kind, key.casefold()] if key else set()
        return self.all[min(ids)] if len(ids) == 1 else None

    def _fresh(self, text: str) -> str:
        id = _safe(text)
        while self._by["id", id.casefold()]:
            id += "-2"
        return id

    def _save(self, student: Student) -> None:
        if student.id not in self.all:
            self.db.execute(insert(TABLE).values(asdict(student)))
        elif student != self.all[student.id]:
            self.db.execute(update(TABLE).where(TABLE.c.id == student.id).values(asdict(student)))
        self._remember(student)

    def _remember(self, student: Student) -> None:
        self.all[student.id] = student
        first, last = student.first_name or "", student.last_name or ""
        for kind, key in (
            ("id", student.id),
            ("id", student.email),
            ("lms", student.lms_user_id),
            ("name", _letters(first + last)),
            ("name", _letters(last + first)),
        ):
            if key:
                self._by[kind, key.casefold()].add(student.id)


def _letters(name: str) -> str:
    """Without case, accents, spaces or punctuation, which each LMS treats in its own way."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()


def _safe(text: str) -> str:
    """Fit to be a folder's name, and an nbgrader id."""
    return re.sub(r"[^\w.@-]+", "-", text).strip("-.")[:100] or "unnamed"
