"""Build the site. It is made of the hand-out, and so holds nothing that students are not given."""

import os
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import nbformat

from autograde.course.directory import Course
from autograde.course.handout import handout_contents, write_contents
from autograde.course.standalone import standalone_contents
from autograde.course.verify.secrecy import leaks
from autograde.errors import UserError
from autograde.files import write_whole
from autograde.site.builder import build_pages
from autograde.site.folder import publish, require_own
from autograde.site.lesson_page import (
    Page,
    first_paragraph,
    formula_sheet,
    lesson_page,
    markdown_of,
    prose_of,
    title_in,
)
from autograde.site.links import assignment_anchor
from autograde.site.outputs import UNDESCRIBED
from autograde.site.running import Lesson, run_lesson
from autograde.site.templating import as_text, render

MOST_KERNELS = 4


@dataclass(frozen=True)
class Assignment:
    """What the site says of a release. Its words are Markdown."""

    anchor: str
    title: str
    opening: str
    exercises: list[str]
    notebooks: list[PurePosixPath]


def build_site(
    course: Course, out: Path, assignments: Sequence[str], say: Callable[[str], None]
) -> None:
    """The releases must be up to date. `out` is not touched until the whole site is built."""
    require_own(course, out)
    contents = handout_contents(course, assignments)
    for file, cause in leaks(course, contents):
        raise UserError(
            f"{file} cannot be published, as {cause[:-1]}; take that out or, in a lesson, give its "
            "cell the tag reference."
        )
    with tempfile.TemporaryDirectory(prefix="mlcourse-") as scratch:
        source, site = Path(scratch, "markdown"), Path(scratch, "site")
        lessons = _run_lessons(course, contents, out / "frames", site / "frames", say)
        pages = [lesson_page(lesson, site) for lesson in lessons]
        texts = _own_pages(course, pages, [_assignment(name, contents) for name in assignments])
        texts |= {f"lessons/{page.name}.md": markdown_of(page) for page in pages}
        for name, text in texts.items():
            write_whole(source / name, text.encode())
        for name, data in contents.items():
            if name.startswith("lessons/") and not name.endswith(".ipynb"):
                write_whole(site / name, data)
                if not name.endswith(
                    (".md", ".rst")
                ):  # Sphinx looks for pictures, but not for pages
                    write_whole(source / name, data)
        write_contents(site / "downloads", standalone_contents(course, assignments))
        write_contents(site / "downloads/course.zip", contents)
        write_whole(site / ".nojekyll", b"")  # or GitHub Pages would leave out _static/
        for warning in [*_undescribed(pages), *build_pages(source, site, course.title)]:
            say(f"Warning: {warning.rstrip('.')}.")
        publish(site, out)


def _run_lessons(
    course: Course,
    contents: Mapping[str, bytes],
    earlier: Path,
    folder: Path,
    say: Callable[[str], None],
) -> list[Lesson]:
    def run(name: str) -> Lesson:
        lesson = run_lesson(course.root / name, _notebook(contents[name]), earlier, folder)
        stored = f"Warning: {name} shows its stored outputs, with no controls ({lesson.lacks})."
        say(stored if lesson.lacks else f"Made the page of {name}.")
        return lesson

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS))
    try:
        return list(pool.map(run, _notebooks_in("lessons", contents)))
    finally:
        pool.shutdown(cancel_futures=True)


def _own_pages(course: Course, pages: list[Page], assignments: list[Assignment]) -> dict[str, str]:
    with_controls = [(page, one) for page in pages for one in page.pictures if one.controls]
    live = [pair for pair in with_controls if (pair[1].controls or {})["kind"] == "four-classes"]
    values = {
        "title": as_text(course.title),
        "pages": pages,
        "assignments": assignments,
        "sheet": formula_sheet(pages),
        "signature": live[0] if live else None,
    }
    return {name: render(name, **values) for name in ("index.md", "assignments.md", "formulas.md")}


def _assignment(name: str, contents: Mapping[str, bytes]) -> Assignment:
    notebooks = _notebooks_in(f"assignments/{name}", contents)
    prose = "\n\n".join(prose_of(_notebook(contents[file]).cells) for file in notebooks)
    return Assignment(
        assignment_anchor(name),
        title_in(prose) or as_text(name),
        first_paragraph(prose).replace("](../../", "](").replace("](../", "](assignments/"),
        re.findall(r"^#+ \d+\. (.+)$", prose, re.MULTILINE),
        list(map(PurePosixPath, notebooks)),
    )


def _notebooks_in(folder: str, contents: Mapping[str, bytes]) -> list[str]:
    paths = map(PurePosixPath, sorted(contents))
    return [str(path) for path in paths if path.suffix == ".ipynb" and str(path.parent) == folder]


def _notebook(data: bytes) -> nbformat.NotebookNode:
    return nbformat.reads(data.decode(), as_version=4)


def _undescribed(pages: list[Page]) -> list[str]:
    return [
        f'lessons/{page.name}: a figure has no description; add "alt" to its cell\'s metadata'
        for page in pages
        if any(UNDESCRIBED in block for block in page.blocks)
    ]
