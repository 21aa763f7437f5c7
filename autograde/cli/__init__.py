"""The `mlcourse` command."""

import sys

from autograde.cli import course_commands, grading_commands  # noqa: F401 - they add to the app
from autograde.cli.app import app
from autograde.errors import UserError


def main() -> None:
    # jsonschema loads this optional grammar of URIs, which takes a second and is never used.
    if sys.argv[1:2] != ["lab"]:
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        app()
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")
