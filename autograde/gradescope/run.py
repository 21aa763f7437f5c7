"""Grade the one submission in Gradescope's folder, which is `root` here.

It is graded twice. The first run has only what the hand-out has, and is over before any hidden case
leaves this process. So whatever a notebook does with one, it cannot change what is shown at once.
"""

import json
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograde.course.declarations import declarations
from autograde.course.directory import Course
from autograde.course.variants import course_check
from autograde.errors import Ungradable, UserError
from autograde.files import write_whole
from autograde.gradebook.status import Status
from autograde.gradescope.manifest import Manifest, read_manifest
from autograde.gradescope.results import UNFINISHED, Findings, Json, results, without_a_score
from autograde.grading.assignment import Assignment, assemble
from autograde.grading.batch import failed_by_model_answers
from autograde.grading.examine import examine
from autograde.grading.own_numbers import login_notes, own_numbers_in
from autograde.grading.submission import read_submission
from autograde.grading.workers import Workers
from autograde.repair.template import Slot
from autograde.sandbox.launcher import Launcher
from autograde.sandbox.limits import Limits
from autograde.sandbox.session import Runner
from autograde.sandbox.ways import choose_way
from coursekit.checks.records import encode

PRIVATE = ("source", "results", "submission_metadata.json")
FAULT = (
    "The autograder had a fault of its own, which is not your doing. This 0 is no judgement of "
    "your answers. Please tell your instructor."
)


def grade_submission(root: Path) -> None:
    """Results are written at each stage, since the next may run out of time or memory."""

    def publish(page: Json) -> None:
        write_whole(root / "results/results.json", json.dumps(page, indent=1).encode())

    with _opened(root) as (manifest, course, assignment, workers):
        visible = _or_cause(lambda: _findings(root, as_handed_out(course, assignment), workers))
        if isinstance(visible, str):
            return publish(without_a_score(visible))
        publish(results(manifest.exercises, visible, UNFINISHED))
        full = _or_cause(lambda: _findings(root, assignment, workers))
        publish(results(manifest.exercises, visible, full))


def try_model_answers(root: Path) -> None:
    """While the autograder is built, where the instructor sees a failure before any student."""
    with _opened(root) as (_, course, assignment, workers):
        if failed := failed_by_model_answers(course, assignment, workers):
            raise UserError(
                f"The model answers fail {', '.join(failed)} here; if they need another library or "
                "more memory, write the bundle again with --requirements or c.Limits.memory_mb."
            )
    print("The model answers pass every test.")


@contextmanager
def _opened(root: Path) -> Iterator[tuple[Manifest, Course, Assignment, Workers]]:
    with Launcher() as launcher:
        manifest = read_manifest(root / "source")
        config = Config()
        config.CourseDirectory.update(root=str(root / "source/course"), ignore=[])
        config.Autograde.exclude_overwriting = {manifest.assignment: manifest.students_own}
        course = Course(config, CourseDirectory(config=config))
        assignment = assemble(course, manifest.assignment, manifest.cells)
        way = choose_way(root / name for name in PRIVATE)
        print(f"Students' code is confined by {way}.", flush=True)
        runner = Runner(launcher, Limits(**manifest.limits), way)
        with closing(Workers(runner, course.root, manifest.ignored_stderr)) as workers:
            yield manifest, course, assignment, workers


def as_handed_out(course: Course, assignment: Assignment) -> Assignment:
    """Without hidden tests, and with checks that are made without the secret."""
    declared = declarations(course.root)

    def visible(slot: Slot) -> Slot:
        check = slot.check and course_check(declared, slot.check.name, course.variants_folder, None)
        probes = tuple(map(encode, check.requests())) if check else ()
        return replace(slot, source=slot.released.source, check=check, probes=probes)

    templates = (replace(t, slots=tuple(map(visible, t.slots))) for t in assignment.templates)
    return replace(assignment, templates=tuple(templates))


def _findings(root: Path, assignment: Assignment, workers: Workers) -> Findings:
    examined = examine(read_submission(root / "submission", assignment, workers.limits), workers)
    scored = examined.scored
    # There is no gradebook here, and so no id for which an answer without a login could be right.
    own = {
        key: replace(numbers, right_for=[])
        for one in scored
        for key, numbers in own_numbers_in(one.name, one.notebook).items()
    }
    return Findings(
        {f"{one.name}/{id}": points for one in scored for id, points in one.points.items()},
        {f"{one.name}/{id}": verdict for one in scored for id, verdict in one.verdicts.items()},
        [*examined.notes, *login_notes("", own)],
    )


def _or_cause(find: Callable[[], Findings]) -> Findings | str:
    """Only the instructor sees what is printed."""
    try:
        return find()
    except Exception as error:
        if isinstance(error, Ungradable) and error.status != Status.CHECKER_FAULT:
            return f"This submission could not be graded. {error.cause}"
        traceback.print_exc()
        return FAULT
