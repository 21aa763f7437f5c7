"""Lessons and assignments that each run alone, as on Colab: in an empty folder, with no network."""

import base64
import mimetypes
import posixpath
import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

import nbformat
from nbgrader.utils import is_solution

from autograde.course.directory import Course
from autograde.course.handout import handout_contents, is_named_in
from autograde.course.kit_cell import new_kit_cell
from coursekit.checks import frozen

_PICTURE = re.compile(r"""(!\[[^\]]*\]\(|<img\b[^>]*\bsrc=["'])([^)"'\s]+)""")


def standalone_contents(course: Course, assignments: Sequence[str]) -> dict[str, bytes]:
    """Each notebook, by its path in a hand-out: `lessons/01_sigmoid.ipynb`, and so on.

    They are made of the hand-out alone, and so hold no answer. The releases must be up to date.
    """
    contents = handout_contents(course, assignments)
    kit = {name: data for name, data in contents.items() if name.startswith("coursekit/")}
    return {name: _standalone(name, contents, kit) for name in contents if name.endswith(".ipynb")}


def _standalone(name: str, contents: Mapping[str, bytes], kit: dict[str, bytes]) -> bytes:
    notebook = nbformat.reads(contents[name].decode(), as_version=4)
    if checks := contents.get(name.removesuffix(".ipynb") + frozen.SUFFIX):
        kit = kit | {f"coursekit/checks/{frozen.CARRIED.name}/own{frozen.SUFFIX}": checks}
    folder = posixpath.dirname(name) + "/"
    beside = {
        path.removeprefix(folder): data
        for path, data in contents.items()
        if path.startswith(folder) and not path.endswith((".ipynb", frozen.SUFFIX))
    }
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and not is_solution(cell):
            cell.source = _with_pictures(cell.source, beside)
    if folder == "lessons/":  # which they all share
        beside = {path: data for path, data in beside.items() if is_named_in([notebook], path)}
    kit_cell = new_kit_cell(kit, beside)
    if notebook.nbformat_minor < 5:  # whose cells have no ids
        del kit_cell["id"]
    code = (place for place, cell in enumerate(notebook.cells) if cell.cell_type == "code")
    notebook.cells.insert(next(code, len(notebook.cells)), kit_cell)
    return nbformat.writes(notebook).encode()


def _with_pictures(text: str, files: Mapping[str, bytes]) -> str:
    """A browser cannot see the kernel's files, so a picture goes into the text itself."""

    def inline(link: re.Match[str]) -> str:
        path = posixpath.normpath(unquote(link[2]))
        if path not in files:
            return link[0]
        kind = mimetypes.guess_type(path)[0]
        return f"{link[1]}data:{kind};base64,{base64.b64encode(files[path]).decode()}"

    return _PICTURE.sub(inline, text)
