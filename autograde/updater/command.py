"""`python3 update.py FOLDER`, as a student runs it in a newer hand-out."""

import argparse
import shlex
import sys
from pathlib import Path

from . import Refusal, manifest
from .folder import is_handout, update
from .notebook import cell_digest, digest, parse, text
from .plan import notebooks_in


def main(handout: Path) -> None:
    parser = argparse.ArgumentParser(
        description="Bring the folder that you work in up to date with this hand-out. Your answers "
        "and added cells are kept, and whatever is replaced is backed up."
    )
    parser.add_argument("folder", type=Path, help="the folder that you work in")
    parser.add_argument("--force", action="store_true", help="even if it is the newer of the two")
    options = parser.parse_args()
    folder = options.folder.expanduser()
    try:
        _require_another_handout(folder, handout)
        _require_right_way(folder, handout, options.force)
        contents = _contents(handout)
        needed = _needs(folder)
        lines = update(folder, contents, options.force)
    except Refusal as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error}. Nothing is lost; put that right, and run this again.")
    if _needs(folder) != needed:
        lines.append(
            "The course may need new packages: run README.md's install command there again."
        )
    if own := sorted(notebooks_in(handout) - contents.keys()):
        lines.append(f"Not copied, so move it before you delete {handout}: {', '.join(own)}")
    print(*lines, f"{folder} is up to date.", sep="\n")


def _require_another_handout(folder: Path, handout: Path) -> None:
    if folder.resolve() == handout.resolve():
        raise Refusal("That is this hand-out itself; name the older folder that you work in.")
    if not is_handout(folder):
        raise Refusal(
            f"{folder} is not an unpacked hand-out; name the folder that has your lessons/ and "
            "coursekit/ in it."
        )


def _require_right_way(folder: Path, handout: Path, force: bool) -> None:
    """Run in the student's folder, it would write their work into the fresh hand-out."""
    there, here = manifest.read(folder), manifest.read(handout)
    if there.course != here.course or there.issued < here.issued or _changed(folder):
        return
    if _changed(handout) or (there.issued > here.issued and not force):
        mine = "." if handout.resolve() == Path.cwd().resolve() else str(handout)
        command = shlex.join(["python3", (folder / "update.py").as_posix(), Path(mine).as_posix()])
        raise Refusal(
            f"That is the wrong way round, as {folder} is the fresh hand-out, so nothing was "
            f"changed; run: {command}"
        )


def _changed(folder: Path) -> list[str]:
    """The files that are not as they were handed out. To run a notebook is not to change it."""
    record = manifest.read(folder)

    def is_intact(name: str) -> bool:
        data = (folder / name).read_bytes()
        if name in record.cells and (notebook := parse(data)):
            texts = {cell_digest(cell) for cell in notebook["cells"]}
            written = {cell_digest(cell) for cell in notebook["cells"] if text(cell).strip()}
            return written <= set(record.cells[name].values()) <= texts
        return digest(data) == record.files[name]

    return [name for name in record.files if not ((folder / name).is_file() and is_intact(name))]


def _contents(handout: Path) -> dict[str, bytes]:
    contents = {}
    for name in (manifest.FILE, *manifest.read(handout).files):
        path = handout / name
        if not path.is_file() or (name.endswith(".ipynb") and parse(path.read_bytes()) is None):
            raise Refusal(f"{path} is missing or damaged; unpack the new hand-out again.")
        contents[name] = path.read_bytes()
    if changed := _changed(handout):
        raise Refusal(
            f"This hand-out has work of yours, in {', '.join(changed)}, so nothing was changed and "
            "you must not delete it yet; unpack the newest hand-out once more, run that copy's "
            "update.py, and then copy your work across from here."
        )
    return contents


def _needs(folder: Path) -> bytes:
    project = folder / "pyproject.toml"
    return project.read_bytes() if project.exists() else b""
