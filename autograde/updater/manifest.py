"""The record, in each hand-out, of when it was made and what it held."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from . import Refusal
from .notebook import cell_digest, digest, key, parse

FILE = "handout.json"
FORMAT = 1


@dataclass(frozen=True)
class Manifest:
    """The defaults stand for a hand-out of release 1.0, which kept no record."""

    course: str = ""
    version: tuple[int, ...] = (1, 0, 0)  # of mlcourse
    made: float = 0.0  # in seconds since 1970
    package: str = ""  # only in a workspace of `mlcourse lab`: a digest of what it was made by
    files: dict[str, str] = field(default_factory=dict)  # each one's digest, by its path
    cells: dict[str, dict[str, str]] = field(default_factory=dict)  # likewise, for each notebook

    @property
    def issued(self) -> tuple[tuple[int, ...], float]:
        """Of two hand-outs, the newer has the greater."""
        return self.version, self.made

    def listing(self, contents: Mapping[str, bytes]) -> "Manifest":
        files = {name: digest(data) for name, data in contents.items() if name != FILE}
        cells = {
            name: {key(cell): cell_digest(cell) for cell in notebook["cells"]}
            for name in files
            if name.endswith(".ipynb") and (notebook := parse(contents[name]))
        }
        return replace(self, files=files, cells=cells)

    def after(self, earlier: "Manifest") -> "Manifest":
        """A hand-out may leave out assignments that a folder already has."""
        brought = set(map(assignment_of, self.files))
        kept = [name for name in earlier.files if assignment_of(name) not in {*brought, ""}]
        return replace(
            self,
            files={name: earlier.files[name] for name in kept} | self.files,
            cells={name: earlier.cells[name] for name in kept if name in earlier.cells}
            | self.cells,
        )

    def dump(self) -> bytes:
        return json.dumps({"format": FORMAT} | asdict(self), indent=1, sort_keys=True).encode()


def as_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


def assignment_of(name: str) -> str:
    """The assignment's folder that a path lies in, such as `assignments/ps1`, if there is one."""
    parts = name.split("/")
    return "/".join(parts[:2]) if parts[0] == "assignments" and len(parts) > 2 else ""


def load(data: bytes) -> Manifest:
    record = json.loads(data)
    if record["format"] != FORMAT:
        raise ValueError("another format")
    return Manifest(
        course=str(record["course"]),
        version=tuple(map(int, record["version"])),
        made=float(record["made"]),
        package=str(record["package"]),
        files=dict(record["files"]),
        cells={name: dict(cells) for name, cells in dict(record["cells"]).items()},
    )


def read(folder: Path) -> Manifest:
    try:
        return load((folder / FILE).read_bytes())
    except FileNotFoundError:
        return Manifest()
    except (ValueError, LookupError, TypeError):
        raise Refusal(
            f"{folder / FILE} is damaged or from a newer hand-out; use the newest hand-out, "
            "and if that fails too, delete this file."
        ) from None
