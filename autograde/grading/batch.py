"""Grade a whole class. Threads run and score; reading and recording stay on the calling one."""

import fnmatch
import gc
import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace

from autograde.course.directory import Course
from autograde.course.edition import edition
from autograde.course.release import release_if_stale
from autograde.errors import Ungradable, UserError
from autograde.files import digest_of
from autograde.gradebook.connection import DatabaseError
from autograde.gradebook.results import Result
from autograde.gradebook.status import Status
from autograde.gradebook.store import Store
from autograde.grading.assignment import Assignment, limits_of, load_assignment, run_digest
from autograde.grading.examine import Examined, examine, examine_master
from autograde.grading.recorder import Recorder
from autograde.grading.scoring import Scored
from autograde.grading.settings import ignored_stderr, not_honoured
from autograde.grading.submission import Submission, read_submission
from autograde.grading.unrecorded import adopt_version_1
from autograde.grading.workers import Workers
from autograde.lms.extend import apply_extensions
from autograde.repair.note import Note
from autograde.sandbox.launcher import Launcher
from autograde.sandbox.session import Runner
from autograde.sandbox.ways import Way, choose_way


@dataclass
class Batch:
    results: dict[str, Result] = field(default_factory=dict)
    changes: dict[str, str] = field(default_factory=dict)  # to the scores that students had
    unchanged: int = 0
    released_again: bool = False
    sandbox: Way | None = None
    suspect_tests: list[str] = field(default_factory=list)  # which the model answers fail
    ignored_settings: list[str] = field(default_factory=list)  # of nbgrader's


def grade(
    course: Course,
    name: str,
    launcher: Launcher,
    *,
    jobs: int | None = None,
    force: bool = False,
    sandbox: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
    announce: Callable[[str, str], None] = lambda student, change: None,
) -> Batch:
    """Each change of score is announced as it is made, so that an interrupted run hides none."""
    course.released(name)
    students = _students(course, name)
    adopt_version_1(course)
    batch = Batch(released_again=release_if_stale(course, name))
    apply_extensions(course, name)
    batch.ignored_settings = not_honoured(course.config)
    inputs = edition(course, name), run_digest(course, name)
    with course.gradebook() as gradebook:
        recorder = Recorder(course, Store(gradebook, name), *inputs)
        digests = {s: digest_of(course.folder("submitted", name, s)) for s in students}
        due = {s: d for s, d in digests.items() if force or not recorder.is_current(s, d)}
        batch.unchanged = len(students) - len(due)
        if due:
            assignment = load_assignment(course, name)
            batch.sandbox = choose_way(course.private_paths(name)) if sandbox else None
            runner = Runner(launcher, limits_of(course, assignment), batch.sandbox)
            workers = Workers(runner, course.root, ignored_stderr(course.config))
            with closing(workers), _uncollected():
                batch.suspect_tests = failed_by_model_answers(course, assignment, workers)
                grader = _Grader(assignment, workers, recorder, due, batch, announce)
                for _ in grader.run(jobs or _default_jobs()):
                    progress(len(batch.results), len(due))
        recorder.finish(has_recorded=bool(due))
    apply_extensions(course, name)  # nbgrader now has rows to keep them in
    return batch


@contextmanager
def _uncollected() -> Iterator[None]:
    """Or each garbage collection would go through all of SymPy, nbgrader and the checks again."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


@dataclass(frozen=True)
class _Grader:
    assignment: Assignment
    runner: Workers
    recorder: Recorder
    digests: dict[str, str]  # of each submission that is to be graded
    batch: Batch
    announce: Callable[[str, str], None]

    def run(self, jobs: int) -> Iterator[None]:
        running: dict[Future[Examined], tuple[str, Submission]] = {}
        waiting = list(reversed(self.digests))
        pool = ThreadPoolExecutor(jobs)
        try:
            while waiting or running:
                while waiting and len(running) < 2 * jobs:  # no more, to keep memory flat
                    with self._containing(student := waiting.pop()):
                        folder = self.recorder.course.folder(
                            "submitted", self.assignment.name, student
                        )
                        work = read_submission(folder, self.assignment, self.runner.limits)
                        running[pool.submit(examine, work, self.runner)] = student, work
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    student, work = running.pop(future)
                    with self._containing(student):
                        self._record(student, work, future.result())
                yield
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _record(self, student: str, work: Submission, examined: Examined) -> None:
        scored, work = examined.scored, replace(work, notes=examined.notes)
        for key in sorted(set(_failed_tests(scored)) & set(self.batch.suspect_tests)):
            work.notes.append(Note(f"`{key}` lost points, but so does the model answer.", True))
        self._tell(student, self.recorder.graded(student, self.digests[student], work, scored))

    def _tell(self, student: str, result: Result) -> None:
        self.batch.results[student] = result
        if change := self.recorder.change(student, result):
            self.batch.changes[student] = change
            self.announce(student, change)

    @contextmanager
    def _containing(self, student: str) -> Iterator[None]:
        """Whatever goes wrong with one submission becomes its status."""
        try:
            yield
            return
        except (UserError, DatabaseError):
            raise
        except Ungradable as error:
            failure = error
        except Exception as error:
            failure = Ungradable(
                Status.CHECKER_FAULT,
                f"The fault is the grader's, not the student's: {error!r:.300}",
            )
        self._tell(student, self.recorder.failed(student, self.digests[student], failure))


def failed_by_model_answers(course: Course, assignment: Assignment, runner: Workers) -> list[str]:
    """A test that needs the network, say, would otherwise give the whole class a silent zero."""
    scored = []
    for template in assignment.templates:
        master = course.folder("source", assignment.name) / f"{template.name}.ipynb"
        if master.exists():
            try:
                files = course.supporting_files(assignment.name)
                scored.append(examine_master(master, template, files, runner))
            except Ungradable as error:
                remedy = "" if error.status == Status.CHECKER_FAULT else "; raise its limit"
                raise UserError(f"The master cannot be run{remedy}. {error}") from None
    return _failed_tests(scored)


def _failed_tests(scored: list[Scored]) -> list[str]:
    return [f"{notebook.name}/{cell}" for notebook in scored for cell in notebook.verdicts]


def _students(course: Course, name: str) -> list[str]:
    excluded = course.directory.student_id_exclude.split(",")
    students = fnmatch.filter(course.submitters(name), course.directory.student_id)
    if not students:
        raise UserError(f"Nobody has submitted {name}; run `mlcourse collect {name} PATH` first.")
    return [student for student in students if student not in excluded]


def _default_jobs() -> int:
    """One more than the cores, since a worker often waits for the grader.

    One process does the judging and writing, and cannot keep more than eight workers busy.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min((cores or 1) + 1, 8)
