"""A course directory: nbgrader's settings, folders and gradebook."""

import fnmatch
import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock
from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError
from traitlets.config import Application, Config

from autograde.course.stock import CONFIG_FILE
from autograde.errors import UserError
from autograde.files import LEFT_BEHIND


@dataclass(frozen=True)
class Course:
    config: Config
    directory: CourseDirectory

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """`step` is source, release, submitted, autograded or feedback."""
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, student, assignment))

    def assignments(self, step: str = "source") -> list[str]:
        found = self._matches(self.folder(step, "*"))
        return [name for name, folder in found.items() if any(folder.glob("*.ipynb"))]

    def submitters(self, assignment: str) -> list[str]:
        return list(self._matches(self.folder("submitted", assignment, "*")))

    def require(self, assignment: str) -> None:
        known = sorted({*self.assignments(), *self.assignments("release")})
        if assignment not in known:
            raise UserError(
                f"There is no assignment {assignment!r}; choose from {', '.join(known)}."
            )

    def released(self, assignment: str) -> list[Path]:
        """The student versions of an assignment's notebooks."""
        self.require(assignment)
        if notebooks := sorted(self.folder("release", assignment).glob("*.ipynb")):
            return notebooks
        raise UserError(f"{assignment} is not released yet; run `mlcourse release {assignment}`.")

    def files_in(self, folder: Path) -> list[Path]:
        """The instructor's files below a folder, as nbgrader sees them: hidden ones too."""
        return [
            path
            for path in sorted(folder.rglob("*"))
            if path.is_file()
            and not any(
                fnmatch.fnmatch(part, pattern)
                for part in path.relative_to(folder).parts
                for pattern in (*self.directory.ignore, *LEFT_BEHIND)
            )
        ]

    def _matches(self, pattern: Path) -> dict[str, Path]:
        """The folders that fit a path with one part `*`, by what stands in that part."""
        place = next(i for i, part in enumerate(pattern.parts) if part == "*")
        found = sorted(Path(*pattern.parts[:place]).glob(str(Path(*pattern.parts[place:]))))
        return {p.parts[place]: p for p in found if p.is_dir() and p.parts[place][0] != "."}

    @contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        course_id = self.directory.course_id or "default_course"
        try:
            with Gradebook(self.directory.db_url, course_id) as gradebook:
                yield gradebook
        except DatabaseError as error:
            if "locked" in str(error.orig):
                raise UserError(
                    "The gradebook is locked by another program; close it or let it finish, and "
                    "run this again."
                ) from None
            raise UserError(
                f"The gradebook cannot be used ({error.orig}); restore it from a backup or, if "
                "nbgrader was upgraded, run `nbgrader db upgrade`."
            ) from None

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Keep other mlcourse commands from changing the course meanwhile."""
        try:
            with filelock.FileLock(self.root / ".mlcourse.lock", timeout=0):
                yield
        except filelock.Timeout:
            raise UserError(
                "Another mlcourse command is changing this course; wait for it to finish."
            ) from None


def open_course(folder: Path) -> Course:
    """The course that nbgrader would use if it were run in `folder`."""
    # nbgrader runs `alembic` by name, and this environment may not have been activated.
    programs, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if programs not in path.split(os.pathsep):
        os.environ["PATH"] = programs + os.pathsep + path
    folder = folder.resolve()
    reader = Application(raise_config_file_errors=True)
    try:
        reader.load_config_file(CONFIG_FILE, [str(folder), *jupyter_config_path()])
        root = folder / reader.config.CourseDirectory.get("root", "")
        if root != folder:
            reader.load_config_file(CONFIG_FILE, str(root))
        reader.config.CourseDirectory.root = str(root.resolve())
        course = Course(reader.config, CourseDirectory(config=reader.config))
    except Exception as error:  # the file is a program, and may raise anything
        raise UserError(f"{CONFIG_FILE} has an error ({error}); correct it.") from None
    if not (course.assignments() or course.assignments("release")):
        raise UserError(
            f"{folder} is not a course directory; go to one, or make one with `mlcourse init DIR`."
        )
    return course
