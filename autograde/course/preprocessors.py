"""Our steps in nbgrader's making of a release. `nbgrader_setup` puts them there."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from autograde.course.cells import (
    checked_exercise,
    checked_exercises,
    is_login_cell,
    require_own_checks,
    with_check_last,
)
from autograde.course.declarations import declarations
from autograde.course.directory import Course
from autograde.course.edition import STAMP, stamp, variant_files
from autograde.course.login_cell import require_login_cell
from autograde.course.secret import ensure_secret, read_secret
from autograde.course.variants import (
    course_check,
    ensure_variants,
    freeze_ahead,
)
from autograde.course.wording import filled_master
from autograde.gradebook.cells import admit_cells
from coursekit.checks import frozen
from coursekit.checks.login import PLACEHOLDER, STUDENT

Resources = dict[str, Any]


class CourseStep(NbGraderPreprocessor):
    """A step that knows which course it is run in, and changes the notebook in place."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        converter = self.parent.parent  # by way of its exporter
        self.change(Course(converter.config, converter.coursedir), nb, resources)
        return nb, resources

    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        raise NotImplementedError


class FillIn(CourseStep):
    """Put numbers, points and names in place of `{{points}}` and its like."""

    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        names = resources["nbgrader"]
        master = Path(names["assignment"], f"{names['notebook']}.ipynb")
        nb.cells = filled_master(course, master, nb).cells


class FreezeChecks(CourseStep):
    """Write the visible cases beside the released notebook, and tell each check its points."""

    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        if not checked_exercises(nb.cells):
            return
        declared, folder = declarations(course.root), course.variants_folder
        require_own_checks(nb.cells, declared.exercises)
        require_login_cell(declared, nb.cells)
        ensure_secret(course.root)
        # Those of the assignment's other notebooks too, since they are part of its edition.
        for varied in variant_files(course, resources["nbgrader"]["assignment"]):
            ensure_variants(declared, varied, read_secret(course.root), folder)
            freeze_ahead(declared, varied, folder, read_secret(course.root))
        checks = []
        for cell in nb.cells:
            if name := checked_exercise(cell):
                points = float(cell.metadata.nbgrader.points)
                cell.source = with_check_last(cell.source, name, points)
                checks.append((course_check(declared, name, folder, None), points))
        file = resources["nbgrader"]["notebook"] + frozen.SUFFIX
        resources.setdefault("outputs", {})[file] = frozen.dump(checks)


class AskForLogin(CourseStep):
    """Where nbgrader has put its stub in place of the master's login."""

    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        if checked_exercises(nb.cells):
            for cell in filter(is_login_cell, nb.cells):
                cell.source = f'{STUDENT} = "{PLACEHOLDER}"'


class StampEdition(CourseStep):
    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        nb.metadata[STAMP] = stamp(course, resources["nbgrader"]["assignment"], nb)


class AdmitChangedCells(CourseStep):
    """Add and remove cells in the gradebook, which nbgrader refuses to do once work is graded."""

    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        names = resources["nbgrader"]
        with course.gradebook() as gradebook:
            admit_cells(gradebook, names["assignment"], names["notebook"], nb.cells)


class DropUnusedAttachments(CourseStep):
    """A picture that was pasted into a model answer or a rubric outlives the text around it."""

    def change(self, course: Course, nb: NotebookNode, resources: Resources) -> None:
        for cell in nb.cells:
            pictures, text = cell.pop("attachments", {}), unquote(cell.source)
            if used := {n: p for n, p in pictures.items() if f"attachment:{unquote(n)}" in text}:
                cell.attachments = used
