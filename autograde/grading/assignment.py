"""Load what grading an assignment needs: its templates, its checks and its files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from nbformat import NotebookNode
from nbgrader import utils
from traitlets import TraitError

from autograde import __version__
from autograde.course.cells import checked_exercise, read_notebook
from autograde.course.declarations import declarations
from autograde.course.directory import Course
from autograde.course.secret import FILE as SECRET
from autograde.course.secret import read_secret
from autograde.course.variants import course_check
from autograde.errors import UserError
from autograde.files import content_digest, short_digest
from autograde.gradebook.cells import StoredCell, stored_cells
from autograde.grading.settings import ignored_stderr
from autograde.repair.code import inspect_code
from autograde.repair.template import Slot, Template
from autograde.sandbox.limits import Limits
from coursekit.checks.frozen import Check
from coursekit.checks.records import encode

NBGRADER_CELL_SECONDS = 30


@dataclass(frozen=True)
class Assignment:
    name: str
    templates: tuple[Template, ...]
    files: dict[Path, Path]  # the instructor's supporting files, which replace the student's


def load_assignment(course: Course, name: str) -> Assignment:
    """As it is released, which must be up to date."""
    with course.reading() as db:
        stored = stored_cells(db, name)
    return assemble(course, name, stored)


def assemble(course: Course, name: str, stored: dict[str, dict[str, StoredCell]]) -> Assignment:
    """From the course's files, and the gradebook's copy of each notebook's cells."""
    templates = tuple(_template(course, name, p, stored[p.stem]) for p in course.released(name))
    return Assignment(name, templates, overwriting_files(course, name))


def run_digest(course: Course, name: str) -> str:
    """Of all that could change a score, besides the edition. It freezes no check: that is slow."""
    with course.reading() as db:
        stored = stored_cells(db, name)
    tests = [
        [(id, c.source) for id, c in sorted(stored[p.stem].items())] for p in course.released(name)
    ]
    files = [*course.released(name), *course.root.glob(SECRET)]
    settings = [repr(sorted(course.config.Limits.items())), repr(_nbgrader_timeout(course))]
    settings.append(ignored_stderr(course.config))
    # NumPy draws the hidden cases, and does not promise the same ones in its next version.
    versions = [__version__, np.__version__]
    return short_digest([tests, list(map(content_digest, files)), settings, versions])


def graded_check(course: Course, name: str) -> Check:
    secret = read_secret(course.root)
    return course_check(declarations(course.root), name, course.variants_folder, secret)


def students_own(course: Course, name: str) -> list[str]:
    """The submitted files that the instructor's do not replace."""
    return list(course.config.Autograde.get("exclude_overwriting", {}).get(name, []))


def overwriting_files(course: Course, name: str) -> dict[Path, Path]:
    kept, files = students_own(course, name), course.supporting_files(name).items()
    return {place: path for place, path in files if place.as_posix() not in kept}


def limits_of(course: Course, assignment: Assignment) -> Limits:
    try:
        limits = Limits(config=course.config)
    except TraitError as error:
        raise UserError(f"Correct c.Limits in nbgrader_config.py: {error}") from None
    is_ours = any(slot.check for template in assignment.templates for slot in template.slots)
    if not is_ours and "cell_seconds" not in course.config.Limits:
        # An instructor's own assignment gets the time that nbgrader would have given it.
        seconds = _nbgrader_timeout(course)
        limits.cell_seconds = seconds if seconds and seconds > 0 else limits.notebook_seconds
    return limits


def _nbgrader_timeout(course: Course) -> float | None:
    settings = {**course.config.ExecutePreprocessor, **course.config.Execute}
    return settings.get("timeout", NBGRADER_CELL_SECONDS)


def _template(
    course: Course, assignment: str, path: Path, stored: dict[str, StoredCell]
) -> Template:
    notebook = read_notebook(path)
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise UserError(f"{path.name} is in {language}; grade it with `nbgrader autograde`.")
    models = _model_answers(course.folder("source", assignment) / path.name)
    slots = []
    for cell in notebook.cells:
        grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
        record = stored.get(grade_id)
        source = record.source if record and not utils.is_solution(cell) else cell.source
        wanted: frozenset[str] = frozenset()
        if utils.is_solution(cell) and cell.cell_type == "code":
            wanted = _wanted(grade_id, cell.source, models.get(grade_id, ""))
        name = checked_exercise(NotebookNode(cell | {"source": source}))
        check = graded_check(course, name) if name else None
        probes = tuple(map(encode, check.requests())) if check else ()
        slots.append(Slot(cell, source, record.checksum if record else None, wanted, check, probes))
    return Template(path.stem, notebook.metadata, tuple(slots))


def _model_answers(master: Path) -> dict[str, str]:
    cells = read_notebook(master).cells if master.exists() else []
    return {c.metadata.nbgrader.grade_id: c.source for c in cells if utils.is_solution(c)}


def _wanted(grade_id: str, stub: str, model: str) -> frozenset[str]:
    """What the model answer defines, apart from imports and what the stub gives away."""
    if grade_id in inspect_code(model).defines:
        return frozenset([grade_id])
    given = {text for text, _ in inspect_code(stub).statements if "NotImplementedError" not in text}
    statements = inspect_code(model or stub).statements
    return frozenset().union(
        *(
            names
            for text, names in statements
            if text not in given and not text.startswith(("import ", "from "))
        )
    )
