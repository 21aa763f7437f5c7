"""Students run cells in any order. Bring up what an answer needs, so one run from the top works."""

from collections.abc import Sequence, Set

from autograde.repair.cell import Cell, Cells
from autograde.repair.code import ANYTHING, BUILT_IN, Code, inspect_code, needed_for
from autograde.repair.template import Template


def with_helpers_first(cells: Cells, template: Template, index: int) -> Cells:
    """For the answer in one place. The same cells come back if it lacks nothing."""
    here = next(n for n, cell in enumerate(cells) if cell.slot == index)
    needed = missing = _missing(cells, here, template)
    helpers: dict[Cell, Cell] = {}  # each by the cell that it comes from
    while missing and (source := _source_of(missing, cells, here, template, helpers)):
        helpers[source] = _helper(source, needed)
        needed |= helpers[source].code.uses - _defined(_codes(cells[: here + 1])) - BUILT_IN
        missing = needed - _defined(_codes(list(helpers.values())))
    if not helpers:
        return cells
    moved = {source for source in helpers if source.slot is None}
    return (
        *(cell for cell in cells[:here] if cell not in moved),
        *(helpers[cell] for cell in cells if cell in helpers),
        *(cell for cell in cells[here:] if cell not in moved),
    )


def _codes(cells: Sequence[Cell]) -> list[Code]:
    return [cell.code for cell in cells if cell.is_live]


def _defined(codes: Sequence[Code]) -> frozenset[str]:
    return frozenset().union(*(code.defines for code in codes))


def _missing(cells: Cells, here: int, template: Template) -> frozenset[str]:
    """What is undefined when the answer's cell runs, or when its test calls it."""
    answer = cells[here].code
    below = ((n, template.slots[c.slot]) for n, c in enumerate(cells) if n > here and c.slot)
    end, test = next(((n, slot) for n, slot in below if slot.is_test), (len(cells), None))
    asked = ({test.check.name} if test.check else inspect_code(test.source).uses) if test else set()
    at_once, at_test = _codes(cells[: here + 1]), _codes(cells[:end])
    now = needed_for(answer.uses_now, at_once) - _defined(at_once)
    later = needed_for(answer.uses_later | (asked - template.reused), at_test) - _defined(at_test)
    return (now | later) - BUILT_IN


def _source_of(
    missing: Set[str], cells: Cells, here: int, template: Template, helpers: dict[Cell, Cell]
) -> Cell | None:
    """A cell of the student's that can supply a missing name: live if there is one."""
    live = [
        cell
        for cell in cells[here + 1 :]
        if cell.is_live
        and (cell.slot is None or cell.source != template.slots[cell.slot].source)
        and cell.code.is_python
    ]
    switched_off = [c for c in cells if not c.is_live and c.slot is None and c.code.is_python]
    for names in (missing, {ANYTHING}):
        for cell in (*live, *switched_off):
            supplied = helpers[cell].code.defines if cell in helpers else frozenset()
            if (cell.code.defines - supplied) & names:
                return cell
    return None


def _helper(source: Cell, names: Set[str]) -> Cell:
    """An added cell comes whole. Another answer's cell stays, and lends its definitions."""
    if source.slot is None:
        return Cell("code", source.as_code)
    parts = [inspect_code(text) for text, _ in source.code.statements]
    needed = needed_for({*names, ANYTHING}, parts)
    return Cell("code", "\n".join(source.code.definitions(needed)))
