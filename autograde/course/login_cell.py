"""Which of a master's exercises give each student numbers of their own, and so need a login."""

from collections.abc import Sequence

from nbformat import NotebookNode

from autograde.course.cells import checked_exercise, checked_exercises, is_login_cell
from autograde.course.declarations import Declarations
from autograde.errors import UserError
from coursekit.checks.login import MASTER_LOGIN, STUDENT


def varied_exercises(declared: Declarations, cells: Sequence[NotebookNode]) -> list[str]:
    return [name for name in checked_exercises(cells) if declared.varied(name)]


def require_login_cell(declared: Declarations, cells: Sequence[NotebookNode]) -> None:
    for cell in cells:
        if is_login_cell(cell):
            return
        if (name := checked_exercise(cell)) and declared.varied(name):
            raise UserError(
                f"{name} gives each student numbers of their own, so its notebook's first answer "
                f'cell must have the id {STUDENT} and hold {STUDENT} = "{MASTER_LOGIN}"; add one.'
            )
