"""Small things done to files in several places."""

import contextlib
import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

TIMESTAMP = "timestamp.txt"  # nbgrader's record of when a submission was made
LEFT_BEHIND = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", ".DS_Store", ".git")


def is_notebook(name: str) -> bool:
    """Browsers add .json or .txt to a notebook that they download."""
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def is_clutter(parts: Sequence[str]) -> bool:
    """Hidden files, such as checkpoints, and what tools leave behind."""
    return any(part.startswith(".") or part in LEFT_BEHIND for part in parts)


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a run killed midway leaves the old one or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(data)
    draft.replace(path)


def clashes(folder: Path, contents: Mapping[str, bytes]) -> list[Path]:
    """The files in a folder that these, given by their paths there, would change."""
    paths = {folder / name: data for name, data in contents.items()}
    return [path for path, data in paths.items() if path.exists() and path.read_bytes() != data]


def add_missing(folder: Path, contents: Mapping[str, bytes]) -> None:
    for name, data in contents.items():
        if not (folder / name).exists():
            write_whole(folder / name, data)


def files_in(folder: Path) -> list[Path]:
    """Every real file below a folder, without links or clutter."""
    return [
        path
        for path in sorted(folder.rglob("*"), key=lambda path: path.parts)  # as Linux sorts them
        if path.is_file()
        and not path.is_symlink()
        and not is_clutter(path.relative_to(folder).parts)
    ]


def digest_of(folder: Path, without: str = "") -> str:
    """Changes if, and only if, a file below the folder does, other than the one named."""
    digest = hashlib.sha256()
    for path in files_in(folder):
        if path == folder / without:
            continue
        with path.open("rb") as file:
            digest.update(os.fsencode(path.relative_to(folder).as_posix()) + b"\0")
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def content_digest(path: Path) -> str:
    """Changes when a file is edited, but not when a notebook is only run or lines get new ends."""
    data = path.read_bytes().replace(b"\r\n", b"\n")
    if path.suffix == ".ipynb":
        with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
            return notebook_digest(json.loads(data))
    return hashlib.sha256(data).hexdigest()[:16]


def notebook_digest(notebook: dict[str, Any]) -> str:
    cells = [
        (cell["cell_type"], "".join(cell["source"]), cell.get("attachments") or None)
        + tuple(cell["metadata"].get(key) or None for key in ("nbgrader", "tags"))
        for cell in notebook["cells"]
    ]
    return short_digest([notebook["metadata"].get("kernelspec", {}).get("name"), cells])


def short_digest(value: object) -> str:
    """Of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
