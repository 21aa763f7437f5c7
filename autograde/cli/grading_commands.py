"""The commands that take a class's work to its grades."""

import enum
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from autograde.cli import console
from autograde.cli.app import Assignment, app, changing, here
from autograde.errors import UserError
from autograde.gradebook.status import Status


class Format(enum.StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    brightspace = "brightspace"


@app.command()
def collect(
    assignment: Assignment,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A zip or a folder.")],
    roster: Annotated[Path | None, typer.Option(help="A CSV of names and ids.")] = None,
    timezone: Annotated[str | None, typer.Option(help="Of the download's times.")] = None,
    teams: Annotated[Path | None, typer.Option(help="A CSV of ids and teams.")] = None,
) -> None:
    """Put a bulk download from an LMS or Gradescope, or a folder of work, in submitted/."""
    from autograde.lms.collect import collect

    course = here()
    with course.exclusively():
        found = collect(course, assignment, path, roster, timezone, teams)
    console.show_collected(found)
    if not found.students:
        raise UserError(f"{path} holds no submission; give a bulk download, or a folder a student.")


@app.command()
def grade(
    assignment: Assignment,
    jobs: Annotated[int | None, typer.Option(min=1, help="Notebooks to run at once.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Regrade unchanged work too.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say whose scores would change, and write nothing.")
    ] = False,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run students' code with all your rights.")
    ] = False,
) -> None:
    """Repair, run and score each submission, into nbgrader's gradebook. Lists changed scores."""
    from autograde.sandbox.launcher import Launcher

    with Launcher() as launcher:
        from autograde.grading.batch import grade

        rehearsal = here().rehearsal("release", "autograded", copied=True) if dry_run else None
        with rehearsal or changing() as course, console.progress_bar("Grading") as progress:
            batch = grade(
                course,
                assignment,
                launcher,
                jobs=jobs,
                force=force,
                sandbox=not no_sandbox,
                progress=progress,
                announce=console.show_change,
            )
    if batch.released_again and not dry_run:
        console.show_released_again(assignment)
    console.show_batch(batch)
    if dry_run:
        print("This was a dry run: nothing was written.")
    if any(result.status == Status.CHECKER_FAULT for result in batch.results.values()):
        raise UserError("The grader had a fault of its own, named above; mend it and grade again.")


@app.command()
def feedback(
    assignment: Assignment,
    lessons_url: Annotated[str, typer.Option(help="Link to the notebooks in this folder.")] = "",
    out: Annotated[
        Path | None, typer.Option("--zip", help="Also write one upload for the LMS, as this file.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(help="With --zip: Moodle's grading worksheet, to fill in.")
    ] = None,
) -> None:
    """Write one page for each student, under feedback/."""
    from autograde.pages.feedback import write_feedback
    from autograde.pages.feedback_zip import pack_feedback

    if roster and not out:
        raise UserError("The worksheet is filled in beside the upload; add --zip feedback.zip.")
    course = here()
    packed = pack_feedback(course, assignment, out, lessons_url, roster) if out else None
    pages = write_feedback(course, assignment, lessons_url)
    if not pages:
        raise UserError(f"Nothing is graded yet; run `mlcourse grade {assignment}`.")
    console.say(f"Wrote {len(pages)} pages, such as {pages[0]}.")
    if packed:
        console.show_packed(packed)


@app.command()
def report(
    assignment: Assignment,
    as_json: Annotated[bool, typer.Option("--json", help="Print every result as JSON.")] = False,
) -> None:
    """Say what to teach again and who needs a person, here and on one page under reports/."""
    from autograde.pages.report import make_report, write_report

    course = here()
    found = make_report(course, assignment)
    if as_json:
        print(json.dumps(found.as_json(), indent=1))
    else:
        console.show_report(found)
        console.say(f"Wrote {write_report(course, found)}.")


@app.command()
def export(
    form: Annotated[Format, typer.Option("--format", help="Who will read it.")] = Format.csv,
    out: Annotated[Path | None, typer.Option(help="In place of standard output.")] = None,
    assignment: Annotated[list[str] | None, typer.Option(help="Only this one.")] = None,
    roster: Annotated[
        Path | None, typer.Option(help="The LMS's latest gradebook or worksheet, to fill in.")
    ] = None,
    total: Annotated[bool, typer.Option("--total", help="Add each student's term total.")] = False,
    weight: Annotated[
        list[str] | None, typer.Option(help="In the total, such as ps1=20. Or else by points.")
    ] = None,
    drop_lowest: Annotated[int, typer.Option(min=0, help="Leave this many out of the total.")] = 0,
    missing_as_zero: Annotated[
        bool, typer.Option("--missing-as-zero", help="Give 0 for work that was not handed in.")
    ] = False,
) -> None:
    """Write the grades as CSV. Work without a score is left blank, with a warning."""
    from autograde.files import write_whole
    from autograde.lms.export import export
    from autograde.lms.totals import Rule, read_weights

    rule = Rule(read_weights(weight or ()), drop_lowest) if total or weight or drop_lowest else None
    text, warnings = export(here(), form, assignment or (), roster, rule, missing_as_zero)
    if out:
        write_whole(out, text.encode())
    else:
        sys.stdout.buffer.write(text.encode())
    for warning in warnings:
        print(warning, file=sys.stderr)


@app.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("demo")) -> None:
    """Do all of it, on a simulated class. An earlier demo in DIR is replaced."""
    from autograde.sandbox.launcher import Launcher

    with Launcher() as launcher:
        from autograde.cli.demo import run_demo

        run_demo(folder, launcher)
