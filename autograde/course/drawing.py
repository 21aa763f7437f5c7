"""Draw an exercise's variants, keeping only those in which right and wrong can be told apart."""

import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from autograde.declare import DerivationExercise, Values, Varied

VARIANTS = 64  # besides the master's
MOST_ALIKE = 3  # variants that one answer may fit, which is under one in twenty
# Draws in which to find variants whose answers all differ, and in which to find any.
CHOOSY_DRAWS, MOST_DRAWS = 500, 3000


@dataclass(frozen=True)
class Answers:
    """What one variant's right answer and known mistakes come to."""

    right: np.ndarray
    wrong: list[tuple[str, np.ndarray]]  # by the mistake's id
    gap: float  # nothing that a student types can match two values that are this far apart

    @classmethod
    def of(cls, variant: Varied) -> "Answers":
        if isinstance(variant, DerivationExercise):
            check = replace(variant, stages=()).freeze()
            return cls(check.start, [(id, values) for id, _, values in check.catalogue], 1e-6)
        wrong = [(m.id, np.array(f(), float)) for m in variant.mistakes for f in m.answers]
        return cls(np.array(variant.reference(), float), wrong, 2.1 * 10.0**-variant.places)

    def are_alike(self, a: np.ndarray, b: np.ndarray) -> bool:
        return a.shape == b.shape and bool((abs(a - b) < self.gap).all())

    @property
    def are_distinct(self) -> bool:
        named = [("", self.right), *self.wrong]
        pairs = itertools.combinations(named, 2)
        return all(np.isfinite(value).all() for _, value in named) and not any(
            one != other and self.are_alike(a, b) for (one, a), (other, b) in pairs
        )


def draw_variants(exercise: Varied, secret: str) -> list[Values]:
    assert exercise.givens
    public = Answers.of(exercise.variant(exercise.givens.master)).right
    chosen: list[tuple[Values, np.ndarray]] = []
    fits: list[int] = []  # how many variants each one's answer fits
    second_best = []

    def take(values: Values, answers: Answers, most: int) -> bool:
        near = [n for n, (_, other) in enumerate(chosen) if answers.are_alike(answers.right, other)]
        if len(near) >= most or any(fits[n] >= most for n in near):
            return False
        for n in near:
            fits[n] += 1
        chosen.append((values, answers.right))
        fits.append(len(near) + 1)
        return True

    for tries, values in _candidates(exercise, secret):
        if values is not None:
            answers = Answers.of(exercise.variant(values))
            is_sound = answers.are_distinct and not answers.are_alike(answers.right, public)
            if is_sound and not take(values, answers, 1):
                second_best.append((values, answers))
        while tries >= CHOOSY_DRAWS and second_best and len(chosen) < VARIANTS:
            take(*second_best.pop(), MOST_ALIKE)
        if len(chosen) == VARIANTS:
            return [values for values, _ in chosen]
    raise ValueError(
        f"its draw must give {VARIANTS} variants whose answers differ from one another and from "
        f"every known mistake's, and gives only {len(chosen)}"
    )


def _candidates(exercise: Varied, secret: str) -> Iterator[tuple[int, Values | None]]:
    """None stands for a draw that has been seen before."""
    assert exercise.givens
    seen = set()
    for tries, drawn in zip(
        range(MOST_DRAWS), exercise.givens.draws(exercise.id, secret), strict=False
    ):
        # As they will be when they are read back.
        text = json.dumps(dict(drawn), default=_plain, allow_nan=False)
        values = json.loads(text)
        if values.keys() != exercise.givens.master.keys():
            raise ValueError("its draw and its master must name the same givens")
        yield tries, None if text in seen else values
        seen.add(text)


def _plain(value: object) -> object:
    if not isinstance(value, np.ndarray | np.generic):
        raise TypeError(f"a given is a number, a text or an array, and not {value!r}")
    return value.tolist()
