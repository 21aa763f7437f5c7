"""Every student's numbers are sound, and no answer fits those of many."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograde.course.derivations import expression
from autograde.course.drawing import Answers
from autograde.course.variants import Variants
from autograde.declare import Exercise, NumberExercise, Varied
from coursekit.checks.frozen import Check
from coursekit.checks.login import MASTER_VARIANT
from coursekit.checks.notebook import run

MOST_DIGITS = 4  # significant ones, in a number that is to be typed by hand
MOST_SHARED = 1 / 20

MistakeTest = Callable[[Exercise, dict[str, Check]], Iterator[str]]


def faults_in_variants(variants: Variants, faults_in_mistakes: MistakeTest) -> Iterator[str]:
    """Each fault is told once, with the variants that have it."""
    found: dict[str, list[int]] = {}
    plain = [variants.exercise.variant(values) for values in variants.drawn]
    for number, exercise in enumerate(plain):
        causes = list(_faults_in_givens(variants, number))
        causes += _faults_in_answer(exercise, variants[number].check)
        if number != MASTER_VARIANT:  # whose mistakes are tried like any exercise's
            causes += faults_in_mistakes(exercise, {"hidden": variants[number].check})
        for cause in causes:
            found.setdefault(cause, []).append(number)
    for cause, numbers in found.items():
        others = f" and {len(numbers) - 1} more" if len(numbers) > 1 else ""
        yield f"in variant {numbers[0]}{others}, {cause}"

    answers = [Answers.of(exercise) for exercise in plain]
    fits = [
        [n for n, other in enumerate(answers) if n and one.are_alike(one.right, other.right)]
        for one in answers
    ]
    count, most = len(answers) - 1, max(map(len, fits))
    if most > MOST_SHARED * count:
        yield f"one answer can pass in {most} of its {count} variants, which is over one in twenty."
    elif fits[MASTER_VARIANT]:
        yield f"the model answer can pass in variant {fits[MASTER_VARIANT][0]}."
    yield from _faults_in_texts(variants, answers)


def _faults_in_answer(exercise: Varied, check: Check) -> Iterator[str]:
    if isinstance(exercise, NumberExercise):
        answer: Any = np.round(exercise.reference(), exercise.places)
    elif exercise.result is None or (exercise.stages and not exercise.working):
        return
    else:
        texts = (exercise.start, *exercise.working, exercise.result)
        lines = (expression(exercise, text) for text in texts)
        answer = [next(lines), *((line, "by algebra") for line in lines)]
    if not run(check, {exercise.id: answer}).passed:
        yield "the declaration's own answer does not earn full marks."


def _faults_in_givens(variants: Variants, number: int) -> Iterator[str]:
    for name, value in variants.drawn[number].items():
        entries = np.ravel(value)
        is_long = entries.dtype.kind == "f" and any(
            float(f"{x:.{MOST_DIGITS}g}") != x for x in entries
        )
        if is_long and number != MASTER_VARIANT:
            yield f"the given {name!r} has over {MOST_DIGITS} digits; round it in the draw."


def _faults_in_texts(variants: Variants, answers: list[Answers]) -> Iterator[str]:
    first: dict[str, int] = {}
    for number, one in enumerate(answers):
        twin = first.setdefault(variants[number].givens, number)
        if not one.are_alike(one.right, answers[twin].right):
            yield (
                f"variants {twin} and {number} read the same but have different answers; "
                "`show` must give every number that the answer depends on."
            )
            break
