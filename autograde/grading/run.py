"""One run of a notebook's cells: the steps that it takes, and what came back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from autograde.course.cells import without_check
from autograde.repair.cell import Cells
from autograde.repair.code import inspect_code
from autograde.repair.template import Slot, Template
from autograde.sandbox.session import Response, Step

PROBES = ("probe", "hidden probe")
SKIPPED = "skip-execution"  # nbgrader does not run a cell with this tag


def steps_of(cells: Cells, template: Template) -> list[Step]:
    steps = []
    for number, cell in enumerate(cells):
        slot = None if cell.slot is None else template.slots[cell.slot]
        if not cell.is_live or (slot and SKIPPED in slot.released.metadata.get("tags", ())):
            continue
        source = without_check(cell.source) if slot and slot.check else cell.source
        if inspect_code(source).statements or not (slot and slot.check):
            steps.append(Step(number, "run", {"source": source, "continues": cell.continues}))
        if slot:
            probes = zip(PROBES, slot.probes, strict=False)
            steps += (Step(number, kind, {"request": r}, slot.borrows) for kind, r in probes)
    return steps


@dataclass(frozen=True)
class Run:
    """Cells are referred to by their number in `cells`."""

    template: Template
    cells: Cells
    responses: Mapping[Step, Response]

    def slot(self, number: int) -> Slot | None:
        index = self.cells[number].slot
        return None if index is None else self.template.slots[index]

    def numbers_of(self, grade_id: str) -> Iterator[int]:
        """A check may be made more than once."""
        slots = map(self.slot, range(len(self.cells)))
        return (number for number, slot in enumerate(slots) if slot and slot.grade_id == grade_id)

    def outputs(self, number: int) -> Response:
        return self.responses.get(Step(number, "run", {}), [])

    def replies(self, number: int) -> list[Response]:
        """To a check's visible cases, and then to any hidden ones."""
        steps = (Step(number, kind, {}) for kind in PROBES)
        return [self.responses[step] for step in steps if step in self.responses]
