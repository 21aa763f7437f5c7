"""`mlcourse feedback --zip`: one upload for each LMS that the work came from."""

import io
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.files import is_notebook, write_whole
from autograde.gradebook.status import Status
from autograde.lms.addresses import RETURNING, address
from autograde.lms.export import filled_worksheet
from autograde.lms.grades import named
from autograde.lms.moodle import MOODLE
from autograde.lms.register import open_register
from autograde.lms.standings import ClassStanding, class_standings
from autograde.pages.feedback import as_page
from autograde.pages.feedback_notebook import as_notebook
from autograde.pages.letter import NOTHING_TO_TELL, Letter, Letters

OTHERS = "by-id"
MADE_HERE = b"mlcourse feedback"  # a zip's comment. No other zip is ever replaced.


@dataclass(frozen=True)
class Parcel:
    path: Path
    contents: str  # in words
    advice: str  # what to do with it


@dataclass
class Packed:
    parcels: list[Parcel] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def pack_feedback(
    course: Course, assignment: str, out: Path, lessons_url: str = "", roster: Path | None = None
) -> Packed:
    """`out` is for the LMS that most of the work came from. The rest goes beside it."""
    beside = {kind: _beside(out, f"{kind.lower()}.zip") for kind in (*RETURNING, OTHERS)}
    for path in (out, *beside.values()):
        _require_ours(path)
    register = open_register(course, assignment)
    everyone = class_standings(course, assignment, register)
    told = [one for one in everyone if one.status not in NOTHING_TO_TELL]
    if not told:
        raise UserError(f"Nothing is graded yet; run `mlcourse grade {assignment}`.")
    found, packed = address(course, assignment, register, told), Packed()
    uploads = {lms: files for lms, files in found.by_lms.items() if files}
    if roster or (MOODLE.name in uploads and register.record.worksheet):
        _fill_in_worksheet(course, assignment, roster, _beside(out, "worksheet.csv"), packed)
    elif MOODLE.name in uploads:
        packed.warnings.append("To have Moodle's grading worksheet filled in, pass it as --roster.")

    kinds = sorted(uploads, key=lambda lms: -len(uploads[lms]))
    if found.others:
        kinds.append(OTHERS)
        uploads[OTHERS] = {f"{one.student.id}.html": [one] for one in found.others}
    letters = Letters(course, assignment, lessons_url)
    for path in beside.values():
        path.unlink(missing_ok=True)  # it would be out of date
    for kind in kinds:
        path, files = (out if kind == kinds[0] else beside[kind]), uploads[kind]
        made = ((name, _file(name, letters.to(*own))) for name, own in files.items())
        write_whole(path, _zipped(made))
        packed.parcels.append(_parcel(path, kind, len(files)))
    packed.warnings += _warnings(everyone, found.others if len(kinds) > 1 else [])
    return packed


def _fill_in_worksheet(
    course: Course, assignment: str, roster: Path | None, path: Path, packed: Packed
) -> None:
    """It goes up first: Moodle passes over a row whose grade was touched after its download."""
    text, warnings = filled_worksheet(course, assignment, roster)
    write_whole(path, text.encode())
    advice = 'upload it first, with "Upload grading worksheet"'
    packed.parcels.append(Parcel(path, "your worksheet, filled in", advice))
    packed.warnings += warnings


def _parcel(path: Path, kind: str, count: int) -> Parcel:
    files = f"{count} file{'s' * (count != 1)}"
    if kind == OTHERS:
        return Parcel(path, f"{files} named by student id", "send each to its student")
    return Parcel(path, f"{files} for {kind}", f'upload it with "{RETURNING[kind].feedback_menu}"')


def _warnings(everyone: list[ClassStanding], by_hand: list[ClassStanding]) -> list[str]:
    groups = {
        "No upload is sure to reach these, so their pages are named by id": by_hand,
        "No feedback until `mlcourse grade` has run": [
            one for one in everyone if one.status == Status.UNGRADED
        ],
        "Told that some answers are still to be marked": [one for one in everyone if one.unmarked],
        "Still flagged, for reasons that `mlcourse report` gives": [
            one for one in everyone if any(note.doubtful for note in one.notes)
        ],
    }
    return [named(text, [one.student.id for one in own]) for text, own in groups.items() if own]


def _file(name: str, letter: Letter) -> bytes:
    """Of the kind that its name says."""
    if name.lower().endswith(".zip"):
        return _zipped([(f"{letter.assignment}-feedback.html", as_page(letter))])
    return as_notebook(letter) if is_notebook(name) else as_page(letter)


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = MADE_HERE
        for name, contents in files:
            archive.writestr(name, contents)
    return data.getvalue()


def _beside(out: Path, ending: str) -> Path:
    return out.parent / f"{out.stem}-{ending}"


def _require_ours(path: Path) -> None:
    """A slip of the finger must not cost the download, or the gradebook."""
    if path.is_dir() or (path.exists() and path.stat().st_size and not _is_ours(path)):
        raise UserError(f"{path} is there already, and is not feedback; name a new file for --zip.")


def _is_ours(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return archive.comment == MADE_HERE
