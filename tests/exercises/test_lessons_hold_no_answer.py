"""Apart from the warm-ups, nothing that is copied from a lesson passes an exercise's check."""

import ast
import builtins
import contextlib
import functools
import itertools
import math
import re
import warnings

import nbformat
import numpy as np
import pytest

from autograde.course.version_1 import as_in_version_1
from autograde.declare import DerivationExercise, Form, FunctionExercise, NumberExercise
from coursekit.checks.notebook import run
from tests.classroom import DECLARED, REPOSITORY
from tests.exercises.conftest import frozen

LIBRARIES = {"np": np, "math": math}
CALCULATIONS = (ast.Call, ast.BinOp, ast.UnaryOp, ast.Subscript)
A_KNOWN_SLIP = 0.25  # which any text earns that happens to make one


def each(kind):
    chosen = [e for e in DECLARED.exercises.values() if isinstance(e, kind)]
    return pytest.mark.parametrize("exercise", chosen, ids=lambda exercise: exercise.id)


@functools.cache
def lessons():
    """Each lesson's cells, as students get them."""
    return {
        path.stem: [
            cell
            for cell in nbformat.read(path, as_version=4).cells
            if "reference" not in cell.metadata.get("tags", [])
        ]
        for path in sorted(REPOSITORY.glob("course/lessons/*.ipynb"))
    }


def code_of(cells):
    return ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))


@functools.cache
def excerpts():
    """Each function of a lesson, and each expression as a function of its variables.

    They may use NumPy and their lesson's other functions, as an answer could.
    """
    found = []
    for lesson, cells in lessons().items():
        nodes, names = list(ast.walk(code_of(cells))), {"__name__": "__main__", **LIBRARIES}
        sources = []
        for node in nodes:
            if isinstance(node, ast.FunctionDef):
                with contextlib.suppress(NameError):  # a default that is one of the lesson's values
                    exec(ast.unparse(node), names)
                    sources.append(node.name)
        known = {*names, *vars(builtins)}
        returned = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
        for node in [*returned, *(node for node in nodes if isinstance(node, CALCULATIONS))]:
            used = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
            if "print" not in used:
                sources.append(f"lambda {', '.join(sorted(used - known))}: {ast.unparse(node)}")
        found += [(f"{lesson}: {text}", eval(text, names)) for text in dict.fromkeys(sources)]
    return found


def copied_functions(exercise):
    """The excerpts that pass, with their arguments in any order."""
    check, count = frozen(exercise.id, None), len(exercise.parameters)
    # The smallest, because an excerpt may take an array of labels for a shape.
    case = min(check.cases, key=lambda case: sum(map(np.size, case.inputs)))
    for where, function in excerpts():
        most = function.__code__.co_argcount
        if not most - len(function.__defaults__ or ()) <= count <= most:
            continue
        for order in itertools.permutations(range(count)):

            def answer(*inputs, function=function, order=order):
                return function(*(inputs[place] for place in order))

            if is_promising(answer, case) and run(check, {exercise.id: answer}).passed:
                yield where


def is_promising(answer, case):
    """A whole check of each of thousands of excerpts would take minutes."""
    inputs = [x.copy() if isinstance(x, np.ndarray) else x for x in case.inputs]
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(Exception):
        result = answer(*inputs)
        first = result[0] if len(case.expected) > 1 else result
        return np.allclose(first, case.expected[0], atol=1e-3)
    return False


@each(FunctionExercise)
def test_only_a_warm_up_is_answered_by_a_lessons_code(exercise):
    copies = list(copied_functions(exercise))
    assert bool(copies) == exercise.warm_up, copies


def test_the_warm_ups_are_the_first_three_of_ps1():
    warm_ups = {name for name, one in DECLARED.exercises.items() if getattr(one, "warm_up", False)}
    assert warm_ups == {"sigmoid", "sigmoid_derivative", "logit"}


def copied_numbers(exercise):
    """The cells that show every entry of the master's answer to its places, whatever its sign."""
    number = rf"\d+\.\d{{{exercise.places},}}"
    wanted = np.abs(exercise.variant().reference()).reshape(-1, 1)
    for lesson, cells in lessons().items():
        for place, cell in enumerate(cells):
            printed = (output.get("text", "") for output in cell.get("outputs", []))
            shown = np.array(re.findall(number, " ".join([cell.source, *printed])), dtype=float)
            if (abs(shown - wanted) < 10.0**-exercise.places).any(axis=1).all():
                yield f"{lesson}, cell {place}"


@each(NumberExercise)
def test_no_lesson_shows_a_number_that_is_asked_for(exercise):
    assert list(copied_numbers(exercise)) == []


def test_the_search_finds_the_coefficient_that_release_1_asked_for():
    found = copied_numbers(as_in_version_1(DECLARED.exercises["mass_coefficient"]))
    assert any(where.startswith("02_") for where in found)


@functools.cache
def derivations():
    return [
        node.args[0].value
        for cells in lessons().values()
        for node in ast.walk(code_of(cells))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "derive"
        if isinstance(node.args[0], ast.Constant)
    ]


def copied_derivations(exercise):
    """Those that reach a stage. Reading is slow, so each must at least have the right letters."""
    own = exercise.givens and next(exercise.givens.draws(exercise.id, "one"))
    check = exercise.variant(own).freeze()
    for text in derivations():
        maths = re.sub("#.*", "", text)
        has_letters = all(re.search(rf"(?<![A-Za-z]){x}\b", maths) for x in exercise.ranges)
        if has_letters and run(check, {exercise.id: text}).share > A_KNOWN_SLIP:
            yield text


@each(DerivationExercise)
def test_no_derivation_in_a_lesson_reaches_a_stage(exercise):
    assert list(copied_derivations(exercise)) == []


def test_the_search_finds_a_derivation_that_a_lesson_does_show():
    slope = DerivationExercise(
        id="slope",
        lesson=1,
        start="diff(sigma(z), z)",
        ranges={"z": (-3, 3)},
        form=Form("written with sigma", ("z", "sigma")),
        mistakes=[],
    )
    assert list(copied_derivations(slope))
