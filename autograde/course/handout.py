"""Build what students are given. Only what is listed here goes in."""

import io
import itertools
import re
import time
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import unquote

import nbformat

import coursekit
from autograde import __version__, updater
from autograde.course.cells import read_notebook
from autograde.course.directory import Course
from autograde.course.wording import fill, relinked
from autograde.errors import UserError
from autograde.files import add_missing, clashes, files_in, write_whole
from autograde.updater import manifest


def assignments_to_hand_out(course: Course, named: Sequence[str] = ()) -> list[str]:
    """Those named or else all that are released, but for any whose master has been removed."""
    for name in named:
        course.released(name)
        if not course.masters(name):
            raise UserError(
                f"{name} has no master now; choose from {', '.join(course.assignments())}."
            )
    released = [name for name in course.assignments("release") if course.masters(name)]
    return list(dict.fromkeys(named)) or released


def handout_contents(course: Course, assignments: Sequence[str]) -> dict[str, bytes]:
    """Each file of the hand-out, by its path there. The releases must be up to date."""
    folders = {"": Path(__file__).with_name("handout_files")}
    folders["coursekit"] = Path(coursekit.__file__).parent
    folders["updater"] = Path(updater.__file__).parent
    folders |= {f"assignments/{name}": course.folder("release", name) for name in assignments}
    contents = {
        Path(prefix, path.relative_to(folder)).as_posix(): path.read_bytes()
        for prefix, folder in folders.items()
        for path in course.files_in(folder)
    }
    contents["README.md"] = fill(contents["README.md"].decode(), {"course": course.title}).encode()
    contents |= _lessons(course)
    record = manifest.Manifest(
        course.directory.course_id, manifest.as_numbers(__version__), made=time.time()
    )
    return contents | {manifest.FILE: record.listing(contents).dump()}


def write_handout(course: Course, out: Path, assignments: Sequence[str]) -> None:
    write_contents(out, handout_contents(course, assignments))


def write_contents(out: Path, contents: dict[str, bytes]) -> None:
    """Into a .zip, or into a folder, where no file is overwritten."""
    if out.suffix.lower() == ".zip":
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in contents.items():
                archive.writestr(name, data)
        write_whole(out, packed.getvalue())
        return
    files = {name: data for name, data in contents.items() if name != manifest.FILE}
    if changed := clashes(out, files):
        raise UserError(f"{changed[0]} would be overwritten; name a new folder.")
    add_missing(out, files)
    if manifest.FILE in contents:  # it is dated, so it differs each time
        record = manifest.load(contents[manifest.FILE]).after(manifest.read(out))
        write_whole(out / manifest.FILE, record.dump())


def _lessons(course: Course) -> dict[str, bytes]:
    """The lessons, and those files beside them that one of them names, such as a picture."""
    folder = course.root / "lessons"
    lessons = {
        path.name: _for_students(course, path) for path in sorted(folder.glob("[!.]*.ipynb"))
    }
    others = {path.relative_to(folder).as_posix(): path for path in files_in(folder)}
    contents = {
        name: path.read_bytes()
        for name, path in others.items()
        if path.suffix != ".ipynb" and is_named_in(lessons.values(), name)
    }
    contents |= {name: nbformat.writes(lesson).encode() for name, lesson in lessons.items()}
    return {f"lessons/{name}": data for name, data in contents.items()}


def is_named_in(lessons: Iterable[nbformat.NotebookNode], file: str) -> bool:
    text = unquote("\n".join(cell.source for lesson in lessons for cell in lesson.cells))
    return bool(re.search(rf"""["'(/]{re.escape(file)}["') ]""", text))


def _for_students(course: Course, path: Path) -> nbformat.NotebookNode:
    lesson = read_notebook(path)
    lesson.cells = [c for c in lesson.cells if "reference" not in c.metadata.get("tags", [])]
    for cell in lesson.cells:
        if cell.cell_type == "markdown":
            text = relinked(course, fill(cell.source, {"course": course.title}))
            cell.source = text.replace("](../source/", "](../assignments/")
    for question, cell in itertools.pairwise(lesson.cells):
        if "**Predict, then run.**" in question.source and cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None  # they would give the answer away
    return lesson
