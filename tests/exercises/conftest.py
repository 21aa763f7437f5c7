"""Each test here runs once for each exercise, on the text of an answer cell."""

import functools
import runpy
import warnings
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest

from coursekit.checks.notebook import run
from tests.classroom import DECLARED

HERE = Path(__file__).parent
SOURCE = HERE.parents[1] / "course" / "source"
SECRETS = ["one", "two", "three", "four"]


@functools.cache
def frozen(name, secret):
    return DECLARED.freeze(name, secret)


@functools.cache
def masters():
    """For each answer cell: its source, and what the given cells above it define."""
    found = {}
    for path in sorted(SOURCE.glob("*/*.ipynb")):
        namespace = {"__name__": "__main__"}
        for cell in nbformat.read(path, as_version=4).cells:
            tags = cell.metadata.get("nbgrader", {})
            if cell.cell_type != "code" or tags.get("grade") or "summary()" in cell.source:
                continue
            if tags.get("solution"):
                found[tags["grade_id"]] = (cell.source, dict(namespace))
            else:
                exec(cell.source, namespace)
    return found


@dataclass
class Bench:
    """Runs an answer alone, but for the earlier answers that only a grader could lend it."""

    exercise: object
    model: str
    given: dict
    correct: list  # other right answers
    equivalent: dict  # mutants that are still right, each with the reason

    def namespace(self, source):
        namespace = dict(self.given)
        with warnings.catch_warnings(action="ignore"):
            for name in getattr(self.exercise, "lends", ()):
                if not DECLARED.exercises[name].stand_in:
                    exec(masters()[name][0], namespace)
            exec(source, namespace)
        return namespace

    def verdicts(self, namespace):
        """As the student sees it, and then as graded under each secret."""
        return (run(frozen(self.exercise.id, secret), namespace) for secret in [None, *SECRETS])

    def graded(self, namespace):
        return list(self.verdicts(namespace))[1:]

    def frozen(self, secret=None):
        return frozen(self.exercise.id, secret)


@pytest.fixture
def bench(exercise):
    topic = next(
        (t for t in topics() if exercise.id in t["CORRECT"] | t.get("EQUIVALENT_MUTANTS", {})), {}
    )
    return Bench(
        exercise,
        *masters()[exercise.id],
        topic.get("CORRECT", {}).get(exercise.id, []),
        topic.get("EQUIVALENT_MUTANTS", {}).get(exercise.id, {}),
    )


@functools.cache
def topics():
    # As __main__, so that the search for borrowed libraries looks inside them.
    return [runpy.run_path(path, run_name="__main__") for path in (HERE / "answers").glob("*.py")]
