"""How an exercise is declared, and how a declaration is frozen into a check made of plain data."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import sympy as sp
from numpy.random import Generator

from coursekit.checks.cases import Case, Fingerprint
from coursekit.checks.derivation_check import DerivationCheck, Form
from coursekit.checks.function_check import FunctionCheck, Picture
from coursekit.checks.number_check import NumberCheck, seal
from coursekit.checks.probe import call
from coursekit.checks.records import Landscape, StandIn
from coursekit.checks.trees import evaluate, to_tree
from coursekit.notation import Named, unfold

__all__ = [
    "DerivationExercise",
    "Drawing",
    "Form",
    "FunctionExercise",
    "Group",
    "Inputs",
    "Landscape",
    "Mistake",
    "NumberExercise",
    "StandIn",
]

Inputs = tuple[Any, ...]

OURS = ("autograde", "mlcore")
LIBRARIES = ("jax", "keras", "mpmath", "scipy", "sklearn", "statsmodels", "tensorflow", "torch")
HIDDEN_DRAWS = 2  # of each group's cases
VISIBLE_POINTS, HIDDEN_POINTS = 8, 16  # at which a derivation's lines are compared


@dataclass(frozen=True)
class Mistake:
    """A runnable wrong answer, and a hint that explains it without giving the code."""

    id: str
    answer: Any  # a function; for a number, a function of nothing; for a derivation, its last line
    hint: str
    also: Sequence[Any] = ()  # the same mistake with other values, such as another epsilon

    @property
    def answers(self) -> tuple[Any, ...]:
        return (self.answer, *self.also)


@dataclass(frozen=True)
class Group:
    """One kind of input. Its share is earned if all of its cases pass, visible and hidden."""

    name: str
    share: float
    draw: Callable[[Generator], Sequence[Inputs]]
    _: KW_ONLY
    examples: Sequence[Inputs] = ()  # small, fixed, visible cases that a student can do by hand
    extreme: bool = False
    tolerance: tuple[float, float] | None = None  # in place of the exercise's


@dataclass(frozen=True)
class Drawing:
    """A call whose result is drawn against the target when the check fails."""

    kind: str  # "curve" or "regions"
    inputs: Inputs
    where: np.ndarray  # a curve's x values (n,), or the points (n, 2) of a square grid
    labels: tuple[str, str]


@dataclass(frozen=True, kw_only=True)
class FunctionExercise:
    id: str  # also the function's name, and its cell's grade_id
    lesson: int
    parameters: tuple[str, ...]
    reference: Callable[..., Any]  # returns a tuple if, and only if, the answer has several parts
    groups: Sequence[Group]
    tolerance: tuple[float, float]  # relative and absolute
    mistakes: Sequence[Mistake]
    allows: tuple[str, ...] = ()  # any of LIBRARIES that the statement permits
    lends: tuple[str, ...] = ()  # earlier answers for which a correct one stands in
    drawing: Drawing | None = None
    warm_up: bool = False  # a lesson shows its answer, on purpose
    stand_in: StandIn | None = None  # lets the student's own notebook borrow this one too

    def freeze(self, secret: str | None = None) -> FunctionCheck:
        """The visible cases and, given a course's secret, the hidden ones too."""
        cases = [
            self._case(group, inputs, hidden=False)
            for group in self.groups
            for inputs in [*group.examples, *group.draw(_generator(self.id, group.name))]
        ]
        if secret is not None:
            cases += self._hidden_cases(secret)
        parts = len(cases[0].expected)
        catalogue = tuple(
            Fingerprint(mistake.id, mistake.hint, tuple(call(f, c.inputs, parts) for c in cases))
            for mistake in self.mistakes
            for f in mistake.answers
        )
        return FunctionCheck(
            name=self.id,
            parameters=self.parameters,
            shares={group.name: group.share for group in self.groups},
            cases=tuple(cases),
            catalogue=catalogue,
            forbidden=OURS + tuple(name for name in LIBRARIES if name not in self.allows),
            picture=self._picture(),
        )

    def _hidden_cases(self, secret: str) -> Iterator[Case]:
        for group in self.groups:
            generator = _generator(self.id, group.name, secret)
            for _ in range(HIDDEN_DRAWS):
                yield from (self._case(group, x, hidden=True) for x in group.draw(generator))

    def _case(self, group: Group, inputs: Inputs, hidden: bool) -> Case:
        # As they will be after a trip through JSON, so that every judge sees the same inputs.
        inputs = tuple(x.item() if isinstance(x, np.generic) else x for x in inputs)
        result = self.reference(*inputs)
        parts = result if isinstance(result, tuple) else (result,)
        expected = tuple(np.array(part, dtype=float) for part in parts)
        rtol, atol = group.tolerance or self.tolerance
        return Case(group.name, inputs, expected, rtol, atol, group.extreme, hidden)

    def _picture(self) -> Picture | None:
        if (drawing := self.drawing) is None:
            return None
        target = np.array(self.reference(*drawing.inputs), dtype=float)
        return Picture(drawing.kind, drawing.inputs, drawing.where, target, drawing.labels)


@dataclass(frozen=True, kw_only=True)
class NumberExercise:
    id: str
    lesson: int
    reference: Callable[[], Any]  # a number, or an array of them
    places: int  # an answer passes if it is less than one unit of this decimal place away
    mistakes: Sequence[Mistake]

    def freeze(self, secret: str | None = None) -> NumberCheck:
        catalogue = tuple(
            (mistake.id, mistake.hint, seal(np.array(answer(), dtype=float), self.places))
            for mistake in self.mistakes
            for answer in mistake.answers
        )
        answer = seal(np.array(self.reference(), dtype=float), self.places)
        return NumberCheck(self.id, answer, catalogue)


@dataclass(frozen=True, kw_only=True)
class DerivationExercise:
    id: str
    lesson: int
    start: sp.Expr
    ranges: Mapping[sp.Symbol, tuple[float, float]]
    names: Sequence[Named] = ()  # named quantities that the student's lines may use
    form: Form
    mistakes: Sequence[Mistake]

    def freeze(self, secret: str | None = None) -> DerivationCheck:
        points = {}
        for symbol, (low, high) in self.ranges.items():
            values = _generator(self.id, symbol.name).uniform(low, high, VISIBLE_POINTS).round(2)
            if secret is not None:
                hidden = _generator(self.id, symbol.name, secret).uniform(low, high, HIDDEN_POINTS)
                values = np.concatenate([values, hidden])
            points[symbol.name] = values

        def value(expression: Any) -> np.ndarray:
            return evaluate(to_tree(unfold(sp.sympify(expression)), ()), points)

        points |= {str(name): value(name) for name in self.names}
        catalogue = tuple(
            (mistake.id, mistake.hint, value(answer))
            for mistake in self.mistakes
            for answer in mistake.answers
        )
        start = value(self.start)
        return DerivationCheck(self.id, self.form, points, VISIBLE_POINTS, start, catalogue)


Exercise = FunctionExercise | NumberExercise | DerivationExercise


def _generator(*words: str) -> Generator:
    return np.random.default_rng(list(hashlib.sha256("\n".join(words).encode()).digest()))
