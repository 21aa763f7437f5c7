"""`mlcourse init`: a new course directory, from the stock course or from an earlier term's."""

import shutil
from pathlib import Path

from traitlets.config import PyFileConfigLoader

from autograde import __version__
from autograde.course.declarations import FOLDER
from autograde.course.directory import open_course
from autograde.course.secret import ensure_secret
from autograde.course.stock import CONFIG_FILE, Origin, read_origin, stock_files, write_origin
from autograde.errors import UserError
from autograde.files import content_digest, files_in


def init_course(root: Path, earlier: Path | None = None) -> None:
    if root.exists() and (root.is_file() or files_in(root)):
        raise UserError(f"{root} is not empty; name a new folder.")
    if earlier:
        files, origin = _material_of(earlier), read_origin(earlier)
    else:
        files = stock_files()
        origin = Origin(__version__, {name: content_digest(path) for name, path in files.items()})
    for name, path in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, root / name)
    write_origin(root, origin)
    ensure_secret(root)


def _material_of(earlier: Path) -> dict[str, Path]:
    """What was taught, and nothing of who took it: no roster, work, grade, due date or secret."""
    if not (earlier / CONFIG_FILE).is_file():
        raise UserError(f"{earlier} has no {CONFIG_FILE}; name an earlier course directory.")
    course = open_course(earlier)
    settings = PyFileConfigLoader(CONFIG_FILE, str(earlier)).load_config().CourseDirectory
    if settings.get("root", ".") != "." or "db_url" in settings:
        raise UserError(
            f"{earlier / CONFIG_FILE} sets CourseDirectory.root or db_url, so the new class would "
            "share the old one's gradebook; comment that out while you run this."
        )
    folders = (FOLDER, "lessons", course.directory.source_directory)
    paths = [path for folder in folders for path in course.files_in(course.root / folder)]
    paths += course.root.glob("*.py")  # the settings, and any plug-in that they name
    return {path.relative_to(course.root).as_posix(): path for path in paths}
