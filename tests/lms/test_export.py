import csv
import io

import pytest

from autograde.lms.export import export


@pytest.fixture(scope="module")
def room(new_classroom):
    room = new_classroom()
    with room.course.gradebook() as gradebook:
        gradebook.add_student("s1", first_name="Student", last_name='É, "001"', lms_user_id="11")
        gradebook.add_student("s2", last_name="=1+1", email="s2@example.org")
        gradebook.add_student("s3")
    room.submit("s1", room.solved())
    room.submit("s2", b"{")
    room.grade()
    room.submit("s4", room.solved())
    return room


def table(room, form):
    return list(csv.reader(io.StringIO(export(room.course, form)[0])))


def test_work_without_a_score_is_blank_and_says_why(room):
    header, *rows = table(room, "csv")
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    assert [(row["status"], row["score"]) for row in rows] == [
        ("graded", "30.0"),
        ("unreadable", ""),
        ("missing", ""),
        ("ungraded", ""),
    ]
    assert [row["last_name"] for row in rows[:2]] == ['É, "001"', "'=1+1"]


def test_canvas(room):
    assert table(room, "canvas")[:3] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "ps1"],
        ['É, "001", Student', "11", "", "s1", "", "30.0"],
        ["'=1+1", "", "", "s2", "", ""],
    ]


def test_moodle(room):
    assert table(room, "moodle")[:3] == [
        ["Full name", "Username", "Email address", "ps1"],
        ['Student É, "001"', "s1", "", "30.0"],
        ["'=1+1", "s2", "s2@example.org", ""],
    ]


def test_warnings_stay_out_of_the_csv(room):
    done = room.run("mlcourse", "export")
    assert len(done.stdout.splitlines()) == 5
    assert "left blank for 1 unreadable, 1 missing, 1 ungraded" in done.stderr
    assert "1 scores are provisional" in done.stderr
