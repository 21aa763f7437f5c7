"""Record each submission's outcome, in an order that is safe to interrupt at any moment."""

import dataclasses
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbgrader import utils

from autograde.course.directory import Course
from autograde.errors import Ungradable
from autograde.files import write_whole
from autograde.gradebook.results import RESULT_FILE, Result, read_result, write_result
from autograde.gradebook.store import Store
from autograde.grading.scoring import Scored, digest
from autograde.grading.submission import Submission
from autograde.pages.defuse import defuse
from autograde.sandbox.session import copy_files

RETRIED = ("interrupted", "checker-fault", "too-slow")
INTERRUPTED = {"status": "interrupted", "cause": "Grading was interrupted; run it again."}


@dataclass(frozen=True)
class Recorder:
    course: Course
    assignment: str
    tests_digest: str
    store: Store

    def is_current(self, student: str, submission_digest: str) -> bool:
        result = self._previous(student)
        digests = (result.submission_digest, result.tests_digest)
        return (
            digests == (submission_digest, self.tests_digest)
            and result.status not in RETRIED
            and (result.status == "graded") == (student in self.store.submissions)
        )

    def graded(
        self, student: str, submission_digest: str, submission: Submission, scored: list[Scored]
    ) -> Result:
        previous = self._previous(student)
        digests = {f"{s.name}/{cell}": value for s in scored for cell, value in s.digests.items()}
        before = previous.answer_digests or self._digests_from_notebooks(student)
        changed = {key for key in digests if before.get(key, digests[key]) != digests[key]}
        is_new = submission_digest != previous.submission_digest or previous.status != "graded"
        flag = any(repair.doubtful for repair in submission.repairs) if is_new else None
        self.store.save(student, submission.timestamp, scored, previous, changed, flag)

        folder = self._begin(student, dataclasses.replace(previous, answer_digests=before))
        copy_files(submission.files, folder)
        for notebook in scored:
            defuse(notebook.notebook)
            write_whole(folder / f"{notebook.name}.ipynb", json.dumps(notebook.notebook).encode())
        findings = {f"{s.name}/{cell}": value for s in scored for cell, value in s.findings.items()}
        result = Result(
            "graded",
            "",
            submission_digest,
            self.tests_digest,
            submission.repairs,
            findings,
            digests,
        )
        return self._finish(folder, result)

    def failed(self, student: str, submission_digest: str, failure: Ungradable) -> Result:
        previous = self._previous(student)
        marks, extension = self.store.withdraw(student, previous)
        result = Result(
            failure.status,
            failure.cause,
            submission_digest,
            self.tests_digest,
            answer_digests=previous.answer_digests or self._digests_from_notebooks(student),
            held_marks=marks,
            held_extension_seconds=extension,
        )
        return self._finish(self._begin(student, result), result)

    def _begin(self, student: str, kept: Result) -> Path:
        """From here until `_finish`, the student has no score, and the next run starts again."""
        folder = self._folder(student)
        write_result(folder, dataclasses.replace(kept, **INTERRUPTED))  # type: ignore[arg-type]
        for path in folder.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            elif path.name != RESULT_FILE:
                path.unlink()
        return folder

    def _finish(self, folder: Path, result: Result) -> Result:
        self.store.db.commit()
        write_result(folder, result)
        return result

    def _folder(self, student: str) -> Path:
        return self.course.folder("autograded", self.assignment, student)

    def _previous(self, student: str) -> Result:
        return read_result(self._folder(student)) or Result("ungraded")

    def _digests_from_notebooks(self, student: str) -> dict[str, str]:
        """For work that `nbgrader autograde` graded, which keeps no result."""
        return {
            f"{path.stem}/{cell.metadata.nbgrader.grade_id}": digest([cell])
            for path in self._folder(student).glob("*.ipynb")
            if student in self.store.submissions and path.stem in self.store.notebooks
            for cell in nbformat.read(path, as_version=4).cells
            if utils.is_grade(cell) and utils.is_solution(cell)
        }
