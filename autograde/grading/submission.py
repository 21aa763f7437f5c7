"""Read one student's folder: its notebooks, its other files and its time."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from autograde.errors import Ungradable
from autograde.files import TIMESTAMP, files_in, is_notebook
from autograde.gradebook.status import Status
from autograde.grading.assignment import Assignment
from autograde.grading.notebook_file import read_cells
from autograde.lms.times import read_timestamp
from autograde.repair.note import Note
from autograde.repair.rebuild import Rebuilt, rebuild
from autograde.repair.template import Template
from autograde.sandbox.limits import MB, Limits

MOST_NOTEBOOKS, MOST_FILES = 20, 5000
_COPY_NUMBER = re.compile(r"(-\d+|-Copy\d+| ?\(\d+\))+(?=\.ipynb)")


@dataclass(frozen=True)
class Submission:
    notebooks: list[Rebuilt]
    files: dict[Path, Path]  # what lies beside the notebooks when they run
    timestamp: datetime | None
    notes: list[Note]
    # For `%run`. They stay out of autograded/, where nbgrader would take them for graded work.
    other_notebooks: dict[Path, Path] = field(default_factory=dict)


def read_submission(folder: Path, assignment: Assignment, limits: Limits) -> Submission:
    paths = files_in(folder)
    candidates = [path for path in paths if is_notebook(path.name)]
    others = [path for path in paths if path not in candidates]
    if not candidates:
        held = ", ".join(path.name for path in others[:5] if path.name != TIMESTAMP) or "nothing"
        raise Ungradable(
            Status.NO_NOTEBOOK, f"There is no .ipynb file; the submission holds {held}."
        )
    too_many = (
        len(candidates) > MOST_NOTEBOOKS + len(assignment.templates) or len(paths) > MOST_FILES
    )
    if too_many or sum(path.stat().st_size for path in others) > limits.disk_mb * MB:
        raise Ungradable(
            Status.TOO_LARGE,
            f"The submission has over {MOST_NOTEBOOKS} extra notebooks, over {MOST_FILES} files, "
            f"or over {limits.disk_mb:g} MB of other files, the limit c.Limits.disk_mb.",
        )

    notebooks, homes, failures = [], [], []
    for template in assignment.templates:
        own_name = f"{template.name}.ipynb"
        possible = [p for p in candidates if not _belongs_elsewhere(p, template, assignment)]
        try:
            path, work = _best(possible, template, limits)
            candidates.remove(path)
            homes.append(path.parent)
        except Ungradable as failure:
            if any(path.name == own_name for path in possible):
                raise
            failures.append(failure)
            absent = Note(f"{own_name} was not submitted, and scores 0.", doubtful=True)
            work = replace(rebuild([], template), notes=(absent,), as_written=None)
        notebooks.append(work)
    if len(failures) == len(notebooks):
        raise failures[0]

    repairs = [note for work in notebooks for note in work.notes]
    spare = [path for path in candidates if path.stat().st_size <= limits.notebook_mb * MB]
    placed = _placed([*others, *spare], [*homes, folder], assignment.files)
    files = {name: path for name, path in placed.items() if path not in spare} | assignment.files
    spares = {name: path for name, path in placed.items() if path in spare}
    return Submission(notebooks, files, _timestamp(folder, repairs), repairs, spares)


def _best(paths: list[Path], template: Template, limits: Limits) -> tuple[Path, Rebuilt]:
    """Of the files that could be this notebook, the one with the most answers."""
    own_name = f"{template.name}.ipynb"
    fitting, failures = {}, []
    for path in sorted(paths, key=lambda p: (p.name != own_name, template.name not in p.name)):
        try:
            work = rebuild(read_cells(path, limits), template)
            if not work.fits:
                raise Ungradable(Status.WRONG_ASSIGNMENT, f"{path.name} is not {template.name}.")
            fitting[path] = work
        except Ungradable as failure:
            failures.append(failure)
    if not fitting:
        # A notebook that cannot be read may be the right one, and a stray one is not.
        failures.sort(key=lambda failure: failure.status == Status.WRONG_ASSIGNMENT)
        raise (
            failures[0] if failures else Ungradable(Status.NO_NOTEBOOK, f"There is no {own_name}.")
        )
    path = max(fitting, key=lambda path: len(fitting[path].answered))
    work = fitting[path]
    # A blank or identical copy leaves no doubt.
    differs = any(not other.answered.items() <= work.answered.items() for other in fitting.values())
    if differs or any(failure.status != Status.WRONG_ASSIGNMENT for failure in failures):
        note = Note(f"Of several notebooks, {path.name} has most answers, and was graded.", True)
    elif path.name != own_name:
        note = Note(f"{path.name} was graded as {own_name}.")
    else:
        return path, work
    return path, replace(work, notes=(*work.notes, note))


def _belongs_elsewhere(path: Path, template: Template, assignment: Assignment) -> bool:
    """Whether it has the name of another of the assignment's notebooks, or a copy's name."""
    name = _COPY_NUMBER.sub("", path.name)
    names = {f"{other.name}.ipynb" for other in assignment.templates}
    return (path.name if path.name in names else name) in names - {f"{template.name}.ipynb"}


def _placed(paths: list[Path], homes: list[Path], given: dict[Path, Path]) -> dict[Path, Path]:
    """Each file as the notebooks in `homes` see it, unless the instructor's are in the way."""
    files: dict[Path, Path] = {}
    taken = {*given, *(part for name in given for part in name.parents)}
    for home in homes:
        for name, path in ((p.relative_to(home), p) for p in paths if p.is_relative_to(home)):
            is_below_a_file = any(part in files or part in given for part in name.parents)
            if name not in taken and not is_below_a_file:
                files[name] = path
                taken |= {name, *name.parents}
        paths = [path for path in paths if not path.is_relative_to(home)]
    return files


def _timestamp(folder: Path, repairs: list[Note]) -> datetime | None:
    path = folder / TIMESTAMP
    if not path.is_file() or path.is_symlink():
        return None
    time, doubt = read_timestamp(path.read_bytes())
    if doubt:
        repairs.append(Note(f"{TIMESTAMP} {doubt}.", doubtful=True))
    return time
