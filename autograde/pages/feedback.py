"""`mlcourse feedback`: one page for each student.

A page is made from the student's answer cells and the grader's findings. No test cell and no
output goes into it, so neither can a hidden case.
"""

import json
import shutil
from pathlib import Path

from autograde.course.directory import Course
from autograde.files import TIMESTAMP, write_whole
from autograde.lms.standings import class_standings
from autograde.pages.defuse import as_words
from autograde.pages.rendering import Lesson, headings, render

LONGEST_ANSWER = 20_000  # characters shown
OWN_LESSONS = "http://localhost:8888/lab/tree/lessons"  # in a student's own JupyterLab
NOT_THEIRS = ("missing", "ungraded")  # nothing to tell the student yet


def write_feedback(course: Course, assignment: str, lessons_url: str = "") -> list[Path]:
    exercises = headings(course, assignment)
    notebooks = [path.stem for path in course.released(assignment)]
    pages = []
    for standing in class_standings(course, assignment):
        student = standing.student.id
        folder = course.folder("feedback", assignment, student)
        page = folder / f"{notebooks[0]}.html"
        if standing.status in NOT_THEIRS:
            page.unlink(missing_ok=True)  # it would be about other work
            continue
        graded = course.folder("autograded", assignment, standing.holder)
        html = render(
            "feedback.html",
            assignment=assignment,
            course_title=course.config.Course.get("title", ""),
            standing=standing,
            exercises=exercises,
            most=sum(heading.cell.max_points for heading in exercises.values()),
            answers={name: _answers(graded / f"{name}.ipynb") for name in notebooks},
            link_to=lambda lesson: _link(lesson, lessons_url),
        )
        write_whole(page, html)
        for name in (TIMESTAMP, "submission_secret.txt"):  # `nbgrader release_feedback` needs them
            if (path := course.folder("submitted", assignment, student) / name).is_file():
                shutil.copyfile(path, folder / name)
        pages.append(page)
    return pages


def _link(lesson: Lesson, lessons_url: str) -> str:
    """To the notebook in the folder that was named, or else to the course's site if it has one."""
    if lesson.on_site and not lessons_url:
        return lesson.on_site
    return f"{(lessons_url or OWN_LESSONS).rstrip('/')}/{lesson.file}"


def _answers(path: Path) -> dict[str, str]:
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    return {
        tags["grade_id"]: as_words("".join(cell["source"]))[:LONGEST_ANSWER]
        for cell in cells
        if (tags := cell["metadata"].get("nbgrader", {})).get("solution")
    }
