"""The late policy that `c.PerDayPenalty` sets, and how late in words."""

import math
from datetime import timedelta

from nbgrader.plugins import LateSubmissionPlugin
from traitlets import Float

DAY = 24 * 60 * 60
UNITS = {"day": DAY, "hour": 60 * 60, "minute": 60, "second": 1}


class PerDayPenalty(LateSubmissionPlugin):
    share = Float(0.0, min=0, max=1, help="Of the score, for each day or part of a day late").tag(
        config=True
    )

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        if not self.share:
            return super().late_submission_penalty(student_id, score, total_seconds_late)
        return score * min(1.0, self.share * math.ceil(total_seconds_late / DAY))


def in_words(time: timedelta) -> str:
    """In its two largest units, so that just over a day is not called a day."""
    seconds, parts = math.ceil(round(time.total_seconds(), 3)), []
    for unit, size in UNITS.items():
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count} {unit}{'s' * (count > 1)}")
    return " and ".join(parts[:2]) or "0 days"
