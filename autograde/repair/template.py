"""What a submission is rebuilt from: the released notebook, with its hidden tests put back."""

from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils

from coursekit.checks.frozen import Check


@dataclass(frozen=True)
class Slot:
    """One cell of the template."""

    released: NotebookNode
    source: str  # with any hidden region
    checksum: str | None
    wanted: frozenset[str]  # for an answer, the names that it is there to define
    check: Check | None = None
    probes: tuple[Any, ...] = ()  # the check's requests, ready to send

    @property
    def grade_id(self) -> str | None:
        return self.released.metadata.get("nbgrader", {}).get("grade_id")

    @property
    def borrows(self) -> tuple[str, ...]:
        """The earlier answers that its check lends, and that only the grader can."""
        return tuple(loan.name for loan in getattr(self.check, "loans", ()) if not loan.stand_in)

    @property
    def is_code(self) -> bool:
        return self.released.cell_type == "code"

    @property
    def is_answer(self) -> bool:
        return utils.is_solution(self.released)

    @property
    def is_graded(self) -> bool:
        return utils.is_grade(self.released)

    @property
    def is_locked(self) -> bool:
        return utils.is_locked(self.released) or utils.is_task(self.released)


@dataclass(frozen=True)
class Template:
    name: str
    metadata: NotebookNode
    slots: tuple[Slot, ...]
