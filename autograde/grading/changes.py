"""Say how a student's score differs from the one that they had."""

from dataclasses import dataclass, field

from autograde.course.cells import TEST
from autograde.gradebook.results import Result
from autograde.gradebook.sheets import Sheet
from autograde.gradebook.status import Status

PENALTY = "late penalty"


@dataclass(frozen=True)
class Score:
    status: Status
    points: dict[str, float]  # by cell, with any penalty as a loss
    overridden: dict[str, float] = field(default_factory=dict)  # what those cells' tests gave

    @property
    def total(self) -> str:
        has_score = self.status == Status.GRADED
        return f"{round(sum(self.points.values()), 4):g}" if has_score else f"none ({self.status})"


def score_of(result: Result | None, sheet: Sheet | None, penalty: float) -> Score | None:
    """None for work that has never been looked at."""
    if result and result.status not in (Status.GRADED, Status.UNGRADED):
        return Score(result.status, {})
    if sheet is None or not (result or sheet.has_points):
        return None
    # A test that has left the master has left the gradebook too, but not the result.
    points = {key: value or 0.0 for key, value in result.automatic.items()} if result else {}
    points |= {key: entry.points for key, entry in sheet.entries.items()}
    overridden = {
        key: entry.automatic
        for key, entry in sheet.entries.items()
        if entry.mark is not None and entry.automatic is not None and key.endswith(TEST)
    }
    return Score(Status.GRADED, points | {PENALTY: -penalty}, overridden)


def describe_change(before: Score | None, after: Score | None) -> str | None:
    """Such as "30 -> 27 (logit 3 -> 0)"."""
    if before is None or after is None or Status.GRADED not in (before.status, after.status):
        return None
    if before.status != after.status:
        return f"{before.total} -> {after.total}"
    parts = []
    for key in before.points | after.points:
        old, new = (abs(round(s.points.get(key, 0.0), 4)) for s in (before, after))
        name, tested = key.rpartition("/")[2].removesuffix(TEST), after.overridden.get(key, new)
        if old != new:
            parts.append(f"{name} {old:g} -> {f'{new:g}' if key in after.points else 'removed'}")
        elif tested not in (new, before.overridden.get(key, tested)):
            parts.append(f"{name} would now get {tested:g}, but an override holds it at {new:g}")
    return f"{before.total} -> {after.total} ({', '.join(parts)})" if parts else None
