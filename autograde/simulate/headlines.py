"""Model-written answers to ps1's written question, each written by itself. No student wrote any."""

from pathlib import Path

QUESTION = "headline"


def _lines(name: str) -> list[str]:
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()


INDEPENDENT = _lines("headlines.txt")
REWORDED = _lines(
    "headlines_reworded.txt"
)  # copies of the first twenty, with up to a third changed
