"""Build what students are given. Only what is listed here goes in."""

import io
import itertools
import tempfile
import zipfile
from pathlib import Path

import nbformat

import coursekit
from autograde.course.create import init_course
from autograde.course.directory import Course, open_course
from autograde.course.release import release
from autograde.errors import UserError
from autograde.files import files_in, write_whole

FIRST_PAGE = "lessons/00_start_here.ipynb"


def handout_contents(course: Course) -> dict[str, bytes]:
    """Each file of the hand-out, by its path there."""
    folders = {"": Path(__file__).with_name("handout_files")}
    folders["coursekit"] = Path(coursekit.__file__).parent
    for assignment in course.assignments("release"):
        folders[f"assignments/{assignment}"] = course.folder("release", assignment)
    contents = {
        Path(prefix, path.relative_to(folder)).as_posix(): path.read_bytes()
        for prefix, folder in folders.items()
        for path in files_in(folder)
    }
    for path in sorted((course.root / "lessons").glob("[!.]*.ipynb")):
        contents[f"lessons/{path.name}"] = _student_lesson(path)
    return contents


def write_handout(course: Course, out: Path) -> None:
    contents = handout_contents(course)
    if out.suffix.lower() == ".zip":
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in contents.items():
                archive.writestr(name, data)
        write_whole(out, packed.getvalue())
        return
    for name, data in contents.items():
        if (out / name).exists() and (out / name).read_bytes() != data:
            raise UserError(f"{out / name} would be overwritten; name a new folder.")
    _add_missing(out, contents)


def prepare_workspace(folder: Path) -> None:
    """Give a learner the whole hand-out. A file that is already there is never touched."""
    with tempfile.TemporaryDirectory() as scratch:
        init_course(Path(scratch))
        course = open_course(Path(scratch))
        for assignment in course.assignments():
            release(course, assignment)
        _add_missing(folder, handout_contents(course))


def _add_missing(folder: Path, contents: dict[str, bytes]) -> None:
    for name, data in contents.items():
        if not (folder / name).exists():
            write_whole(folder / name, data)


def _student_lesson(path: Path) -> bytes:
    lesson = nbformat.read(path, as_version=4)
    lesson.cells = [c for c in lesson.cells if "reference" not in c.metadata.get("tags", [])]
    for cell in lesson.cells:
        cell.source = cell.source.replace("](../source/", "](../assignments/")
    for question, cell in itertools.pairwise(lesson.cells):
        if "**Predict, then run.**" in question.source and cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None  # they would give the answer away
    return nbformat.writes(lesson).encode()
