"""Describe what is amiss in a submission, and what is unclear about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograde.repair.answers import defines_answer, is_untouched
from autograde.repair.cell import Cell, Cells, squeezed
from autograde.repair.code import ANYTHING, inspect_code, needed_for
from autograde.repair.layout import setup_below
from autograde.repair.note import Note
from autograde.repair.template import Slot, Template


def damage(cells: Cells, template: Template) -> Iterator[Note]:
    """Given the recognised cells, in the student's order."""
    copies: dict[int, list[Cell]] = {}
    for cell in cells:
        if cell.slot is not None:
            copies.setdefault(cell.slot, []).append(cell)
    added = (cell for cell in cells if cell.slot is None and cell.is_live)
    is_early = any(setup_below(cell, cell.after, template) is not None for cell in added)
    if is_early or list(copies) != sorted(copies):
        yield Note("The cells were put back in order.")
    ids = ((template.slots[i].grade_id, cell.grade_id) for i in copies for cell in copies[i])
    if any(released and found != released for released, found in ids):
        yield Note("Cells had lost their nbgrader metadata, and were recognised without it.")
    for index, slot in enumerate(template.slots):
        if slot.grade_id:
            yield from _damage_to(slot, copies.get(index, []))
        if slot.wanted and _has_rivals(cells, index, template):
            yield Note(f"`{slot.grade_id}` has several answers that differ, and all run.", True)


def _damage_to(slot: Slot, copies: list[Cell]) -> Iterator[Note]:
    name, kind = slot.grade_id, slot.released.cell_type
    changed = {squeezed(cell.source) for cell in copies if not is_untouched(cell, slot)}
    if len(copies) > 1:
        yield Note(f"`{name}` was there {len(copies)} times.")
    if not copies and slot.is_locked and slot.is_code:
        yield Note(f"`{name}` was missing, and was restored.")
    if copies and all(cell.kind != kind for cell in copies):
        yield Note(f"`{name}` was turned back into a {kind} cell.")
    # A statement may differ only because the master has been corrected since.
    if changed and slot.is_locked and slot.is_code:
        yield Note(f"`{name}` was not as released, and was restored.")
    if len(changed) > 1 and slot.is_answer and slot.is_graded:
        yield Note(f"`{name}` has several versions; all are shown.", doubtful=True)


def _has_rivals(cells: Cells, index: int, template: Template) -> bool:
    """Whether live cells give one answer in different ways."""
    slot = template.slots[index]
    live = [c for c in cells if c.is_live and c.code.defines & slot.wanted]
    live = [cell for cell in live if defines_answer(cell, slot)] if len(live) > 1 else []
    for name in slot.wanted if live else ():
        own = [cell.code.definitions({name}) for cell in live if cell.slot == index]
        everywhere = [cell.code.definitions({name}) for cell in live]
        # A variable's name may well be used again elsewhere, unless it is the exercise's own.
        is_function = name in slot.given.defines or any(map(_is_function, own))
        if is_function:
            everywhere = own + list(filter(_is_function, everywhere))
        is_distinctive = name not in template.reused and (is_function or name == slot.grade_id)
        versions = {texts for texts in (everywhere if is_distinctive else own) if texts}
        if sum(name not in inspect_code(texts[0]).uses_now for texts in versions) > 1:
            return True  # `x = round(x, 3)` carries an answer on, and is not another
    return False


def _is_function(definitions: tuple[str, ...]) -> bool:
    return any(re.match(r"def |@|\w+ = lambda", text) for text in definitions)


def left_in_kit(cells: Sequence[Cell], template: Template) -> Iterator[Note]:
    """A standalone notebook's folded cell is never run, so work that was typed there is lost."""
    typed = frozenset().union(*(cell.code.defines for cell in cells if cell.is_kit))
    if not typed:
        return
    others = [cell.code for cell in cells if cell.is_live and not cell.is_kit]
    others += (slot.given for slot in template.slots if slot.is_locked)
    needed = frozenset().union(*(c.uses for c in others), *(s.wanted for s in template.slots))
    lost = (typed & needed).difference(*(code.defines for code in others))
    if lost or ANYTHING in typed:
        names = ", ".join(f"`{name}`" for name in sorted(lost)) or "an import"
        yield Note(f"The cell that unpacks coursekit is never run, and only it has {names}.", True)


def changed_after_check(layout: Cells, template: Template) -> Iterator[Note]:
    """Answers that are not the same at the notebook's end, where `summary()` checks them again."""
    # A value is settled once its cell has run. Only a function can be changed from afar.
    codes = [replace(cell.code, uses_now=frozenset()) if cell.is_live else None for cell in layout]
    for here, cell in enumerate(layout):
        if cell.slot is None or not (check := template.slots[cell.slot].check):
            continue
        above, below = list(filter(None, codes[:here])), filter(None, codes[here:])
        names = needed_for({check.name}, above)
        later = {text for code in below if code.defines & names for text in code.definitions(names)}
        if later and later.difference(*(code.definitions(names) for code in above)):
            yield Note(f"`{check.name}`, or something it uses, is defined again below its check.")


def unrun_answer(cells: Cells, slot: Slot) -> bool:
    """Whether the only sign of an answer is in text that could not be read as code."""
    names = "|".join(map(re.escape, slot.wanted))
    definition = re.compile(rf"\bdef\s+(?:{names})\s*\(|^[\s`>]*(?:{names})\s*=", re.MULTILINE)
    naming = (cell for cell in cells if any(name in cell.source for name in slot.wanted))
    texts = [cell for cell in naming if not (cell.is_live or cell.code.is_python)]
    if not any(definition.search(cell.source) for cell in texts):
        return False
    return not any(cell.code.is_python and defines_answer(cell, slot) for cell in cells)
