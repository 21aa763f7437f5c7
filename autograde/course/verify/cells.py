"""A master's cells fit the exercises that they check."""

from collections import Counter
from collections.abc import Iterator, Sequence

from nbformat import NotebookNode
from nbgrader import utils

from autograde.course.cells import (
    HIDDEN_IMPORT,
    STATEMENT,
    checked_exercises,
    grade_id,
    is_login_cell,
    named_in_checks,
)
from autograde.course.declarations import Declarations
from autograde.repair.code import inspect_code
from coursekit.checks.login import MASTER_LOGIN, STUDENT


def faults_in_cells(cells: Sequence[NotebookNode], declared: Declarations) -> Iterator[str]:
    for cell in cells:
        names = declared.exercises.keys() & named_in_checks(cell.source)
        if names and utils.is_grade(cell) and HIDDEN_IMPORT not in cell.source:
            yield f"{min(names)}: its test cell needs `{HIDDEN_IMPORT}` in a hidden region."
    for cell in filter(is_login_cell, cells):
        if any(map(declared.varied, checked_exercises(cells))) and MASTER_LOGIN not in cell.source:
            yield f'{STUDENT}: the cell must hold {STUDENT} = "{MASTER_LOGIN}".'
    texts = {grade_id(cell): cell.source for cell in cells}
    code = (inspect_code(cell.source) for cell in cells if cell.cell_type == "code")
    defined = frozenset().union(*(one.defines for one in code))
    for name, count in Counter(checked_exercises(cells)).items():
        if count > 1:
            yield f"{name}: {count} cells check it, so it earns its points {count} times."
        for lent in set(getattr(declared.exercises[name], "lends", ())) - defined:
            if f"`{lent}`" in texts.get(name + STATEMENT, ""):
                yield f"{name}: its statement offers `{lent}`, which the notebook does not have."
