"""A submission, laid out on its template."""

from dataclasses import dataclass, field

from autograde.repair.note import Note
from autograde.repair.recognise import Cell
from autograde.repair.template import Slot, Template


@dataclass
class Place:
    """One of the template's cells, and the student's cells that go with it."""

    slot: Slot
    cell: Cell | None = None  # the student's version, if it counts
    before: list[Cell] = field(default_factory=list)
    behind: list[Cell] = field(default_factory=list)
    copies: list[Cell] = field(default_factory=list)  # every cell that was recognised as this one
    needs_reading: bool = False  # a written answer that may be somewhere else

    @property
    def source(self) -> str:
        if self.cell is None:
            return self.slot.source
        return self.cell.as_code if self.slot.is_code else self.cell.source


@dataclass
class Rebuilt:
    template: Template
    places: list[Place]
    repairs: list[Note] = field(default_factory=list)
    answered: int = 0
    fits: bool = True  # whether it is this notebook at all

    def note(self, text: str, doubtful: bool = False) -> None:
        self.repairs.append(Note(text, doubtful))
