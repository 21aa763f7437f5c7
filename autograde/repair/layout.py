"""Put the template's cells in order, with the student's answers and other cells among them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import takewhile

from autograde.repair.answers import Answer, is_untouched
from autograde.repair.cell import Cell, Cells, squeezed
from autograde.repair.template import Slot, Template


def with_text_set_apart(cells: Cells, template: Template) -> Cells:
    """Text that was typed into a statement becomes an added cell below it."""
    result = []
    for cell in cells:
        result.append(cell)
        if cell.slot is not None and (text := _added_text(cell, template.slots[cell.slot])):
            result.append(Cell("markdown", text, number=cell.number, after=cell.slot))
    return tuple(result)


def lay_out(cells: Cells, template: Template, answers: Mapping[int, Answer]) -> Cells:
    """Each of the template's cells is there once, and only those have a `slot`."""
    present = {cell.slot for cell in cells}
    below: dict[int, list[Cell]] = {}
    for after, cell in _loose(cells, template, answers):
        below.setdefault(_home(cell, after, template, present), []).append(cell)
    result = list(below.get(-1, []))
    for index in range(len(template.slots)):
        result += [*_filled(template, index, answers.get(index)), *below.get(index, [])]
    return tuple(result)


def _filled(template: Template, index: int, answer: Answer | None) -> Iterator[Cell]:
    if answer is None or answer.cell is None:
        yield template.cell(index)
        return
    slot, cell = template.slots[index], answer.cell
    if cell.slot != index:  # the stub that it replaces may have set up symbols or data
        given = [text for text, _ in slot.given.statements if "NotImplementedError" not in text]
        if missing := [text for text in given if text not in dict(cell.code.statements)]:
            yield Cell("code", "\n".join(missing))
    own = template.cell(index, cell.as_code if slot.is_code else cell.source)
    yield replace(own, attachments=cell.attachments or own.attachments)


def _loose(
    cells: Cells, template: Template, answers: Mapping[int, Answer]
) -> Iterator[tuple[int, Cell]]:
    """The student's work that fills no place, each with the place that it follows."""
    taken = {cell: index for index, answer in answers.items() for cell in answer.replaces}
    # An answer that was fetched from afar has no number, and its neighbours do not follow it.
    numbers = {index: answer.cell.number for index, answer in answers.items() if answer.cell}
    after = -1
    for cell in cells:
        if cell in taken:
            after = taken[cell] if numbers[taken[cell]] >= 0 else after
        elif cell.slot is None:
            yield after, cell
        else:
            slot = template.slots[cell.slot]
            is_early = cell.number < numbers.get(cell.slot, -1)  # the copy that counts is below
            after = cell.slot - 1 if is_early else cell.slot
            if slot.is_locked:
                yield from _added_code(cell, cell.slot, slot)
            elif not is_untouched(cell, slot):
                yield after, replace(cell, slot=None)


def _added_code(cell: Cell, index: int, slot: Slot) -> Iterator[tuple[int, Cell]]:
    """An import or an answer may have been typed into a locked cell. What was given there wins."""
    if not slot.is_code or cell.source == slot.released.source:
        return
    for text, names in cell.code.statements:  # a cell each, so that an error stops only one
        if names and (text, names) not in slot.given.statements:
            goes_first = slot.is_graded or names & slot.given.defines
            yield index - 1 if goes_first else index, Cell("code", text)


def _added_text(cell: Cell, slot: Slot) -> str:
    if slot.is_code or not slot.is_locked or cell.source == slot.released.source:
        return ""
    if squeezed(slot.released.source) not in squeezed(cell.source):
        return ""  # it may only be from an earlier release
    original = set(map(squeezed, slot.released.source.splitlines()))
    fences = Counter(line for line in slot.released.source.splitlines() if line.startswith("```"))
    lines = []
    for line in cell.source.splitlines():
        fences[line] -= 1
        if squeezed(line) not in original or (line.startswith("```") and fences[line] < 0):
            lines.append(line)
    return "\n".join(lines)


def _home(cell: Cell, after: int, template: Template, present: set[int | None]) -> int:
    """A cell goes below a setup cell that it needs, and below given cells that were deleted."""
    setup = setup_below(cell, after, template)
    home = after if setup is None else setup
    for slot in template.slots[home + 1 :]:
        if slot.is_answer or slot.is_graded or home + 1 in present:
            break
        home += 1
    return home


def setup_below(cell: Cell, after: int, template: Template) -> int | None:
    """The last given cell that a definition at the notebook's top needs, and stands above."""
    if after > 0 or not cell.code.defines:
        return None
    needs = cell.code.uses_now - cell.code.defines
    opening = takewhile(lambda slot: not (slot.is_answer or slot.is_graded), template.slots)
    found = (i for i, slot in enumerate(opening) if i > after and needs & slot.given.defines)
    return max(found, default=None)
