"""Late penalties, kept in nbgrader's own field and always worked out afresh."""

import math

from nbgrader import api
from nbgrader.plugins import LateSubmissionPlugin
from sqlalchemy import func, select, update
from traitlets import Float, TraitError
from traitlets.utils.importstring import import_item

from autograde.course.directory import Course
from autograde.errors import UserError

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


def update_penalties(course: Course, gradebook: api.Gradebook, assignment: str) -> dict[str, float]:
    """Make each penalty follow the present deadline and score. Returns each student's days late."""
    plugin = _plugin(course)
    work, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    rows = gradebook.db.execute(
        select(
            notebook.id,
            notebook.late_submission_penalty,
            work.student_id,
            work.timestamp,
            work.extension,
            api.Assignment.duedate,
            func.sum(api.Grade.score),
        )
        .select_from(api.Grade)
        .join(notebook, api.Grade.notebook_id == notebook.id)
        .join(work, notebook.assignment_id == work.id)
        .join(api.Assignment, work.assignment_id == api.Assignment.id)
        .where(api.Assignment.name == assignment)
        .group_by(notebook.id, work.id, api.Assignment.id)
    ).all()
    days_late = {}
    for notebook_id, stored, student, submitted, extension, due, score in rows:
        seconds = (submitted - due).total_seconds() if submitted and due else 0
        seconds -= extension.total_seconds() if extension and seconds else 0
        penalty = None
        if seconds > 0:
            days_late[student] = seconds / DAY
            asked = plugin.late_submission_penalty(student, score, seconds)
            penalty = None if asked is None else min(max(asked, 0), score)
        if penalty != stored:
            change = update(notebook).where(notebook.id == notebook_id)
            gradebook.db.execute(change.values(late_submission_penalty=penalty))
    gradebook.db.commit()
    return days_late


def _plugin(course: Course) -> LateSubmissionPlugin:
    """Whichever policy the course has set, ours or not."""
    chosen = course.config.AssignLatePenalties.get("plugin_class", LateSubmissionPlugin)
    try:
        return (import_item(chosen) if isinstance(chosen, str) else chosen)(config=course.config)
    except (ImportError, TraitError) as error:
        raise UserError(f"Correct the late penalty in nbgrader_config.py: {error}") from None
