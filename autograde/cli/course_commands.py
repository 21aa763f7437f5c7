"""The commands that make the course, and what students are given."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograde.cli import console
from autograde.cli.app import AnyAssignment, app, changing, here
from autograde.errors import UserError

if TYPE_CHECKING:
    from autograde.course.directory import Course


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("workspace"),
) -> None:
    """Make a student workspace, or bring it up to date, and open JupyterLab in it.

    Other options, such as --no-browser or --port=8890, go to JupyterLab.
    """
    from jupyterlab.labapp import LabApp

    from autograde.course.workspace import FIRST_PAGE, prepare_workspace

    options = context.args
    if str(folder).startswith("-"):  # an option for JupyterLab, and no folder
        folder, options = Path("workspace"), [str(folder), *options]
    for line in prepare_workspace(folder):
        print(line, flush=True)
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

        course, count = here(), 0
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

    with changing() as course:
        console.show_upgraded(upgrade(course, assignments or ()))


@app.command()
def release(assignment: AnyAssignment = None) -> None:
    """Make student versions and freeze their visible cases, for all assignments or for one."""
    from autograde.course.release import release

    with changing() as course:
        for name in [assignment] if assignment else course.assignments():
            release(course, name)
            print(f"Released {name}.")


def fresh_releases(course: "Course", named: Sequence[str]) -> list[str]:
    """The assignments to give to students. One that has changed is released again."""
    from autograde.course.edition import current_edition
    from autograde.course.handout import assignments_to_hand_out
    from autograde.course.release import release

    names = assignments_to_hand_out(course, named)
    for name in names:
        if current_edition(course, name) is None:
            with changing():
                release(course, name)
            console.show_released_again(name)
    return names


@app.command()
def handout(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A folder or a .zip.")],
    assignment: Annotated[list[str] | None, typer.Option(help="Only this one.")] = None,
    standalone: Annotated[
        bool, typer.Option("--standalone", help="Notebooks that each run alone, as on Colab.")
    ] = False,
) -> None:
    """Pack the lessons and the released assignments, as they now are, for students."""
    from autograde.course.handout import handout_contents, write_contents
    from autograde.course.standalone import standalone_contents

    course = here()
    names = fresh_releases(course, assignment or ())
    write_contents(out, (standalone_contents if standalone else handout_contents)(course, names))
    print(f"Wrote {out}, with the lessons and {', '.join(names) or 'no assignment yet'}.")
    if gone := sorted({*course.assignments("release")} - {*course.assignments()}):
        print(f"Left out, as no master has that name now: {', '.join(gone)}.")
