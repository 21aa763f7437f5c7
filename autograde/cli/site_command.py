"""The command that makes the course's website."""

from pathlib import Path
from typing import Annotated

import typer

from autograde.cli import console
from autograde.cli.app import app, here
from autograde.cli.course_commands import fresh_releases
from autograde.errors import UserError

EXTRA = ("furo", "math_core", "myst_parser", "sphinx", "ziamath")  # the modules of mlcourse[site]


@app.command()
def site(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder, or an earlier site.")],
    assignment: Annotated[list[str] | None, typer.Option(help="Offer only this one.")] = None,
) -> None:
    """Build a static website of the lessons and the released assignments."""
    from importlib.util import find_spec

    if not all(map(find_spec, EXTRA)):
        raise UserError(
            'The site needs the extra mlcourse[site]; run `pip install ".[site]"` in the folder '
            "that you installed mlcourse from."
        )
    from autograde.site.build import build_site

    course = here()
    names = fresh_releases(course, assignment or ())
    build_site(course, out, names, console.say)
    offered = ", ".join(names) or "no assignment yet"
    console.say(f"Wrote {out / 'index.html'}, with the lessons and {offered}.")
