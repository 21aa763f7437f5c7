"""Model answers earn full marks, blanks nothing, and each known mistake its own hint."""

import dataclasses
import pkgutil
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import nbformat
import numpy as np
from nbgrader import utils

from autograde.course.cells import (
    checked_exercises,
    grade_id,
    read_notebook,
)
from autograde.course.declarations import Declarations, declarations
from autograde.course.derivations import expression
from autograde.course.directory import Course
from autograde.course.secret import read_secret
from autograde.course.variants import Variants, read_variants
from autograde.course.verify.cells import faults_in_cells
from autograde.course.verify.variants import faults_in_variants
from autograde.declare import DerivationExercise, Exercise, FunctionExercise, NumberExercise
from autograde.errors import NoSandbox
from autograde.files import write_whole
from autograde.grading.batch import grade
from autograde.grading.standing import standings
from autograde.sandbox.launcher import Launcher
from coursekit.checks.frozen import Check
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.notebook import run
from coursekit.checks.records import encode
from coursekit.checks.verdict import Verdict

MODEL, BLANK = "model", "blank"


def faults(trial: Course, assignment: str, launcher: Launcher) -> Iterator[str]:
    cells = [cell for path in trial.masters(assignment) for cell in read_notebook(path).cells]
    declared = declarations(trial.root)
    yield from faults_in_cells(cells, declared)
    yield from _grade_model_and_blank(trial, assignment, launcher)
    for name in checked_exercises(cells):
        causes = list(faults_in_declaration(declared, name, read_secret(trial.root)))
        if declared.varied(name):
            drawn = read_variants(declared, name, trial.variants_folder)
            variants = Variants(declared, name, drawn, read_secret(trial.root))
            causes += faults_in_variants(variants, _faults_in_mistakes)
        yield from (f"{name} ({declared.where(name)}): {cause}" for cause in causes)


def _grade_model_and_blank(trial: Course, assignment: str, launcher: Launcher) -> Iterator[str]:
    for path in trial.released(assignment):
        notebook = read_notebook(path)
        write_whole(trial.folder("submitted", assignment, BLANK) / path.name, path.read_bytes())
        master = read_notebook(trial.folder("source", assignment) / path.name)
        models = {grade_id(cell): cell.source for cell in master.cells if utils.is_solution(cell)}
        for cell in notebook.cells:
            cell.source = models.get(grade_id(cell), cell.source)
        solved = nbformat.writes(notebook).encode()
        write_whole(trial.folder("submitted", assignment, MODEL) / path.name, solved)
    trial = trial.with_settings(student_id="*")
    try:
        grade(trial, assignment, launcher)
    except NoSandbox:  # the code is the instructor's own
        grade(trial, assignment, launcher, sandbox=False)

    for standing in standings(trial, assignment):
        if standing.score is None:
            yield f"The {standing.student.id} notebook cannot be graded. {standing.cause}"
        for name, score in standing.exercises.items():
            earned = f"earns {score.points:g} of {score.cell.max_points:g}"
            if standing.student.id == BLANK and score.points:
                yield f"{name}: a blank answer {earned}."
            is_short = score.points < score.cell.max_points and not score.cell.by_hand
            if standing.student.id == MODEL and is_short:
                why = f"{score.verdict.problem} {score.verdict.hint}"
                yield f"{name}: the model answer {earned}. {' '.join(why.split())}"


def faults_in_declaration(declared: Declarations, name: str, secret: str) -> Iterator[str]:
    """Each mistake is tried as the student's notebook sees it, and then as it is graded."""
    exercise = declared.exercises[name]
    checks = {"visible": declared.freeze(name), "hidden": declared.freeze(name, secret)}
    for part in ("id", "hint"):
        counts = Counter(getattr(mistake, part) for mistake in exercise.mistakes)
        yield from (f"two mistakes have the {part} {x!r}." for x in counts if counts[x] > 1)
    varied = declared.varied(name)
    yield from _faults_in_mistakes(varied.variant() if varied else exercise, checks)
    if isinstance(exercise, FunctionExercise) and isinstance(checks["hidden"], FunctionCheck):
        yield from _faults_in_function(exercise, checks["hidden"])


def _faults_in_function(exercise: FunctionExercise, check: FunctionCheck) -> Iterator[str]:
    for group in exercise.groups:
        first, second = (encode(group.draw(np.random.default_rng(0))) for _ in range(2))
        if first != second:
            yield f"the group {group.name!r} must draw only from the generator that it is given."
    for entry in check.catalogue:
        if typo := next((got for got in entry.outcomes if got.error == "NameError"), None):
            yield f"the mistake {entry.mistake!r} does not run: {typo.text}."
    if stand_in := exercise.stand_in:
        answer = partial(_call, stand_in.function, stand_in.options)
        if stand_in.function.startswith(("autograde", "mlcore")):
            yield f"students do not have its stand-in, {stand_in.function}."
        elif not _judge(check, answer).passed:
            yield f"its stand-in, {stand_in.function}, does not pass its check."


def _faults_in_mistakes(exercise: Exercise, checks: dict[str, Check]) -> Iterator[str]:
    for mistake in exercise.mistakes:
        trials = (
            (cases, _judge(check, _as_answer(exercise, answer)))
            for answer in mistake.answers
            for cases, check in checks.items()
        )
        for cases, verdict in trials:
            if verdict.passed:
                yield f"the mistake {mistake.id!r} earns full marks on the {cases} cases."
                break
            if verdict.mistake != mistake.id or not verdict.hint.strip():
                other = verdict.mistake != mistake.id and verdict.mistake
                got = f"the hint of {other!r}" if other else "no hint"
                yield f"the mistake {mistake.id!r} gets {got} on the {cases} cases."
                break


def _as_answer(exercise: Exercise, answer: Any) -> Any:
    if isinstance(exercise, NumberExercise):
        return answer()
    if isinstance(exercise, DerivationExercise):
        return [expression(exercise, exercise.start), (expression(exercise, answer), "by algebra")]
    return answer


def _judge(check: Check, answer: Any) -> Verdict:
    if isinstance(check, FunctionCheck):  # a declaration may use what an answer may not
        check = dataclasses.replace(check, forbidden=())
    return run(check, {check.name: answer})


def _call(function: str, options: dict[str, Any], *arguments: Any) -> Any:
    return pkgutil.resolve_name(function)(*arguments, **options)
