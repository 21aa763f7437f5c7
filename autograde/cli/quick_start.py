"""Most commands would spend longer on loading libraries than on their work. This avoids some."""

import atexit
import gc
import os
import sys
from types import ModuleType

# jsonschema loads these if it can, for kinds of text that no notebook's schema has.
_OPTIONAL = ("isoduration", "rfc3986_validator", "rfc3987_syntax")
# What `import nbgrader` takes from modules that only its server and its `zip_collect` use.
_UNUSED = {
    "setuptools.archive_util": ("unpack_archive", "unpack_tarfile", "unpack_zipfile"),
    **{
        f"nbgrader.server_extensions.{name}": ("load_jupyter_server_extension",)
        for name in ("assignment_list", "course_list", "formgrader", "validate_assignment")
    },
}


def start_quickly() -> None:
    """For a process that will not be a Jupyter server."""
    for name in _OPTIONAL:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    for name, contents in _UNUSED.items():
        vars(empty := ModuleType(name)).update(dict.fromkeys(contents))
        sys.modules.setdefault(name, empty)
    # Our matrices are small, and idle threads would spin on the cores that notebooks need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and little garbage, and there is no need to collect it at the end.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
