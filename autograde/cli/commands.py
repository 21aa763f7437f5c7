"""The commands and their options.

Each command imports what it needs, so that `--help` is instant and `grade` starts quickly.
"""

import enum
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograde import __version__
from autograde.cli import console
from autograde.errors import UserError
from autograde.gradebook.status import Status

if TYPE_CHECKING:
    from autograde.course.directory import Course

app = typer.Typer(
    help="Run the course on sigmoid, softmax and cross-entropy. Start with `lab` or `demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Assignment = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="Such as ps1.")]

AnyAssignment = Annotated[str | None, typer.Argument(metavar="[ASSIGNMENT]", help="Or all.")]

LESSONS_URL = "http://localhost:8888/lab/tree/lessons"  # a student's own JupyterLab


class Format(enum.StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    brightspace = "brightspace"


def _here() -> "Course":
    from autograde.course.directory import open_course

    return open_course(Path.cwd())


@contextmanager
def _changing() -> Iterator["Course"]:
    """The course, for a command that may change its masters' cells or its scores."""
    from autograde.grading.unrecorded import adopt_version_1

    course = _here()
    with course.exclusively():
        adopt_version_1(course)
        yield course


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"mlcourse {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("workspace"),
) -> None:
    """Make a student workspace if there is none, and open JupyterLab in it.

    Other options, such as --no-browser or --port=8890, go to JupyterLab.
    """
    from jupyterlab.labapp import LabApp

    from autograde.course.handout import FIRST_PAGE, prepare_workspace

    options = context.args
    if str(folder).startswith("-"):  # an option for JupyterLab, and no folder
        folder, options = Path("workspace"), [str(folder), *options]
    prepare_workspace(folder)
    os.chdir(folder)
    LabApp.launch_instance(
        [f"--LabApp.default_url=/lab/tree/{FIRST_PAGE}", "--allow-root", *options]
    )


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    earlier: Annotated[
        Path | None,
        typer.Option("--from", metavar="OLD", help="An earlier term's course, to teach again."),
    ] = None,
) -> None:
    """Make a new course directory for one class, with a new secret and no students."""
    from autograde.course.create import init_course

    init_course(folder, earlier)
    print(f"Made {folder}. Go there and run `mlcourse release`; keep its secret.json private.")


@app.command()
def verify(assignment: AnyAssignment = None) -> None:
    """Test this course's exercises, masters and links. It changes nothing."""
    from autograde.sandbox.launcher import Launcher

    with Launcher() as launcher:
        from autograde.course.verify import verify

        course, count = _here(), 0
        for fault in verify(course, launcher, assignment):
            console.say(f"{fault.where}: {fault.cause}")
            count += 1
    if count:
        raise UserError(f"Mend the {count} fault(s) above, and verify again.")
    print(f"Verified the lessons' links and {assignment or ', '.join(course.assignments())}.")


@app.command()
def upgrade(
    assignments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ASSIGNMENT]...", help="Correct these too, though released."),
    ] = None,
) -> None:
    """Bring in the stock course's corrections. A file that you have changed is never replaced."""
    from autograde.course.upgrade import upgrade

    with _changing() as course:
        console.show_upgraded(upgrade(course, assignments or ()))


@app.command()
def release(assignment: AnyAssignment = None) -> None:
    """Make student versions and freeze their visible cases, for all assignments or for one."""
    from autograde.course.release import release

    with _changing() as course:
        for name in [assignment] if assignment else course.assignments():
            release(course, name)
            print(f"Released {name}.")


@app.command()
def handout(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A folder or a .zip.")],
    assignment: Annotated[list[str] | None, typer.Option(help="Only this one.")] = None,
) -> None:
    """Pack the lessons and the released assignments, as they now are, for students."""
    from autograde.course.edition import current_edition
    from autograde.course.handout import assignments_to_hand_out, write_handout
    from autograde.course.release import release

    course = _here()
    names = assignments_to_hand_out(course, assignment or ())
    for name in names:
        if current_edition(course, name) is None:
            with _changing():
                release(course, name)
            console.show_released_again(name)
    write_handout(course, out, names)
    print(f"Wrote {out}, with the lessons and {', '.join(names) or 'no assignment yet'}.")
    if gone := sorted({*course.assignments("release")} - {*course.assignments()}):
        print(f"Left out, as no master has that name now: {', '.join(gone)}.")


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

    course = _here()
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

        rehearsal = _here().rehearsal("release", "autograded", copied=True) if dry_run else None
        with rehearsal or _changing() as course, console.progress_bar("Grading") as progress:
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
    lessons_url: Annotated[str, typer.Option(help="Where links to lessons lead.")] = LESSONS_URL,
) -> None:
    """Write one page for each student, under feedback/."""
    from autograde.pages.feedback import write_feedback

    pages = write_feedback(_here(), assignment, lessons_url)
    if not pages:
        raise UserError(f"Nothing is graded yet; run `mlcourse grade {assignment}`.")
    console.say(f"Wrote {len(pages)} pages, such as {pages[0]}.")


@app.command()
def report(
    assignment: Assignment,
    as_json: Annotated[bool, typer.Option("--json", help="Print every result as JSON.")] = False,
) -> None:
    """Say what to teach again and who needs a person, here and on one page under reports/."""
    from autograde.pages.report import make_report, write_report

    course = _here()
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
) -> None:
    """Write the grades as CSV. Work without a score is left blank, with a warning."""
    from autograde.files import write_whole
    from autograde.lms.export import export

    text, warnings = export(_here(), form, assignment or (), roster)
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

        run_demo(folder, launcher, LESSONS_URL)
