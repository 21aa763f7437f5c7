"""Say which of the template's cells each submitted cell is."""

from collections import Counter
from dataclasses import dataclass

from autograde.repair.code import Code, inspect_code
from autograde.repair.template import Slot, Template


@dataclass(eq=False)
class Cell:
    """A submitted cell, with nothing but what grading needs."""

    kind: str
    source: str
    id: object = None
    grade_id: object = None
    attachments: dict | None = None
    slot: int | None = None  # which of the template's cells it is
    after: int = -1  # the slot of the nearest recognised cell above it

    @property
    def code(self) -> Code:
        return inspect_code(self.as_code)

    @property
    def as_code(self) -> str:
        """Markdown may have a fence around its code."""
        lines = self.source.strip().splitlines()
        fenced = self.kind != "code" and len(lines) > 2 and lines[0][:3] == lines[-1] == "```"
        return "\n".join(lines[1:-1]) if fenced else self.source


def squeezed(text: str) -> str:
    return " ".join(text.split())


def is_untouched(cell: Cell, slot: Slot) -> bool:
    """Whether a cell holds no more than the stub of an answer."""
    if squeezed(cell.source) in ("", squeezed(slot.released.source)):
        return True
    stub = inspect_code(slot.released.source)
    is_tested_code = slot.is_code and not slot.is_graded and cell.code.is_python
    return is_tested_code and cell.code.statements in ((), stub.statements)


def recognise(cells: list[Cell], template: Template) -> None:
    """By grade id, else by cell id, else by text that only one of the template's cells has."""
    by_grade_id = _unique([slot.grade_id for slot in template.slots])
    by_id = _unique([slot.released.get("id") for slot in template.slots])
    by_text = _unique([squeezed(slot.released.source) for slot in template.slots])
    after = -1
    for cell in cells:
        clues = ((by_grade_id, cell.grade_id), (by_id, cell.id), (by_text, squeezed(cell.source)))
        found = (index[clue] for index, clue in clues if isinstance(clue, str) and clue in index)
        cell.slot = next(found, None)
        if cell.slot is None:
            cell.slot = _by_likeness(cell, template, after)
        cell.after = after
        after = after if cell.slot is None else cell.slot


def _unique(keys: list) -> dict[str, int]:
    counts = Counter(keys)
    return {key: place for place, key in enumerate(keys) if key and counts[key] == 1}


def _by_likeness(cell: Cell, template: Template, after: int) -> int | None:
    """A stub that several cells share is the next of them. A statement may have been added to."""
    text = squeezed(cell.source)
    places = range(len(template.slots))
    for place in [*places[after + 1 :], *places[: after + 1]]:
        slot = template.slots[place]
        original = squeezed(slot.released.source)
        extended = not (slot.is_code or slot.is_answer) and len(original) > 40 and original in text
        if text and (text == original or extended):
            return place
    return None
