"""The `mlcourse` command.

Each command imports what it needs, so that `--help` is instant and `grade` starts quickly.
"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograde.errors import UserError

if TYPE_CHECKING:
    from autograde.course import Course

app = typer.Typer(
    help="Run the course on sigmoid, softmax and cross-entropy. Start with `lab` or `demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Assignment = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="Such as ps1.")]


def main() -> None:
    try:
        app()
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")


def _here() -> "Course":
    from autograde.course import open_course

    return open_course(Path.cwd())


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("workspace"),
) -> None:
    """Make a student workspace if there is none, and open JupyterLab in it.

    Other options, such as --no-browser or --port=8890, go to JupyterLab.
    """
    from jupyterlab.labapp import LabApp

    from autograde.handout import FIRST_PAGE, prepare_workspace

    options = context.args
    if str(folder).startswith("-"):  # an option for JupyterLab, and no folder
        folder, options = Path("workspace"), [str(folder), *options]
    prepare_workspace(folder)
    os.chdir(folder)
    LabApp.launch_instance(
        [f"--LabApp.default_url=/lab/tree/{FIRST_PAGE}", "--allow-root", *options]
    )


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a new course directory for one class."""
    from autograde.release import init_course

    init_course(folder)
    print(f"Made {folder}. Go there and run `mlcourse release`; keep its secret.json private.")


@app.command()
def release(
    assignment: Annotated[str | None, typer.Argument(metavar="[ASSIGNMENT]")] = None,
) -> None:
    """Make student versions and freeze their visible cases, for all assignments or for one."""
    from autograde.release import release

    course = _here()
    with course.exclusively():
        for name in [assignment] if assignment else course.assignments():
            release(course, name)
            print(f"Released {name}.")


@app.command()
def handout(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A folder or a .zip.")],
) -> None:
    """Pack the lessons and the released assignments for students."""
    from autograde.handout import write_handout

    course = _here()
    write_handout(course, out)
    released = ", ".join(course.assignments("release")) or "no assignment (none is released yet)"
    print(f"Wrote {out}, with the lessons and {released}.")
