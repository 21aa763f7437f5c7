"""Keep `nbgrader autograde`, and so formgrader's button, from doing harm.

`nbgrader_setup` puts these in its pipeline.
"""

from dataclasses import replace
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import NbGraderException

from autograde.course.cells import answer_digests, checked_exercises, is_same_answer, read_notebook
from autograde.course.directory import Course
from autograde.course.edition import FORMAT, STAMP, current_edition
from autograde.course.kit_cell import drop_kit
from autograde.course.preprocessors import CourseStep, Resources
from autograde.errors import UserError
from autograde.files import digest_of
from autograde.gradebook.results import Result, read_results
from autograde.gradebook.sheets import read_sheets
from autograde.gradebook.status import Status
from autograde.gradebook.store import Store
from autograde.grading.assignment import graded_check
from autograde.grading.own_numbers import own_numbers_in
from autograde.grading.unrecorded import adopt_version_1
from autograde.lms.extend import apply_extensions
from autograde.pages.defuse import defuse


class Exporter(NotebookExporter):
    """Making this is the last thing that nbgrader does before it deletes autograded folders."""

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        course = Course(parent.config, parent.coursedir)
        try:
            adopt_version_1(course)
            # A check that cannot be loaded would be a zero for everyone, and "Success".
            for master in course.masters(parent.coursedir.assignment_id):
                for name in checked_exercises(read_notebook(master).cells):
                    graded_check(course, name)
        except UserError as error:
            parent.log.error(str(error))
            raise NbGraderException(str(error)) from None


class DropKitCell(CourseStep):
    """A standalone notebook's own `coursekit` must not take the place of the grader's."""

    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        drop_kit(nb)


class ApplyExtensions(CourseStep):
    """nbgrader has only now made the row in which it looks for one."""

    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        apply_extensions(course, resources["nbgrader"]["assignment"])


class NoteSettledMarks(CourseStep):
    """nbgrader is about to ask for every mark to be reviewed."""

    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        names = resources["nbgrader"]
        with course.reading() as db:
            (sheet,) = read_sheets(db, names["assignment"], names["student"]).values()
        marked = {key: entry for key, entry in sheet.entries.items() if entry.mark is not None}
        resources["settled"] = {key for key, entry in marked.items() if not entry.needs_marking}


class KeepSettledMarks(CourseStep):
    """Only a mark on an answer that has changed needs that."""

    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        assignment, student, name = map(
            resources["nbgrader"].get, ("assignment", "student", "notebook")
        )
        answers = answer_digests(name, nb.cells)
        with course.gradebook() as gradebook:
            store = Store(gradebook, assignment)
            result = read_results(store.db, assignment, student).get(
                student, Result(Status.UNGRADED)
            )
            before = result.answer_digests
            if result.submission_digest == digest_of(
                course.folder("submitted", assignment, student)
            ):
                answers = {key: before[key] for key in answers if key in before}
            else:
                result = Result(
                    Status.UNGRADED, answer_digests=before | answers, own_numbers=result.own_numbers
                )
            same = {key for key in answers if is_same_answer(before.get(key), answers[key])}
            store.settle(student, same & resources["settled"])
            own = result.own_numbers | own_numbers_in(name, nb)
            store.commit(student, replace(result, own_numbers=own))


class Finish(CourseStep):
    """Keep a student's script from running in formgrader, and record which edition was graded."""

    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        defuse(nb)
        graded = current_edition(course, resources["nbgrader"]["assignment"])
        nb.metadata[STAMP] = {"format": FORMAT, "graded": graded or "a stale release"}
