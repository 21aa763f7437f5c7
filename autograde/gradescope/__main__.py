"""What a bundle's scripts run: `python -m autograde.gradescope ROOT [--try]`."""

import sys
from pathlib import Path

from autograde.cli.quick_start import start_quickly
from autograde.errors import UserError

if __name__ == "__main__":
    start_quickly()
    from autograde.gradescope.run import grade_submission, try_model_answers

    try:
        (try_model_answers if "--try" in sys.argv else grade_submission)(Path(sys.argv[1]))
    except UserError as error:
        sys.exit(f"Error: {error}")
