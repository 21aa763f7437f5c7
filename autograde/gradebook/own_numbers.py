"""What a result keeps about an exercise in which each student has numbers of their own."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class OwnNumbers:
    exercise: str
    login: str  # as `as_login` leaves it; empty if there was none
    variant: int | None  # the one that the login picks. The master's is 0.
    variants: int  # how many there are, besides the master's
    givens: str  # the variant's, as Markdown
    value: Any = None  # the number or nested list that was given, if there was one
    right_for: list[int] = field(default_factory=list)  # if it is wrong here, but right in others
