"""What release 1.0 stored opens whole, and keeps its scores. See `make_fixture.py`."""

import dataclasses
import json
import pkgutil
import re

import numpy as np
import pytest

from autograde.course.declarations import declarations
from coursekit.checks import frozen
from tests.classroom import stored_by_version_1

ASSIGNMENTS = ["ps1", "ps2", "ps3", "ps4", "ps5"]


@pytest.fixture
def room(tmp_path, launcher):
    return stored_by_version_1(tmp_path, launcher)


def scores(students):
    return {
        student: (
            (result["status"], result["score"], result["late_penalty"]),
            {name: (e["points"], e["needs_marking"]) for name, e in result["exercises"].items()},
        )
        for student, result in students.items()
    }


def reported(room, assignment):
    return json.loads((room.root.parent / "reports.json").read_text())[assignment]["students"]


def test_it_exports_as_it_did(room):
    exported = room.run("mlcourse", "export").stdout
    before = (room.root.parent / "grades.csv").read_text()
    for new, old in zip(exported.splitlines(), before.splitlines(), strict=True):
        assert new.split(",")[:12] == old.split(",")


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_it_keeps_its_scores_when_all_is_graded_again(room, assignment):
    room.grade(assignment, force=True)
    assert scores(room.results(assignment)) == scores(reported(room, assignment))


def test_the_exchange_still_takes_its_release(room, tmp_path):
    (exchange := tmp_path / "exchange").mkdir(mode=0o777)
    room.configure(f"c.Exchange.root = {str(exchange)!r}")
    room.run("nbgrader", "release_assignment", "ps1")
    assert [path.name for path in exchange.rglob("*.ipynb")] == ["ps1.ipynb"]


def test_comments_stay_and_parked_marks_come_back(room):
    (first_attempt,) = room.root.glob("attempts/v1/student-007/ps1/001*/ps1.ipynb")
    room.submit("student-007", first_attempt.read_bytes())
    room.grade(force=True)
    assert room.results()["student-007"]["exercises"]["headline"]["points"] == 2
    room.run("mlcourse", "feedback", "ps1")
    for student in ("student-001", "student-003", "student-007"):
        page = (room.root / "feedback" / student / "ps1/ps1.html").read_text()
        assert f"A comment for {student}." in page


@pytest.mark.parametrize(
    "name",
    [
        *(f"autograde.declare:{kind}Exercise" for kind in ("Function", "Number", "Derivation")),
        *(f"autograde.declare:{name}" for name in ("Group", "Mistake", "Drawing")),
        *(f"autograde.exercises.common:{name}" for name in ("MANY_STEPS", "arrays")),
        "autograde.kernel:check",
        "autograde.late:PerDayPenalty",
        "autograde.nbgrader_setup:extend_nbgrader",
        "coursekit.checks.derivation_check:Form",
    ],
)
def test_what_it_could_import_is_still_there(name):
    assert pkgutil.resolve_name(name)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_its_exercises_still_ask_for_what_its_handout_did(room, assignment):
    """If a stock exercise is changed on purpose, undo the change in `course/version_1.py`."""
    declared = declarations(room.root)
    for name, (then, _) in frozen.load(
        room.root.parent / "handout/assignments" / assignment
    ).items():
        np.testing.assert_equal(requirements(declared.freeze(name)), requirements(then), name)


def requirements(value):
    """All of a check that decides points. Numbers are cut to what any processor agrees on."""
    if dataclasses.is_dataclass(value):
        left_out = ("catalogue", "picture", "parameters", "definitions")
        return {k: requirements(v) for k, v in vars(value).items() if k not in left_out}
    if isinstance(value, dict):
        return {key: requirements(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return list(map(requirements, value))
    return value.round(9).astype(np.float32) if isinstance(value, np.ndarray) else value


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_notebook_in_progress_is_checked_by_todays_coursekit(
    room, assignment, monkeypatch, capsys
):
    monkeypatch.chdir(room.root.parent / "handout/assignments" / assignment)
    solved = json.loads(
        (room.root / f"submitted/student-001/{assignment}/{assignment}.ipynb").read_text()
    )
    namespace = {"__name__": "__main__"}
    for cell in solved["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], namespace)
    assert re.search(r"\b(\d\d) of \1 points on the visible cases", capsys.readouterr().out)
