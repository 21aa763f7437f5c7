"""Where each student stands on an assignment: the gradebook's scores, if they are still true.

Reports, feedback and exports all read this, so they cannot disagree. It writes nothing.
"""

from dataclasses import dataclass, field
from datetime import timedelta

from autograde.course.cells import GradedCell, by_exercise, graded_cells, read_notebook
from autograde.course.directory import Course
from autograde.files import digest_of
from autograde.gradebook.own_numbers import OwnNumbers
from autograde.gradebook.penalties import LatePolicy, late_policy
from autograde.gradebook.results import Result, read_results
from autograde.gradebook.sheets import Sheet, read_sheets
from autograde.gradebook.status import Status
from autograde.gradebook.students import Student, read_students
from autograde.grading.own_numbers import login_notes
from autograde.grading.unrecorded import Evidence
from autograde.repair.note import Note
from coursekit.checks.verdict import Verdict


@dataclass(frozen=True)
class CellScore:
    cell: GradedCell
    points: float
    needs_marking: bool
    verdict: Verdict
    comment: str  # the marker's
    own_numbers: OwnNumbers | None = None
    automatic: float | None = None  # the points that grading gave, whether or not they count
    mark: float | None = None  # a person's, in their place

    @property
    def is_overridden(self) -> bool:
        """Whether a person has changed the points that a test gave."""
        return not self.cell.by_hand and self.automatic not in (None, self.points)


@dataclass(frozen=True)
class Standing:
    student: Student
    status: Status
    cause: str = ""
    exercises: dict[str, CellScore] = field(default_factory=dict)  # empty unless graded
    notes: list[Note] = field(default_factory=list)
    days_late: float = 0.0
    penalty: float = 0.0
    repairs: list[str] = field(default_factory=list)  # those notes that the student may be told

    @property
    def score(self) -> float | None:
        """After any late penalty. Work that is not graded has no score, which is not a 0."""
        if self.status != Status.GRADED:
            return None
        return round(sum(score.points for score in self.exercises.values()) - self.penalty, 4)

    @property
    def logins(self) -> set[str]:
        """Those that were typed in the work, which is as a rule one."""
        return {s.own_numbers.login for s in self.exercises.values() if s.own_numbers} - {""}

    @property
    def unmarked(self) -> list[str]:
        return [name for name, score in self.exercises.items() if score.needs_marking]


def standings(course: Course, assignment: str) -> list[Standing]:
    """One for each student that the gradebook knows or who has submitted, in order of id."""
    cells, policy = released_exercises(course, assignment), late_policy(course.config)
    with course.reading() as db:
        students, sheets = read_students(db), read_sheets(db, assignment)
        results = read_results(db, assignment)
    evidence, submitters = Evidence(course, assignment), set(course.submitters(assignment))
    found = []
    for id in sorted(students.keys() | submitters):
        student, sheet = students.get(id, Student(id)), sheets.get(id)
        digest = digest_of(course.folder("submitted", assignment, id)) if id in submitters else None
        recorded = results.get(id) or evidence.version_1(id, sheet)
        result = _still_true(recorded, id, digest, sheet, evidence)
        if sheet and result.status == Status.GRADED:
            found.append(_graded(student, sheet, result, cells, policy))
        else:
            found.append(Standing(student, result.status, result.cause))
    return found


def released_exercises(course: Course, assignment: str) -> dict[str, GradedCell]:
    """The released cells that carry points, in order, by the name of their exercise."""
    paths = course.released(assignment)
    return by_exercise([c for p in paths for c in graded_cells(p.stem, read_notebook(p).cells)])


def is_untouched(result: Result, sheet: Sheet | None) -> bool:
    """Whether the gradebook still holds what grading wrote in it."""
    now = sheet and (sheet.automatic, str(sheet.submitted_at))
    return now == (result.automatic, result.submitted_at)


def _still_true(
    result: Result | None, student: str, digest: str | None, sheet: Sheet | None, evidence: Evidence
) -> Result:
    """The result if it still holds, or else why not. `digest` is of the present submission."""

    def stale(cause: str) -> Result:
        return Result(Status.UNGRADED, f"{cause}; run `mlcourse grade {evidence.name}`.")

    if digest is None and not (sheet and sheet.has_points):
        return Result(Status.MISSING, "Nothing was submitted.")
    if result and digest in (None, result.submission_digest):
        if result.status not in (Status.GRADED, Status.UNGRADED):
            return result
        if result.edition == evidence.edition:
            overwritten = stale("nbgrader has written other points or another time over ours")
            return result if is_untouched(result, sheet) else overwritten
    # What is left has a score only if `nbgrader autograde` has given it a true one.
    if sheet is None:
        return stale("The submission has not been graded yet")
    if evidence.edition and evidence.is_current(student, sheet):
        if digest is None or evidence.is_faithful(student, sheet):
            return Result(Status.GRADED, own_numbers=result.own_numbers if result else {})
        return stale("The submission has changed, or nbgrader graded it without needed repairs")
    has_changed = result and result.edition == evidence.edition
    return stale(f"The {'submission' if has_changed else 'assignment'} has changed since grading")


def _graded(
    student: Student, sheet: Sheet, result: Result, cells: dict[str, GradedCell], policy: LatePolicy
) -> Standing:
    exercises, notes = {}, [*result.notes, *login_notes(student.id, result.own_numbers)]
    for name, cell in cells.items():
        entry = sheet.entries[cell.key]
        comments = (sheet.comments.get(f"{cell.notebook}/{id}") for id in cell.answers)
        exercises[name] = CellScore(
            cell,
            entry.points,
            entry.needs_marking,
            result.verdicts.get(cell.key, Verdict(1.0)),
            "\n\n".join(filter(None, comments)),
            result.own_numbers.get(cell.key),
            automatic=entry.automatic,
            mark=entry.mark,
        )
        if entry.mark is not None and not 0 <= entry.mark <= cell.max_points:
            text = (
                f"`{name}` is marked {entry.mark:g}, but is worth 0 to {cell.max_points:g} points."
            )
            notes.append(Note(text, doubtful=True))
    days_late, penalty = sheet.late_by / timedelta(days=1), policy.penalty(student.id, sheet)
    repairs = [n.text for n in result.notes if not n.doubtful or n.text in result.repairs]
    return Standing(student, Status.GRADED, "", exercises, notes, days_late, penalty, repairs)
