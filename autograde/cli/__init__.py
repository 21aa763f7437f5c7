"""The `mlcourse` command."""

import sys

from autograde.cli import (  # noqa: F401 - they add to the app
    course_commands,
    gradescope_command,
    grading_commands,
    marking_commands,
    site_command,
    student_commands,
)
from autograde.cli.app import app
from autograde.cli.quick_start import start_quickly
from autograde.errors import UserError
from autograde.updater import Refusal


def main() -> None:
    if sys.argv[1:2] != ["lab"]:
        start_quickly()
    try:
        app()
    except (UserError, Refusal, OSError) as error:
        sys.exit(f"Error: {error}")
