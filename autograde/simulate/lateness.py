"""A deadline, a late penalty, and times for the work that Canvas only calls late."""

from collections.abc import Iterable
from pathlib import Path

from autograde.course.directory import Course, open_course
from autograde.course.stock import CONFIG_FILE
from autograde.files import TIMESTAMP

DEADLINE, LATE = "2026-01-15 23:59 UTC", "2026-01-17 09:00 UTC"


def with_deadline(root: Path, assignment: str) -> Course:
    settings = root / CONFIG_FILE
    text = settings.read_text(encoding="utf-8")
    settings.write_text(text.replace("Penalty.share = 0.0", "Penalty.share = 0.1"), "utf-8")
    course = open_course(root)
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(assignment, duedate=DEADLINE)
    return course


def give_late_times(course: Course, assignment: str, students: Iterable[str]) -> None:
    for student in students:
        (course.folder("submitted", assignment, student) / TIMESTAMP).write_text(LATE)
