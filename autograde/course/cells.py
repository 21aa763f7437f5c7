"""What the cells of an assignment mean: which hold a check, and which answers each one grades."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import utils

from autograde.errors import UserError
from coursekit.checks.login import STUDENT

HIDDEN_IMPORT = "from autograde.kernel import check"
STATEMENT, TEST = "-statement", "-test"  # after an exercise's id, in the ids of its cells
ADDED = "added-"  # begins the id of a student's own cell, in a notebook that we graded
_CALL = re.compile(r"""^check\(\s*["'](\w+)["'].*\)[ \t]*(#.*)?$""", re.MULTILINE)
_ANY_CALL = re.compile(r"""(?<![\w.])check\(\s*(?:name\s*=\s*)?["']([^"']*)["']""")


@dataclass(frozen=True)
class GradedCell:
    notebook: str
    grade_id: str
    max_points: float
    by_hand: bool  # a written answer or a task
    answers: tuple[str, ...]  # the grade ids of the answer cells that it grades

    @property
    def key(self) -> str:
        return f"{self.notebook}/{self.grade_id}"


def read_notebook(path: Path) -> NotebookNode:
    """One of the instructor's own."""
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError):
        raise UserError(f"{path} is not a whole notebook; restore it, or remove it.") from None


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def is_login_cell(cell: NotebookNode) -> bool:
    """It is filled in like an answer, but no test grades it."""
    is_named = grade_id(cell) == STUDENT and cell.cell_type == "code"
    return is_named and utils.is_solution(cell) and not utils.is_grade(cell)


def graded_cells(notebook: str, cells: Iterable[NotebookNode]) -> list[GradedCell]:
    """A test grades the answers since the last test or, if there are none, the same as that one."""
    found = []
    answers: tuple[str, ...] = ()
    are_tested = False
    for cell in cells:
        by_hand = utils.is_solution(cell) or utils.is_task(cell)
        if utils.is_grade(cell) or utils.is_task(cell):
            points = float(cell.metadata.nbgrader.get("points", 0))
            own = (grade_id(cell),) if by_hand else answers
            found.append(GradedCell(notebook, grade_id(cell), points, by_hand, own))
            are_tested = are_tested or not by_hand
        elif by_hand and not is_login_cell(cell):
            answers, are_tested = (*(() if are_tested else answers), grade_id(cell)), False
    return found


def by_exercise(cells: Sequence[GradedCell]) -> dict[str, GradedCell]:
    """Under the names that reports use."""
    names = [cell.grade_id.removesuffix(TEST) for cell in cells]
    counts = Counter(names)
    return {n if counts[n] == 1 else cell.key: cell for n, cell in zip(names, cells, strict=True)}


def answer_digests(notebook: str, cells: Sequence[NotebookNode]) -> dict[str, str]:
    """For each graded cell's key, what tells whether a mark on it was for these answers."""
    words = {grade_id(cell): " ".join(cell.source.split()) for cell in cells}
    rest = {grade_id(cell): _beyond_words(cells, place) for place, cell in enumerate(cells)}
    return {
        cell.key: ":".join(
            hashlib.sha256("\0".join(part[id] for id in cell.answers).encode()).hexdigest()[:16]
            for part in (words, rest)
        )
        for cell in graded_cells(notebook, cells)
    }


def is_same_answer(before: str | None, now: str) -> bool:
    """Given digests. Earlier releases took them of the words alone."""
    return before in (now, now.partition(":")[0])


def _beyond_words(cells: Sequence[NotebookNode], place: int) -> str:
    """A written answer's pictures, and the cells that the student added on either side of it."""
    if not (utils.is_task(cells[place]) or utils.is_grade(cells[place])):
        return ""
    sides = (reversed(cells[:place]), cells[place + 1 :])
    added = [cell for side in sides for cell in takewhile(_is_added, side)]
    words = [word for cell in added for word in cell.source.split()]
    return " ".join([*words, *filter(None, map(_pictures, [cells[place], *added]))])


def _is_added(cell: NotebookNode) -> bool:
    return cell.get("id", "").startswith(ADDED) and not grade_id(cell)


def _pictures(cell: NotebookNode) -> str:
    """Jupyter calls every pasted picture image.png, so a new one leaves the words as they were."""
    bundles = sorted((cell.get("attachments") or {}).items())
    shown = (bundle for name, bundle in bundles if name in unquote(cell.source))
    return "".join("".join(data).replace("\n", "") for one in shown for data in one.values())


def named_in_checks(source: str) -> list[str]:
    code = re.sub(r"(?m)#.*", "", source)
    return list(dict.fromkeys(_ANY_CALL.findall(code)))


def checked_exercise(cell: NotebookNode) -> str | None:
    """The id of the exercise that a cell checks, given the cell with its hidden region."""
    if not (utils.is_grade(cell) and HIDDEN_IMPORT in cell.source):
        return None
    names, call = named_in_checks(cell.source), _CALL.search(cell.source)
    if len(names) > 1:
        raise UserError(
            f"The cell {grade_id(cell)!r} checks both {names[0]!r} and {names[1]!r}; give each "
            "check a test cell of its own."
        )
    if call is None:
        raise UserError(
            f"The cell {grade_id(cell)!r} imports check but has no line that is only a call; end "
            'it with check("the_exercise").'
        )
    return call[1]


def checked_exercises(cells: Iterable[NotebookNode]) -> list[str]:
    return list(filter(None, map(checked_exercise, cells)))


def require_own_checks(cells: Sequence[NotebookNode], declared: Collection[str]) -> None:
    """A test cell that was copied and not edited would pay twice for the earlier answer."""
    checks = {grade_id(cell): checked_exercise(cell) for cell in cells}
    for test in graded_cells("", cells):
        unchecked = [id for id in test.answers if id in declared and id not in checks.values()]
        if unchecked and (name := checks[test.grade_id]) and name not in test.answers:
            raise UserError(
                f"The cell {test.grade_id!r} checks {name!r}, but follows the answer to "
                f"{unchecked[0]!r}, which nothing checks; correct its check."
            )


def without_check(source: str) -> str:
    """Whatever else the cell holds, such as an instructor's own assertions."""
    return _CALL.sub("", source).replace(HIDDEN_IMPORT, "")


def with_check_last(source: str, name: str, points: float) -> str:
    """The call goes last, since nbgrader gives full marks to a cell that ends with no result."""
    return f'{_CALL.sub("", source).rstrip()}\ncheck("{name}", points={points:g})'
