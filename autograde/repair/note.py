"""What the instructor is told about one submission."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    """A repair that was made, or a doubt about the score."""

    text: str
    doubtful: bool = False  # a person should look
