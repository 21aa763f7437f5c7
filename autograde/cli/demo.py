"""`mlcourse demo`: an instructor's week, on a simulated class, told in one screen."""

import shutil
import textwrap
from collections import Counter
from pathlib import Path

from autograde.cli import console
from autograde.course.create import init_course
from autograde.course.directory import Course, open_course
from autograde.course.release import release
from autograde.errors import NoSandbox, UserError
from autograde.gradebook.status import Status
from autograde.grading.batch import grade
from autograde.lms.collect import collect
from autograde.lms.export import export
from autograde.lms.extend import extend
from autograde.lms.totals import Rule
from autograde.marking.intake import take_marks
from autograde.marking.pages import write_pages
from autograde.pages.feedback import write_feedback
from autograde.pages.feedback_zip import pack_feedback
from autograde.pages.report import make_report, write_report
from autograde.sandbox.launcher import Launcher
from autograde.simulate.canvas import write_class
from autograde.simulate.lateness import give_late_times, with_deadline
from autograde.simulate.marker import write_marks

ASSIGNMENT, STUDENTS, MARKERS = "ps1", 60, 3
MARKER = ".mlcourse-demo"  # only a folder that has it is ever replaced
WIDTH, MARGIN = 80, 10


def run_demo(folder: Path, launcher: Launcher) -> None:
    _clear(folder)
    init_course(folder)
    (folder / MARKER).touch()
    release(open_course(folder), ASSIGNMENT)
    course = with_deadline(folder, ASSIGNMENT)
    console.say(f"One week of {ASSIGNMENT} with a simulated class, command by command:")
    late = _collect(course)
    _grade(course, launcher)
    left_to_mark = _mark(course)
    _extend(course, late[:1])
    report = _report(course)
    page = _hand_back(course)
    print("\nWhere to look next:")
    for what, path in (
        ("the class report", report),
        ("a feedback page", page),
        ("mark some yourself", left_to_mark),
    ):
        print(f"  {what:20}{folder / path.relative_to(course.root)}")
    print(f"  {'the lessons':20}run `mlcourse lab`")


def _tell(command: str, text: str) -> None:
    for line in textwrap.wrap(text, WIDTH - MARGIN, break_on_hyphens=False):
        print(command.ljust(MARGIN) + line)
        command = ""


def _collect(course: Course) -> list[str]:
    """Returns who was late."""
    download, roster = course.root / "canvas_download.zip", course.root / "canvas_roster.csv"
    write_class(course, ASSIGNMENT, STUDENTS, download, roster)
    found = collect(course, ASSIGNMENT, download, roster)
    give_late_times(course, ASSIGNMENT, found.late)
    _tell(
        "collect",
        f"{len(found.students)} submissions from {found.lms}, {len(found.late)} of them late; "
        f"{len(found.not_submitted)} not handed in.",
    )
    return found.late


def _grade(course: Course, launcher: Launcher) -> None:
    with console.progress_bar("Grading", transient=True) as progress:
        try:
            batch = grade(course, ASSIGNMENT, launcher, progress=progress)
        except NoSandbox:
            console.say("Notice: this system has no sandbox, so the simulated class runs without.")
            batch = grade(course, ASSIGNMENT, launcher, sandbox=False, progress=progress)
    graded = Counter(result.status for result in batch.results.values())[Status.GRADED]
    repaired = sum(bool(result.repairs) for result in batch.results.values())
    _tell(
        "grade",
        f"Graded {graded}; {repaired} of them needed repairs. {len(batch.results) - graded} had no "
        "readable notebook, and get no score instead of a 0.",
    )


def _mark(course: Course) -> Path:
    """Returns the page that is left for the reader."""
    pages = write_pages(course, ASSIGNMENT, MARKERS).pages
    *done, left = pages
    applied = take_marks(course, ASSIGNMENT, list(map(write_marks, done))).applied
    _tell(
        "mark",
        f"{sum(pages.values())} written answers went to {len(pages)} markers' pages. Simulated "
        f"markers sent back {applied} marks, and the last {pages[left]} answers are left for you.",
    )
    return left


def _extend(course: Course, students: list[str]) -> None:
    for student in students:
        before, now = extend(course, ASSIGNMENT, student, days=2).effects[ASSIGNMENT]
        change = f"from {before.score:g} to {now.score:g} points"
        _tell("extend", f"{student} got 2 days more, and went {change}.")


def _report(course: Course) -> Path:
    report = make_report(course, ASSIGNMENT)
    _tell(
        "report",
        f"The median is {report.median:g} of {report.most:g}; {len(report.doubtful)} flagged for a "
        "look. To teach again:",
    )
    for row in report.mistakes()[:2]:
        said = textwrap.shorten(row.in_words.replace("`", ""), 90, placeholder="...")
        _tell("", f'{row.count} students on "{row.heading.title}" were told: {said}')
    return write_report(course, report)


def _hand_back(course: Course) -> Path:
    """Returns a feedback page."""
    pages = write_feedback(course, ASSIGNMENT)
    parcels = pack_feedback(course, ASSIGNMENT, course.root / "feedback.zip").parcels
    _tell("feedback", "; ".join(f"{one.path.name} has {one.contents}" for one in parcels) + ".")
    for name, (text, _) in {
        "grades.csv": export(course, "csv"),
        "canvas_grades.csv": export(course, "canvas"),
        "term_totals.csv": export(course, "csv", total=Rule(), missing_as_zero=True),
    }.items():
        (course.root / name).write_text(text, encoding="utf-8", newline="")
    _tell(
        "export",
        "grades.csv, canvas_grades.csv and term_totals.csv, in which a student's total waits "
        "until their work is marked.",
    )
    return pages[2]


def _clear(folder: Path) -> None:
    if not (folder / MARKER).exists():
        return
    course = open_course(folder)
    collected = {s for name in course.assignments() for s in course.submitters(name)}
    if collected - {f"student-{number:03}" for number in range(1, STUDENTS + 1)}:
        raise UserError(f"{folder} now holds other students' work; name a new folder.")
    shutil.rmtree(folder)
