"""Decide what an update changes in a folder. Nothing here writes."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .manifest import Manifest, assignment_of
from .merge import Digests, merge
from .notebook import STAMP, Notebook, cell_digest, digest, dump, grade_id, key, parse

BACKUPS = "backups"
CHECKS = ".checks.json"
PROGRAMS = ("coursekit/", "updater/", "update.py")  # which work only as they were handed out


@dataclass
class Plan:
    """Files are named by their paths in the folder."""

    writes: dict[str, bytes] = field(default_factory=dict)
    removals: list[str] = field(default_factory=list)
    blanks: dict[str, bytes] = field(default_factory=dict)  # to lie with the backups, for a look
    remarks: list[str] = field(default_factory=list)
    strays: dict[str, str] = field(default_factory=dict)  # copies left alone, and their originals


def make_plan(folder: Path, before: Manifest, contents: Mapping[str, bytes]) -> Plan:
    plan = Plan(removals=list(_obsolete(folder, before, contents)))
    for name, data in contents.items():
        if not (folder / name).exists():
            plan.writes[name] = data
        elif name.endswith(".ipynb"):
            _correct_notebook(plan, folder, name, name, data, before)
        elif name.startswith(PROGRAMS) or name.endswith(CHECKS) or _is_new(name, data, before):
            _replace(plan, folder, name, data)
    copies = dict(_copies(folder, contents))
    for name, original in copies.items():
        _correct_notebook(plan, folder, name, original, contents[original], before)
        checks = original.removesuffix(".ipynb") + CHECKS
        beside = posixpath.join(posixpath.dirname(name), posixpath.basename(checks))
        if checks in contents and (folder / beside).exists():
            _replace(plan, folder, beside, contents[checks])
        if original in plan.writes and not (folder / original).exists():
            plan.remarks.append(f"Your work is in {name}, and {original} is a blank copy.")
    known = {*contents, *copies, *plan.removals, *filter(assignment_of, before.files)}
    given = {
        name: before.cells.get(name, new) for name, new in before.listing(contents).cells.items()
    }
    for name in sorted(notebooks_in(folder) - known):
        if (original := _original_of(folder / name, given)) in plan.writes:
            plan.strays[name] = original
    return plan


def notebooks_in(folder: Path) -> set[str]:
    """At any depth, but for backups, checkpoints and those of installed libraries."""
    names = set()
    for here, folders, files in os.walk(folder):
        folders[:] = (f for f in folders if not f.startswith((".", BACKUPS, "site-packages")))
        paths = (Path(here, file) for file in files if file.endswith(".ipynb") and file[0] != ".")
        names |= {path.relative_to(folder).as_posix() for path in paths if path.is_file()}
    return names


def _original_of(path: Path, given: Mapping[str, Digests]) -> str:
    """The hand-out's notebook that this one has most of the cells of, if there is one."""
    notebook = parse(path.read_bytes()) or {"cells": []}
    keys, texts = (set(map(mark, notebook["cells"])) for mark in (key, cell_digest))
    fits = []
    for name, cells in given.items():
        same_text = {cell for cell in cells if cells[cell] in texts}
        if len(same_text | (cells.keys() & keys)) > len(cells) / 2:
            fits.append((len(same_text), path.name == posixpath.basename(name), name))
    return max(fits)[-1] if fits else ""


def _is_new(name: str, data: bytes, before: Manifest) -> bool:
    return before.files.get(name) != digest(data)


def _replace(plan: Plan, folder: Path, name: str, data: bytes) -> None:
    if digest((folder / name).read_bytes()) != digest(data):
        plan.writes[name] = data


def _correct_notebook(
    plan: Plan, folder: Path, name: str, original: str, data: bytes, before: Manifest
) -> None:
    """`name` is the student's file, and `original` the hand-out's name for it."""
    old, new = parse((folder / name).read_bytes()), parse(data)
    if old is None or new is None:
        if _is_new(original, data, before):
            plan.writes[name] = data
            plan.remarks.append(f"{name} was damaged, so it is new. Yours is among the backups.")
        return
    # An editor that had it open, or a backup, may have brought an earlier edition back.
    is_same_edition = old["metadata"].get(STAMP) == new["metadata"].get(STAMP)
    if old == new or (is_same_edition and not _is_new(original, data, before)):
        return
    merged = merge(old, new, before.cells.get(original, {}))
    if merged.notebook == old:
        return
    plan.writes[name] = dump(merged.notebook) if merged.has_work else data
    if merged.restarted:
        blank = original.removesuffix(".ipynb") + "-blank.ipynb"
        plan.blanks[blank] = data
        plan.remarks.append(
            f"{name}: you began {', '.join(merged.restarted)} from a starting text that has since "
            f"changed. {posixpath.basename(blank)}, among the backups, shows the new one."
        )
    if merged.withdrawn:
        plan.remarks.append(
            f"{name}: {', '.join(merged.withdrawn)} is no longer asked under that name. "
            "Your answer stays, as an ordinary cell."
        )


def _copies(folder: Path, contents: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """Each assignment that was renamed or copied, with its name in the hand-out."""
    originals = {
        name: _graded_ids(parse(data))
        for name, data in contents.items()
        if assignment_of(name) and name.endswith(".ipynb")
    }
    for name in _names(folder, "*.ipynb", "assignments/**/*.ipynb"):
        # Two assignments may number their cells alike, so the place must fit too.
        near = [original for original in originals if _is_near(folder, name, original)]
        if near and name not in contents:
            ids = _graded_ids(parse((folder / name).read_bytes()))
            shared, original = max((len(ids & originals[other]), other) for other in near)
            if shared > len(ids) / 2:
                yield name, original


def _is_near(folder: Path, name: str, original: str) -> bool:
    checks = (folder / name).with_name(Path(original).stem + CHECKS)
    return assignment_of(name) == assignment_of(original) or checks.exists()


def _graded_ids(notebook: Notebook | None) -> set[str]:
    return set(filter(None, map(grade_id, notebook["cells"]))) if notebook else set()


def _obsolete(folder: Path, before: Manifest, contents: Mapping[str, bytes]) -> Iterator[str]:
    """Old modules and checks would be found in place of the new. A lesson goes if untouched."""
    brought = set(map(assignment_of, contents))
    for name in _names(folder, "coursekit/**/*", "updater/**/*", f"assignments/*/*{CHECKS}"):
        if name not in contents and assignment_of(name) in brought:
            yield name
    for name in _names(folder, "lessons/**/*"):
        is_withdrawn = name in before.files and name not in contents
        if is_withdrawn and not _is_new(name, (folder / name).read_bytes(), before):
            yield name


def _names(folder: Path, *patterns: str) -> Iterator[str]:
    """Without checkpoints, bytecode and the like."""
    for pattern in patterns:
        for path in sorted(folder.glob(pattern)):
            name = path.relative_to(folder)
            if path.is_file() and not any(p.startswith((".", "__pycache__")) for p in name.parts):
                yield name.as_posix()
