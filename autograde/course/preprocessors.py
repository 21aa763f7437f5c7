"""Our steps in nbgrader's pipelines. `nbgrader_setup` puts them there."""

import hashlib
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.preprocessors import NbGraderPreprocessor
from sqlalchemy import select

from autograde.course.cells import checked_exercise, with_check_last
from autograde.course.declarations import declarations
from autograde.course.secret import ensure_secret
from autograde.errors import UserError
from autograde.pages.defuse import defuse
from coursekit.checks import frozen

Resources = dict[str, Any]


class FreezeChecks(NbGraderPreprocessor):
    """Write the visible cases beside the released notebook, and tell each check its points."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        checks = []
        for cell in nb.cells:
            if (name := checked_exercise(cell)) is None:
                continue
            points = float(cell.metadata.nbgrader.points)
            cell.source = with_check_last(cell.source, name, points)
            checks.append((declarations(Path.cwd()).freeze(name), points))
        name = resources["nbgrader"]["notebook"]
        if checks:
            resources.setdefault("outputs", {})[name + frozen.SUFFIX] = frozen.dump(checks)
        master = Path(resources["metadata"]["path"], f"{name}.ipynb").read_bytes()
        nb.metadata["mlcourse"] = {"format": 1, "master": hashlib.sha256(master).hexdigest()}
        ensure_secret(Path.cwd())  # nbgrader converts from the course's root
        return nb, resources


class AdmitChangedCells(NbGraderPreprocessor):
    """Add and remove cells in the gradebook, which nbgrader refuses to do once work is graded."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        names = resources["nbgrader"]
        with api.Gradebook(names["db_url"]) as gradebook:
            try:
                notebook = gradebook.find_notebook(names["notebook"], names["assignment"])
            except api.MissingEntry:
                return nb, resources
            _admit(gradebook, notebook, nb.cells)
            gradebook.db.commit()
        return nb, resources


def _admit(gradebook: api.Gradebook, notebook: api.Notebook, cells: list[NotebookNode]) -> None:
    db = gradebook.db
    work = api.SubmittedNotebook
    submissions = db.scalars(select(work.id).where(work.notebook_id == notebook.id)).all()
    for kind, stored, applies, tables in (
        (api.GradeCell, notebook.grade_cells, utils.is_grade, [api.Grade]),
        (api.SolutionCell, notebook.solution_cells, utils.is_solution, [api.Comment]),
        (api.TaskCell, notebook.task_cells, utils.is_task, [api.Grade, api.Comment]),
        (api.SourceCell, list(notebook.source_cells), _is_recorded, []),
    ):
        wanted = {cell.metadata.nbgrader.grade_id: cell for cell in cells if applies(cell)}
        for old in stored:
            if wanted.pop(old.name, None) is None:
                _remove(gradebook, old, tables)
        for name, cell in wanted.items():
            details = {
                "cell_type": cell.cell_type,
                "max_score": cell.metadata.nbgrader.get("points"),
            }
            details = {key: value for key, value in details.items() if hasattr(kind, key)}
            db.add(new := kind(name=name, notebook_id=notebook.id, **details))
            db.flush()
            db.add_all(t(cell_id=new.id, notebook_id=id) for t in tables for id in submissions)


def _is_recorded(cell: NotebookNode) -> bool:
    tests = (utils.is_grade, utils.is_solution, utils.is_locked, utils.is_task)
    return any(test(cell) for test in tests)


def _remove(gradebook: api.Gradebook, cell: Any, tables: list[Any]) -> None:
    for table in tables:
        for row in gradebook.db.query(table).filter(table.cell_id == cell.id):
            by_hand = (getattr(row, f, None) for f in ("manual_score", "manual_comment"))
            if any(entry not in (None, "") for entry in by_hand):
                raise UserError(
                    f"The cell {cell.name!r} has marks or comments that removing it would lose; "
                    "put it back, or clear them in formgrader first."
                )
            gradebook.db.delete(row)
    gradebook.db.delete(cell)


class Defuse(NbGraderPreprocessor):
    """Keep a student's HTML and script from running in formgrader."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        defuse(nb)
        return nb, resources
