"""The commands that make an exception for one student."""

from typing import Annotated

import typer

from autograde.cli import console
from autograde.cli.app import Assignment, app, changing, here
from autograde.errors import UserError

ALL = "all"


@app.command()
def extend(
    assignment: Annotated[
        str, typer.Argument(metavar="[ASSIGNMENT]", help=f"Or {ALL}, for a standing allowance.")
    ] = ALL,
    student: Annotated[
        str | None, typer.Argument(metavar="[STUDENT]", help="An id, a username or an email.")
    ] = None,
    days: Annotated[float | None, typer.Option(help="Such as 2 or 0.5. 0 takes it back.")] = None,
) -> None:
    """Give a student more time, before or after they submit. Without --days, list extensions."""
    from autograde.gradebook.extensions import EVERY
    from autograde.lms.extend import extend, granted_extensions

    if assignment != ALL:
        here().require(assignment)
    name = EVERY if assignment == ALL else assignment
    if student is None and days is None:
        console.show_extensions(granted_extensions(here(), name))
    elif student is None or days is None:
        raise UserError(f"Say who and how long, as in `mlcourse extend {assignment} ID --days 2`.")
    else:
        with changing() as course:
            console.show_extended(extend(course, name, student, days))


@app.command()
def settle(
    assignment: Assignment,
    students: Annotated[list[str], typer.Argument(metavar="STUDENT...")],
    undo: Annotated[bool, typer.Option("--undo", help="Put the flags back.")] = False,
) -> None:
    """Clear the flags on work that you have looked at. New work, or a new doubt, is flagged."""
    from autograde.lms.settle import settle

    with changing() as course:
        found = settle(course, assignment, students, undo)
    for student, doubts in found.items():
        for doubt in doubts:
            console.say(f"{'Flagged again' if undo else 'Settled'} for {student}: {doubt}")
        if not doubts:
            console.say(f"{student} has nothing {'settled' if undo else 'to settle'}.")
