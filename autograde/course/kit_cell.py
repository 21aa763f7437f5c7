"""The folded cell that carries `coursekit` in a standalone notebook: to write it, and to know it.

Students keep such notebooks, so whatever marks the cell here must be recognised for good.
"""

import base64
import inspect
import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

from nbformat import NotebookNode, from_dict

ID = "unpack-coursekit"  # the cell's id, and its tag
FORMAT = 1
# Colab shows the first line, less its `@title`, in place of the folded cell.
_HEADING = f"""\
# @title Run this cell first: it unpacks the course's checks, figures and data.
# The grader skips this cell, so put nothing of your own in it. (Format {FORMAT}.)
"""
_SIGN = re.compile(r"^[# \t]*(@title Run this cell first: it unp|(def )?_unpack_coursekit\()", re.M)
_OUR_LINES = re.compile(
    r"^def _unpack_coursekit\(.*(\n[ \t].*|\n$)*"
    r"|^(del )?_unpack_coursekit\b.*"
    r"|^# (@title Run this cell first|The grader skips this cell).*",
    re.M,
)


# This runs in the student's kernel. It leaves no name behind, as the grader would lack that name.
def _unpack_coursekit(packed: str) -> None:
    import atexit
    import base64
    import io
    import pathlib
    import shutil
    import sys
    import tempfile
    import zipfile
    import zlib

    prefix = f"coursekit-{zlib.crc32(packed.encode()):08x}-"
    if prefix in getattr(sys.modules.get("coursekit"), "__file__", ""):
        return
    try:
        archive = zipfile.ZipFile(io.BytesIO(zlib.decompress(base64.b64decode(packed))))
    except (ValueError, zlib.error):
        raise ValueError("This cell is damaged: copy it from a fresh download.") from None
    folder = pathlib.Path(tempfile.mkdtemp(prefix=prefix))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    archive.extractall(folder)
    for name in [name for name in sys.modules if name.split(".")[0] == "coursekit"]:
        del sys.modules[name]  # another copy, whose checks are not this notebook's
    sys.path.insert(0, str(folder))
    for path in filter(pathlib.Path.is_file, folder.glob("beside/**/*")):
        place = path.relative_to(folder / "beside")
        if not place.exists():
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, place)
        elif place.read_bytes() != path.read_bytes():
            print(f"Your {place} is not the course's. To get that, rename yours and restart.")


def new_kit_cell(library: Mapping[str, bytes], beside: Mapping[str, bytes]) -> NotebookNode:
    """`library` goes where Python imports from, and `beside` into the notebook's own folder."""
    files = {**library, **{f"beside/{name}": data for name, data in beside.items()}}
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        for name in sorted(files):
            members.writestr(zipfile.ZipInfo(name), files[name])  # undated, so always the same
    packed = base64.b64encode(zlib.compress(archive.getvalue(), 9)).decode()  # as one, for size
    call = f'_unpack_coursekit("{packed}")\ndel _unpack_coursekit'
    folded = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab, and for Jupyter
    cell: dict[str, Any] = {
        "cell_type": "code",
        "id": ID,
        "metadata": folded | {"deletable": False, "editable": False, "tags": [ID]},
        "source": f"{_HEADING}{inspect.getsource(_unpack_coursekit)}\n\n{call}",
        "execution_count": None,
        "outputs": [],
    }
    return from_dict(cell)


def is_kit_cell(source: str, id: object, metadata: Mapping[str, Any]) -> bool:
    """Any one sign will do, since an editor may rewrite the others.

    One of the assignment's own cells never is, though the kit may have been merged into it.
    """
    tags = metadata.get("tags")
    is_marked = ID in (id, metadata.get("id"), *(tags if isinstance(tags, list) else ()))
    return not metadata.get("nbgrader") and (is_marked or bool(_SIGN.search(source)))


def without_kit(source: str) -> str:
    """What a student typed or merged into a cell that holds the kit. Any other cell's is whole."""
    return _OUR_LINES.sub("", source).strip("\n") if _SIGN.search(source) else source


def drop_kit(notebook: NotebookNode) -> None:
    notebook.cells = [
        cell
        for cell in notebook.cells
        if not is_kit_cell(cell.source, cell.get("id"), cell.metadata)
    ]
    for cell in notebook.cells:
        cell.source = without_kit(cell.source)
