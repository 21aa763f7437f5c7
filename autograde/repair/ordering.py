"""Students run cells in any order. Arrange them so that one run from the top works too."""

import builtins

from autograde.repair.code import inspect_code
from autograde.repair.places import Place, Rebuilt
from autograde.repair.recognise import Cell
from autograde.repair.template import Slot


def _sources_above(work: Rebuilt, index: int) -> list[str]:
    """The code that runs before the cell at `index`. Stubs define nothing of use."""
    sources = []
    for number, place in enumerate(work.places[: index + 1]):
        sources += [cell.source for cell in place.before if cell.kind == "code"]
        if number < index:
            if place.slot.is_code and (place.cell or not place.slot.is_answer):
                sources.append(place.source)
            sources += [cell.source for cell in place.behind if cell.kind == "code"]
    return sources


def defined_above(work: Rebuilt, index: int) -> bool:
    """Whether the student put this answer into an earlier cell, with something else."""
    wanted = work.places[index].slot.wanted
    earlier = [place.slot for place in work.places[:index]]
    if any(wanted & (slot.wanted | inspect_code(slot.source).defines) for slot in earlier):
        return False  # the assignment itself uses the name twice
    return any(wanted & inspect_code(text).defines for text in _sources_above(work, index))


def given_part(slot: Slot) -> str:
    statements = inspect_code(slot.released.source).statements
    return "\n".join(text for text, _ in statements if "NotImplementedError" not in text)


def make_runnable(work: Rebuilt, index: int) -> None:
    """See that an answer is not hidden by its stub, and that what it needs has run."""
    place = work.places[index]
    name, below = place.slot.grade_id, work.places[index + 1 :]
    if place.cell is None:
        if defined_above(work, index):
            place.cell = Cell("code", f"{given_part(place.slot)}\n# Answered in an earlier cell.")
            work.note(f"The answer to `{name}` was in an earlier cell.")
        elif definition := _definition_below(place.slot.wanted, below):
            place.cell = Cell("code", f"{given_part(place.slot)}\n{definition}".lstrip())
            work.note(f"The answer to `{name}` was copied from a later cell.")
        else:
            return
    own = [place.cell, *place.before]
    needed = frozenset().union(*(cell.code.uses for cell in own))
    needed |= frozenset().union(*(inspect_code(s).uses for s in _sources_above(work, index)))
    while helper := _take_helper(work, index, needed):
        place.before.insert(0, Cell("code", helper.as_code))
        needed |= helper.code.uses
        work.note(f"A cell that `{name}` needs was moved above it.")
    checks = [later.slot.check for later in below[:1] if later.slot.check]
    for cell in (cell for later in below if checks for cell in later.behind):
        redefines = cell.kind == "code" and name in cell.code.defines
        if redefines and not set(cell.code.statements) >= set(place.cell.code.statements):
            work.note(f"`{name}` is defined again below its check, too late to count.", True)
            break


def _definition_below(wanted: frozenset[str], below: list[Place]) -> str:
    """The wanted names' definitions, if they were typed into another answer's cell or a test's."""
    cells = [
        cell
        for place in below
        if place.slot.is_code and not place.slot.wanted & wanted
        for cell in [*place.before, place.cell]
        if cell
    ]
    return "\n".join(text for c in cells for text, names in c.code.statements if names & wanted)


def _take_helper(work: Rebuilt, index: int, needed: frozenset[str]) -> Cell | None:
    """Remove and return an added cell that defines a needed name which nothing above does."""
    place = work.places[index]
    sources = [*_sources_above(work, index), place.source]
    answers = (other.slot.wanted for other in work.places)
    missing = needed.difference(
        dir(builtins), *(inspect_code(s).defines for s in sources), *answers
    )
    for kind in ("code", "markdown"):  # a helper may have been turned into Markdown
        for number, other in enumerate(work.places):
            for cell in other.behind if number >= index or kind != "code" else []:
                supplies = missing and cell.code.defines & (missing | {"*"})  # from ... import *
                if supplies and cell.kind == kind and cell.code.is_python:
                    other.behind.remove(cell)
                    return cell
    return None
