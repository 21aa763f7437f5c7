"""What the commands share.

Each command imports what it needs, so that `--help` is instant and `grade` starts quickly.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograde import __version__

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


def here() -> "Course":
    from autograde.course.directory import open_course

    return open_course(Path.cwd())


@contextmanager
def changing() -> Iterator["Course"]:
    """The course, for a command that may change its masters' cells or its scores."""
    from autograde.grading.unrecorded import adopt_version_1

    course = here()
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
