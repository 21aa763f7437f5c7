"""How an exercise is declared, and how a declaration is frozen into a check made of plain data."""

import hashlib
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from coursekit.checks.cases import Case, Fingerprint
from coursekit.checks.derivation_check import DerivationCheck
from coursekit.checks.form import Form
from coursekit.checks.function_check import FunctionCheck, Picture
from coursekit.checks.number_check import NumberCheck, seal
from coursekit.checks.probe import call
from coursekit.checks.records import Landscape, StandIn

if TYPE_CHECKING:
    from coursekit.notation import Named

__all__ = [
    "DerivationExercise",
    "Drawing",
    "Form",
    "FunctionExercise",
    "Givens",
    "Group",
    "Inputs",
    "Landscape",
    "Mistake",
    "NumberExercise",
    "StandIn",
]

Inputs = tuple[Any, ...]
Values = Mapping[str, Any]  # the givens of one variant, by name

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


@dataclass(frozen=True, kw_only=True)
class Givens:
    """Numbers that are drawn for each student. The exercise's functions then take them as `g`."""

    master: Values  # those that the model answer is for
    draw: Callable[[Generator], Values]
    show: Callable[[Any], str]  # what the student reads, as Markdown

    def draws(self, exercise: str, secret: str) -> Iterator[Values]:
        generator = _generator(exercise, "givens", secret)
        while True:
            yield self.draw(generator)

    def text(self, values: Values) -> str:
        return inspect.cleandoc(self.show(self.named(values)))

    @staticmethod
    def named(values: Values) -> SimpleNamespace:
        arrays = {k: np.array(v) for k, v in values.items() if isinstance(v, list | tuple)}
        return SimpleNamespace(**{**values, **arrays})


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
        for name in ("parameters", "allows", "lends"):
            if isinstance(text := getattr(self, name), str) and len(text) > 1:
                raise TypeError(f'a tuple of one needs its comma, as in {name}=("{text}",)')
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
        if not hasattr(inputs, "__len__") or len(inputs) != len(self.parameters):
            example = f"[({', '.join(self.parameters)},)]"
            raise TypeError(f"the group {group.name!r} must give a list of tuples, like {example}")
        if np.shape(group.tolerance or self.tolerance) != (2,):
            raise TypeError("a tolerance is a pair, relative and absolute, such as (1e-9, 1e-12)")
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
    reference: Callable[..., Any]  # a number, or an array of them
    places: int  # an answer passes if it is less than one unit of this decimal place away
    mistakes: Sequence[Mistake]
    givens: Givens | None = None

    def variant(self, values: Values | None = None) -> "NumberExercise":
        """The plain exercise that has these givens, or else the master's."""
        if self.givens is None:
            return self
        g = self.givens.named(values or self.givens.master)
        mistakes = _mistakes_for(self.mistakes, g, lambda value: lambda: value)
        return replace(self, reference=partial(self.reference, g), mistakes=mistakes, givens=None)

    def __post_init__(self) -> None:
        answers = [self.reference, *(answer for one in self.mistakes for answer in one.answers)]
        if not all(map(callable, answers)):
            raise TypeError("the reference and each mistake must be a function, like lambda: 1.5")

    def freeze(self, secret: str | None = None) -> NumberCheck:
        if self.givens:
            return self.variant().freeze(secret)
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
    start: Any  # a line is text in the notation of `derive`, or SymPy
    ranges: Mapping[Any, tuple[float, float]]  # by each symbol, or its name
    names: Sequence["str | Named"] = ()  # quantities that the lines may use: "p := sigma(z)"
    stages: Sequence[Form] = ()  # what lines on the way must reach, in order
    form: Form  # of the last line
    result: Any = None  # a right last line, which only stages need
    mistakes: Sequence[Mistake]
    givens: Givens | None = None  # with these, each line is a function of them
    working: Sequence[Any] = ()  # lines that lead to the result, to be tried in every variant

    def variant(self, values: Values | None = None) -> "DerivationExercise":
        """The plain exercise that has these givens, or else the master's."""
        if self.givens is None:
            return self
        g = self.givens.named(values or self.givens.master)
        return replace(
            self,
            start=self.start(g),
            result=self.result and self.result(g),
            working=[line(g) for line in self.working],
            mistakes=_mistakes_for(self.mistakes, g, lambda line: line),
            givens=None,
        )

    def freeze(self, secret: str | None = None) -> DerivationCheck:
        if self.givens:
            return self.variant().freeze(secret)
        from autograde.course.derivations import freeze  # loads SymPy

        points = {}
        for symbol, (low, high) in self.ranges.items():
            values = _generator(self.id, str(symbol)).uniform(low, high, VISIBLE_POINTS).round(2)
            if secret is not None:
                hidden = _generator(self.id, str(symbol), secret).uniform(low, high, HIDDEN_POINTS)
                values = np.concatenate([values, hidden])
            points[str(symbol)] = values
        return freeze(self, points)


Exercise = FunctionExercise | NumberExercise | DerivationExercise
Varied = NumberExercise | DerivationExercise  # those that can have givens


def _mistakes_for(
    mistakes: Sequence[Mistake], g: SimpleNamespace, as_answer: Callable[[Any], Any]
) -> list[Mistake]:
    """A mistake that gives None cannot be made with these givens."""
    found = []
    for mistake in mistakes:
        values = (answer(g) for answer in mistake.answers)
        if answers := [as_answer(value) for value in values if value is not None]:
            found.append(Mistake(mistake.id, answers[0], mistake.hint, answers[1:]))
    return found


def _generator(*words: str) -> Generator:
    return np.random.default_rng(list(hashlib.sha256("\n".join(words).encode()).digest()))
