"""`mlcourse settle`: say that a person has looked into the doubts about some work."""

from collections.abc import Sequence

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.gradebook.settled import read_settled, save_settled
from autograde.lms.register import open_register
from autograde.lms.standings import class_standings, doubt_digests


def settle(
    course: Course, assignment: str, typed: Sequence[str], undo: bool = False
) -> dict[str, list[str]]:
    """Returns the doubts that it settled or opened again, by student. No score changes."""
    register = open_register(course, assignment)
    everyone = class_standings(course, assignment, register)
    holders = {one.holder: one.holder for one in everyone}
    holders |= {one.student.id: one.holder for one in everyone}
    ids = [name if name in holders else register.require(name, holders) for name in typed]
    if dropped := [id for id in ids if id not in holders]:
        raise UserError(f"{dropped[0]} is not in the class for {assignment}; leave them out.")
    found = {}
    with course.gradebook() as gradebook:
        settled = read_settled(gradebook.db, assignment)
        for id in ids:
            team = [one for one in everyone if one.holder == holders[id]]
            texts = (text for one in team for text in (one.settled if undo else one.doubts))
            found[id] = list(dict.fromkeys(texts))
            digests = settled.get(holders[id], set()).union(
                doubt_digests(course, assignment, team[0], found[id])
            )
            if found[id]:
                save_settled(gradebook.db, assignment, holders[id], () if undo else digests)
    return found
