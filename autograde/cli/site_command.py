"""The command that makes the course's website."""

from pathlib import Path
from typing import Annotated

import typer

from autograde.cli import console
from autograde.cli.app import app, changing, here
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
    from autograde.course.edition import current_edition
    from autograde.course.handout import assignments_to_hand_out
    from autograde.course.release import release
    from autograde.site.build import build_site

    course = here()
    names = assignments_to_hand_out(course, assignment or ())
    for name in names:
        if current_edition(course, name) is None:
            with changing():
                release(course, name)
            console.show_released_again(name)
    build_site(course, out, names, console.say)
    offered = ", ".join(names) or "no assignment yet"
    console.say(f"Wrote {out / 'index.html'}, with the lessons and {offered}.")
