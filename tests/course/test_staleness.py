"""A change is noticed by all that ships or scores, and no score changes in silence."""

import json
import zipfile

import nbformat
import pytest

from autograde.course.edition import current_edition
from autograde.course.release import release
from autograde.simulate.notebooks import find
from tests.small_course import MODULE, NEARLY, small_course


def points(value):
    return lambda master: find(master, "cube-test").metadata.nbgrader.update(points=value)


def run_and_saved(master):
    master.cells[0].update(execution_count=1, outputs=[nbformat.v4.new_output("stream", text="1")])
    master.metadata.language_info = {"name": "python", "version": "3"}


CHANGES = {
    "points": lambda room: room.edit_master(points(1)),
    "statement": lambda room: room.edit("source/ps1/ps1.ipynb", "Cubes", "A cube"),
    "declaration": lambda room: room.edit("exercises/cubes.py", "1e-12", "1e-03"),
    "data file": lambda room: (room.root / "source/ps1/.data").write_text("1"),
}
NO_CHANGES = {
    "run and saved": lambda room: room.edit_master(run_and_saved),
    "another module": lambda room: (room.root / "exercises/b.py").write_text(
        MODULE.replace("cube", "b")
    ),
    "released again": lambda room: release(room.course, "ps1"),
}


@pytest.fixture
def graded(small):
    small.submit("student-001", small.solved())
    small.submit("student-002", small.solved(cube=NEARLY))
    small.grade()
    return small


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_withholds_scores_until_the_next_grading(graded, change):
    CHANGES[change](graded)
    assert current_edition(graded.course, "ps1") is None
    assert graded.results()["student-001"]["status"] == "ungraded"
    assert "Released ps1 again" in graded.mlcourse("handout", "handout.zip")
    assert graded.results()["student-001"]["status"] == "ungraded"
    assert len(graded.grade().results) == 2
    assert graded.results()["student-001"]["status"] == "graded"


def test_what_changes_nothing_is_not_stale(graded):
    for change in NO_CHANGES.values():
        change(graded)
        assert graded.results()["student-001"]["score"] == 2
    assert graded.grade().unchanged == 2


def test_a_dry_run_lists_the_same_changes_and_no_reader_writes(graded):
    graded.edit_master(points(5))
    graded.edit("exercises/cubes.py", "1e-12", "1e-03")
    before = graded.files()
    rehearsed = graded.mlcourse("grade", "ps1", "--dry-run")
    for command in ("export", "report ps1 --json", "verify"):
        graded.mlcourse(*command.split())
    assert graded.files() == before
    for printed in (rehearsed, graded.mlcourse("grade", "ps1")):
        assert "student-001: 2 -> 5 (cube 2 -> 5)" in printed
        assert "student-002: 0 -> 5 (cube 0 -> 5)" in printed


def test_every_kind_of_change_is_listed_and_nothing_else(graded):
    assert graded.grade(force=True).changes == {}
    graded.configure("c.PerDayPenalty.share = 0.5")
    with graded.course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate="2030-01-01 00:00 UTC")
    graded.submit("student-001", b"2030-01-01 01:00 UTC", "timestamp.txt")
    graded.submit("student-002", b"{")
    graded.submit("student-003", graded.solved())
    assert graded.grade().changes == {
        "student-001": "2 -> 1 (late penalty 0 -> 1)",
        "student-002": "0 -> none (unreadable)",
    }
    graded.submit("student-002", graded.solved())
    graded.edit_master(lambda master: master.cells.remove(find(master, "cube-test")))
    release(graded.course, "ps1")
    changes = graded.grade().changes
    assert changes["student-002"] == "none (unreadable) -> 0"
    assert changes["student-003"] == "2 -> 0 (cube 2 -> removed)"


def test_a_mark_is_reviewed_when_points_change_and_flagged_past_the_maximum(graded):
    graded.mark("student-002", 2, cell="cube-test")
    assert graded.results()["student-002"]["repairs"] == []
    graded.edit_master(points(1))
    graded.grade()
    assert graded.results()["student-002"]["exercises"]["cube"]["needs_marking"]
    (note,) = (n for n in graded.results()["student-002"]["repairs"] if n["doubtful"])
    assert note == {"text": "`cube` is marked 2, but is worth 0 to 1 points.", "doubtful": True}


def test_handout_takes_the_assignments_that_are_named(room):
    room.mlcourse("handout", "h.zip", "--assignment", "ps2", "--assignment", "ps4")
    names = zipfile.ZipFile(room.root / "h.zip").namelist()
    assert {name.split("/")[1] for name in names if "assignments/" in name} == {"ps2", "ps4"}


@pytest.mark.parametrize("name", ["ML [2027]", "100% a?b #1 {x} (é) *"])
def test_any_folder_name_will_do(tmp_path, launcher, name):
    room = small_course(tmp_path / name, launcher)
    (checkpoint := room.root / "source/ps1/.ipynb_checkpoints/old.ipynb").parent.mkdir()
    checkpoint.write_text("the answers")
    room.mlcourse("release")
    assert {p.name for p in room.root.glob("release/*/*")} == {"ps1.ipynb", "ps1.checks.json"}
    room.submit("student-001", room.solved())
    room.grade()
    assert (
        json.loads(room.mlcourse("report", "ps1", "--json"))["students"]["student-001"]["score"]
        == 2
    )
    assert [path.name for path in tmp_path.iterdir()] == [name]
