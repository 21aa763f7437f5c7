"""Rebuild a submission from the template, filling in the student's answers and added cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograde.repair.answers import Answer, find_answers
from autograde.repair.as_written import as_written, runs_alike
from autograde.repair.cell import Cell, Cells
from autograde.repair.damage import changed_after_check, damage, left_in_kit
from autograde.repair.layout import lay_out, with_text_set_apart
from autograde.repair.note import Note
from autograde.repair.ordering import with_helpers_first
from autograde.repair.recognise import recognise
from autograde.repair.template import Template


@dataclass(frozen=True)
class Rebuilt:
    template: Template
    submitted: Cells  # recognised, and otherwise as they came
    repaired: Cells
    as_written: Cells | None  # None if running it could show nothing new
    answers: Mapping[int, Answer]  # by slot; a blank answer is absent
    notes: tuple[Note, ...]
    fits: bool  # whether it is this notebook at all

    @property
    def answered(self) -> dict[int, str]:
        """The text of each answer that was given, by slot."""
        slots = self.template.slots
        found = {index: answer.cell for index, answer in self.answers.items()}
        return {i: cell.source for i, cell in found.items() if cell and slots[i].is_answer}


def rebuild(cells: Sequence[Cell], template: Template) -> Rebuilt:
    recognised = recognise([cell for cell in cells if not cell.is_kit], template)
    submitted = with_text_set_apart(recognised, template)
    answers = find_answers(submitted, template)
    notes = [*damage(recognised, template), *(a.note for a in answers.values() if a.note)]
    notes += left_in_kit(cells, template)

    repaired = lay_out(submitted, template, answers)
    for index, slot in enumerate(template.slots):
        if slot.is_answer and slot.is_code and index in answers:
            before, repaired = repaired, with_helpers_first(repaired, template, index)
            if repaired is not before:
                notes.append(Note(f"Code that `{slot.grade_id}` needs was put above it."))

    own = as_written(recognised, template)
    late = list(changed_after_check(repaired, template))
    could_differ = late or not runs_alike(own, repaired, template)
    found, places = _places_found(submitted, template, answers)
    is_little = found < places / 4
    if is_little:
        notes.append(Note("Little of the assignment was recognised in this notebook.", True))
    strange = sum(cell.slot is None for cell in recognised)
    fits = not is_little or (found > 0 and strange <= 5 + 2 * found)
    return Rebuilt(
        template, submitted, repaired, own if could_differ else None, answers, (*notes, *late), fits
    )


def _places_found(
    cells: Cells, template: Template, answers: Mapping[int, Answer]
) -> tuple[int, int]:
    """How many of the answers and tests are there, and out of how many."""
    places = {i for i, slot in enumerate(template.slots) if slot.is_answer or slot.is_graded}
    by_name = {i for i, answer in answers.items() if answer.replaces and template.slots[i].wanted}
    return len(places & ({cell.slot for cell in cells} | by_name)), len(places)
