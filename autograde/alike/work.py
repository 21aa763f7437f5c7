"""What the finders compare, and what they find."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from autograde.gradebook.own_numbers import OwnNumbers

T = TypeVar("T", bound=Hashable)
Pair = tuple[str, str]


@dataclass(frozen=True)
class Work:
    """One submission, or the master. The dictionaries' keys are the names of exercises."""

    code: dict[str, str] = field(default_factory=dict)
    prose: dict[str, str] = field(default_factory=dict)
    own_numbers: dict[str, OwnNumbers] = field(default_factory=dict)
    odd_values: dict[str, str] = field(
        default_factory=dict
    )  # wrong numbers that no mistake explains


@dataclass(frozen=True)
class Likeness:
    evidence: str  # one sentence
    excerpts: dict[str, str]  # each student's own text, to be shown side by side
    model: str = ""  # the model answer, if that is what it is like


def holders_of(features: Mapping[str, Iterable[T]]) -> dict[T, list[str]]:
    """From each student's features to each feature's students."""
    holders = defaultdict(list)
    for student, own in features.items():
        for feature in set(own):
            holders[feature].append(student)
    return holders


def rare_in_common(holders: Mapping[T, list[str]], class_size: int) -> dict[Pair, list[T]]:
    """What each pair shares with few others: at most five students, or 2% of a larger class."""
    shared = defaultdict(list)
    for feature, students in holders.items():
        if len(students) <= max(5, 0.02 * class_size):
            for first, second in itertools.combinations(sorted(students), 2):
                shared[first, second].append(feature)
    return shared


def groups_of(pairs: Iterable[Pair]) -> Iterator[list[str]]:
    """Three who are all alike are one finding, and not three."""
    groups: list[set[str]] = []
    for pair in pairs:
        joined = set(pair).union(*(group for group in groups if group.intersection(pair)))
        groups = [group for group in groups if group.isdisjoint(joined)] + [joined]
    return iter(sorted(map(sorted, groups)))
