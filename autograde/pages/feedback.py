"""`mlcourse feedback`: one page for each student."""

import shutil
from pathlib import Path

from autograde.course.directory import Course
from autograde.files import TIMESTAMP, write_whole
from autograde.lms.standings import class_standings
from autograde.pages.letter import NOTHING_TO_TELL, REPAIRED, Letter, Letters
from autograde.pages.rendering import render


def write_feedback(course: Course, assignment: str, lessons_url: str = "") -> list[Path]:
    letters = Letters(course, assignment, lessons_url)
    name = course.released(assignment)[0].stem
    pages = []
    for standing in class_standings(course, assignment):
        student = standing.student.id
        folder = course.folder("feedback", assignment, student)
        page = folder / f"{name}.html"
        if standing.status in NOTHING_TO_TELL:
            page.unlink(missing_ok=True)  # it would be about other work
            continue
        write_whole(page, as_page(letters.to(standing)))
        for file in (TIMESTAMP, "submission_secret.txt"):  # `nbgrader release_feedback` needs them
            if (path := course.folder("submitted", assignment, student) / file).is_file():
                shutil.copyfile(path, folder / file)
        pages.append(page)
    return pages


def as_page(letter: Letter) -> bytes:
    return render("feedback.html", letter=letter, repaired=REPAIRED)
