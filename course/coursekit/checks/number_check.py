"""Judge a number, or an array of them, without holding the answer in a readable form.

A student's hand-out carries each value only as a digest of its tenths of the last required place.
That stops copying. It cannot stop trial and error, and neither could any check that says "passed".
"""

import functools
import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from coursekit.checks.records import Reply, Request, record
from coursekit.checks.verdict import Diagnosis, Verdict, obstructed

TICKS = 10  # in one unit of the last required place


@record
@dataclass(frozen=True)
class Sealed:
    shape: tuple[int, ...]
    places: int
    digests: tuple[str, ...]

    def fits(self, value: np.ndarray) -> bool:
        """Axes of length 1 do not matter: a column is as good as a list."""
        return value.squeeze().shape == tuple(length for length in self.shape if length != 1)

    def matches(self, value: np.ndarray, units: int = 1) -> bool:
        """Whether every entry is within `units` of the last required place."""
        if not self.fits(value) or not (np.abs(value) < 1e100).all():
            return False
        window = range(-units * TICKS + 1, units * TICKS)
        return all(
            any(_digest(index, tick + step) == self.digests[index] for step in window)
            for index, tick in enumerate(_ticks(value, self.places))
        )


def seal(value: np.ndarray, places: int) -> Sealed:
    digests = (_digest(index, tick) for index, tick in enumerate(_ticks(value, places)))
    return Sealed(value.shape, places, tuple(digests))


def _ticks(value: np.ndarray, places: int) -> list[int]:
    return [round(entry * 10**places * TICKS) for entry in value.ravel().tolist()]


@functools.lru_cache(maxsize=4096)  # one answer is tried against every mistake and variant
def _digest(index: int, tick: int) -> str:
    return hashlib.sha256(f"{index}:{tick}".encode()).hexdigest()[:16]


@record
@dataclass(frozen=True)
class NumberCheck:
    name: str
    answer: Sealed
    catalogue: tuple[tuple[str, str, Sealed], ...]  # each mistake's id, hint and value

    def requests(self) -> list[Request]:
        return [Request("number", self.name)]

    def judge(self, replies: Sequence[Reply]) -> Verdict:
        (reply,) = replies
        if reply.obstacle or not reply.outcomes:
            return obstructed(self.name, reply)
        got = reply.outcomes[0]
        if not got.values:
            return Verdict(0.0, f"`{self.name}` is {got.text[:300]}.", "not-a-number")
        value = got.values[0]
        if self.answer.matches(value):
            return Verdict(1.0)
        shown = np.array2string(value, separator=", ", precision=8, threshold=40)
        problem = f"`{self.name}` is {shown}, which is not the answer."
        return Verdict(0.0, problem, *next(self._diagnoses(value), Diagnosis()))

    def _diagnoses(self, value: np.ndarray) -> Iterator[Diagnosis]:
        yield from (Diagnosis(id, hint) for id, hint, v in self.catalogue if v.matches(value))
        if self.answer.matches(value.T):
            yield Diagnosis("transposed", "The values are right; rows and columns are swapped.")
        if not self.answer.fits(value):
            wanted = f"of shape {self.answer.shape}" if self.answer.shape else "a single number"
            yield Diagnosis("wrong-shape", f"The answer should be {wanted}.")
        if not np.isfinite(value).all():
            yield Diagnosis("not-finite", "Look for an overflow, log 0 or a division by zero.")
        for mistake, hint, factor in (
            ("negated", "The size is right, and the sign is wrong.", -1),
            ("percentage", "That is a percentage. Give it as a plain number.", 0.01),
            ("factor-ln-2", "Check the base of the logarithm.", math.log(2)),
            ("factor-ln-10", "Check the base of the logarithm.", math.log(10)),
        ):
            if self.answer.matches(value * factor):
                yield Diagnosis(mistake, hint)
        places = self.answer.places
        for missing in (1, 2):
            short = missing < places and (value == value.round(places - missing)).all()
            if short and self.answer.matches(value, units=10**missing // 2 + 1):
                yield Diagnosis("rounded", f"Give at least {places} decimal places.")
