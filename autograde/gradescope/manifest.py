"""What a bundle knows of its course besides the files, so that it needs no settings or gradebook.

The settings are a program that may name this machine's folders, and the gradebook holds students.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from autograde.gradebook.cells import StoredCell
from autograde.gradescope.results import Exercise

FILE = "bundle.json"
FORMAT = 1


@dataclass(frozen=True)
class Manifest:
    assignment: str
    exercises: list[Exercise]
    cells: dict[str, dict[str, StoredCell]]  # with their hidden tests
    limits: dict[str, float]
    ignored_stderr: str
    students_own: list[str]  # files that the instructor's do not replace

    def dump(self) -> bytes:
        return json.dumps({"format": FORMAT} | asdict(self), indent=1).encode()


def read_manifest(source: Path) -> Manifest:
    """It was written by the engine that came with it, and so is never of another format."""
    fields = json.loads((source / FILE).read_bytes())
    del fields["format"]
    fields["exercises"] = [Exercise(**one) for one in fields["exercises"]]
    fields["cells"] = {
        notebook: {id: StoredCell(**cell) for id, cell in cells.items()}
        for notebook, cells in fields["cells"].items()
    }
    return Manifest(**fields)
