"""Record each submission's outcome, in an order that is safe to interrupt at any moment.

Its files are written first. Its points and its result then go in as one transaction.
"""

import errno
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from autograde.course.cells import answer_digests, is_same_answer
from autograde.course.directory import Course
from autograde.course.edition import FORMAT, STAMP
from autograde.errors import DISK_FULL, Ungradable, UserError
from autograde.files import write_whole
from autograde.gradebook.penalties import late_policy
from autograde.gradebook.results import Result, read_results
from autograde.gradebook.sheets import Sheet, read_sheets
from autograde.gradebook.status import Status
from autograde.gradebook.store import Store
from autograde.grading.changes import Score, describe_change, score_of
from autograde.grading.own_numbers import login_notes, own_numbers_in
from autograde.grading.scoring import Scored
from autograde.grading.standing import is_untouched
from autograde.grading.submission import Submission
from autograde.grading.unrecorded import Evidence
from autograde.pages.defuse import defuse
from autograde.sandbox.session import copy_files

# Written last in an autograded folder, to say what it is of. It goes when nbgrader grades again.
SEAL = ".mlcourse"
RETRIED = (Status.UNGRADED, Status.CHECKER_FAULT, Status.TOO_SLOW)


class Recorder:
    def __init__(self, course: Course, store: Store, edition: str, run_digest: str) -> None:
        self.course, self.store = course, store
        self._blank = Result(Status.UNGRADED, edition=edition, run_digest=run_digest)
        self._policy = late_policy(course.config)
        self._evidence = Evidence(course, store.assignment)
        # As they were before this run.
        self._results = read_results(store.db, store.assignment)
        self._sheets = read_sheets(store.db, store.assignment)

    def is_current(self, student: str, submission_digest: str) -> bool:
        result, sheet = self._results.get(student), self._sheets.get(student)
        now = _inputs(replace(self._blank, submission_digest=submission_digest))
        if result is None or _inputs(result) != now:
            return False
        if result.status != Status.GRADED:
            return result.status not in RETRIED and not (sheet and sheet.has_points)
        seal = self._folder(student) / SEAL
        return is_untouched(result, sheet) and seal.exists() and seal.read_text() == now

    def graded(
        self, student: str, submission_digest: str, submission: Submission, scored: list[Scored]
    ) -> Result:
        digests = {
            key: digest
            for one in scored
            for key, digest in answer_digests(one.name, one.notebook.cells).items()
        }
        own = {k: v for one in scored for k, v in own_numbers_in(one.name, one.notebook).items()}
        before = self._answers_before(student)
        changed = {
            key for key, now in digests.items() if not is_same_answer(before.get(key, now), now)
        }
        inputs = replace(self._blank, submission_digest=submission_digest)
        self._write_files(student, submission, scored, _inputs(inputs))

        points = {f"{s.name}/{cell}": value for s in scored for cell, value in s.points.items()}
        automatic = self.store.save_points(student, points, changed)
        # A doubt is raised in formgrader once, so that a flag which a marker has cleared stays so.
        old = self._results.get(student, self._blank)
        is_same = (old.submission_digest, old.notes) == (submission_digest, submission.notes)
        notes = [*submission.notes, *login_notes(student, own)]
        flag = None if is_same else any(note.doubtful for note in notes)
        blank = {f"{s.name}/{cell}" for s in scored for cell in s.blank}
        self.store.save_details(student, submission.timestamp, blank, flag)
        result = replace(
            inputs,
            status=Status.GRADED,
            notes=submission.notes,
            repairs=[note.text for work in submission.notebooks for note in work.notes],
            verdicts={f"{s.name}/{id}": why for s in scored for id, why in s.verdicts.items()},
            answer_digests=digests,
            own_numbers=own,
            automatic=automatic,
            submitted_at=str(submission.timestamp),
        )
        self.store.commit(student, result)
        return result

    def failed(self, student: str, submission_digest: str, failure: Ungradable) -> Result:
        result = replace(
            self._blank,
            status=failure.status,
            cause=failure.cause,
            submission_digest=submission_digest,
            answer_digests=self._answers_before(student),
        )
        self.store.withdraw(student)
        self.store.commit(student, result)
        shutil.rmtree(self._folder(student), ignore_errors=True)  # it is of other work
        return result

    def change(self, student: str, result: Result) -> str | None:
        """How the result that was just recorded differs from what the student had."""
        if (
            before := self._score(student, self._results.get(student), self._sheets.get(student))
        ) is None:
            return None
        sheet = read_sheets(self.store.db, self.store.assignment, student).get(student)
        return describe_change(before, self._score(student, result, sheet))

    def finish(self, has_recorded: bool) -> None:
        self.store.save_penalties(self._policy, None if has_recorded else self._sheets)

    def _score(self, student: str, result: Result | None, sheet: Sheet | None) -> Score | None:
        return score_of(result, sheet, self._policy.penalty(student, sheet) if sheet else 0.0)

    def _answers_before(self, student: str) -> dict[str, str]:
        if student in self._results:
            return self._results[student].answer_digests
        return self._evidence.answer_digests(student) if student in self._sheets else {}

    def _write_files(
        self, student: str, submission: Submission, scored: list[Scored], seal: str
    ) -> None:
        folder = self._folder(student)
        shutil.rmtree(folder, ignore_errors=True)
        with _noticing_a_full_disk():
            copy_files(submission.files, folder)
            for one in scored:
                defuse(one.notebook)
                # It is no evidence by itself, as when an older gradebook has been restored.
                one.notebook.metadata[STAMP] = {"format": FORMAT, "graded": "see the gradebook"}
                write_whole(folder / f"{one.name}.ipynb", json.dumps(one.notebook).encode())
            (folder / SEAL).write_text(seal)

    def _folder(self, student: str) -> Path:
        return self.course.folder("autograded", self.store.assignment, student)


def _inputs(result: Result) -> str:
    return f"{result.submission_digest} {result.edition} {result.run_digest}"


@contextmanager
def _noticing_a_full_disk() -> Iterator[None]:
    """It would fail every later submission too, so it stops the run."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise UserError(DISK_FULL) from None
        raise
