"""The check with hidden cases, run inside the kernel: by `nbgrader autograde`, and on a master.

A test cell's hidden region imports this `check` in place of the student's. Every kernel
imports this, so it must not import nbgrader or nbformat, which take seconds.
"""

import os
import sys
from pathlib import Path

from IPython.display import display

from autograde.course.declarations import Declarations, declarations
from autograde.course.secret import read_secret
from autograde.course.stock import CONFIG_FILE, VARIANTS_FOLDER
from autograde.course.variants import course_check, master_check
from autograde.grading.givens import with_own_numbers
from coursekit.checks.frozen import Check
from coursekit.checks.message import message
from coursekit.checks.notebook import Score, interruptible, run
from coursekit.checks.probe import probe
from coursekit.errors import Brief


class WrongModel(Brief, AssertionError):
    """A master's own answer fails its check."""


def check(name: str, points: float | None = None) -> Score | None:
    grading = os.environ.get("NBGRADER_EXECUTION") == "autograde"
    root = _course_root()
    secret = read_secret(root) if grading else "any secret will do for a model answer"
    declared = declarations(root)
    a_check, namespace = _load(declared, name, secret, grading), sys._getframe(1).f_globals
    with interruptible(name):
        verdict = run(a_check, namespace, declared.call)
        replies = [probe(a_check.requests()[0], namespace)] if declared.varied(name) else []
    for shown in with_own_numbers(message(verdict, name, points), a_check, replies):
        display(shown["data"], metadata=shown["metadata"], raw=True)
    if not (grading or verdict.passed):
        # A master is stored without outputs, so only an error can fail it under nbval. The error
        # is also all that nbgrader's Validate shows.
        raise WrongModel(f"The model answer to {name} does not pass.\n{verdict.text(name, points)}")
    if points is None:  # in a master; nbgrader takes no result for full marks
        return None if verdict.passed else Score(0.0)
    return Score(verdict.points(points))


def _load(declared: Declarations, name: str, secret: str, grading: bool) -> Check:
    if declared.varied(name) and not grading:  # a master is run before any variant is drawn
        return master_check(declared, name, secret)
    return course_check(declared, name, declared.folder.parent / VARIANTS_FOLDER, secret)


def _course_root() -> Path:
    # The kernel starts in autograded/<student>/<assignment>, which may hold the student's files.
    start = _START.parent
    return next((d for d in start.parents if (d / CONFIG_FILE).exists()), start)


_START = Path.cwd()
