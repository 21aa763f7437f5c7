"""The gradebook's students."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from nbgrader import api
from sqlalchemy import insert, select, update

from autograde.gradebook.connection import Database


@dataclass(frozen=True)
class Student:
    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.first_name, self.last_name)))


def read_students(db: Database) -> dict[str, Student]:
    columns = (getattr(api.Student, name) for name in Student.__dataclass_fields__)
    return {row.id: Student(*row) for row in db.execute(select(*columns))}


def save_students(db: Database, students: Iterable[Student]) -> None:
    """Add those who are new, and bring the others up to date."""
    table, known = api.Student.__table__, read_students(db)
    for student in students:
        if student.id not in known:
            db.execute(insert(table).values(asdict(student)))
        elif student != known[student.id]:
            db.execute(update(table).where(table.c.id == student.id).values(asdict(student)))
    db.commit()
