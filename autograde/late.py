"""The late policy that `c.PerDayPenalty` sets."""

import math

from nbgrader.plugins import LateSubmissionPlugin
from traitlets import Float

DAY = 24 * 60 * 60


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
