"""`nbgrader release_assignment` and formgrader's Release button, which ship nothing stale."""

from nbgrader.exchange.default import ExchangeReleaseAssignment

from autograde.errors import UserError


class CurrentRelease(ExchangeReleaseAssignment):
    def init_src(self) -> None:
        # Every command of nbgrader's loads this module, and only this one needs these.
        from autograde.course.directory import Course
        from autograde.course.edition import current_edition

        super().init_src()
        name = self.coursedir.assignment_id
        try:
            edition = current_edition(Course(self.config, self.coursedir), name)
        except UserError as error:
            self.fail(str(error))
        if edition is None:
            self.fail(f"The release of {name} is out of date; run `mlcourse release {name}` first.")
