"""Which answers wait for a person."""

from collections import defaultdict
from collections.abc import Sequence

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.lms.standings import ClassStanding, class_standings


def graded_standings(course: Course, assignment: str) -> list[ClassStanding]:
    """The whole class, once some of it has a score."""
    standings = class_standings(course, assignment)
    if all(one.score is None for one in standings):
        raise UserError(f"No work has a current score; run `mlcourse grade {assignment}` first.")
    return standings


def unmarked(standings: Sequence[ClassStanding]) -> dict[tuple[str, str], list[ClassStanding]]:
    """By holder and exercise, with everyone whose answer it is. So a team's is there once."""
    found = defaultdict(list)
    for one in standings:
        for name in one.unmarked:
            found[one.holder, name].append(one)
    return dict(found)
