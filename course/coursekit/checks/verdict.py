"""What a judge decides."""

from dataclasses import dataclass
from typing import NamedTuple

from coursekit.checks.records import Reply


class Diagnosis(NamedTuple):
    mistake: str | None = None
    hint: str = ""


@dataclass(frozen=True)
class Verdict:
    share: float  # of the exercise's points, from 0 to 1
    problem: str = ""  # what went wrong; never reveals a hidden case
    mistake: str | None = None
    hint: str = ""

    @property
    def passed(self) -> bool:
        return self.share == 1

    @property
    def attempted(self) -> bool:
        return self.mistake not in ("not-attempted", "not-run")

    def points(self, available: float) -> float:
        return float(available if self.passed else round(self.share * available, 4))

    def headline(self, name: str, available: float | None) -> str:
        if not self.attempted:
            return f"○ {name}: {'not run yet' if self.mistake == 'not-run' else 'not attempted'}"
        if self.mistake == "no-login":
            return f"○ {name}: needs your login"
        mark, word = ("✓", "passed") if self.passed else ("✗", "not right yet")
        if available is None:
            return f"{mark} {name}: {word}"
        return f"{mark} {name}: {word}, {self.points(available):g} of {available:g} points"

    def text(self, name: str, available: float | None) -> str:
        parts = [self.headline(name, available), self.problem, self.hint and f"Hint: {self.hint}"]
        return "\n".join(filter(None, parts))


# For each reason why an answer could not be judged: the problem, and the hint.
OBSTACLES = {
    "not-attempted": ("", ""),
    "undefined": (
        "There is no `{name}` to check.",
        "Run the cell that defines `{name}`. If it stops with an error, mend that first.",
    ),
    "leftover-raise": (
        "Your answer never runs, because it comes after `raise NotImplementedError()`.",
        "Delete the line `raise NotImplementedError()`.",
    ),
    "commented-out": (
        "Your answer is in a comment: Python skips a line that begins with `#`.",
        "Delete the `#` before `{name}`, and any line `raise NotImplementedError()`.",
    ),
    "uses-library": (
        "`{name}` hands the job to {detail}, so it earns no points.",
        "This exercise is about writing the computation yourself, with NumPy alone.",
    ),
    "unreadable": ("{detail}", ""),
}


def obstructed(name: str, reply: Reply) -> Verdict:
    """The verdict on an answer that gave nothing to judge."""
    obstacle = reply.obstacle if reply.obstacle in OBSTACLES else "undefined"
    problem, hint = (t.format(name=name, detail=reply.detail[:500]) for t in OBSTACLES[obstacle])
    return Verdict(0.0, problem, obstacle, hint)
