"""The folder that a site is written to. Only a file that an earlier build wrote is ever removed."""

import contextlib
import json
from pathlib import Path

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.files import files_in, write_whole

RECORD = ".mlcourse-site.json"
FORMAT = 1


def require_own(course: Course, out: Path) -> None:
    """`out` must be new, empty or an earlier site. Hidden files, such as .git, do not count."""
    steps = (course.directory.source_directory, course.directory.release_directory)
    for name in ("lessons", "exercises", *steps):
        if out.resolve().is_relative_to((course.root / name).resolve()):
            raise UserError(f"{out} is inside the course's {name}/; name a folder outside it.")
    if out.is_file() or (not (out / RECORD).is_file() and files_in(out)):
        raise UserError(f"{out} is not empty, and is not a site of mlcourse's; name a new folder.")
    _recorded(out)


def publish(built: Path, out: Path) -> None:
    """Make `out` hold the site in `built`, and whatever its owner has added, such as a CNAME."""
    old = _recorded(out)
    new = {path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}
    _record(out, old | new)  # first, so that a build that is cut short leaves no strangers
    for name in new:
        write_whole(out / name, (built / name).read_bytes())
    for path in files_in(out):
        if path.relative_to(out).as_posix() in old - new:
            path.unlink()
            with contextlib.suppress(OSError):  # it stops at a folder that still holds something
                for folder in path.parents:
                    folder.rmdir()
    _record(out, new)


def _recorded(out: Path) -> set[str]:
    if not (out / RECORD).exists():
        return set()
    with contextlib.suppress(ValueError, LookupError, TypeError):
        record = json.loads((out / RECORD).read_bytes())
        if record["format"] == FORMAT:
            return set(record["files"])
    raise UserError(f"{out / RECORD} is damaged or from a newer mlcourse; name a new folder.")


def _record(out: Path, files: set[str]) -> None:
    write_whole(out / RECORD, json.dumps({"format": FORMAT, "files": sorted(files)}).encode())
