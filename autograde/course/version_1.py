"""The exercises of release 1.0, whose course directories hold masters but no declarations.

Such a course must keep its scores. It is graded by today's stock exercises, with each later change
to what they require undone here. `tests/version_1` fails for a change that is not undone.
"""

from autograde.declare import Exercise


def as_in_version_1(exercise: Exercise) -> Exercise:
    return exercise
