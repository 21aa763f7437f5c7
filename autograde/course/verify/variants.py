"""Every student's numbers are sound, and no answer fits those of many."""

from collections.abc import Callable, Iterator

import numpy as np

from autograde.course.drawing import Answers
from autograde.course.variants import Variants
from autograde.declare import Exercise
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
    for number, (exercise, one) in enumerate(zip(plain, answers, strict=True)):
        rounded = np.round(one.right, exercise.places)
        if not run(variants[number].check, {exercise.id: rounded}).passed:
            yield f"in variant {number}, the reference's own answer does not pass."
            break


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
