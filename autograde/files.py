"""Small things done to files in several places."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

TIMESTAMP = "timestamp.txt"  # nbgrader's record of when a submission was made


def is_notebook(name: str) -> bool:
    """Browsers add .json or .txt to a notebook that they download."""
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def is_clutter(parts: Sequence[str]) -> bool:
    """Hidden files, such as checkpoints, and what tools leave behind."""
    left_behind = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
    return any(part.startswith(".") or part in left_behind for part in parts)


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a run killed midway leaves the old one or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(data)
    draft.replace(path)


def files_in(folder: Path) -> list[Path]:
    """Every real file below a folder, without links or clutter."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not path.is_symlink()
        and not is_clutter(path.relative_to(folder).parts)
    ]


def digest_of(folder: Path) -> str:
    """Changes if, and only if, a file below the folder does."""
    digest = hashlib.sha256()
    for path in files_in(folder):
        with path.open("rb") as file:
            digest.update(bytes(path.relative_to(folder)) + b"\0")
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
