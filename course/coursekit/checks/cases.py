"""The cases of a function check, and what it means for two outcomes to agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.checks.records import Outcome, record

_READABLE = 40  # numbers in an example's inputs


@record
@dataclass(frozen=True)
class Case:
    group: str
    inputs: tuple[Any, ...]
    expected: tuple[np.ndarray, ...]
    rtol: float
    atol: float
    extreme: bool  # chosen to overflow or saturate a careless formula
    hidden: bool

    @property
    def size(self) -> int:
        return sum(np.size(value) for value in self.inputs)

    @property
    def confusable_sizes(self) -> tuple[bool, bool]:
        """A sum along an axis of length 1 does nothing, and a square table hides a transpose."""
        sizes = [np.shape(value) for value in self.inputs]
        return any(1 in shape for shape in sizes), any(len({*s}) < len(s) for s in sizes)

    def close(self, got: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Which entries agree, within this case's tolerance. As `np.isclose`, but quicker."""
        with np.errstate(all="ignore"):
            is_near = abs(got - wanted) <= self.atol + self.rtol * abs(wanted)
        return is_near & np.isfinite(wanted) | (got == wanted) | np.isnan(got) & np.isnan(wanted)

    def same_values(self, got: tuple[np.ndarray, ...], wanted: tuple[np.ndarray, ...]) -> bool:
        return len(got) == len(wanted) and all(
            # Right values are often so to the last bit, which is far quicker to see.
            a.shape == b.shape and (a.tobytes() == b.tobytes() or self.close(a, b).all())
            for a, b in zip(got, wanted, strict=True)
        )

    def passes(self, outcome: Outcome) -> bool:
        return not outcome.modified and self.same_values(outcome.values, self.expected)

    def agree(self, a: Outcome, b: Outcome) -> bool:
        """Whether two answers behaved alike, down to how they failed."""
        return (
            (a.error, a.modified) == (b.error, b.modified)
            and _gist(a.text) == _gist(b.text)
            and self.same_values(a.values, b.values)
        )


Trial = tuple[Case, Outcome]


def clearest(failures: Sequence[Trial]) -> Trial:
    """The one to show. An extreme case may overflow, which hides whatever else is wrong."""
    smallest, its = min(failures, key=lambda trial: (trial[0].extreme, trial[0].size))
    alike = [
        (case, got)
        for case, got in failures
        if (case.extreme, got.error, _gist(got.text), got.modified)
        == (smallest.extreme, its.error, _gist(its.text), its.modified)
        and case.size <= max(smallest.size, _READABLE)
    ]
    return min(alike, key=lambda t: (prints_alike(*t), t[0].confusable_sizes, t[0].size))


def prints_alike(case: Case, got: Outcome) -> bool:
    """Whether the values are wrong only beyond the digits that are usually shown."""

    def rounded(values: tuple[np.ndarray, ...]) -> list[str]:
        return [f"{x:.5g}" for value in values for x in value.flat]

    if shapes(got.values) != shapes(case.expected) or case.same_values(got.values, case.expected):
        return False
    return rounded(got.values) == rounded(case.expected)


def shapes(values: tuple[np.ndarray, ...]) -> list[tuple[int, ...]]:
    return [value.shape for value in values]


def _gist(message: str) -> str:
    """The start of a message: enough to tell causes apart, short of the shapes that it quotes."""
    return message[:24]


@record
@dataclass(frozen=True)
class Fingerprint:
    """What one known mistake gives on each case."""

    mistake: str
    hint: str
    outcomes: tuple[Outcome, ...]
