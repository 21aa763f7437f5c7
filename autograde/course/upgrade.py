"""`mlcourse upgrade`: bring the stock course's corrections into a course directory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograde import __version__
from autograde.course.cells import checked_exercises, read_notebook
from autograde.course.declarations import FOLDER, declarations, stock_declarations
from autograde.course.directory import Course
from autograde.course.stock import STOCK, Origin, read_origin, stock_files, write_origin
from autograde.course.wording import present_name
from autograde.errors import UserError
from autograde.files import content_digest, write_whole

OFFERED = "stock-updates"  # the folder for corrections that would overwrite the instructor's work


@dataclass
class Upgraded:
    """Files, by their paths in the course directory."""

    replaced: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)  # by the instructor, and so left
    held: dict[str, list[str]] = field(default_factory=dict)  # left, by the assignment that waits


def upgrade(course: Course, named: Sequence[str] = ()) -> Upgraded:
    for assignment in named:
        course.require(assignment)
    origin, stock = read_origin(course.root), stock_files()
    places = {name: _place(course, name) for name in stock}
    if not any(places[name].exists() for name in origin.files.keys() & stock.keys() if "/" in name):
        raise UserError(
            f"{course.root} holds nothing of the stock course, so none can be corrected."
        )
    digests = {name: content_digest(path) for name, path in stock.items()}
    own = {name: content_digest(path) for name, path in places.items() if path.exists()}
    is_new_version = origin.version != __version__
    # Only an edit changes a digest, but a new release may also bring a lesson new outputs.
    redrawn = {
        name
        for name in own
        if is_new_version and name.startswith("lessons/") and own[name] == digests[name]
        if places[name].read_bytes() != stock[name].read_bytes()
    }
    corrected = {
        name for name in stock if digests[name] not in (origin.files.get(name), own.get(name))
    }
    edited = {name for name in corrected if own.get(name) != origin.files.get(name)}
    edited |= _clashing(course, corrected - own.keys())

    def shown(name: str) -> str:
        return places[name].relative_to(course.root).as_posix()

    done = Upgraded(edited=sorted(shown(name) for name in edited))
    waiting = set(edited)
    for assignment, parts in _parts(course, places).items():
        # A statement and its checks must agree, so an assignment takes all or nothing.
        is_released = assignment in course.assignments("release")
        if assignment not in named and (is_released or parts & edited):
            waiting |= parts & corrected
            if held := sorted(map(shown, parts & corrected - edited)):
                done.held[assignment] = held
    for name in edited:
        write_whole(course.root / OFFERED / shown(name), stock[name].read_bytes())
    for name in sorted(corrected - waiting | redrawn):
        (done.replaced if name in own else done.added).append(shown(name))
        write_whole(places[name], stock[name].read_bytes())
    files = origin.files | {name: digests[name] for name in stock.keys() - waiting}
    write_origin(course.root, _settled(replace(origin, version=__version__, files=files)))
    return done


def _place(course: Course, name: str) -> Path:
    """Where a stock file lies in this course, whose assignments may have other names."""
    top, *rest = Path(name).parts
    if top != "source":
        return course.root / name
    path = present_name(course, Path(*rest)) if name.endswith(".ipynb") else None
    assignment, *inside = path.parts if path else rest
    return course.folder("source", assignment).joinpath(*inside)


def _parts(course: Course, places: dict[str, Path]) -> dict[str, set[str]]:
    """For each of the course's assignments, the stock files that make it up."""
    modules = stock_declarations().modules
    found = {}
    for assignment in course.assignments():
        folder = course.folder("source", assignment)
        files = {name for name, path in places.items() if path.is_relative_to(folder)}
        masters = [*course.masters(assignment), *(STOCK / f for f in files if f.endswith(".ipynb"))]
        names = [name for path in masters for name in checked_exercises(read_notebook(path).cells)]
        found[assignment] = files | {f"{FOLDER}/{modules[n].name}" for n in names if n in modules}
    return found


def _clashing(course: Course, absent: set[str]) -> set[str]:
    """Those of the stock modules that declare an id which the instructor's modules do too."""
    modules = {id: f"{FOLDER}/{path.name}" for id, path in stock_declarations().modules.items()}
    return absent & {modules.get(id, "") for id in declarations(course.root).modules}


def _settled(origin: Origin) -> Origin:
    """Once a course of release 1.0 has been given every module, it needs nothing else."""
    modules = {name for name in stock_files() if name.startswith(f"{FOLDER}/")}
    return replace(origin, made_by_version_1=False) if modules <= origin.files.keys() else origin
