"""The student's own notebook: their code cells, as typed and in their order, with the real tests.

Nothing is guessed here. One of our checks is made wherever the notebook asks for it, and at the
end. Any other test runs once, where its last copy stands, as under nbgrader.
"""

import re
from collections.abc import Iterator

from autograde.repair.cell import Cell, Cells
from autograde.repair.template import Slot, Template

_CHECK = re.compile(r"""\bcheck\((?:name=)?['"](\w+)|^(summary)\(\)""")


def as_written(cells: Cells, template: Template) -> Cells:
    slots = list(enumerate(template.slots))
    checks = {slot.check.name: index for index, slot in slots if slot.check}
    plain_tests = {i: _host(cells, i, slot) for i, slot in slots if slot.is_test and not slot.check}
    result: list[Cell] = []
    for cell in cells:
        slot = None if cell.slot is None else template.slots[cell.slot]
        is_given = slot is not None and slot.is_locked and slot.is_code
        if cell.is_live and not (slot and slot.is_test and _is_as_released(cell, slot)):
            result += _with_checks(cell, checks, template)
        elif cell.is_live and slot and slot.check:
            result.append(template.cell(checks[slot.check.name]))
        # Assertions may rest on given data or tools, which a student is not to change.
        if plain_tests and slot and is_given and not slot.is_test and _needs_restoring(cell, slot):
            result.append(Cell("code", slot.source))
        result += (template.cell(index) for index, host in plain_tests.items() if host is cell)
    ending = [template.cell(index) for index in checks.values()]
    has_ending = [cell.slot for cell in result[-len(ending) :]] == list(checks.values())
    return (*result, *([] if has_ending else ending))


def runs_alike(one: Cells, other: Cells, template: Template) -> bool:
    """Whether two layouts run the same code, and first come to each test at the same point."""
    return list(_what_runs(one, template)) == list(_what_runs(other, template))


def _what_runs(cells: Cells, template: Template) -> Iterator[object]:
    tested = set()
    for cell in cells:
        if cell.slot is not None and template.slots[cell.slot].is_test:
            if cell.slot not in tested:
                yield cell.slot
            tested.add(cell.slot)
        elif cell.is_live and (cell.code.statements or not cell.code.is_python):
            yield cell.code.statements or cell.source


def _is_as_released(cell: Cell, slot: Slot) -> bool:
    return cell.code.is_python and cell.code.statements == slot.given.statements


def _needs_restoring(cell: Cell, slot: Slot) -> bool:
    given, typed = slot.given.statements, cell.code.statements if cell.is_live else ()
    redefines = any(names & slot.given.defines for _, names in set(typed) - set(given))
    return redefines or not set(given) <= set(typed) or slot.source != slot.released.source


def _host(cells: Cells, index: int, test: Slot) -> Cell | None:
    """The cell that a test follows: its own or, failing that, one that it was merged into."""
    given = set(test.given.statements)
    copies = [cell for cell in cells if cell.slot == index]
    merged = (c for c in cells if c.is_live and given and given <= set(c.code.statements))
    hosts = [cell for cell in copies if cell.is_live] or copies or list(merged)
    return hosts[-1] if hosts else None


def _with_checks(cell: Cell, checks: dict[str, int], template: Template) -> Iterator[Cell]:
    """A cell, cut after each statement that asks for a check, with that check in the cut."""
    lines, spans = cell.source.split("\n"), cell.code.lines
    start = 0
    asked: list[int] = []
    for number, (text, _) in enumerate(cell.code.statements):
        for name, summary in _CHECK.findall(text):
            asked += checks.values() if summary else [checks[name]] if name in checks else []
        end = spans[number][1]
        # A cell magic takes the whole cell, and two statements may share a line.
        can_cut = number + 1 < len(spans) and spans[number + 1][0] > end
        if asked and can_cut and not cell.source.lstrip().startswith("%%"):
            yield Cell("code", "\n".join(lines[start:end]), continues=start > 0)
            yield from map(template.cell, dict.fromkeys(asked))
            start, asked = end, []
    yield Cell("code", "\n".join(lines[start:]), continues=start > 0)
    yield from map(template.cell, dict.fromkeys(asked))
