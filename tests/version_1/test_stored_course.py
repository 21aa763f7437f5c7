"""What release 1.0 stored opens whole, and keeps its scores. See `make_fixture.py`."""

import json
import pkgutil

import pytest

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
