"""Read the lines of a derivation's declaration, and freeze them as values at given points."""

from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from autograde.declare import VISIBLE_POINTS, DerivationExercise
from coursekit.checks.derivation_check import DerivationCheck
from coursekit.checks.route import Route
from coursekit.checks.trees import Tree, evaluate
from coursekit.notation import Named, unfold
from coursekit.reader.steps import read_expression
from coursekit.reader.to_tree import as_written, to_tree

Points = dict[str, np.ndarray]


def freeze(exercise: DerivationExercise, points: Points) -> DerivationCheck:
    def unfolded(line: Any) -> Tree:
        return to_tree(unfold(expression(exercise, line)), ())

    def value(line: Any) -> np.ndarray:
        return evaluate(_tree(exercise, line) if isinstance(line, str) else unfolded(line), points)

    points |= {name: evaluate(unfolded(one), points) for name, one in _quantities(exercise).items()}
    catalogue = tuple(
        (mistake.id, mistake.hint, value(answer))
        for mistake in exercise.mistakes
        for answer in mistake.answers
    )
    start = value(exercise.start)
    route = _route(exercise, points, start) if exercise.stages else None
    definitions = _definitions(exercise)
    return DerivationCheck(
        exercise.id, exercise.form, points, VISIBLE_POINTS, start, catalogue, definitions, route
    )


def expression(exercise: DerivationExercise, line: Any) -> sp.Expr:
    """One of the declaration's lines, as SymPy."""
    return _read(line, _symbols(exercise), _definitions(exercise))


def _route(exercise: DerivationExercise, points: Points, value: np.ndarray) -> Route:
    if exercise.result is None:
        raise ValueError("an exercise with stages needs a `result`: one right last line")
    start, result = _tree(exercise, exercise.start), _tree(exercise, exercise.result)
    if not np.allclose(evaluate(result, points), value):
        raise ValueError("the `result` does not equal the start")
    if fault := exercise.form.fault(result):
        raise ValueError(f"the `result` does not have the last line's form, as {fault}")
    written_out = as_written(expression(exercise, exercise.start), ())
    names = list(_quantities(exercise))
    return Route.between(start, written_out, result, exercise.stages, points, names)


def _tree(exercise: DerivationExercise, line: Any) -> Tree:
    return as_written(expression(exercise, line), _symbols(exercise))


@lru_cache(maxsize=4096)  # each variant is frozen several times, and reading is most of the work
def _read(line: Any, symbols: tuple[str, ...], definitions: tuple[str, ...]) -> sp.Expr:
    return (
        read_expression(line, symbols, definitions) if isinstance(line, str) else sp.sympify(line)
    )


def _symbols(exercise: DerivationExercise) -> tuple[str, ...]:
    return (*map(str, exercise.ranges), *_quantities(exercise))


def _quantities(exercise: DerivationExercise) -> dict[str, str | Named]:
    labels = (str(name).partition(":=")[0].strip() for name in exercise.names)
    pairs = zip(labels, exercise.names, strict=True)
    return {label: label if isinstance(name, str) else name for label, name in pairs}


def _definitions(exercise: DerivationExercise) -> tuple[str, ...]:
    return tuple(n if isinstance(n, str) else f"{n} := {unfold(n)}" for n in exercise.names)
