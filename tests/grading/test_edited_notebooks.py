"""No repair takes a score below that of the student's own notebook, run from the top."""

import contextlib
import copy
import io
import random
import re
import warnings

import pytest

import coursekit
from autograde.grading.assignment import graded_check
from autograde.sandbox.session import Runner
from autograde.simulate.notebooks import find, new_cell, own_answers, simulated_notebook
from coursekit.checks.notebook import run
from tests.classroom import DECLARED, lost
from tests.damage import WRONG_LOGIT

STUDENTS = 16  # for each assignment
LINES = [
    *("import math", "import numpy as np", "from numpy import exp, log", "import no_such_module"),
    *("rng = np.random.default_rng(0)", "def helper(x):\n    return x", "print(undefined)"),
    *("z = p = start = 0.5", "np.set_printoptions()", "oops(", "del np"),
]


def any_code(rng, cells):
    return rng.choice([cell for cell in cells if cell["cell_type"] == "code"])


def place(cells, cell):
    return next(n for n, other in enumerate(cells) if other is cell)


def put_anywhere(rng, cells, text):
    cell = any_code(rng, cells)
    if rng.random() < 0.4:
        cells.insert(rng.randrange(len(cells) + 1), new_cell(text))
    else:
        cell["source"] = "\n".join(rng.sample([cell["source"], text], 2))


def add(rng, cells):
    put_anywhere(rng, cells, rng.choice(LINES))


def use_a_helper(rng, cells):
    cell, name = any_code(rng, cells), f"helper_{rng.randrange(1000)}"
    if used := re.search(r"np\.\w+(?=\()", cell["source"]):
        cell["source"] = cell["source"].replace(used[0], name)
        forms = [
            f"{name} = {used[0]}",
            f"from numpy import {used[0][3:]} as {name}",
            f"def {name}(*a, **k):\n    return {used[0]}(*a, **k)",
            f"globals()['{name}'] = {used[0]}",  # which no reading of the code finds
        ]
        put_anywhere(rng, cells, rng.choice(forms))


def duplicate(rng, cells):
    cell = any_code(rng, cells)
    old = copy.deepcopy(cell)
    if rng.random() < 0.7:  # an earlier attempt
        old["source"] = re.sub(r"(return|^\w+ =) ", r"\1 7 * ", old["source"], flags=re.MULTILINE)
    old["cell_type"] = rng.choice(["code", "code", "raw", "markdown"])
    cells.insert(rng.choice([place(cells, cell), place(cells, cell) + 1, len(cells)]), old)


def disable(rng, cells):
    cell = any_code(rng, cells)
    commented = re.sub(r"(?m)^", "# ", cell["source"])
    cell.update(
        rng.choice([{"cell_type": "raw"}, {"cell_type": "markdown"}, {"source": commented}])
    )


def move(rng, cells):
    cell = cells.pop(place(cells, any_code(rng, cells)))
    cells.insert(rng.randrange(len(cells) + 1), cell)


def merge(rng, cells):
    here = place(cells, first := any_code(rng, cells))
    for second in [cell for cell in cells[here + 1 :] if cell["cell_type"] == "code"][:1]:
        first["source"] += "\n\n" + cells.pop(place(cells, second))["source"]


def split(rng, cells):
    here = place(cells, cell := any_code(rng, cells))
    if cuts := [found.start() for found in re.finditer(r"\n(?=\w)", cell["source"])]:
        cut = rng.choice(cuts)
        halves = [cell, rng.choice([copy.deepcopy(cell), new_cell("")])]
        rng.shuffle(halves)
        texts = cell["source"][:cut], cell["source"][cut + 1 :]
        cells[here : here + 1] = [h | {"source": t} for h, t in zip(halves, texts, strict=True)]


EDITS = [add, use_a_helper, duplicate, disable, move, merge, split]


def defeat_the_repairs(notebook):
    """Restoring the setup cell loses a line that no reading of the code shows to be needed."""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["source"] = cell["source"].replace("np.log(", "ln(")
    find(notebook, "setup")["source"] += "\nglobals()['ln'] = np.log"


def plain_run(notebook, checks, monkeypatch):
    """The best share that each check reports, hidden cases included. It shares no repair code."""
    namespace, shares = {"__name__": "__main__"}, dict.fromkeys(checks, 0.0)

    def check(name, points=None):
        shares[name] = max(shares[name], run(checks[name], namespace, DECLARED.call).share)

    monkeypatch.setattr(coursekit, "check", check)
    monkeypatch.setattr(coursekit, "summary", lambda: list(map(check, checks)))
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for cell in notebook["cells"]:
            with contextlib.suppress(Exception):
                exec(cell["source"] if cell["cell_type"] == "code" else "", namespace)
    return shares


@pytest.mark.parametrize("assignment", ["ps1", "ps2"])
def test_random_edits_never_score_below_a_plain_run(room, assignment, monkeypatch):
    whole, notebooks = room.solved(assignment, **own_answers(room.course, assignment, "ann")), {}
    for number in range(STUDENTS):
        rng, notebook = random.Random(f"{assignment} {number}"), copy.deepcopy(whole)
        if number % 4 == 0:
            defeat_the_repairs(notebook)
        for edit in rng.choices(EDITS, k=rng.randint(2, 14)):
            edit(rng, notebook["cells"])
        notebooks[student := f"student-{number:03}"] = notebook
        room.submit(student, notebook, assignment=assignment)
    room.grade(assignment)
    results = room.results(assignment)
    names = [name for name in results["student-000"]["exercises"] if name in DECLARED.exercises]
    checks = {name: graded_check(room.course, name) for name in names}
    gains = []
    for student, notebook in notebooks.items():
        for name, share in plain_run(notebook, checks, monkeypatch).items():
            exercise = results[student]["exercises"][name]
            gains.append(round(exercise["points"] - share * exercise["max_points"], 3))
            assert gains[-1] >= 0, (student, name)
    # The edits are neither all harmless nor all fatal, and some defeat the repairs.
    assert len(gains) > gains.count(0) > len(gains) / 2
    assert "as the notebook was written" in str(results)


def test_only_a_damaged_notebook_that_lost_points_runs_twice(room, monkeypatch):
    notebooks = {f"simulated-{n}": simulated_notebook(room.course, "ps1", n) for n in (2, 3, 4)}
    notebooks |= {"damaged": room.solved(), "both": room.solved(logit=WRONG_LOGIT)}
    for student, notebook in notebooks.items():
        if student in ("damaged", "both"):
            find(notebook, "sigmoid")["cell_type"] = "raw"
        notebook["cells"].append(new_cell(f"'{student}'"))
        room.submit(student, notebook)
    runs, real = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda *a: runs.append(str(a[1])) or real(*a))
    room.grade()
    counts = {student: sum(f"'{student}'" in steps for steps in runs) for student in notebooks}
    assert counts == dict.fromkeys(notebooks, 1) | {"both": 2}
    assert list(lost(room.results()["both"])) == ["logit"]
