"""Rebuild a submission from the template, filling in the student's answers and added cells."""

from autograde.repair.code import inspect_code
from autograde.repair.ordering import defined_above, given_part, make_runnable
from autograde.repair.places import Place, Rebuilt
from autograde.repair.recognise import Cell, is_untouched, recognise, squeezed
from autograde.repair.template import Slot, Template


def rebuild(cells: list[Cell], template: Template) -> Rebuilt:
    cells = [cell for cell in cells if cell.source.strip() or cell.grade_id]
    recognise(cells, template)
    work = Rebuilt(template, [Place(slot) for slot in template.slots])
    added = [cell for cell in cells if cell.slot is None]
    for cell in cells:
        if cell.slot is not None:
            work.places[cell.slot].copies.append(cell)
    _note_damage(work, cells)
    for index, place in enumerate(work.places):
        added += _choose(work, place, index)
    for nearby_only in (True, False):
        for index, place in enumerate(work.places):
            if place.slot.is_answer and place.cell is None:
                find = _find_code if place.slot.wanted else _find_by_position
                find(work, index, added, nearby_only)
    work.answered = sum(place.slot.is_answer and place.cell is not None for place in work.places)
    work.fits = _fits(work, cells)
    for cell in added:
        work.places[_home(work, cell)].behind.append(cell)
    for index, place in enumerate(work.places):
        if place.slot.is_answer and place.slot.is_code:
            make_runnable(work, index)
    return work


def _note_damage(work: Rebuilt, cells: list[Cell]) -> None:
    known = [(cell, work.places[cell.slot].slot) for cell in cells if cell.slot is not None]
    order = list(dict.fromkeys(cell.slot or 0 for cell, _ in known))
    if order != sorted(order):
        work.note("The cells were put back in order.")
    if any(slot.grade_id and cell.grade_id != slot.grade_id for cell, slot in known):
        work.note("Cells had lost their nbgrader metadata, and were recognised without it.")
    for place in work.places:
        slot, name = place.slot, place.slot.grade_id
        if len(place.copies) > 1 and name:
            work.note(f"`{name}` was there {len(place.copies)} times.")
        if not place.copies and slot.is_locked and slot.is_code:
            work.note(f"`{name}` was missing, and was restored.")
        if any(cell.kind != slot.released.cell_type for cell in place.copies) and name:
            work.note(f"`{name}` was turned back into a {slot.released.cell_type} cell.")


def _choose(work: Rebuilt, place: Place, index: int) -> list[Cell]:
    """Decide which copy counts. Returns any text that the student added to a statement."""
    slot = place.slot
    changed = [cell for cell in place.copies if not is_untouched(cell, slot)]
    if slot.is_locked:
        extras = [extra for cell in changed if (extra := _extra(cell, slot, index))]
        if changed:
            work.note(f"`{slot.grade_id}` was not as released, and was restored.")
        if slot.is_code:  # an import or an answer may have been typed into it
            place.before += extras
        return [] if slot.is_code else extras
    if changed:
        # Earlier copies run too, since the two halves of a split cell look like copies.
        *earlier, place.cell = changed
        if slot.is_code:
            earlier = [Cell("code", cell.as_code) for cell in earlier]
        place.before += earlier
        if slot.is_graded and len({squeezed(cell.source) for cell in changed}) > 1:
            work.note(f"`{slot.grade_id}` has several versions; all are shown.", doubtful=True)
    return []


def _extra(cell: Cell, slot: Slot, index: int) -> Cell | None:
    if slot.is_code:
        given = inspect_code(slot.released.source).statements
        new = [text for text, names in cell.code.statements if names and (text, names) not in given]
        return Cell("code", "\n".join(new)) if new else None
    if squeezed(slot.released.source) not in squeezed(cell.source):
        return None  # it may only be from an earlier release
    original = set(map(squeezed, slot.released.source.splitlines()))
    lines = [line for line in cell.source.splitlines() if squeezed(line) not in original]
    return Cell("markdown", "\n".join(lines), after=index) if lines else None


