"""Load what grading an assignment needs: its templates, its checks and its files."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import api, utils

from autograde.course.cells import checked_exercise
from autograde.course.declarations import declarations
from autograde.course.directory import Course
from autograde.course.release import release, release_is_stale
from autograde.course.secret import read_secret
from autograde.errors import UserError
from autograde.files import files_in
from autograde.repair.code import inspect_code
from autograde.repair.template import Slot, Template
from coursekit.checks.records import encode


@dataclass(frozen=True)
class Assignment:
    name: str
    templates: tuple[Template, ...]
    files: dict[Path, Path]  # the instructor's supporting files, which replace the student's
    digest: str  # changes whenever a score could


def load_assignment(course: Course, name: str) -> Assignment:
    if release_is_stale(course, name) or not _is_in_gradebook(course, name):
        release(course, name)
    with course.gradebook() as gradebook:
        templates = tuple(_template(course, gradebook, name, p) for p in course.released(name))
    source = course.folder("source", name)
    students_own = course.config.Autograde.get("exclude_overwriting", {}).get(name, [])
    files = {
        relative: path
        for path in files_in(source)
        if path.suffix != ".ipynb"
        and (relative := path.relative_to(source)).as_posix() not in students_own
    }
    digest = hashlib.sha256()
    for part in _everything(templates, files):
        digest.update(part)
    return Assignment(name, templates, files, digest.hexdigest())


def _is_in_gradebook(course: Course, name: str) -> bool:
    with course.gradebook() as gradebook:
        try:
            known = {notebook.name for notebook in gradebook.find_assignment(name).notebooks}
        except api.MissingEntry:
            return False
    return all(path.stem in known for path in course.released(name))


def _template(course: Course, gradebook: api.Gradebook, assignment: str, path: Path) -> Template:
    notebook = nbformat.read(path, as_version=4)
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise UserError(f"{path.name} is in {language}; grade it with `nbgrader autograde`.")
    stored = {c.name: c for c in gradebook.find_notebook(path.stem, assignment).source_cells}
    models = _model_answers(course.folder("source", assignment) / path.name)
    declared = declarations(course.root)
    slots = []
    for cell in notebook.cells:
        grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
        record = stored.get(grade_id)
        source = record.source if record and not utils.is_solution(cell) else cell.source
        wanted: frozenset[str] = frozenset()
        if utils.is_solution(cell) and cell.cell_type == "code":
            wanted = _wanted(grade_id, cell.source, models.get(grade_id, ""))
        name = checked_exercise(NotebookNode(cell | {"source": source}))
        check = declared.freeze(name, read_secret(course.root)) if name else None
        probes = tuple(map(encode, check.requests())) if check else ()
        slots.append(Slot(cell, source, record and record.checksum, wanted, check, probes))
    return Template(path.stem, notebook.metadata, tuple(slots))


def _model_answers(master: Path) -> dict[str, str]:
    cells = nbformat.read(master, as_version=4).cells if master.exists() else []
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


def _everything(templates: tuple[Template, ...], files: dict[Path, Path]) -> Iterator[bytes]:
    for template in templates:
        for slot in template.slots:
            parts = [template.name, slot.source, slot.released.metadata, encode(slot.check)]
            yield json.dumps(parts, sort_keys=True).encode()
    for name, path in files.items():
        yield bytes(name) + hashlib.sha256(path.read_bytes()).digest()
