"""Settings for nbgrader and for mlcourse, which both read this file."""

c = get_config()  # noqa: F821 - traitlets provides it

c.CourseDirectory.course_id = "scores-to-probabilities"

# What the hand-out and the feedback pages call the course.
c.Course.title = "From scores to probabilities"

# Where you publish `mlcourse site`. Feedback and the report then link to the lessons there.
# c.Course.site_url = "https://example.org/course/"

# The share of a late submission's score that each day, or part of a day, costs.
c.PerDayPenalty.share = 0.0

# What one submission may use under `mlcourse grade`. These are the defaults.
# c.Limits.cell_seconds = 10
# c.Limits.notebook_seconds = 300
# c.Limits.memory_mb = 1000
# c.Limits.disk_mb = 100
# c.Limits.cell_output_kb = 1000
# c.Limits.notebook_mb = 100

# The rest joins the course's checks to nbgrader.
from autograde.nbgrader_setup import extend_nbgrader  # noqa: E402

extend_nbgrader(c)
