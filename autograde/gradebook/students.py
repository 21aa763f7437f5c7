"""The gradebook's students."""

from dataclasses import dataclass

from nbgrader import api
from sqlalchemy import select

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
