"""A course directory: nbgrader's settings, folders and gradebook."""

import copy
import fnmatch
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock
from jupyter_core.paths import jupyter_config_path
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Application, Config

from autograde.course import secret
from autograde.course.stock import CONFIG_FILE, VARIANTS_FOLDER
from autograde.errors import UserError
from autograde.files import LEFT_BEHIND
from autograde.gradebook import connection
from autograde.gradebook.connection import Database, Gradebook

TITLE = "From scores to probabilities"  # for a course whose settings give none


@dataclass(frozen=True)
class Course:
    config: Config
    directory: CourseDirectory

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    @property
    def title(self) -> str:
        return str(self.config.Course.get("title", TITLE))

    @property
    def site_url(self) -> str:
        """Where `mlcourse site` is published, with no final slash, or else ""."""
        url = str(self.config.Course.get("site_url") or "").strip()
        if url and not re.fullmatch(r"(?i)https?://[^\s/?#][^?#]*", url):
            raise UserError(
                f"c.Course.site_url is {url!r}; in {CONFIG_FILE}, give the whole address of the "
                "site's front page, such as https://example.org/course/."
            )
        return url.removesuffix("/index.html").rstrip("/")

    @property
    def variants_folder(self) -> Path:
        """Where each student's own numbers are kept."""
        return self.root / self.config.Course.get("variants_directory", VARIANTS_FOLDER)

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """`step` is source, release, submitted, autograded or feedback."""
        name = getattr(self.directory, f"{step}_directory")
        return self.root / self.directory.format_path(name, student, assignment)

    def notebooks(self, step: str, assignment: str, student: str = ".") -> list[Path]:
        return sorted(self.folder(step, assignment, student).glob("[!.]*.ipynb"))

    def masters(self, assignment: str) -> list[Path]:
        return self.notebooks("source", assignment)

    def assignments(self, step: str = "source") -> list[str]:
        return [name for name in _matches(self.folder(step, "*")) if self.notebooks(step, name)]

    def submitters(self, assignment: str) -> list[str]:
        return _matches(self.folder("submitted", assignment, "*"))

    def require(self, assignment: str) -> None:
        known = sorted({*self.assignments(), *self.assignments("release")})
        if assignment not in known:
            raise UserError(
                f"There is no assignment {assignment!r}; choose from {', '.join(known)}."
            )

    def released(self, assignment: str) -> list[Path]:
        """The student versions of an assignment's notebooks."""
        self.require(assignment)
        if notebooks := self.notebooks("release", assignment):
            return notebooks
        raise UserError(f"{assignment} is not released yet; run `mlcourse release {assignment}`.")

    def supporting_files(self, assignment: str) -> dict[Path, Path]:
        """What lies beside an assignment's masters, by its path there."""
        folder = self.folder("source", assignment)
        return {p.relative_to(folder): p for p in self.files_in(folder) if p.suffix != ".ipynb"}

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

    def private_paths(self, assignment: str) -> list[Path]:
        """What student code must not read. Any of them may be a link that leaves the root."""
        steps = ("source", "release", "submitted", "autograded", "feedback")
        names = [getattr(self.directory, f"{step}_directory") for step in steps]
        return [
            *(self.root / name for name in (".", "exercises", "attempts", secret.FILE, *names)),
            self.variants_folder,
            connection.file_of(self.directory.db_url) or self.root,
            self.folder("source", assignment),
            *(self.folder("submitted", assignment, one) for one in self.submitters(assignment)),
        ]

    def gradebook(self) -> AbstractContextManager[Gradebook]:
        """For a command that writes. Opening it makes it, if need be."""
        return connection.writing(self.directory.db_url, self.directory.course_id)

    def reading(self) -> AbstractContextManager[Database]:
        """The gradebook, for a command that only reads."""
        return connection.reading(self.directory.db_url)

    def with_settings(self, **settings: str) -> "Course":
        """The same course, with some of its `CourseDirectory` settings replaced."""
        config = copy.deepcopy(self.config)
        config.CourseDirectory.update(settings)
        return Course(config, CourseDirectory(config=config))

    @contextmanager
    def rehearsal(self, *steps: str, copied: bool) -> Iterator["Course"]:
        """This course, with a scratch gradebook and scratch folders for these steps.

        They begin as copies of the real ones, or else empty. Its variants are always a copy.
        """
        with tempfile.TemporaryDirectory(prefix="mlcourse-") as scratch:
            gradebook = Path(scratch, "gradebook.db")
            folders = {f"{step}_directory": str(Path(scratch, step)) for step in steps}
            if copied:
                connection.copy_to(self.directory.db_url, gradebook)
                for setting, copy_of in folders.items():
                    if (real := self.root / getattr(self.directory, setting)).is_dir():
                        shutil.copytree(real, copy_of)
            trial = self.with_settings(db_url=connection.url_of(gradebook), **folders)
            trial.config.Course.variants_directory = str(Path(scratch, VARIANTS_FOLDER))
            if self.variants_folder.is_dir():
                shutil.copytree(self.variants_folder, trial.variants_folder)
            yield trial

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


def _matches(pattern: Path) -> list[str]:
    """Of the folders that fit a path with one part `*`, what stands in that part."""
    place = pattern.parts.index("*")
    above, below = Path(*pattern.parts[:place]), Path(*pattern.parts[place + 1 :])
    return sorted(path.name for path in above.glob("[!.]*") if (path / below).is_dir())


def open_course(folder: Path) -> Course:
    """The course that nbgrader would use if it were run in `folder`."""
    folder = folder.resolve()
    reader = Application(raise_config_file_errors=True)
    try:
        reader.load_config_file(CONFIG_FILE, [str(folder), *jupyter_config_path()])
        root = folder / reader.config.CourseDirectory.get("root", "")
        if root != folder:
            reader.load_config_file(CONFIG_FILE, str(root))
        reader.config.CourseDirectory.root = str(root.resolve())
        if "db_url" not in reader.config.CourseDirectory:  # nbgrader's own trips over ? and %
            reader.config.CourseDirectory.db_url = connection.url_of(
                root.resolve() / "gradebook.db"
            )
        course = Course(reader.config, CourseDirectory(config=reader.config))
    except Exception as error:  # the file is a program, and may raise anything
        raise UserError(f"{CONFIG_FILE} has an error ({error}); correct it.") from None
    if not (course.assignments() or course.assignments("release")):
        raise UserError(
            f"{folder} is not a course directory; go to one, or make one with `mlcourse init DIR`."
        )
    return course
