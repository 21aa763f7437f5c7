"""A learner's workspace: a hand-out of the stock course, which follows the installed package.

Nearly always there is nothing to do, so what makes a hand-out is imported only when it is needed.
"""

import json
import tempfile
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from autograde import __version__
from autograde.course import secret
from autograde.course.stock import STOCK
from autograde.files import add_missing, clashes, digest_of, short_digest
from autograde.updater import Refusal, manifest
from autograde.updater.folder import is_handout, update

FIRST_PAGE = "lessons/00_start_here.ipynb"
# A learner's own numbers are drawn from the secret, and must outlast an update. Nothing is hidden.
_SECRET = "the same in every workspace"


def prepare_workspace(folder: Path) -> list[str]:
    """Make it, or bring it up to date. Returns what to tell the learner."""
    try:
        before = manifest.read(folder)
    except Refusal as refusal:
        return [f"Not updated: {refusal}"]
    if before.files and not before.package:
        return []  # an instructor's hand-out, which the stock course must not replace
    if before.version > manifest.as_numbers(__version__):
        return [f"{folder} is from a newer mlcourse, so it is left as it is; upgrade mlcourse."]
    package = _package_digest()
    missing = [name for name in before.files if not (folder / name).exists()]
    if before.package == package and not missing:
        return []
    contents = _stock_handout(missing if before.package == package else None)
    is_first = not is_handout(folder)
    if is_first and clashes(folder, contents):
        add_missing(folder, contents)
        return [f"{folder} has files of its own, which stay, so it will get no corrections."]
    # It has no date, so that any instructor's hand-out of this version counts as newer.
    record = replace(manifest.load(contents[manifest.FILE]), made=0.0, package=package)
    lines = update(folder, contents | {manifest.FILE: record.dump()}, force=True)
    return [] if is_first else lines


def _package_digest() -> str:
    """Of all that a hand-out is made from."""
    specs = filter(None, map(find_spec, ("autograde", "coursekit", "mlcore")))
    folders = [Path(str(spec.origin)).parent for spec in specs]
    folders += (STOCK / name for name in ("exercises", "lessons", "source"))
    return short_digest(list(map(digest_of, folders)))


def _stock_handout(only_for: list[str] | None) -> dict[str, bytes]:
    """A release takes seconds, so it may be kept to the assignments that some paths lie in."""
    from autograde.course.create import init_course
    from autograde.course.directory import open_course
    from autograde.course.handout import handout_contents
    from autograde.course.release import release

    with tempfile.TemporaryDirectory() as scratch:
        init_course(root := Path(scratch))
        (root / secret.FILE).write_text(json.dumps({"format": secret.FORMAT, "secret": _SECRET}))
        course = open_course(root)
        names = course.assignments()
        if only_for is not None:
            wanted = set(map(manifest.assignment_of, only_for))
            names = [name for name in names if f"assignments/{name}" in wanted]
        for name in names:
            release(course, name)
        return handout_contents(course, names)
