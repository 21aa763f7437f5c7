"""Fill in a released notebook as a student might, and damage it as students do."""

import copy
import json
import random
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from autograde.course.declarations import declarations
from autograde.course.directory import Course
from autograde.course.variants import read_variants
from autograde.declare import Varied
from autograde.simulate.answers import mistaken_answer, right_answer
from autograde.simulate.headlines import INDEPENDENT, QUESTION
from coursekit.checks.login import STUDENT, as_login, variant_of

Notebook = dict[str, Any]

_DELIMITERS = re.compile(r"^\s*### (BEGIN|END) SOLUTION\n?", re.MULTILINE)


def model_answers(course: Course, assignment: str) -> dict[str, str]:
    master = json.loads((course.folder("source", assignment) / f"{assignment}.ipynb").read_bytes())
    return {
        _tags(cell)["grade_id"]: _DELIMITERS.sub("", "".join(cell["source"]))
        for cell in master["cells"]
        if _tags(cell).get("solution")
    }


def own_exercises(course: Course, names: Iterable[str], login: str) -> dict[str, Varied]:
    """Those of the exercises that have givens, each as one student meets it."""
    declared, found = declarations(course.root), {}
    for name in filter(declared.varied, names):
        drawn = read_variants(declared, name, course.variants_folder)
        number = variant_of(as_login(login), name, len(drawn) - 1)
        found[name] = declared.require_varied(name).variant(drawn[number])
    return found


def own_answers(course: Course, assignment: str, login: str) -> dict[str, str]:
    """The model answers, but with a student's own login and right for their numbers."""
    answers = model_answers(course, assignment)
    if STUDENT in answers:
        answers[STUDENT] = f"{STUDENT} = {json.dumps(login)}"
    own = own_exercises(course, answers, login)
    return answers | {name: right_answer(exercise) for name, exercise in own.items()}


def filled_in(course: Course, assignment: str, answers: Mapping[str, str]) -> Notebook:
    notebook = json.loads(course.released(assignment)[0].read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = answers.get(_tags(cell).get("grade_id", ""), "".join(cell["source"]))
    return notebook


def simulated_notebook(course: Course, assignment: str, number: int) -> Notebook:
    """Student 1 is always right and student 2 leaves it blank. The rest vary in skill."""
    rng = random.Random(f"{assignment} {number}")
    skill = 1.0 if number == 1 else rng.betavariate(5, 2)
    login = f"student-{number:03}"
    models = own_answers(course, assignment, login)
    exercises = declarations(course.root).exercises | own_exercises(course, models, login)
    answers = {STUDENT: models.pop(STUDENT)} if STUDENT in models else {}
    for name, model in models.items():
        exercise = exercises.get(name)
        if number == 2 or rng.random() < (1 - skill) / 4:
            continue
        answers[name] = INDEPENDENT[-number % len(INDEPENDENT)] if name == QUESTION else model
        if exercise and rng.random() > skill:
            # A catalogue lists its commonest mistakes first.
            weights = [1 / rank**2 for rank in range(1, len(exercise.mistakes) + 1)]
            (mistake,) = rng.choices(exercise.mistakes, weights)
            answers[name] = mistaken_answer(exercise, mistake)
        if exercise:  # so that no two submissions are the same
            answers[name] += f"\n# simulated student {number}"
    return filled_in(course, assignment, answers)


def find(notebook: Notebook, grade_id: str) -> dict[str, Any]:
    return next(cell for cell in notebook["cells"] if _tags(cell).get("grade_id") == grade_id)


def new_cell(source: str, kind: str = "code") -> dict[str, Any]:
    cell = {"cell_type": kind, "metadata": {}, "source": source}
    return cell | {"outputs": [], "execution_count": None} if kind == "code" else cell


def _tags(cell: dict[str, Any]) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def duplicate_cells(notebook: Notebook) -> None:
    notebook["cells"] = [
        copy.deepcopy(cell)
        for cell in notebook["cells"]
        for _ in range(2 if cell["cell_type"] == "code" else 1)
    ]


def delete_tests(notebook: Notebook) -> None:
    notebook["cells"] = [
        c for c in notebook["cells"] if not _tags(c).get("grade_id", "").endswith("-test")
    ]


def reverse_cells(notebook: Notebook) -> None:
    notebook["cells"].reverse()


def turn_to_markdown(notebook: Notebook) -> None:
    for cell in notebook["cells"]:
        if _tags(cell).get("solution"):
            cell["cell_type"] = "markdown"


def strip_metadata(notebook: Notebook) -> None:
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)


DAMAGE: list[Callable[[Notebook], None]] = [
    duplicate_cells,
    delete_tests,
    reverse_cells,
    turn_to_markdown,
    strip_metadata,
]
