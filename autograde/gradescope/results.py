"""Gradescope's results.json, from what grading found. Nothing here touches a file or runs code.

What a student sees at once comes from the visible run alone. Gradescope adds up the total itself,
and withholds it for as long as any test is not shown.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from autograde.repair.note import Note
from coursekit.checks.verdict import Verdict

Json = dict[str, Any]

AT_ONCE, LATER = "visible", "after_due_date"
UNFINISHED = (
    "Grading did not finish: the notebook needed too much time or memory, or the autograder has a "
    "fault. This 0 is no judgement of your answers. Please tell your instructor."
)
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True)
class Exercise:
    key: str  # `notebook/grade_id`
    title: str
    points: float
    by_hand: bool
    lesson: int | None


@dataclass(frozen=True)
class Findings:
    """Of one run. The dictionaries' keys are those of the exercises."""

    points: dict[str, float | None]  # None: for a person to mark
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # where points were lost
    notes: list[Note] = field(default_factory=list)


def without_a_score(cause: str) -> Json:
    """Gradescope has no way to withhold a score."""
    return _page(cause) | {"score": 0}


def results(exercises: Sequence[Exercise], visible: Findings, full: Findings | str) -> Json:
    """`full` is the run with the hidden cases, or else the reason why there is none."""
    automatic = [exercise for exercise in exercises if not exercise.by_hand]
    tests = [_visible(exercise, visible) for exercise in automatic]
    tests += (_scored(exercise, full) for exercise in automatic)
    # It is there for everyone, so that not even the number of tests depends on a hidden case.
    doubts = [full] if isinstance(full, str) else [n.text for n in full.notes if n.doubtful]
    text = "\n".join(doubts) or "Nothing is in doubt."
    tests.append(_test("For the instructor to look at", LATER, text, passed=not doubts))
    return _page(_summary(exercises, visible)) | {"tests": tests}


def _summary(exercises: Sequence[Exercise], visible: Findings) -> str:
    automatic = [exercise for exercise in exercises if not exercise.by_hand]
    passed = sum(exercise.key not in visible.verdicts for exercise in automatic)
    lines = [
        f"{passed} of {len(automatic)} exercises pass their visible cases. Scores, which also rest "
        "on hidden cases, are shown after the due date."
    ]
    for exercise in exercises:
        if exercise.by_hand:
            is_blank = visible.points[exercise.key] is not None
            state = "has no answer" if is_blank else "will be marked by a person"
            lines.append(f"{exercise.title} ({exercise.points:g} points) {state}.")
    return "\n".join([*lines, *(f"Note: {note.text}" for note in visible.notes)])


def _visible(exercise: Exercise, visible: Findings) -> Json:
    verdict = visible.verdicts.get(exercise.key)
    text = _explained(exercise, verdict) if verdict else "The visible cases pass."
    return _test(f"{exercise.title}: visible cases", AT_ONCE, text, passed=verdict is None)


def _scored(exercise: Exercise, full: Findings | str) -> Json:
    if isinstance(full, str):
        points, text, passed = 0.0, full, False
    else:
        verdict = full.verdicts.get(exercise.key)
        points, passed = full.points[exercise.key] or 0.0, verdict is None
        text = _explained(exercise, verdict) if verdict else "Every case passes."
    score = {"score": points, "max_score": exercise.points}
    return _test(exercise.title, LATER, text, passed) | score


def _explained(exercise: Exercise, verdict: Verdict) -> str:
    parts = [
        verdict.problem if verdict.attempted else "Not attempted.",
        verdict.hint and f"Hint: {verdict.hint}",
        "" if exercise.lesson is None else f"Taught in lesson {exercise.lesson}.",
    ]
    return "\n".join(filter(None, parts))


def _page(text: str) -> Json:
    return _output(text) | {"stdout_visibility": "hidden"}


def _test(name: str, visibility: str, text: str, passed: bool) -> Json:
    status = "passed" if passed else "failed"
    test = {"name": name, "visibility": visibility, "status": status, "score": 0, "max_score": 0}
    return test | _output(text)


def _output(text: str) -> Json:
    """It may quote the student, and the page's own default is HTML."""
    return {"output": _NOT_TEXT.sub("?", text), "output_format": "text"}
