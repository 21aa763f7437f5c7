"""The pages that the report leads to: each submission, and each lesson. They are the instructor's.

A browser would only download a notebook, so each is written out as a page.
"""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from autograde.course.directory import Course
from autograde.files import files_in, write_whole
from autograde.gradebook.status import Status
from autograde.lms.standings import ClassStanding
from autograde.pages.defuse import PICTURES
from autograde.pages.letter import Cell, cells_in
from autograde.pages.rendering import Heading, render

LONGEST_OUTPUT = 5000  # characters shown
MOST_FILES = 20  # listed


@dataclass(frozen=True)
class Links:
    """From the report."""

    students: dict[str, str]  # by id, of those who have work
    lessons: dict[int, str]  # by number


def write_linked_pages(
    course: Course, assignment: str, everyone: list[ClassStanding], exercises: dict[str, Heading]
) -> Links:
    reports, links = course.root / "reports", Links({}, {})
    shutil.rmtree(reports / assignment / "work", ignore_errors=True)  # it may be of other work
    for one in everyone:
        if one.status != Status.MISSING:
            name = f"{assignment}/work/{one.student.id}.html"
            write_whole(reports / name, _submission(course, assignment, one, reports / name))
            links.students[one.student.id] = quote(name)
    for lesson in {heading.lesson for heading in exercises.values() if heading.lesson}:
        name, folder = (
            f"{assignment}/lessons/{Path(lesson.file).stem}.html",
            course.root / "lessons",
        )
        links.lessons[lesson.number] = lesson.on_site or quote(name)
        if not lesson.on_site:
            cells = _shown(folder / lesson.file)
            page = render("lesson.html", lesson=lesson, cells=cells, folder=folder)
            write_whole(reports / name, page)
    return links


def _submission(course: Course, assignment: str, one: ClassStanding, page: Path) -> bytes:
    sent = course.folder("submitted", assignment, one.holder)
    graded = course.notebooks("autograded", assignment, one.holder) if one.score is not None else []
    return render(
        "submission.html",
        assignment=assignment,
        one=one,
        sent=os.path.relpath(sent, course.root),
        sent_link=quote(os.path.relpath(sent, page.parent)),
        files=[str(path.relative_to(sent)) for path in files_in(sent)[:MOST_FILES]],
        notebooks={path.stem: _shown(path) for path in graded},
        folder=course.folder("autograded", assignment, one.holder),
    )


def _shown(notebook: Path) -> list[Cell]:
    """With each output as a picture or as text."""
    return [
        cell | {"outputs": list(map(_output, cell.get("outputs", [])))}
        for cell in cells_in(notebook)
    ]


def _output(output: Cell) -> dict[str, str]:
    given = output.get("data", {})
    data = {kind: "".join(given[kind]) for kind in (*PICTURES, "text/plain") if kind in given}
    if kind := next((kind for kind in PICTURES if kind in data), None):
        return {"picture": f"data:{kind};base64,{data[kind]}", "text": ""}
    text = data.get("text/plain") or "".join(output.get("text", ""))
    text = text or "\n".join(output.get("traceback", []))
    return {"picture": "", "text": re.sub(r"\x1b\[[\d;]*m", "", text)[:LONGEST_OUTPUT]}
