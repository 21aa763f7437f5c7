"""The command for marking by people."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograde.cli.app import Assignment, app, changing, here
from autograde.cli.console import say
from autograde.errors import UserError

if TYPE_CHECKING:
    from autograde.marking.intake import Taken
    from autograde.marking.pages import Written


@app.command()
def mark(
    assignment: Assignment,
    more_files: Annotated[list[Path] | None, typer.Argument(metavar="", hidden=True)] = None,
    markers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Share the answers among N pages.")
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option(
            "--from",
            metavar="FILE...",
            help="Take marks in: CSV of student_id, exercise, points, comment.",
        ),
    ] = None,
    overrule: Annotated[
        bool, typer.Option("--replace", help="Let these files overrule marks that others made.")
    ] = False,
) -> None:
    """Write a page for each marker, under marking/, or take their marks into the gradebook."""
    from autograde.marking.intake import take_marks
    from autograde.marking.pages import write_pages

    if files and markers:
        raise UserError("--markers writes pages and --from takes marks in; give one of them.")
    if files:
        with changing() as course:
            show_taken(take_marks(course, assignment, [*files, *(more_files or ())], overrule))
    elif more_files or overrule:
        raise UserError(f"Name the files of marks so: `mlcourse mark {assignment} --from FILE`.")
    else:
        _show_written(assignment, write_pages(here(), assignment, markers or 1))


def _show_written(assignment: str, written: "Written") -> None:
    for path, count in written.pages.items():
        say(f"Wrote {path}, with {count} answer(s).")
    if written.pages:
        say(f"Take in what the markers save with `mlcourse mark {assignment} --from FILE...`.")
    else:
        say("No answer is waiting for a mark.")
    if written.ungraded:
        say(f"Left out: {written.ungraded} submission(s) that need `mlcourse grade {assignment}`.")


def show_taken(taken: "Taken") -> None:
    say(
        f"Marks: {taken.applied} applied, {taken.unchanged} unchanged, {len(taken.refusals)} not "
        f"applied. Answers still to mark: {taken.left}."
    )
    for title, lines in (("Changed", taken.changes), ("Not applied", taken.refusals)):
        for line in lines:
            say(f"  {title}: {line}")
