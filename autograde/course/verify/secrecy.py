"""Nothing for students holds an answer, a rubric, the reference or the secret."""

import json
import re
from collections.abc import Iterator, Mapping

from nbgrader import utils

from autograde.course.cells import grade_id, is_login_cell, read_notebook
from autograde.course.declarations import declarations
from autograde.course.directory import Course
from autograde.course.secret import FILE, read_secret
from autograde.course.verify.text import notebooks_in

SHORTEST = 20  # characters, without spaces. A shorter answer could be anywhere by chance.
_SIGNS = {
    r"(?i)(BEGIN|END) (SOLUTION|HIDDEN TESTS?|MARK SCHEME)": "a region that was not removed",
    r"(?m)^\s*(import|from) (mlcore|autograde)\b": "an import that only the instructor has",
}


def leaks(trial: Course, contents: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    ours = ("lessons/", "assignments/")
    texts = {
        file: data.decode(errors="replace")
        for file, data in contents.items()
        if file.startswith(ours)
    }
    for file, notebook in notebooks_in(contents):
        outputs = (json.dumps(cell.get("outputs", [])) for cell in notebook.cells)
        texts[file] = "\n".join([*(cell.source for cell in notebook.cells), *outputs])
    answers = list(_model_answers(trial))
    secret = read_secret(trial.root) if (trial.root / FILE).exists() else None
    for file, text in texts.items():
        for pattern, what in _SIGNS.items():
            if found := re.search(pattern, text):
                yield file, f"it holds “{found[0].strip()}”, {what}."
        if secret and secret in text:
            yield file, "it holds the class's secret."
        bare = _bare(text)
        for name, answer, is_taught in answers:
            if answer in bare and not (is_taught and file.startswith("lessons/")):
                yield file, f"it holds the model answer to {name}."


def _model_answers(course: Course) -> Iterator[tuple[str, str, bool]]:
    """Each one's id and bare text, and whether a lesson may show it."""
    exercises = declarations(course.root).exercises
    masters = [path for name in course.assignments() for path in course.masters(name)]
    for cell in (cell for path in masters for cell in read_notebook(path).cells):
        if utils.is_solution(cell) and not is_login_cell(cell):
            regions = re.findall(r"(?s)BEGIN SOLUTION[^\n]*(.*?)\n[^\n]*END SOLUTION", cell.source)
            answer = max(map(_bare, regions or [cell.source]), key=len)
            if len(answer) >= SHORTEST:
                is_taught = getattr(exercises.get(grade_id(cell)), "warm_up", False)
                yield grade_id(cell), answer, is_taught


def _bare(text: str) -> str:
    return "".join(text.split())
