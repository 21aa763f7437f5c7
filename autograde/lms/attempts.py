"""Keep every attempt under attempts/, and the latest under submitted/."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograde.course.directory import Course
from autograde.files import digest_of, is_notebook
from autograde.lms.archive import LARGEST_FILE, MB, Entry, Refused, inner_entries

FORMAT = "v1"  # a part of each attempt's path
ORIGINALS = ".originals"  # hidden, so that it is neither graded nor copied to submitted/


@dataclass
class Attempt:
    order: str = ""  # sorts by time among attempts from one LMS; empty if it does not say
    files: dict[tuple[str, ...], bytes] = field(default_factory=dict)

    def add(self, path: tuple[str, ...], entry: Entry, notebooks: Sequence[str]) -> None:
        """A refused file leaves a note, lest its owner seem not to have submitted."""
        try:
            data = entry.read()
            if path[-1].lower().endswith(".zip") and self._unzip(data, notebooks):
                path = (ORIGINALS, *path)
            self.put(path, data)
        except Refused as reason:
            self.put((f"{path[-1]}.refused",), f"{path[-1]} {reason}.\n".encode())
            raise

    def put(self, path: tuple[str, ...], data: bytes) -> None:
        """Under another name, if this one is taken by a file or a folder."""
        path = tuple(re.sub(r'[\x00-\x1f:*?"<>|]|^\.\.$', "_", part)[-60:] for part in path)
        while any(p[: len(path)] == path[: len(p)] for p in self.files):
            path = ("_" + "_".join(path),)
        self.files[path] = data

    def _unzip(self, data: bytes, notebooks: Sequence[str]) -> bool:
        """Take the folder that holds the notebook. The zip may be of the whole hand-out."""
        entries = inner_entries(data)
        if any(entry.fault for entry in entries):
            raise Refused("is refused, as a file in it points outside")
        folder = _notebooks_folder(entries, notebooks)
        if folder is None:
            return False  # it may be data
        depth = len(folder)
        taken = [entry for entry in entries if entry.parts[:depth] == folder]
        if sum(entry.size for entry in taken) > LARGEST_FILE or len(taken) > 5000:
            raise Refused(
                f"is refused, as it unpacks to over {LARGEST_FILE // MB} MB or 5000 files"
            )
        for path, contents in [(entry.parts[depth:], entry.read()) for entry in taken]:
            self.put(path, contents)
        return True

    def name_notebook(self, notebooks: Sequence[str]) -> None:
        """Where there can be no doubt, use the name that `nbgrader autograde` insists on."""
        found = [path for path in self.files if is_notebook(path[-1])]
        if len(found) == len(notebooks) == 1:
            self.put((notebooks[0],), self.files.pop(found[0]))


def _notebooks_folder(entries: list[Entry], notebooks: Sequence[str]) -> tuple[str, ...] | None:
    """The deepest folder that holds the assignment's notebooks or, failing those, all of them."""
    found = [entry.parts for entry in entries if is_notebook(entry.parts[-1])]
    found = [path for path in found if path[-1] in notebooks] or found
    return tuple(os.path.commonprefix([path[:-1] for path in found])) if found else None


def keep(course: Course, assignment: str, student: str, attempt: Attempt) -> bool:
    """Store an attempt, unless it is stored already. Returns whether it was new."""
    store = course.root / "attempts" / FORMAT / student / assignment
    store.mkdir(parents=True, exist_ok=True)
    submitted = course.folder("submitted", assignment, student)
    earlier = sorted(store.glob("[0-9]*"))
    digests = set(map(digest_of, earlier))
    with tempfile.TemporaryDirectory(dir=store, prefix=".") as scratch:
        draft = Path(scratch, "attempt")
        for path, data in attempt.files.items():
            draft.joinpath(*path).parent.mkdir(parents=True, exist_ok=True)
            draft.joinpath(*path).write_bytes(data)
        is_new = digest_of(draft) not in digests
        if not is_new and submitted.exists():
            return False
        if submitted.exists() and digest_of(submitted) not in digests:  # put there by other means
            earlier.append(shutil.copytree(submitted, store / f"{len(earlier) + 1:03}_", True))
        orders = [path.name.partition("_")[2] for path in earlier]
        superseded = any(len(o) == len(attempt.order) and o > attempt.order for o in orders)
        if not (superseded and submitted.exists()):
            fresh = shutil.copytree(draft, Path(scratch, "fresh"), ignore=lambda *_: [ORIGINALS])
            shutil.rmtree(submitted, ignore_errors=True)
            submitted.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(fresh, submitted)
        if is_new:  # last, so that a run which is killed before this takes the attempt again
            draft.rename(store / f"{len(earlier) + 1:03}_{attempt.order}")
    return is_new