def _is_nearby(work: Rebuilt, index: int, cell: Cell) -> bool:
    """Whether a cell stands where the answer at `index` would, or next to its stub."""
    above = next((i for i in reversed(range(index)) if work.places[i].copies), -1)
    return above <= cell.after <= index


def _find_code(work: Rebuilt, index: int, added: list[Cell], nearby_only: bool) -> None:
    place = work.places[index]
    name = place.slot.grade_id
    if defined_above(work, index):
        return
    candidates = [
        cell
        for cell in added
        if cell.code.defines & place.slot.wanted
        and (cell.kind == "code" or cell.code.is_python)
        and (_is_nearby(work, index, cell) or not nearby_only)
    ]
    candidates = [cell for cell in candidates if cell.kind == "code"] or candidates
    if not candidates:
        return
    if nearby_only:  # its neighbours ran before it, and must go on doing so
        moved = [c for c in added[: added.index(candidates[-1])] if _is_nearby(work, index, c)]
    else:
        moved = [c for c in candidates[:-1] if c.kind == "code"]
    place.cell = candidates[-1]
    added[:] = [cell for cell in added if cell is not place.cell and cell not in moved]
    # The stub may define symbols or data that the answer needs.
    if place.copies and (given := given_part(place.slot)):
        place.before.append(Cell("code", given))
    place.before += moved
    several = len({squeezed(cell.source) for cell in candidates}) > 1
    if several:
        work.note(f"Several new cells answer `{name}`; the last was taken.", doubtful=True)
    elif place.copies or not nearby_only:
        work.note(f"The answer to `{name}` was taken from a new cell.")


def _find_by_position(work: Rebuilt, index: int, added: list[Cell], nearby_only: bool) -> None:
    """A written answer, or code that defines nothing in particular."""
    place = work.places[index]
    name, is_code = place.slot.grade_id, place.slot.is_code
    alike = [c for c in added if (c.kind == "code" if is_code else _is_prose(c))]
    wanted = frozenset().union(*(p.slot.wanted for p in work.places if p.cell is None))
    alike = [c for c in alike if not (c.code.is_python and c.code.defines & wanted)]
    if not nearby_only:
        if alike and place.slot.is_graded:
            place.needs_reading = True
            work.note(f"`{name}` is blank, but a new cell may hold its answer.", doubtful=True)
        return
    if not (found := [cell for cell in alike if _is_nearby(work, index, cell)]):
        return
    added[:] = [cell for cell in added if cell not in found]
    attachments = {key: file for cell in found for key, file in (cell.attachments or {}).items()}
    place.cell = Cell(found[0].kind, "\n\n".join(c.source for c in found), attachments=attachments)
    if place.copies or len(found) > 1:
        work.note(f"The answer to `{name}` was taken from a new cell.", place.slot.is_graded)


def _is_prose(cell: Cell) -> bool:
    """Text typed into a code cell is either all comments, or not Python."""
    return cell.kind != "code" or not (cell.code.statements or cell.code.defines)


def _fits(work: Rebuilt, cells: list[Cell]) -> bool:
    marked = [place for place in work.places if place.slot.is_answer or place.slot.is_graded]
    found = sum(bool(place.copies or (place.cell and place.slot.wanted)) for place in marked)
    strange = sum(cell.slot is None for cell in cells)
    if not marked or found >= len(marked) / 4:
        return True
    work.note("Little of the assignment was recognised in this notebook.", doubtful=True)
    return found > 0 and strange <= 5 + 2 * found


def _home(work: Rebuilt, cell: Cell) -> int:
    """The place that an added cell follows: below any given cells that it was written against."""
    index = max(cell.after, 0)
    for following in work.places[index + 1 :]:
        slot = following.slot
        uses_it = cell.after < 1 and cell.code.uses & inspect_code(slot.source).defines
        if slot.is_answer or slot.is_graded or (following.copies and not uses_it):
            break
        index += 1
    return index
