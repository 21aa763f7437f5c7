"""`mlcourse mark --from`: take files of marks into the gradebook, in one transaction."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograde.course.cells import GradedCell
from autograde.course.directory import Course
from autograde.gradebook.marks import Given, read_given, write_given
from autograde.gradebook.penalties import late_policy
from autograde.gradebook.sheets import Sheet, read_sheets
from autograde.gradebook.store import Store
from autograde.grading.standing import released_exercises
from autograde.lms.standings import class_standings
from autograde.marking.answers import FORMAT, Answers
from autograde.marking.merge import Held, merged
from autograde.marking.names import Names
from autograde.marking.sheet import Refused, Row, given_in, read_rows
from autograde.marking.waiting import graded_standings, unmarked


@dataclass
class Taken:
    applied: int = 0  # answers whose mark or comment is new
    unchanged: int = 0
    changes: list[str] = field(default_factory=list)  # to points that the student already had
    refusals: list[str] = field(default_factory=list)
    left: int = 0  # answers still to mark

    def refuse(self, rows: Sequence[Row], holder: str, exercise: str, why: Refused) -> None:
        where = " and ".join(row.where for row in rows)
        self.refusals.append(f"{holder[:60]}, {exercise[:60]} ({where}): {why}.")


def take_marks(
    course: Course, assignment: str, paths: Sequence[Path], overrule: bool = False
) -> Taken:
    """With `overrule`, a row wins over whatever the gradebook has."""
    files = {path.resolve(): path for path in paths}.values()
    rows = [row for path in files for row in read_rows(path)]
    exercises, taken = released_exercises(course, assignment), Taken()
    offers = _by_answer(course, assignment, rows, exercises, taken)
    with course.gradebook() as gradebook:
        store = Store(gradebook, assignment)
        sheets, given = read_sheets(store.db, assignment), read_given(store.db, assignment)
        for (holder, name), offered in sorted(offers.items()):
            cell, sheet = exercises[name], sheets[holder]
            held = _held(sheet, cell, given[holder, cell.key])
            try:
                after = merged(held, [one for _, one in offered], overrule)
            except Refused as why:
                taken.refuse([row for row, _ in offered], holder, name, why)
                continue
            if change := _change(sheet, cell, after):
                taken.changes.append(f"{holder}, {name}: {change}.")
            is_new = _save(store, holder, sheet, cell, held, after)
            taken.applied += is_new
            taken.unchanged += not is_new
        store.save_penalties(late_policy(course.config))  # which commits
    taken.left = len(unmarked(class_standings(course, assignment)))
    return taken


def _by_answer(
    course: Course,
    assignment: str,
    rows: Sequence[Row],
    exercises: dict[str, GradedCell],
    taken: Taken,
) -> dict[tuple[str, str], list[tuple[Row, Given]]]:
    """The rows that are sound by themselves, by holder and exercise."""
    names = Names(assignment, graded_standings(course, assignment))
    answers, offers = Answers(course, assignment), defaultdict(list)
    for row in rows:
        who, name = row.fields["student_id"], row.fields["exercise"]
        try:
            standing = names.find(who)
            who, name = standing.holder, _exercise(name, exercises)
            if standing.score is None:
                raise Refused(f"the work has no score to mark. {standing.cause.rstrip('.')}")
            cell = exercises[name]
            given = given_in(row, cell.max_points, os.path.relpath(row.path.resolve(), course.root))
            if given.comment and not cell.answers:
                raise Refused("this test follows no answer that could hold a comment; delete it")
            if given.answer and not given.answer.startswith(f"{FORMAT}-"):
                raise Refused("its answer_digest is damaged, or from a newer mlcourse")
            if given.answer and given.answer != answers.of(who, cell).digest:
                raise Refused("the answer has changed since it was marked; mark it on a new page")
            offers[who, name].append((row, given))
        except Refused as why:
            taken.refuse([row], who, name, why)
    return offers


def _exercise(written: str, exercises: dict[str, GradedCell]) -> str:
    """By its name in reports, or by its cell's id in formgrader."""
    if written in exercises:
        return written
    found = [
        name
        for name, cell in exercises.items()
        if written.casefold() in map(str.casefold, (name, cell.grade_id, cell.key))
    ]
    if len(found) != 1:
        raise Refused(f"that names no one exercise; choose from {', '.join(found or exercises)}")
    return found[0]


def _comment_key(cell: GradedCell) -> str:
    """nbgrader keeps comments on answers, and not on their tests."""
    return f"{cell.notebook}/{cell.answers[0]}" if cell.answers else ""


def _held(sheet: Sheet, cell: GradedCell, given: list[Given]) -> Held:
    entry = sheet.entries[cell.key]
    return Held(entry.mark, entry.needs_marking, sheet.comments.get(_comment_key(cell), ""), given)


def _change(sheet: Sheet, cell: GradedCell, after: Held) -> str:
    def counted(mark: float | None) -> str:
        if mark is not None:
            return f"{mark:g}"
        return "unmarked" if entry.automatic is None else f"the automatic {entry.automatic:g}"

    entry = sheet.entries[cell.key]
    had_points = entry.mark is not None or entry.automatic is not None
    is_changed = had_points and after.mark != entry.mark
    return f"from {counted(entry.mark)} to {counted(after.mark)}" if is_changed else ""


def _save(
    store: Store, holder: str, sheet: Sheet, cell: GradedCell, held: Held, after: Held
) -> bool:
    """Whether the mark or the comment is new."""
    if after.given != held.given:
        write_given(store.db, store.assignment, holder, cell.key, after.given)
    is_settled = held.waits and not after.waits and after.mark is not None
    if is_marked := after.mark != held.mark or is_settled:
        store.save_mark(holder, cell.key, after.mark)
    if after.comment != held.comment:
        store.save_comment(holder, _comment_key(cell), after.comment)
        sheet.comments[_comment_key(cell)] = after.comment  # another test may share the answer
    return is_marked or after.comment != held.comment
