"""Scores that have no result in the gradebook: release 1.0's, and `nbgrader autograde`'s.

Each is believed only if its autograded notebook shows that it is of the present tests.
"""

import functools
from dataclasses import dataclass, replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import utils

from autograde.course.cells import answer_digests, grade_id
from autograde.course.directory import Course
from autograde.course.edition import STAMP, current_edition, declaration_files
from autograde.course.kit_cell import drop_kit
from autograde.errors import Ungradable
from autograde.files import is_clutter
from autograde.gradebook.cells import StoredCell, stored_cells
from autograde.gradebook.results import Result, read_results
from autograde.gradebook.sheets import Sheet, read_sheets
from autograde.gradebook.status import Status
from autograde.gradebook.store import Store
from autograde.gradebook.version_1 import read_result_file
from autograde.grading.assignment import Assignment, limits_of, load_assignment, overwriting_files
from autograde.grading.submission import read_submission
from autograde.nbgrader_setup import VERSION_1_RESULT
from autograde.pages.defuse import defuse


@dataclass
class Evidence:
    """What the autograded/ folder shows about one assignment."""

    course: Course
    name: str

    @functools.cached_property
    def edition(self) -> str | None:
        return current_edition(self.course, self.name)

    def version_1(self, student: str, sheet: Sheet | None) -> Result | None:
        """From the file that release 1.0 kept beside the autograded notebooks."""
        path = self.course.folder("autograded", self.name, student) / VERSION_1_RESULT
        if not path.exists():
            return None
        result, _, _ = read_result_file(path)
        if sheet and result.status == Status.GRADED and self.is_current(student, sheet):
            facts = {"automatic": sheet.automatic, "submitted_at": str(sheet.submitted_at)}
            return replace(result, edition=self.edition or "", **facts)  # type: ignore[arg-type]
        return result

    def is_current(self, student: str, sheet: Sheet) -> bool:
        """Whether the present tests gave the points that the gradebook has."""
        notebooks = self._autograded(student)
        folder = self.course.folder("autograded", self.name, student)
        return (
            notebooks.keys() == self._stored.keys()
            and all(self._has_present_tests(*named, sheet) for named in notebooks.items())
            and all(_same(folder / name, path) for name, path in self._overwritten.items())
        )

    def is_faithful(self, student: str, sheet: Sheet) -> bool:
        """Whether nbgrader ran the present submission, and that needed none of our repairs."""
        folder = self.course.folder("submitted", self.name, student)
        graded = self.course.folder("autograded", self.name, student)
        try:
            work = read_submission(
                folder, self._assignment, limits_of(self.course, self._assignment)
            )
            sent = {name: _read(folder / f"{name}.ipynb") for name in self._stored}
        except (Ungradable, OSError, ValueError):
            return False
        for notebook in sent.values():
            drop_kit(notebook)
        own_files = {
            name: path for name, path in work.files.items() if name not in self._overwritten
        }
        return (
            not work.notes
            and work.timestamp == sheet.submitted_at
            and all(_same(graded / name, path) for name, path in own_files.items())
            and all(
                _written(sent[name]) == _written(ran)
                or _written(_defused(sent[name])) == _written(ran)
                for name, ran in self._autograded(student).items()
            )
        )

    def answer_digests(self, student: str) -> dict[str, str]:
        named = self._autograded(student).items()
        return {k: v for name, nb in named for k, v in answer_digests(name, nb.cells).items()}

    def _has_present_tests(self, name: str, notebook: NotebookNode, sheet: Sheet) -> bool:
        stamped = notebook.metadata.get(STAMP, {}).get("graded")
        if stamped != self.edition and (stamped or self._has_own_declarations):
            return False
        stored = self._stored[name]
        cells = {grade_id(cell): cell for cell in notebook.cells if grade_id(cell) in stored}
        tests = [
            id for id, cell in cells.items() if utils.is_grade(cell) and not utils.is_solution(cell)
        ]
        return (
            all(id in cells for id in stored if stored[id].points is not None)
            and all(
                cells[id].metadata.nbgrader.get("checksum") == stored[id].checksum for id in cells
            )
            and all(_points(cells[id]) == sheet.automatic.get(f"{name}/{id}") for id in tests)
        )

    def _autograded(self, student: str) -> dict[str, NotebookNode]:
        paths = self.course.notebooks("autograded", self.name, student)
        try:
            return {path.stem: _read(path) for path in paths if path.stem in self._stored}
        except ValueError:
            return {}

    @functools.cached_property
    def _stored(self) -> dict[str, dict[str, StoredCell]]:
        with self.course.reading() as db:
            return stored_cells(db, self.name)

    @functools.cached_property
    def _assignment(self) -> Assignment:
        return load_assignment(self.course, self.name)

    @functools.cached_property
    def _overwritten(self) -> dict[Path, Path]:
        files = overwriting_files(self.course, self.name).items()
        return {name: path for name, path in files if not is_clutter(name.parts)}  # as 1.0 copied

    @functools.cached_property
    def _has_own_declarations(self) -> bool:
        return bool(declaration_files(self.course, self.name))


def adopt_version_1(course: Course) -> None:
    """Move what release 1.0 kept in autograded/, where nbgrader deletes it, into the gradebook.

    That includes the marks and the extension of any submission that could not be graded.
    """
    for name in course.assignments("release"):
        folders = {s: course.folder("autograded", name, s) for s in course.submitters(name)}
        paths = {
            s: f / VERSION_1_RESULT for s, f in folders.items() if (f / VERSION_1_RESULT).exists()
        }
        if not paths:
            continue
        evidence = Evidence(course, name)
        with course.reading() as db:
            recorded, sheets = read_results(db, name), read_sheets(db, name)
            waiting = paths.keys() - recorded.keys() if stored_cells(db, name) else ()
        results = {student: evidence.version_1(student, sheets.get(student)) for student in waiting}
        if not results:
            continue
        with course.gradebook() as gradebook:
            store = Store(gradebook, name)
            for student, result in results.items():
                _, marks, extension = read_result_file(paths[student])
                if marks or extension:
                    store.restore(student, marks, extension)
                assert result
                store.commit(student, result)


def _read(path: Path) -> NotebookNode:
    """Without nbformat's validation, which takes ten times as long as the rest."""
    return nbformat.v4.reads(path.read_text(encoding="utf-8"))


def _points(test: NotebookNode) -> float | None:
    try:
        return utils.determine_grade(test)[0]
    except (ValueError, KeyError):
        return None


def _written(notebook: NotebookNode) -> list[str]:
    """What of a notebook is the student's own."""
    own = (cell for cell in notebook.cells if not utils.is_locked(cell))
    return [cell.source for cell in own if cell.cell_type == "code" or utils.is_solution(cell)]


def _defused(notebook: NotebookNode) -> NotebookNode:
    defuse(notebook)
    return notebook


def _same(copy: Path, original: Path) -> bool:
    return copy.is_file() and copy.read_bytes() == original.read_bytes()
