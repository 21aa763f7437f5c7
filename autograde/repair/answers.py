"""Decide which of the student's cells stands in each of the template's places."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from autograde.repair.cell import Cell, Cells, squeezed
from autograde.repair.note import Note
from autograde.repair.template import Slot, Template

ELSEWHERE = "# Answered in an earlier cell."


@dataclass(frozen=True)
class Answer:
    """What goes into one place."""

    cell: Cell | None  # None: it may be somewhere, but a person must find it
    replaces: Cells = ()  # the student's cells that it is made of
    note: Note | None = None


def is_untouched(cell: Cell, slot: Slot) -> bool:
    """Whether a cell holds no more than was released."""
    if squeezed(cell.source) in ("", squeezed(slot.released.source)):
        return True
    is_tested_code = slot.is_code and not slot.is_graded and cell.code.is_python
    return is_tested_code and cell.code.statements in ((), slot.given.statements)


def defines_answer(cell: Cell, slot: Slot) -> bool:
    """Whether it defines a wanted name, other than as the stub does."""
    if not cell.code.is_python:
        return bool(cell.code.defines & slot.wanted)
    return not set(cell.code.definitions(slot.wanted)) <= set(slot.given.definitions(slot.wanted))


def find_answers(cells: Cells, template: Template) -> dict[int, Answer]:
    """Every place gets its surest source before any place gets a weaker one.

    Code that was switched off comes late, so an old attempt never displaces a live answer.
    """
    answers: dict[int, Answer] = {}
    for find in (_own, _new_nearby, _new_far, _in_another_cell, _switched_off, _maybe_elsewhere):
        for index, slot in enumerate(template.slots):
            is_open = not slot.is_locked if find is _own else slot.is_answer
            if is_open and index not in answers:
                search = _Search(cells, template, index, answers)
                answers = answers | ({index: found} if (found := find(search)) else {})
    return answers


@dataclass(frozen=True)
class _Search:
    """The search for one place's answer."""

    cells: Cells
    template: Template
    index: int
    answers: Mapping[int, Answer]  # those found so far

    @property
    def slot(self) -> Slot:
        return self.template.slots[self.index]

    @property
    def copies(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.slot == self.index]

    @property
    def spare(self) -> list[Cell]:
        """The added cells that no place has taken."""
        taken = {cell for answer in self.answers.values() for cell in answer.replaces}
        return [cell for cell in self.cells if cell.slot is None and cell not in taken]

    @property
    def nearby(self) -> list[Cell]:
        """The spare cells that stand where the answer would, or next to its stub."""
        slots = (cell.slot for cell in self.cells if cell.slot is not None)
        above = max((slot for slot in slots if slot < self.index), default=-1)
        return [cell for cell in self.spare if above <= cell.after <= self.index]

    @property
    def has_own_names(self) -> bool:
        return self.slot.wanted.isdisjoint(self.template.reused)

    def last_answer(self, cells: list[Cell], live: bool) -> Cell | None:
        found = [c for c in cells if c.is_live == live and defines_answer(c, self.slot)]
        return next((cell for cell in reversed(found) if live or cell.code.is_python), None)

    def note(self, what: str, doubtful: bool = False) -> Note:
        return Note(f"The answer to `{self.slot.grade_id}` {what}.", doubtful)


def _own(search: _Search) -> Answer | None:
    changed = [cell for cell in search.copies if not is_untouched(cell, search.slot)]
    changed = [cell for cell in changed if cell.is_live or not search.slot.is_code]
    if not changed:
        return None
    cell = search.last_answer(changed, live=True) or changed[-1]  # of a split cell, one half is it
    return Answer(cell, (cell,))


def _new_nearby(search: _Search) -> Answer | None:
    if not search.slot.wanted:
        return _by_position(search)
    if not (cell := search.last_answer(search.nearby, live=True)):
        return None
    return Answer(
        cell, (cell,), search.note("was taken from a new cell") if search.copies else None
    )


def _new_far(search: _Search) -> Answer | None:
    if search.has_own_names and (cell := search.last_answer(search.spare, live=True)):
        return Answer(replace(cell, number=-1), (cell,), search.note("was taken from a new cell"))
    return None


def _in_another_cell(search: _Search) -> Answer | None:
    """It was typed into another answer's cell, or a test's, or two cells were merged."""
    others = [cell for cell in search.cells if cell.slot != search.index and cell.code.is_python]
    if not (search.has_own_names and (cell := search.last_answer(others, live=True))):
        return None
    taken = (index for index, answer in search.answers.items() if cell in answer.replaces)
    if next(taken, cell.slot or 0) < search.index:
        source, where = ELSEWHERE, "was in an earlier cell"
    else:
        source = "\n".join(cell.code.definitions(search.slot.wanted))
        where = "was copied from a later cell"
    return Answer(Cell("code", source), (), search.note(where))


def _switched_off(search: _Search) -> Answer | None:
    """Code in a Markdown or raw cell."""
    changed = [cell for cell in search.copies if not is_untouched(cell, search.slot)]
    if cell := search.last_answer(changed, live=False):
        return Answer(cell, (cell,))
    added = search.spare if search.has_own_names else search.nearby
    if cell := search.last_answer(added, live=False):
        where = search.note(f"was taken from a {cell.kind} cell")
        return Answer(cell if cell in search.nearby else replace(cell, number=-1), (cell,), where)
    return Answer(changed[-1], (changed[-1],)) if changed else None


def _by_position(search: _Search) -> Answer | None:
    """A written answer, or code that defines nothing in particular."""
    if not (found := _alike(search, search.nearby)):
        return None
    attachments = {key: file for cell in found for key, file in (cell.attachments or {}).items()}
    joined = replace(found[0], source="\n\n".join(c.source for c in found), attachments=attachments)
    note = search.note("was taken from a new cell", doubtful=search.slot.is_graded)
    return Answer(joined, tuple(found), note if search.copies or len(found) > 1 else None)


def _maybe_elsewhere(search: _Search) -> Answer | None:
    if search.slot.wanted or not search.slot.is_graded or not _alike(search, search.spare):
        return None
    text = f"`{search.slot.grade_id}` is blank, but a new cell may hold its answer."
    return Answer(None, (), Note(text, doubtful=True))


def _alike(search: _Search, cells: list[Cell]) -> list[Cell]:
    """Those of the place's kind, unless they are code that answers something else."""
    slots = enumerate(search.template.slots)
    wanted = frozenset().union(*(slot.wanted for i, slot in slots if i not in search.answers))
    return [
        cell
        for cell in cells
        if (cell.is_live if search.slot.is_code else _is_prose(cell))
        and not (cell.code.is_python and cell.code.defines & wanted)
    ]


def _is_prose(cell: Cell) -> bool:
    """Text typed into a code cell is either all comments, or not Python."""
    return not (cell.is_live and (cell.code.statements or cell.code.defines))
