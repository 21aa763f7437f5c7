"""What the instructor is told about one submission."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    """A repair that was made, or a doubt about the score."""

    text: str
    doubtful: bool = False  # a person should look


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
