"""Small things done to files in several places."""

import hashlib
from pathlib import Path

TIMESTAMP = "timestamp.txt"  # nbgrader's record of when a submission was made


def is_notebook(name: str) -> bool:
    """Browsers add .json or .txt to a notebook that they download."""
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a run killed midway leaves the old one or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(data)
    draft.replace(path)


def files_in(folder: Path) -> list[Path]:
    """Every real file below a folder, without links, hidden files or what tools leave behind."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not path.is_symlink()
        and not any(
            part.startswith(".") or part in ("__MACOSX", "__pycache__")
            for part in path.relative_to(folder).parts
        )
    ]


def digest_of(folder: Path) -> str:
    """Changes if, and only if, a file below the folder does."""
    digest = hashlib.sha256()
    for path in files_in(folder):
        with path.open("rb") as file:
            digest.update(bytes(path.relative_to(folder)) + b"\0")
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
