"""Recognise the test cells that hold one of our checks."""

import re

from nbformat import NotebookNode
from nbgrader import utils

HIDDEN_IMPORT = "from autograde.kernel import check"
_CALL = re.compile(r"""^check\(\s*["'](\w+)["'].*\)[ \t]*(#.*)?$""", re.MULTILINE)


def checked_exercise(cell: NotebookNode) -> str | None:
    """The id of the exercise that a cell checks, given the cell with its hidden region."""
    call = _CALL.search(cell.source)
    return call[1] if call and utils.is_grade(cell) and HIDDEN_IMPORT in cell.source else None


def without_check(source: str) -> str:
    """Whatever else the cell holds, such as an instructor's own assertions."""
    return _CALL.sub("", source).replace(HIDDEN_IMPORT, "")


def with_check_last(source: str, name: str, points: float) -> str:
    """The call goes last, since nbgrader gives full marks to a cell that ends with no result."""
    return f'{_CALL.sub("", source).rstrip()}\ncheck("{name}", points={points:g})'
