"""Say which of the template's cells each submitted cell is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from autograde.repair.cell import Cell, Cells, squeezed
from autograde.repair.template import Template


def recognise(cells: Sequence[Cell], template: Template) -> Cells:
    """By grade id, else by cell id, else by text that only one of the template's cells has."""
    by_grade_id = _unique([slot.grade_id for slot in template.slots])
    by_id = _unique([slot.released.get("id") for slot in template.slots])
    by_text = _unique([squeezed(slot.released.source) for slot in template.slots])
    recognised, after = [], -1
    for number, cell in enumerate(c for c in cells if c.source.strip() or c.grade_id):
        clues = ((by_grade_id, cell.grade_id), (by_id, cell.id), (by_text, squeezed(cell.source)))
        found = (index[clue] for index, clue in clues if isinstance(clue, str) and clue in index)
        if (slot := next(found, None)) is None:
            slot = _by_likeness(cell, template, after)
        recognised.append(replace(cell, number=number, slot=slot, after=after))
        after = after if slot is None else slot
    return tuple(recognised)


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
