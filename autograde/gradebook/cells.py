"""The gradebook's copy of each master: its cells, their points and their hidden tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from sqlalchemy import select, update

from autograde.errors import UserError
from autograde.gradebook.connection import Database


@dataclass(frozen=True)
class StoredCell:
    source: str
    checksum: str | None
    points: float | None


def stored_cells(db: Database, assignment: str) -> dict[str, dict[str, StoredCell]]:
    """By notebook, and then by grade id."""
    own = select(api.Notebook.id, api.Notebook.name).join(api.Assignment)
    found: dict[str, dict[str, StoredCell]] = {}
    for id, name in db.execute(own.where(api.Assignment.name == assignment)).all():
        points: dict[str, float] = {}
        for kind in (api.GradeCell, api.TaskCell):
            rows = db.execute(select(kind.name, kind.max_score).where(kind.notebook_id == id))
            points |= {row.name: row.max_score for row in rows}
        cell = api.SourceCell
        rows = db.execute(
            select(cell.name, cell.source, cell.checksum).where(cell.notebook_id == id)
        )
        found[name] = {r.name: StoredCell(r.source, r.checksum, points.get(r.name)) for r in rows}
    return found


def admit_cells(
    gradebook: api.Gradebook, assignment: str, name: str, cells: Sequence[NotebookNode]
) -> None:
    """Add and remove cells, with their rows in every submission. A mark is never removed."""
    try:
        notebook = gradebook.find_notebook(name, assignment)
    except api.MissingEntry:
        return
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
            if (cell := wanted.pop(old.name, None)) is None:
                _remove(gradebook, old, tables)
            elif api.Grade in tables and old.max_score != float(cell.metadata.nbgrader.points):
                # A mark of 3 meant something else when 3 was the most.
                marked = (api.Grade.cell_id == old.id, api.Grade.manual_score.is_not(None))
                db.execute(update(api.Grade).where(*marked).values(needs_manual_grade=True))
        for name, cell in wanted.items():
            details = {
                "cell_type": cell.cell_type,
                "max_score": cell.metadata.nbgrader.get("points"),
            }
            details = {key: value for key, value in details.items() if hasattr(kind, key)}
            db.add(new := kind(name=name, notebook_id=notebook.id, **details))
            db.flush()
            db.add_all(t(cell_id=new.id, notebook_id=id) for t in tables for id in submissions)
    db.commit()


def _is_recorded(cell: NotebookNode) -> bool:
    tests = (utils.is_grade, utils.is_solution, utils.is_locked, utils.is_task)
    return any(test(cell) for test in tests)


def _remove(gradebook: api.Gradebook, cell: Any, tables: list[Any]) -> None:
    for table in tables:
        for row in gradebook.db.query(table).filter(table.cell_id == cell.id):
            by_hand = (
                getattr(row, f, None) for f in ("manual_score", "extra_credit", "manual_comment")
            )
            if any(entry not in (None, "") for entry in by_hand):
                raise UserError(
                    f"The cell {cell.name!r} has marks or comments that removing it would lose; "
                    "put it back, or clear them in formgrader first."
                )
            gradebook.db.delete(row)
    gradebook.db.delete(cell)
