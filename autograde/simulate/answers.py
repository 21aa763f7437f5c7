"""Turn a known mistake, or the right answer to a variant, into the text of an answer cell."""

import ast
import copy
import functools
import inspect
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
import sympy as sp

from autograde.course.derivations import expression
from autograde.declare import DerivationExercise, Exercise, Mistake, NumberExercise, Varied
from coursekit.notation import unfold


def right_answer(variant: Varied) -> str:
    """Code that answers one variant, for which the model answer does not do."""
    if isinstance(variant, DerivationExercise):
        return _derivation(variant, *variant.working, variant.result)
    return f"{variant.id} = {np.round(variant.reference(), variant.places + 1).tolist()}"


def mistaken_answer(exercise: Exercise, mistake: Mistake) -> str:
    """Code that makes the mistake, and needs nothing from the cell's stub."""
    if isinstance(exercise, NumberExercise):
        return f"{exercise.id} = {np.asarray(mistake.answer()).tolist()}"
    if isinstance(exercise, DerivationExercise):
        return _derivation(exercise, mistake.answer)
    return "\n\n".join(dict.fromkeys(_definitions(mistake.answer, exercise.id)))


def _derivation(exercise: DerivationExercise, *steps: Any) -> str:
    lines = (exercise.start, *steps)
    if all(isinstance(line, str) for line in lines):
        text = "".join(f"    = {step}    # by algebra\n" for step in steps)
        return f'{exercise.id} = """\n    {exercise.start}\n{text}"""'
    start, *rest = (f"sp.sympify({sp.srepr(unfold(expression(exercise, x)))!r})" for x in lines)
    listed = ", ".join([start, *(f'({step}, "by algebra")' for step in rest)])
    return f"import sympy as sp\n\n{exercise.id} = [{listed}]"


def _definitions(function: FunctionType, name: str) -> list[str]:
    """The function under a new name, after the modules, helpers and constants that it uses."""
    node = _as_definition(function, name)
    needs = []
    for used in sorted({n.id for n in ast.walk(node) if isinstance(n, ast.Name)} - {name}):
        value = function.__globals__.get(used)
        if inspect.ismodule(value):
            needs.append(f"import {value.__name__}" + f" as {used}" * (used != value.__name__))
        elif isinstance(value, FunctionType) and value is not function:
            needs += _definitions(value, used)
        elif isinstance(value, int | float | tuple):
            needs.append(f"{used} = {value!r}")
    return [*needs, ast.unparse(node)]


def _as_definition(function: FunctionType, name: str) -> ast.FunctionDef:
    code = function.__code__
    original = copy.deepcopy(_functions_by_line(code.co_filename)[code.co_firstlineno])
    node = ast.parse(f"def {name}(): pass").body[0]
    assert isinstance(node, ast.FunctionDef)
    node.args = original.args
    node.body = [ast.Return(original.body)] if isinstance(original, ast.Lambda) else original.body
    for argument in ast.walk(node):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return node


@functools.cache
def _functions_by_line(filename: str) -> dict[int, ast.FunctionDef | ast.Lambda]:
    nodes = reversed(list(ast.walk(ast.parse(Path(filename).read_bytes()))))  # outermost wins
    return {n.lineno: n for n in nodes if isinstance(n, ast.FunctionDef | ast.Lambda)}
