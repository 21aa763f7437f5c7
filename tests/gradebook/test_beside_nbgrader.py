"""Formgrader's Autograde button, an older gradebook, and a full disk."""

import errno
import re
from pathlib import Path

import nbgrader
import pytest

from autograde.errors import UserError
from autograde.grading import recorder
from autograde.simulate.notebooks import filled_in, new_cell
from tests.classroom import stored_by_version_1
from tests.small_course import SQUARES

ONE = "student-001"


def moved(room):
    notebook = filled_in(room.course, "ps1", {})
    notebook["cells"].append(new_cell("def cube(z):\n    return z**3"))
    return notebook


def test_autograde_keeps_the_score_mark_and_hint_of_clean_work(small):
    small.submit(ONE, small.solved(cube=SQUARES))
    small.grade()
    small.mark(ONE, 3, "Good.")
    before = small.results()
    assert small.autograde(ONE)["success"]
    assert small.results() == before
    small.submit(ONE, small.solved())
    assert small.results()[ONE]["status"] == "ungraded"


def test_nbgrader_alone_is_believed_on_clean_work_until_that_changes(small):
    small.submit(ONE, small.solved(headline="It is <b onclick='x'>odd</b>."))
    small.submit("student-002", moved(small))
    small.run("nbgrader", "autograde", "ps1")
    assert [result["score"] for result in small.results().values()] == [2, None]
    small.run("nbgrader", "export")
    assert [
        line.split(",")[-2] for line in (small.root / "grades.csv").read_text().splitlines()
    ] == ["score", "2.0", ""]
    small.submit(ONE, small.solved(cube=SQUARES))
    assert small.results()[ONE]["status"] == "ungraded"


def test_autograde_on_repaired_work_is_stale_until_the_next_grading(small):
    small.submit(ONE, moved(small))
    small.grade()
    small.autograde(ONE)
    assert small.results()[ONE]["score"] is None
    small.grade()
    assert small.results()[ONE]["score"] == 2


def test_an_older_gradebook_is_graded_again(small):
    small.submit(ONE, small.solved(cube=SQUARES))
    small.grade()
    older = (small.root / "gradebook.db").read_bytes()
    small.submit(ONE, small.solved())
    small.grade()
    (small.root / "gradebook.db").write_bytes(older)
    assert small.results()[ONE]["score"] is None
    assert small.grade().changes == {ONE: "0 -> 2 (cube 0 -> 2)"}


def test_marks_that_release_1_parked_outlive_an_autograde_that_comes_first(tmp_path, launcher):
    room = stored_by_version_1(tmp_path, launcher)
    assert not room.autograde("student-007")["success"]
    assert room.results()["student-007"]["status"] == "unreadable"
    with room.course.gradebook() as gradebook:
        where = ("headline", "ps1", "ps1", "student-007")
        assert gradebook.find_grade(*where).manual_score == 2
        assert gradebook.find_comment(*where).manual_comment == "A comment for student-007."
        assert gradebook.find_submission("ps1", "student-007").extension.days == 1


def test_a_gradebook_with_no_room_says_that_the_disk_is_full(small):
    with pytest.raises(UserError, match="disk is full"), small.course.gradebook() as gradebook:
        sql = gradebook.db.connection().exec_driver_sql
        sql("PRAGMA max_page_count = 1")
        sql("CREATE TABLE filler AS SELECT zeroblob(1000000)")


def test_a_full_disk_stops_grading_and_records_nothing_false(small, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    small.submit(ONE, small.solved())
    monkeypatch.setattr(recorder, "write_whole", full)
    with pytest.raises(UserError, match="disk is full"):
        small.grade()
    assert small.results()[ONE]["status"] == "ungraded"


def test_a_new_gradebook_is_at_nbgraders_own_schema_version(small):
    with small.course.reading() as db:
        stamped = db.connection().exec_driver_sql("SELECT * FROM alembic_version").all()
    versions = Path(nbgrader.__file__).parent / "alembic/versions"
    text = "".join(path.read_text() for path in versions.glob("*.py"))
    every, earlier = (
        set(re.findall(rf"(?m)^{key} = '(\w+)'", text)) for key in ("revision", "down_revision")
    )
    assert stamped == [tuple(every - earlier)]
