"""The one rule for what is stale.

An assignment's *edition* is a digest of all that was written or drawn for it. A release and a score
each record the edition that they came from, and are current only while it is still the same.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode

from autograde.course.cells import checked_exercises, grade_id, graded_cells, read_notebook
from autograde.course.declarations import declarations
from autograde.course.directory import Course
from autograde.course.login_cell import varied_exercises
from autograde.course.variants import file_of
from autograde.course.wording import filled_master
from autograde.files import content_digest, notebook_digest, short_digest
from autograde.gradebook.cells import StoredCell, stored_cells

STAMP = "mlcourse"  # in the metadata of a released or autograded notebook
FORMAT = 2


def edition(course: Course, assignment: str) -> str:
    masters = course.masters(assignment)
    released = [read_notebook(path) for path in course.notebooks("release", assignment)]
    if not masters:  # it was renamed or removed after its release, which is all that is left
        stamped = [nb.metadata.get(STAMP, {}).get("edition") for nb in released]
        return stamped[0] or short_digest(list(map(notebook_digest, released)))
    parts = {
        path.name: notebook_digest(filled_master(course, path, read_notebook(path)))
        for path in masters
    }
    settings = course.config.IncludeHeaderFooter
    files = [course.root / settings[key] for key in ("header", "footer") if settings.get(key)]
    files += declaration_files(course, assignment)
    parts |= {f"../{path.name}": content_digest(path) for path in files}
    for path in variant_files(course, assignment).values():
        parts[f"../variants/{path.name}"] = content_digest(path) if path.exists() else "not drawn"
    for name, path in course.supporting_files(assignment).items():
        parts[name.as_posix()] = content_digest(path)
    return short_digest(parts)


def declaration_files(course: Course, assignment: str) -> list[Path]:
    cells = [cell for path in course.masters(assignment) for cell in read_notebook(path).cells]
    names = checked_exercises(cells)
    return sorted(declarations(course.root).files_behind(names)) if names else []


def variant_files(course: Course, assignment: str) -> dict[str, Path]:
    """By exercise. One that is not released yet has none there."""
    cells = [cell for path in course.masters(assignment) for cell in read_notebook(path).cells]
    names = varied_exercises(declarations(course.root), cells) if checked_exercises(cells) else []
    return {name: file_of(course.variants_folder, name) for name in names}


def stamp(course: Course, assignment: str, notebook: NotebookNode) -> dict[str, object]:
    """For a notebook that is being released, while it still has its hidden tests."""
    checksums = {
        grade_id(c): c.metadata.nbgrader.get("checksum") for c in notebook.cells if grade_id(c)
    }
    return {"format": FORMAT, "edition": edition(course, assignment), "cells": _digest(checksums)}


def current_edition(course: Course, assignment: str) -> str | None:
    """The edition, if the release and the gradebook's copy of it are both up to date."""
    now = edition(course, assignment)
    with course.reading() as db:
        stored = stored_cells(db, assignment)
    for path in course.released(assignment):
        notebook = read_notebook(path)
        if not _is_stored(notebook, stored.get(path.stem)):
            return None  # an older gradebook was restored, or a release broke off
        if not _is_from(notebook, now, course, course.folder("source", assignment) / path.name):
            return None
    return now


def _is_from(released: NotebookNode, now: str, course: Course, master: Path) -> bool:
    stamped, assignment = released.metadata.get(STAMP), master.parent.name
    if not stamped or not course.masters(assignment):
        return True  # in another nbgrader course, what is released is nbgrader's business
    if stamped["format"] == 1:  # which knew only the master's file
        is_same = master.exists() and hashlib.sha256(master.read_bytes()).hexdigest()
        return is_same == stamped["master"] and not declaration_files(course, assignment)
    return stamped.get("edition") == now


def _is_stored(released: NotebookNode, stored: Mapping[str, StoredCell] | None) -> bool:
    if stored is None:
        return False
    if digest := released.metadata.get(STAMP, {}).get("cells"):
        return digest == _digest({name: cell.checksum for name, cell in stored.items()})
    points = {name: cell.points for name, cell in stored.items() if cell.points is not None}
    return points == {c.grade_id: c.max_points for c in graded_cells("", released.cells)}


def _digest(checksums: Mapping[str, str | None]) -> str:
    return short_digest({name: checksum for name, checksum in checksums.items() if checksum})
