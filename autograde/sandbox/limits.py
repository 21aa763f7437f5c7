"""What one submission may use. Set them in nbgrader_config.py, as `c.Limits.cell_seconds = 20`."""

import contextlib
import math
import os
import tempfile
from pathlib import Path

from traitlets import Float
from traitlets.config import Configurable

MB = 2**20
ENTRY_SIZE = 4096  # what a file or folder is taken to cost, even when it is empty
NO_COMMANDS = "[Shell commands are not run during grading: "  # printed in place of one


class Limits(Configurable):
    cell_seconds = Float(10, min=0.01, help="For one cell, or one check").tag(config=True)
    notebook_seconds = Float(300, min=0.01, help="For a notebook, with reruns").tag(config=True)
    memory_mb = Float(1000, min=1, help="Beyond the preloaded libraries").tag(config=True)
    disk_mb = Float(100, min=0.01, help="For extra files, and again for new ones").tag(config=True)
    cell_output_kb = Float(1000, min=1, help="Output past this is cut").tag(config=True)
    notebook_mb = Float(100, min=0.01, help="For a submitted notebook's file").tag(config=True)

    def as_dict(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.trait_names(config=True)}


def can_write(folder: Path, megabytes: float) -> bool:
    """Only trying tells, since a disk may be short of entries, or under a quota."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            for _ in range(math.ceil(megabytes)):
                file.write(bytes(MB))
    except OSError:
        return False
    return True


def disk_used(folder: Path) -> int:
    """In bytes. Files may come and go while they are counted."""
    used, waiting = 0, [str(folder)]
    while waiting:
        with contextlib.suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                used += ENTRY_SIZE + entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return used
