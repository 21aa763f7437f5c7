"""The check with hidden cases, run inside the kernel: by `nbgrader autograde`, and on a master.

A test cell's hidden region imports this `check` in place of the student's.
"""

import os
import sys
from pathlib import Path

from autograde.course.declarations import declarations
from autograde.course.secret import read_secret
from autograde.course.stock import CONFIG_FILE
from coursekit.checks.notebook import Score, interruptible, run, show
from coursekit.errors import Brief


class WrongModel(Brief, AssertionError):
    """A master's own answer fails its check."""


def check(name: str, points: float | None = None) -> Score | None:
    grading = os.environ.get("NBGRADER_EXECUTION") == "autograde"
    root = _course_root()
    secret = read_secret(root) if grading else "any secret will do for a model answer"
    declared = declarations(root)
    namespace = sys._getframe(1).f_globals
    with interruptible(name):
        verdict = run(declared.freeze(name, secret), namespace, declared.call)
    show(verdict, name, points)
    if not (grading or verdict.passed):
        # A master is stored without outputs, so only an error can fail it under nbval. The error
        # is also all that nbgrader's Validate shows.
        raise WrongModel(f"The model answer to {name} does not pass.\n{verdict.text(name, points)}")
    if points is None:  # in a master; nbgrader takes no result for full marks
        return None if verdict.passed else Score(0.0)
    return Score(verdict.points(points))


def _course_root() -> Path:
    # The kernel starts in autograded/<student>/<assignment>, which may hold the student's files.
    start = _START.parent
    return next((d for d in start.parents if (d / CONFIG_FILE).exists()), start)


_START = Path.cwd()
