import json
import shutil

import nbformat
import pytest

from autograde.course import declarations, stock, upgrade, wording
from autograde.course.create import init_course
from autograde.course.release import release
from tests.classroom import Classroom, stored_by_version_1

LESSON, MASTER, MODULE = "lessons/01_sigmoid.ipynb", "source/ps1/ps1.ipynb", "exercises/odds.py"


@pytest.fixture
def room(tmp_path, launcher, monkeypatch):
    """A new course, after which the stock course has had three files corrected."""
    init_course(tmp_path / "course")
    later = Classroom(shutil.copytree(stock.STOCK, tmp_path / "stock"), launcher)
    later.edit(LESSON, "## Summary", "## Summary, corrected")
    later.edit(MASTER, "## Submit", "## Submit, corrected")
    later.edit(MODULE, "import mlcore\n", "import mlcore  # corrected\n")
    for module in (declarations, stock, upgrade, wording):
        monkeypatch.setattr(module, "STOCK", later.root)
    return Classroom(tmp_path / "course", launcher)


def corrected(room):
    paths = (path for path in room.root.rglob("*.*") if path.suffix in (".py", ".ipynb"))
    found = (
        path
        for path in paths
        if ", corrected" in path.read_text() or "# corrected" in path.read_text()
    )
    return {path.relative_to(room.root).as_posix() for path in found}


def test_files_that_were_only_run_or_renamed_are_replaced(room):
    lesson = nbformat.read(room.root / LESSON, 4)
    lesson.cells[1].outputs = []
    nbformat.write(lesson, room.root / LESSON)
    (room.root / "source/ps1").rename(room.root / "source/hw1")
    room.mlcourse("upgrade")
    assert corrected(room) == {LESSON, "source/hw1/ps1.ipynb", MODULE}
    assert "every correction already" in room.mlcourse("upgrade")


def test_an_edited_file_is_listed_and_its_assignment_waits_for_it(room):
    room.edit(MASTER, "## Submit", "## Hand it in")
    printed = room.mlcourse("upgrade")
    assert f"stock-updates/ (1): {MASTER}" in printed
    assert f"`mlcourse upgrade ps1` would bring in {MODULE}" in printed
    assert corrected(room) == {LESSON, f"stock-updates/{MASTER}"}
    room.mlcourse("upgrade", "ps1")
    assert corrected(room) == {LESSON, f"stock-updates/{MASTER}", MODULE}
    assert "Hand it in" in (room.root / MASTER).read_text()


def test_a_released_assignment_waits_until_it_is_named(room):
    release(room.course, "ps1")
    room.mlcourse("upgrade")
    assert corrected(room) == {LESSON}
    room.mlcourse("upgrade", "ps1")
    assert corrected(room) == {LESSON, MASTER, MODULE}


def test_what_the_instructor_removed_does_not_come_back(room):
    (room.root / LESSON).unlink()
    shutil.rmtree(room.root / "source/ps1")
    room.mlcourse("upgrade")
    assert not (room.root / LESSON).exists()
    assert not (room.root / "source/ps1").exists()


def test_a_course_of_release_1_keeps_what_is_released_and_can_start_a_new_term(tmp_path, launcher):
    room = stored_by_version_1(tmp_path, launcher)
    before = room.mlcourse("export")
    assert "`mlcourse upgrade ps1` would bring in exercises/odds.py" in room.mlcourse("upgrade")
    assert room.mlcourse("export") == before
    room.mlcourse("upgrade", "ps2")
    modules = {path.stem for path in room.root.glob("exercises/*")}
    of_ps6 = {"hidden_layer", "training", "training_runs"}  # which is new, and so never held back
    assert modules == {"reduction", "softmax", *of_ps6}
    assert room.results("ps2")["student-001"]["status"] == "ungraded"
    assert room.results("ps1")["student-001"]["score"] == 33

    room.mlcourse("init", tmp_path / "next", "--from", ".")
    (following := Classroom(tmp_path / "next", launcher)).mlcourse("upgrade")
    for name, path in stock.stock_files().items():
        if name.startswith(("exercises", "source")):
            assert (following.root / name).read_bytes() == path.read_bytes()
    assert not json.loads((following.root / "stock.json").read_text())["made_by_version_1"]


def test_next_term_cannot_share_this_terms_gradebook(small, tmp_path):
    small.configure(f"c.CourseDirectory.root = {str(small.root)!r}")
    assert "share the old" in small.mlcourse("init", tmp_path / "next", "--from", ".", fails=True)
