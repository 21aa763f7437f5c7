"""Make the student versions of an assignment."""

import contextlib
import logging
import os
import re
import shutil
import sys
import tempfile
import traceback

from nbgrader.coursedir import CourseDirectory

from autograde.course.declarations import declarations
from autograde.course.directory import Course
from autograde.course.edition import current_edition, edition, variant_files
from autograde.course.variants import read_variants
from autograde.errors import UserError
from coursekit.checks import frozen
from coursekit.checks.varied_check import VariedCheck


def release(course: Course, assignment: str) -> None:
    """Run nbgrader's generate_assignment. If it fails, the release that there was is untouched."""
    # These take a second to import, and grading seldom needs them.
    from nbgrader.converters import GenerateAssignment, NbGraderException

    course.require(assignment)
    if not course.masters(assignment):
        raise UserError(f"{assignment} has no master to release; put it back under source/.")
    edition(course, assignment)  # a fault in a master or a declaration stops this at once
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(assignment)
    failures = _Failures()
    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(failures)
    beside = (course.root / course.directory.release_directory).parent
    with tempfile.TemporaryDirectory(dir=beside, prefix=".release-") as draft:
        drafted = course.with_settings(release_directory=draft, assignment_id=assignment)
        directory = _FromRoot(config=drafted.config)
        converter = GenerateAssignment(directory, config=drafted.config, log=log)
        converter.preprocessors = _admitting_changes(converter.preprocessors)
        try:
            with contextlib.chdir(course.root):
                converter.start()
        except NbGraderException:
            raise UserError(f"{assignment} was not released: {failures.cause}") from None
        target = course.folder("release", assignment)
        shutil.rmtree(target, ignore_errors=True)
        shutil.move(drafted.folder("release", assignment), target)


def release_if_stale(course: Course, assignment: str) -> bool:
    """Bring a release up to date. Returns whether it was behind."""
    course.released(assignment)
    if is_stale := current_edition(course, assignment) is None:
        _require_released_variants(course, assignment)
        release(course, assignment)
    return is_stale


def _require_released_variants(course: Course, assignment: str) -> None:
    """Students may have them, so only `release` itself draws them again."""
    lost = [name for name, path in variant_files(course, assignment).items() if not path.exists()]
    with contextlib.suppress(ValueError):  # a damaged release is about to be replaced
        released = frozen.load(course.folder("release", assignment)) if lost else {}
        for name in lost:
            if name in released and isinstance(released[name][0], VariedCheck):
                read_variants(declarations(course.root), name, course.variants_folder)


def _admitting_changes(steps: list) -> list:
    """A course that `init` did not make has nbgrader's own list of steps."""
    from nbgrader.preprocessors import SaveCells

    if SaveCells not in steps:
        return steps
    place = steps.index(SaveCells)
    return [*steps[:place], "autograde.course.preprocessors.AdmitChangedCells", *steps[place:]]


class _FromRoot(CourseDirectory):
    """nbgrader takes paths for patterns, and so misreads a root such as `ML [2027]`."""

    def format_path(
        self, nbgrader_step: str, student_id: str, assignment_id: str, escape: bool = False
    ) -> str:
        root = re.escape(self.root + os.sep) if escape else self.root + os.sep
        path = super().format_path(nbgrader_step, student_id, assignment_id, escape)
        return path.removeprefix(root)


class _Failures(logging.Handler):
    """nbgrader logs the cause of a failure, and then raises an error that does not name it."""

    cause = ""

    def emit(self, record: logging.LogRecord) -> None:
        error = sys.exception()
        if self.cause:
            return
        text = (str(error or "") or record.getMessage()).partition("\n")[0]
        self.cause = text.partition("Cell contents are:")[0].strip()
        # Nor does it say at which cell, but its steps all have one loop over them.
        for frame, _ in traceback.walk_tb(error.__traceback__ if error else None):
            if frame.f_code.co_name == "preprocess" and {"index", "cell"} <= set(frame.f_locals):
                number, start = frame.f_locals["index"] + 1, frame.f_locals["cell"].source[:40]
                self.cause += f" That is cell {number}, which begins {start!r}."
