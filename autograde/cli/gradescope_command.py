"""The command that makes an autograder for Gradescope."""

from pathlib import Path
from typing import Annotated

import typer

from autograde.cli import console
from autograde.cli.app import Assignment, app, changing, here


@app.command()
def gradescope(
    assignment: Assignment,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A .zip, which holds the answers.")],
    minutes: Annotated[int, typer.Option(min=1, help="The timeout set in Gradescope.")] = 10,
    requirements: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="More libraries, as pip lists them."),
    ] = None,
) -> None:
    """Write an autograder for one assignment, to upload to Gradescope."""
    from autograde.course.edition import current_edition
    from autograde.course.release import release_if_stale
    from autograde.gradescope.bundle import write_bundle
    from autograde.grading.settings import not_honoured

    course = here()
    course.released(assignment)
    if current_edition(course, assignment) is None:
        with changing():
            release_if_stale(course, assignment)
        console.show_released_again(assignment)
    exercises = write_bundle(course, assignment, out, minutes, requirements).exercises
    automatic = sum(exercise.points for exercise in exercises if not exercise.by_hand)
    console.say(f"Wrote {out}. It holds the answers and the secret, so give it only to Gradescope.")
    console.say(f"There, set Autograder Points to {automatic:g}.")
    if written := [f"{one.title} ({one.points:g} points)" for one in exercises if one.by_hand]:
        console.say(f"Enable Manual Grading, with a question for each of: {', '.join(written)}.")
    if course.config.PerDayPenalty.get("share"):
        console.say("Warning: the autograder does not apply c.PerDayPenalty.")
    if settings := not_honoured(course.config):
        console.say(f"Warning: only `nbgrader autograde` applies {', '.join(settings)}.")
