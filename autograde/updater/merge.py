"""Put a student's work into a corrected notebook. Nothing here touches a file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from .notebook import (
    STAMP,
    Cell,
    Notebook,
    cell_digest,
    fits_checksum,
    grade_id,
    is_answer,
    key,
    tags,
    text,
)

Digests = Mapping[str, str]  # of the cells that the student was given, by key; empty if unknown

_THEIR_VERSION = "Your version of the next cell, from before it was corrected:"
_KIT = re.compile(r'^_unpack_coursekit\(".*', re.MULTILINE)


@dataclass
class Merged:
    notebook: Notebook
    has_work: bool  # whether anything in it is the student's
    restarted: list[str] = field(default_factory=list)  # answers whose starting text has changed
    withdrawn: list[str] = field(default_factory=list)  # answers whose question is gone


def merge(old: Notebook, new: Notebook, given: Digests) -> Merged:
    """The course's cells in their new order, with each of the student's where it stood."""
    fresh = {key(cell): cell for cell in new["cells"]}
    theirs = [_without_kit(cell) for cell in old["cells"]]
    names = _recognise(theirs, fresh, given)
    own = _one_of_each(theirs, names, fresh, given)

    withdrawn, above = [], ""
    below: dict[str, list[Cell]] = defaultdict(list)  # added cells, by the cell that they follow
    for place, cell in enumerate(theirs):
        name = names[place]
        if own.get(name) is cell:
            above = name
        elif not name:
            below[above].append(cell)
        elif not _is_leftover(cell, name, fresh, given):
            below[above].append(_as_added(cell))
            withdrawn += [name] if is_answer(cell) and name not in fresh else []

    cells, restarted, above = [], [], ""
    for course_cell in new["cells"]:
        name = key(course_cell)
        if name not in own and above in own and is_answer(course_cell):
            own |= _adopted(course_cell, below[above])
        cells += below.pop(above, [])
        cells += _combined(own[name], course_cell, given) if name in own else [course_cell]
        if name in own and _has_new_start(own[name], course_cell, given):
            restarted.append(name)
        above = name
    cells += below.pop(above, [])

    metadata = new["metadata"] | {k: v for k, v in old["metadata"].items() if k != STAMP}
    numbered = _with_ids(cells, new.get("nbformat_minor", 0) >= 5)
    notebook = new | {"cells": numbered, "metadata": metadata}
    return Merged(notebook, cells != new["cells"], restarted, withdrawn)


def _without_kit(cell: Cell) -> Cell:
    """A standalone notebook's folded cell would go on unpacking the old checks."""
    if not _KIT.search(text(cell)):
        return cell
    return cell | {"source": _KIT.sub("# Not needed in this folder.", text(cell))}


def _recognise(cells: list[Cell], fresh: Mapping[str, Cell], given: Digests) -> list[str]:
    """For each cell the key of the course's cell that it is, or "" if the student added it."""
    known = given.keys() or fresh.keys()
    names = []
    for cell in cells:
        ids = (cell.get("id"), cell["metadata"].get("id"))  # Colab keeps it in the second place
        names.append(grade_id(cell) or next((str(id) for id in ids if str(id) in known), ""))
    # Where an editor has dropped all that, a text that only one missing cell has will do.
    texts = {(cell_digest(cell), name) for name, cell in fresh.items()}
    texts |= {(digest, name) for name, digest in given.items()}
    counts = Counter(digest for digest, _ in texts)
    missing = {digest: name for digest, name in texts if counts[digest] == 1 and name not in names}
    return [names[place] or missing.pop(cell_digest(cell), "") for place, cell in enumerate(cells)]


def _one_of_each(
    cells: list[Cell], names: list[str], fresh: Mapping[str, Cell], given: Digests
) -> dict[str, Cell]:
    """Of a cell that was copied or split, the last edited one counts, as it does when run."""
    own: dict[str, Cell] = {}
    for place, cell in enumerate(cells):
        name = names[place]
        if name in fresh and (name not in own or not _was_given(cell, cell, name, given)):
            own[name] = cell
    return own


def _was_given(cell: Cell, theirs: Cell, name: str, given: Digests) -> bool | None:
    """Whether `cell` has the text that `theirs` came with. None if that is not on record."""
    if grade_id(theirs) and "checksum" in tags(theirs):
        return fits_checksum(cell, tags(theirs))
    return cell_digest(cell) == given[name] if name in given else None


def _is_leftover(cell: Cell, name: str, fresh: Mapping[str, Cell], given: Digests) -> bool:
    """An untouched cell that was withdrawn, or a spare stub, which would undo the answer."""
    return bool(_was_given(cell, cell, name, given)) and (name not in fresh or is_answer(cell))


def _adopted(stub: Cell, added: list[Cell]) -> dict[str, Cell]:
    """Take from the cells that stand where a deleted answer's cell did the one that replaces it."""
    alike = [cell for cell in added if cell["cell_type"] == stub["cell_type"]]
    if stub["cell_type"] == "code":
        name = re.escape(key(stub))
        definition = re.compile(rf"^(def\s+{name}\b|{name}\s*=)", re.MULTILINE)
        alike = [cell for cell in alike if definition.search(text(cell))][-1:]
    if len(alike) != 1:
        return {}
    added.remove(alike[0])
    return {key(stub): alike[0]}


def _combined(theirs: Cell, new: Cell, given: Digests) -> Iterator[Cell]:
    """The student's text stays, unless it is in one of the course's own cells that is corrected."""
    is_untouched = _was_given(theirs, theirs, key(new), given)
    if is_untouched or cell_digest(theirs) == cell_digest(new):
        yield new
    elif is_answer(new) or _was_given(new, theirs, key(new), given):
        metadata = theirs["metadata"] | new["metadata"]
        yield theirs | {"id": new.get("id"), "metadata": metadata}
    else:
        if is_untouched is not None:  # it goes first, so that what is corrected has the last word
            note = f"# {_THEIR_VERSION}" if theirs["cell_type"] == "code" else f"*{_THEIR_VERSION}*"
            yield _as_added(theirs) | {"source": f"{note}\n\n{text(theirs)}"}
        yield new


def _has_new_start(theirs: Cell, new: Cell, given: Digests) -> bool:
    is_answered = is_answer(new) and not _was_given(theirs, theirs, key(new), given)
    return is_answered and _was_given(new, theirs, key(new), given) is False


def _as_added(cell: Cell) -> Cell:
    """One of the course's cells, unlocked and no longer taken for that."""
    marks = ("nbgrader", "id", "deletable", "editable")
    metadata = {k: v for k, v in cell["metadata"].items() if k not in marks}
    return cell | {"id": None, "metadata": metadata}


def _with_ids(cells: list[Cell], has_ids: bool) -> list[Cell]:
    """From format 4.5 on each cell needs an id of its own, and before that it may have none."""
    if not has_ids:
        return [{k: v for k, v in cell.items() if k != "id"} for cell in cells]
    by_id: dict[str, Cell] = {}
    for cell in cells:
        id = cell.get("id")
        while not isinstance(id, str) or id in by_id:
            id = cell_digest(cell | {"source": f"{id}{text(cell)}"})
        by_id[id] = cell | {"id": id}
    return list(by_id.values())
