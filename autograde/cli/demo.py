"""`mlcourse demo`: an instructor's week, on a simulated class."""

import shutil
from pathlib import Path

from autograde.cli import console
from autograde.cli.marking_commands import show_taken
from autograde.course.create import init_course
from autograde.course.directory import open_course
from autograde.course.release import release
from autograde.errors import NoSandbox, UserError
from autograde.grading.batch import grade
from autograde.lms.collect import collect
from autograde.lms.export import export
from autograde.marking.intake import take_marks
from autograde.marking.pages import write_pages
from autograde.pages.feedback import write_feedback
from autograde.pages.report import make_report, write_report
from autograde.sandbox.launcher import Launcher
from autograde.simulate.canvas import write_class
from autograde.simulate.marker import write_marks

ASSIGNMENT, STUDENTS = "ps1", 60
MARKER = ".mlcourse-demo"  # only a folder that has it is ever replaced


def run_demo(folder: Path, launcher: Launcher) -> None:
    _clear(folder)
    init_course(folder)
    (folder / MARKER).touch()
    course = open_course(folder)
    release(course, ASSIGNMENT)
    download, roster = folder / "canvas_download.zip", folder / "canvas_roster.csv"
    write_class(course, ASSIGNMENT, STUDENTS, download, roster)
    console.say(f"Released {ASSIGNMENT}, and simulated a class of {STUDENTS}.")
    console.show_collected(collect(course, ASSIGNMENT, download, roster))
    with console.progress_bar("Grading") as progress:
        try:
            batch = grade(course, ASSIGNMENT, launcher, progress=progress)
        except NoSandbox:
            console.say("Notice: this system has no sandbox, so the simulated class runs without.")
            batch = grade(course, ASSIGNMENT, launcher, sandbox=False, progress=progress)
    console.show_batch(batch)
    *theirs, yours = write_pages(course, ASSIGNMENT, markers=3).pages
    console.say("Wrote three marking pages. Two simulated markers did theirs, and one is for you.")
    show_taken(take_marks(course, ASSIGNMENT, list(map(write_marks, theirs))))
    pages = write_feedback(course, ASSIGNMENT)
    report = make_report(course, ASSIGNMENT)
    console.show_report(report)
    for form, name in (("csv", "grades.csv"), ("canvas", "canvas_grades.csv")):
        (folder / name).write_text(export(course, form)[0], encoding="utf-8", newline="")
    print(
        f"\nWhere to look next:\n"
        f"  the class report   {write_report(course, report)}\n"
        f"  a feedback page    {pages[2]}\n"
        f"  the grades         {course.root / 'grades.csv'} and canvas_grades.csv\n"
        f"  your marking page  {yours}\n"
        f"  whole notebooks    run `jupyter lab` in {course.root}, and open Nbgrader > Formgrader\n"
        f"  the lessons        run `mlcourse lab`"
    )


def _clear(folder: Path) -> None:
    if not (folder / MARKER).exists():
        return
    course = open_course(folder)
    collected = {s for name in course.assignments() for s in course.submitters(name)}
    if collected - {f"student-{number:03}" for number in range(1, STUDENTS + 1)}:
        raise UserError(f"{folder} now holds other students' work; name a new folder.")
    shutil.rmtree(folder)
