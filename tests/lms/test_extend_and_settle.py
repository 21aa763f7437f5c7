import csv
import io

import pytest

from autograde.lms.collect import collect
from tests.lms.downloads import doubts, zipped

THREE_DAYS_LATE = "2027-01-18 12:00 UTC"


@pytest.fixture
def room(small_copy):
    return small_copy


def set_deadline(room):
    with room.course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate="2027-01-15 23:59 UTC")


def hand_in_late(room, *students):
    room.configure("c.PerDayPenalty.share = 0.1")
    for student in students:
        (room.submit(student, room.solved()).parent / "timestamp.txt").write_text(THREE_DAYS_LATE)


def scores(room):
    """Of 2 points, less 0.2 for each day. nbgrader's own objects must say the same."""
    rows = csv.DictReader(io.StringIO(room.mlcourse("export")))
    ours = {row["student_id"]: float(row["score"]) for row in rows if row["score"]}
    with room.course.gradebook() as gradebook:
        for work in gradebook.assignment_submissions("ps1"):
            assert work.score - work.late_submission_penalty == pytest.approx(ours[work.student_id])
            days = -(-work.total_seconds_late // 86_400)
            assert 2 - 0.2 * days == pytest.approx(ours[work.student_id])
    return ours


def test_an_extension_counts_whenever_it_is_given_until_it_is_taken_back(room):
    set_deadline(room)
    assert "check its spelling" in room.mlcourse("extend", "ps1", "early", "--days", 1)
    room.mlcourse("extend", "all", "always", "--days", 2)
    hand_in_late(room, "early", "always", "ungraded", "graded")
    room.mlcourse("extend", "ps1", "ungraded", "--days", 2.6)
    room.grade()
    printed = room.mlcourse("extend", "ps1", "graded", "--days", 2)
    assert "due 2027-01-17 23:59 UTC; score 1.4 -> 1.8" in printed
    assert scores(room) == {"early": 1.6, "always": 1.8, "ungraded": 2, "graded": 1.8}

    assert "2 days from another extension" in room.mlcourse("extend", "ps1", "always", "--days", 1)
    room.mlcourse("extend", "ps1", "graded", "--days", 0)
    with room.course.gradebook() as gradebook:
        gradebook.grant_extension("ps1", "early", days=3)
        gradebook.grant_extension("ps1", "ungraded")  # which takes it back
    before = room.files()
    assert room.mlcourse("extend").splitlines() == [
        "always has 2 days more for every assignment.",
        "always has 1 day more for ps1.",
        "early has 3 days more for ps1.",
    ]
    assert room.files() == before
    room.mlcourse("extend", "all", "always", "--days", 0)
    assert scores(room) == {"early": 2, "always": 1.6, "ungraded": 1.4, "graded": 1.4}

    for arguments, remedy in (
        (("ps1", "erly", "--days", 1), "perhaps you mean early"),
        (("ps9", "early", "--days", 1), "choose from ps1"),
        (("ps1", "early", "--days", "nan"), "0 to 366 days"),
        (("ps1", "early"), "--days 2"),
    ):
        assert remedy in room.mlcourse("extend", *arguments, fails=True)


def test_a_members_extension_is_the_teams_even_if_the_deadline_is_set_later(room, tmp_path):
    room.mlcourse("extend", "ps1", "two@example.org", "--days", 2)
    room.mlcourse("extend", "ps1", "nobody", "--days", 2)
    (tmp_path / "roster.csv").write_text("id,email,team\ns1,,Otters\ns2,two@example.org,Otters\n")
    (tmp_path / "none.zip").write_bytes(zipped({}))
    found = collect(room.course, "ps1", tmp_path / "none.zip", tmp_path / "roster.csv")
    assert found.unknown_extended == ["nobody"]
    hand_in_late(room, "s1")
    room.grade()
    with room.course.gradebook() as gradebook:  # it fails on an extension to no deadline
        assert gradebook.find_submission("ps1", "s1").total_seconds_late == 0
    set_deadline(room)
    assert [one["score"] for one in room.results().values()] == [1.8, 1.8]
    room.grade()
    assert scores(room) == {"s1": 1.8, "s2": 1.8}


def test_a_settled_doubt_stays_cleared_until_the_work_changes(room):
    work = room.submit("s1", room.solved())
    (work.parent / "timestamp.txt").write_text("some day")
    room.submit("s2", b"%PDF", "ps1.pdf")
    room.grade()
    assert "Without a score (1): s2" in room.mlcourse("report", "ps1")
    assert "no student 's3'" in room.mlcourse("settle", "ps1", "s1", "s3", fails=True)
    assert list(doubts(room)) == ["s1"]

    assert "Settled for s1: timestamp.txt" in room.mlcourse("settle", "ps1", "s1", "s2")
    printed = room.mlcourse("report", "ps1")
    assert "Flagged" not in printed
    assert "Without a score" not in printed
    with room.course.gradebook() as gradebook:
        assert not gradebook.find_submission_notebook("ps1", "ps1", "s1").flagged
    assert "s2,,,,no-notebook,,,,,0.0," in room.mlcourse("export", "--missing-as-zero")
    room.mlcourse("settle", "ps1", "s2", "--undo")
    assert "s2,,,,no-notebook,,,,,," in room.mlcourse("export", "--missing-as-zero")

    room.submit("s1", room.solved(headline="Another answer."))
    room.grade()
    assert list(doubts(room)) == ["s1"]
