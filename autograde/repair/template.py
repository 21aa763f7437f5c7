"""What a submission is rebuilt from: the released notebook, with its hidden tests put back."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils

from autograde.course.cells import GradedCell, graded_cells
from autograde.repair.cell import Cell
from autograde.repair.code import Code, inspect_code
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

    @cached_property
    def grade_id(self) -> str | None:
        return self.released.metadata.get("nbgrader", {}).get("grade_id")

    @cached_property
    def given(self) -> Code:
        """The code that the student was handed."""
        return inspect_code(self.released.source if self.is_code else "")

    @cached_property
    def borrows(self) -> tuple[str, ...]:
        """The earlier answers that its check lends, and that only the grader can."""
        return tuple(loan.name for loan in getattr(self.check, "loans", ()) if not loan.stand_in)

    @cached_property
    def is_code(self) -> bool:
        return self.released.cell_type == "code"

    @cached_property
    def is_answer(self) -> bool:
        return utils.is_solution(self.released)

    @cached_property
    def is_graded(self) -> bool:
        return utils.is_grade(self.released)

    @cached_property
    def is_test(self) -> bool:
        return self.is_code and self.is_graded and not self.is_answer

    @cached_property
    def is_locked(self) -> bool:
        return utils.is_locked(self.released) or utils.is_task(self.released)


@dataclass(frozen=True)
class Template:
    name: str
    metadata: NotebookNode
    slots: tuple[Slot, ...]

    def cell(self, index: int, source: str | None = None) -> Cell:
        """One of its cells, with the instructor's text unless another is given."""
        slot = self.slots[index]
        text = slot.source if source is None else source
        attachments = slot.released.get("attachments")
        return Cell(slot.released.cell_type, text, attachments=attachments, slot=index)

    @cached_property
    def graded(self) -> list[GradedCell]:
        return graded_cells(self.name, (slot.released for slot in self.slots))

    @cached_property
    def reused(self) -> frozenset[str]:
        """The names that several of its cells define, which thus point to no one answer."""
        counts = Counter(name for slot in self.slots for name in slot.wanted | slot.given.defines)
        return frozenset(name for name, count in counts.items() if count > 1)
