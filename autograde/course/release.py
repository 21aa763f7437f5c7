"""Make the student versions of an assignment."""

import copy
import hashlib
import logging
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat

from autograde.course.directory import Course
from autograde.errors import UserError


def release(course: Course, assignment: str) -> None:
    """Run nbgrader's generate_assignment. If it fails, the release that there was is untouched."""
    # These take a second to import, and grading seldom needs them.
    from nbgrader.converters import GenerateAssignment, NbGraderException
    from nbgrader.coursedir import CourseDirectory

    course.require(assignment)
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(assignment)
    config = copy.deepcopy(course.config)
    failures = _Failures()
    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(failures)
    with tempfile.TemporaryDirectory(dir=course.root, prefix=".release-") as draft:
        config.CourseDirectory.release_directory = Path(draft).name
        config.CourseDirectory.assignment_id = assignment
        drafted = Course(config, CourseDirectory(config=config))
        converter = GenerateAssignment(drafted.directory, config=config, log=log)
        converter.preprocessors = _admitting_changes(converter.preprocessors)
        try:
            converter.start()
        except NbGraderException:
            raise UserError(f"{assignment} was not released: {failures.cause}") from None
        target = course.folder("release", assignment)
        shutil.rmtree(target, ignore_errors=True)
        shutil.move(drafted.folder("release", assignment), target)


def release_is_stale(course: Course, assignment: str) -> bool:
    """Whether a master has changed since we released it."""
    for path in course.released(assignment):
        stamp = nbformat.read(path, as_version=4).metadata.get("mlcourse")
        master = course.folder("source", assignment) / path.name
        now = master.exists() and hashlib.sha256(master.read_bytes()).hexdigest()
        if stamp and now and stamp["master"] != now:
            return True
    return False


def _admitting_changes(steps: list) -> list:
    """A course that `init` did not make has nbgrader's own list of steps."""
    from nbgrader.preprocessors import SaveCells

    if SaveCells not in steps:
        return steps
    place = steps.index(SaveCells)
    return [*steps[:place], "autograde.course.preprocessors.AdmitChangedCells", *steps[place:]]


class _Failures(logging.Handler):
    """nbgrader logs the cause of a failure, and then raises an error that does not name it."""

    cause = ""

    def emit(self, record: logging.LogRecord) -> None:
        error = sys.exception()
        if not self.cause:
            self.cause = (str(error or "") or record.getMessage()).partition("\n")[0]
