"""Where a submission stands. Only `GRADED` has a score."""

import enum


class Status(enum.StrEnum):
    GRADED = "graded"
    MISSING = "missing"
    UNGRADED = "ungraded"  # not yet, or not since something changed
    NO_NOTEBOOK = "no-notebook"
    UNREADABLE = "unreadable"
    WRONG_ASSIGNMENT = "wrong-assignment"
    TOO_LARGE = "too-large"
    TOO_SLOW = "too-slow"
    CHECKER_FAULT = "checker-fault"
