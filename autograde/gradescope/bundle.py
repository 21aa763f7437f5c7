"""`mlcourse gradescope`: pack one assignment with the engine that grades it."""

import io
import json
import shlex
import stat
import zipfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from autograde.course import declarations, secret
from autograde.course.directory import Course
from autograde.course.edition import variant_files
from autograde.course.stock import ORIGIN_FILE, PINS, STOCK, VARIANTS_FOLDER, read_origin
from autograde.course.wording import fill
from autograde.errors import UserError
from autograde.files import files_in, write_whole
from autograde.gradebook.cells import stored_cells
from autograde.gradescope import manifest
from autograde.gradescope.manifest import Manifest
from autograde.gradescope.results import UNFINISHED, Exercise, without_a_score
from autograde.grading.assignment import limits_of, load_assignment, students_own
from autograde.grading.settings import ignored_stderr
from autograde.pages.rendering import headings

SCRIPTS = {"setup.sh": "setup.sh", "run_autograder": "run_autograder.sh"}
MEMORY_MB = 300  # what Gradescope's default of 768 leaves for a notebook
SPARE_SECONDS = 30  # of Gradescope's time limit, past which it shows no results at all


def write_bundle(
    course: Course, name: str, out: Path, minutes: int, requirements: Path | None
) -> Manifest:
    """The release must be up to date."""
    if out.suffix.lower() != ".zip":
        raise UserError(f"Gradescope takes a zip file; name one, such as {name}-autograder.zip.")
    if any(out.resolve().is_relative_to(course.folder(s, name)) for s in ("source", "release")):
        raise UserError(f"{out} holds the answers, and would be handed out; write it elsewhere.")
    described = _manifest(course, name)
    contents = {f"course/{place}": path for place, path in _course_files(course, name)}
    contents |= {f"engine/{place}": path for place, path in _engine_files(course)}
    contents["pins.txt"] = PINS
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for place, file in SCRIPTS.items():
            _add(archive, place, _script(file, minutes), mode=0o755)
        _add(archive, manifest.FILE, described.dump())
        _add(archive, "requirements.txt", requirements.read_bytes() if requirements else b"")
        for place, path in contents.items():
            _add(archive, place, path.read_bytes())
    write_whole(out, packed.getvalue())
    return described


def _manifest(course: Course, name: str) -> Manifest:
    limits = limits_of(course, load_assignment(course, name))
    if "memory_mb" not in course.config.Limits:
        limits.memory_mb = MEMORY_MB
    exercises = [
        Exercise(h.cell.key, h.title, h.cell.max_points, h.cell.by_hand, lesson)
        for h in headings(course, name).values()
        for lesson in [h.lesson.number if h.lesson else None]
    ]
    with course.reading() as db:
        cells = stored_cells(db, name)
    ignored = ignored_stderr(course.config)
    return Manifest(name, exercises, cells, limits.as_dict(), ignored, students_own(course, name))


def _course_files(course: Course, name: str) -> Iterator[tuple[str, Path]]:
    """In nbgrader's usual layout, whatever this course's is."""
    for step in ("source", "release"):
        folder = course.folder(step, name)
        yield from _below(f"{step}/{name}", folder, course.files_in(folder))
    folder = course.root / declarations.FOLDER
    yield from _below(declarations.FOLDER, folder, course.files_in(folder))
    for path in variant_files(course, name).values():
        yield f"{VARIANTS_FOLDER}/{path.name}", path
    for file in (secret.FILE, ORIGIN_FILE):
        if (course.root / file).exists():
            yield file, course.root / file


def _engine_files(course: Course) -> Iterator[tuple[str, Path]]:
    """These very files, since there may be nowhere to install this version from."""
    for package in ("autograde", "coursekit", "mlcore"):
        spec = find_spec(package)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        code = [path for path in files_in(folder) if not path.is_relative_to(folder / "material")]
        yield from _below(package, folder, code)
    if read_origin(course.root).made_by_version_1:  # which is graded by the stock exercises
        folder = STOCK / declarations.FOLDER
        yield from _below(f"autograde/material/{folder.name}", folder, files_in(folder))


def _below(place: str, folder: Path, paths: list[Path]) -> Iterator[tuple[str, Path]]:
    return ((f"{place}/{path.relative_to(folder).as_posix()}", path) for path in paths)


def _script(file: str, minutes: int) -> bytes:
    text = Path(__file__).with_name(file).read_text()  # which undoes any line ends of Windows
    unfinished = shlex.quote(json.dumps(without_a_score(UNFINISHED)))
    seconds = str(60 * minutes - SPARE_SECONDS)
    return fill(text, {"unfinished": unfinished, "seconds": seconds}).encode()


def _add(archive: zipfile.ZipFile, place: str, data: bytes, mode: int = 0o644) -> None:
    entry = zipfile.ZipInfo(place)
    entry.create_system = 3  # Unix, or a mode that was set on Windows would be ignored
    entry.external_attr = (stat.S_IFREG | mode) << 16
    archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
