"""`python3 update.py FOLDER`, as a student runs it in a newer hand-out."""

import argparse
import sys
from pathlib import Path

from . import Refusal, manifest
from .folder import is_handout, update
from .notebook import parse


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
    print(*lines, f"{folder} is up to date.", sep="\n")


def _require_another_handout(folder: Path, handout: Path) -> None:
    if folder.resolve() == handout.resolve():
        raise Refusal("That is this hand-out itself; name the older folder that you work in.")
    if not is_handout(folder):
        raise Refusal(
            f"{folder} is not an unpacked hand-out; name the folder that has your lessons/ and "
            "coursekit/ in it."
        )


def _contents(handout: Path) -> dict[str, bytes]:
    contents = {}
    for name in (manifest.FILE, *manifest.read(handout).files):
        path = handout / name
        if not path.is_file() or (name.endswith(".ipynb") and parse(path.read_bytes()) is None):
            raise Refusal(f"{path} is missing or damaged; unpack the new hand-out again.")
        contents[name] = path.read_bytes()
    return contents


def _needs(folder: Path) -> bytes:
    project = folder / "pyproject.toml"
    return project.read_bytes() if project.exists() else b""
