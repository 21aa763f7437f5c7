"""What both kinds of page need. Every value is escaped, and a page may load and run nothing."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from autograde.course.cells import STATEMENT, GradedCell, grade_id, read_notebook
from autograde.course.declarations import declarations
from autograde.course.directory import Course
from autograde.gradebook.students import Student
from autograde.grading.standing import released_exercises
from autograde.late import in_words
from autograde.pages.typeset import typeset, typeset_cell


@dataclass(frozen=True)
class Lesson:
    number: int
    file: str
    on_site: str  # the address of its page, if the course has a website


@dataclass(frozen=True)
class Heading:
    """What a page says about an exercise, whoever the student is."""

    cell: GradedCell
    title: str
    lesson: Lesson | None


def headings(course: Course, assignment: str) -> dict[str, Heading]:
    titles = {}
    for path in course.released(assignment):
        for cell in read_notebook(path).cells:
            heading = re.match(r"#+ (.+?)(?: \(\d[^)]*\))?$", cell.source, re.MULTILINE)
            if heading and grade_id(cell).endswith(STATEMENT):
                titles[grade_id(cell).removesuffix(STATEMENT)] = heading[1]
    return {
        name: Heading(
            cell, titles.get(name, name), _lesson(course, name) if name in titles else None
        )
        for name, cell in released_exercises(course, assignment).items()
    }


def _lesson(course: Course, name: str) -> Lesson | None:
    if exercise := declarations(course.root).exercises.get(name):
        for path in (course.root / "lessons").glob(f"{exercise.lesson:02}_*.ipynb"):
            page = f"{course.site_url}/lessons/{quote(path.stem)}.html" if course.site_url else ""
            return Lesson(exercise.lesson, path.name, page)
    return None


def number(value: float) -> str:
    return f"{round(value, 2):g}"


def called(student: Student) -> str:
    """By name and id, unless those are the same."""
    return f"{student.name} ({student.id})" if student.name not in ("", student.id) else student.id


def render(template: str, **values: Any) -> bytes:
    return _environment().get_template(template).render(values).encode(errors="replace")


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = number
    environment.filters["called"] = called
    environment.filters["in_words"] = in_words
    environment.filters["typeset"] = typeset
    environment.filters["typeset_cell"] = typeset_cell
    environment.filters["with_code"] = lambda text: Markup(
        re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text)))
    )
    return environment
