"""Each student's own numbers: drawn once, kept in variants/, and frozen into checks when needed.

They are kept so that nothing which happens later, to a declaration, the secret or NumPy, can change
them under a student. docs/own-numbers.md gives the format.
"""

import contextlib
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from autograde import __version__
from autograde.course.declarations import Declarations
from autograde.course.drawing import VARIANTS, draw_variants
from autograde.course.stock import VARIANTS_FOLDER as FOLDER
from autograde.declare import Givens, NumberExercise, Values
from autograde.errors import UserError
from autograde.files import content_digest, short_digest, write_whole
from coursekit.checks.frozen import Check
from coursekit.checks.login import MASTER_VARIANT
from coursekit.checks.number_check import Sealed, seal
from coursekit.checks.varied_check import Packed, Variant, VariedCheck

FORMAT = 1


def file_of(folder: Path, name: str) -> Path:
    return folder / f"{name}.json"


def ensure_variants(declared: Declarations, name: str, secret: str, folder: Path) -> None:
    """Draw an exercise's variants, unless it has some."""
    if not (path := file_of(folder, name)).exists():
        with declared.explaining(name):
            drawn = draw_variants(declared.require_varied(name), secret)
        rows = ",\n".join(map(json.dumps, drawn))
        write_whole(path, f'{{"format": {FORMAT}, "variants": [\n{rows}\n]}}\n'.encode())


def read_variants(declared: Declarations, name: str, folder: Path) -> list[Values]:
    """The givens of each variant, by its number. The master's come first."""
    path, givens = file_of(folder, name), declared.require_varied(name).givens
    assert givens
    remedy = "and run `mlcourse release` to give every student new numbers"
    try:
        contents = json.loads(path.read_bytes())
        drawn = contents["variants"]
        if contents["format"] != FORMAT or len(drawn) < VARIANTS:
            raise ValueError("another format")
        names = {frozenset(values.keys()) for values in drawn}
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        raise UserError(
            f"{FOLDER}/{path.name} is missing, damaged or from a newer mlcourse; restore it from a "
            f"backup, or delete it {remedy}."
        ) from None
    if names != {frozenset(givens.master)}:
        raise UserError(
            f"{declared.where(name)}: {name} was released with the givens "
            f"{', '.join(drawn[0])}; go back to those, or delete {FOLDER}/{path.name} {remedy}."
        )
    return [givens.master, *drawn]


def course_check(declared: Declarations, name: str, folder: Path, secret: str | None) -> Check:
    """An exercise's check, with the variants in `folder` if it has givens."""
    if not declared.varied(name):
        return declared.freeze(name, secret)
    variants = Variants(declared, name, read_variants(declared, name, folder), secret)
    if secret is not None:
        variants.recall(_cache_of(folder, name))
    variants[MASTER_VARIANT]  # a fault in the declaration shows now, and not for one student
    return VariedCheck(name, variants)


def freeze_ahead(declared: Declarations, name: str, folder: Path, secret: str) -> None:
    """Spare every grading run the second or so that an exercise's variants take to freeze."""
    variants = Variants(declared, name, read_variants(declared, name, folder), secret)
    if not variants.recall(path := _cache_of(folder, name)):
        write_whole(path, json.dumps([variants.key, Packed.of(variants).data]).encode())


def _cache_of(folder: Path, name: str) -> Path:
    return folder / ".frozen" / f"{name}.json"


def master_check(declared: Declarations, name: str, secret: str) -> VariedCheck:
    """One in which every login has the master's numbers."""
    givens = declared.require_varied(name).givens
    assert givens
    return VariedCheck(name, Variants(declared, name, [givens.master] * 2, secret))


class Variants(Sequence[Variant]):
    """Each is frozen when it is first needed: a kernel needs one, and a small class a few."""

    def __init__(
        self, declared: Declarations, name: str, drawn: Sequence[Values], secret: str | None
    ) -> None:
        self._declared, self._secret = declared, secret
        self.exercise, self.drawn = declared.require_varied(name), drawn
        self._frozen: dict[int, Variant] = {}
        self._recalled: Packed | None = None

    @property
    def key(self) -> str:
        """Of all that the frozen checks depend on."""
        files = sorted(map(content_digest, self._declared.files_behind([self.exercise.id])))
        drawn = repr(self.drawn)
        return short_digest([FORMAT, __version__, self._secret, files, drawn])

    def recall(self, cache: Path) -> bool:
        """Take the checks from a cache, if it is whole and up to date."""
        with contextlib.suppress(OSError, ValueError, TypeError):
            key, data = json.loads(cache.read_bytes())
            if key == self.key and len(packed := Packed(data)) == len(self):
                self._recalled = packed
        return self._recalled is not None

    def __len__(self) -> int:
        return len(self.drawn)

    def __getitem__(self, number: int) -> Variant:  # type: ignore[override]
        if number not in self._frozen and self._recalled:
            self._frozen[number] = self._recalled[number]
        if number not in self._frozen:
            values, exercise = self.drawn[number], self.exercise
            assert exercise.givens
            with self._declared.explaining(exercise.id):
                check = exercise.variant(values).freeze(self._secret)
                self._frozen[number] = Variant(exercise.givens.text(values), check)
        return self._frozen[number]

    def right_for(self, value: np.ndarray) -> list[int]:
        """The variants to which a number is the answer."""
        return [number for number, answer in enumerate(self._answers) if answer.matches(value)]

    @cached_property
    def _answers(self) -> list[Sealed]:
        if not isinstance(self.exercise, NumberExercise):
            return []
        with self._declared.explaining(self.exercise.id):
            answers = (self.exercise.reference(Givens.named(values)) for values in self.drawn)
            return [seal(np.array(answer, float), self.exercise.places) for answer in answers]
