"""Which attempt counts, and when it was made."""

import csv
import io
import itertools
import shutil

import pytest

from autograde.lms.export import export
from tests.classroom import stored_by_version_1
from tests.lms.downloads import WORKSHEET, attempts, doubts, solved_text, submitted

MOODLE = "Student 001_7_assignsubmission_file/ps1.ipynb"


@pytest.mark.parametrize("name", [MOODLE, "a_1_{}_ps1.ipynb", "s1/ps1.ipynb"])
def test_the_latest_download_counts_in_whatever_order_they_come(room, take, name):
    for first, second in itertools.permutations((1, 2)):
        for folder in ("attempts", "submitted"):
            shutil.rmtree(room.root / folder, ignore_errors=True)
        for day in (first, second, first, second):
            take({name.format(9 - day): f"day {day}"}, day=day)
        assert list(submitted(room).values()) == ["day 2"]
        assert (attempts(room), doubts(room)) == (["day 1", "day 2"], {})


def test_an_older_download_with_unknown_work_is_flagged_until_the_newest_comes_again(room, take):
    take({MOODLE: "new"}, day=2)
    assert take({MOODLE: "old"}, day=1).changed == []
    assert "not certain" in doubts(room)["student-001"]
    take({MOODLE: "new"}, day=2)
    assert (submitted(room), doubts(room)) == ({"student-001": "new"}, {})


def test_a_student_may_go_back_to_earlier_work(room, take):
    for day, text in enumerate(["one", "other", "one"], 1):
        take({MOODLE: text}, day=day)
    assert (submitted(room), doubts(room)) == ({"student-001": "one"}, {})


def test_where_dates_do_not_tell_the_last_collected_counts_and_going_back_is_flagged(room, take):
    for text in ("new", "old", "new"):
        take({MOODLE: text})
    assert submitted(room) == {"student-001": "new"}
    assert "not certain" in doubts(room)["student-001"]


def test_a_lower_file_id_may_be_later_unless_it_has_been_seen(room, take):
    for id in (8, 9, 8):
        take({f"a_1_{id}_ps1.ipynb": str(id)})
    assert submitted(room) == {"1": "9"}
    assert take({"a_1_5_ps1.ipynb": "5"}).changed == ["1"]
    assert submitted(room) == {"1": "5"}


@pytest.mark.parametrize("together", [True, False])
def test_an_attempt_with_no_notebook_does_not_displace_one(room, take, together):
    notebook = {"ps1_s1_attempt_2030-01-10-09-00-00_ps1.ipynb": "work"}
    pdf = {"ps1_s1_attempt_2030-01-10-09-05-00_ps1.pdf": "%PDF"}
    for files in [notebook | pdf] * 2 if together else [pdf, notebook, notebook]:
        take(files)
    assert submitted(room) == {"s1": "work"}
    assert submitted(room, "timestamp.txt") == {"s1": "2030-01-10 09:00:00 UTC"}
    assert "no notebook (ps1.pdf)" in doubts(room)["s1"]


def test_what_a_person_typed_stays_until_there_is_later_work(room, take):
    take({"a_1_2_ps1.ipynb": "first"})
    room.submit("1", b"mended")
    room.submit("1", b"2030-01-01 09:00 UTC", "timestamp.txt")
    assert take({"a_1_2_ps1.ipynb": "first"}, day=2).changed == []
    take({"a_1_3_ps1.ipynb": "second"}, day=3)
    assert attempts(room) == ["first", "mended", "second"]
    assert "had a timestamp.txt" in doubts(room)["1"]


def test_the_zone_can_be_corrected_and_is_remembered(room, take):
    files = {"ps1_s1_attempt_2030-01-10-09-00-00_ps1.ipynb": "work"}
    for zone in (None, "Asia/Tokyo", None):
        take(files, zone=zone)
    assert submitted(room, "timestamp.txt") == {"s1": "2030-01-10 00:00:00 UTC"}


def test_a_worksheet_that_does_not_go_with_the_download_is_flagged(room, take):
    take({MOODLE: "first"}, WORKSHEET)
    other = "Student 002_8_assignsubmission_file/ps1.ipynb"
    for _ in range(2):
        take({MOODLE: "second", other: "first"}, day=2)
        assert submitted(room, "timestamp.txt") == {}
        assert "another attempt's" in doubts(room)["s1@example.org"]
        assert "has no time" in doubts(room)["s2@example.org"]
    take({MOODLE: "second"}, WORKSHEET.replace("Sunday, 17", "Monday, 18"), day=2)
    assert submitted(room, "timestamp.txt") == {"s1@example.org": "2027-01-18 09:05:00 UTC"}
    assert list(doubts(room)) == ["s2@example.org"]


def test_late_work_shows_in_the_report_and_the_export(room, take):
    room.configure("c.PerDayPenalty.share = 0.1")
    with room.course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate="2027-01-15 23:59 UTC")
    french = (
        "Identifiant,Nom complet,Adresse de courriel,Dernière modification (travail remis),"
        "Dernière modification (note)\n"
        'Participant7,Student 001,s1@example.org,"dimanche 17 janvier 2027, 00:05",-\n'
    )
    work = solved_text(room)
    take({MOODLE: work}, french, zone="Europe/Paris")
    take({"b_LATE_2_3_ps1.ipynb": work, "c_4_5_ps1.ipynb": work}, "user id\n2\n4\n")
    take({MOODLE: work}, "email\ns1@example.org")
    room.submit("5", room.solved())
    room.submit("5", b"2027-01-15 20:00 PST", "timestamp.txt")
    room.grade()
    found = {id: (one["score"], one["late"]) for id, one in room.results().items()}
    assert found == {
        "s1@example.org": (27, True),
        "2": (30, True),
        "4": (30, False),
        "5": (27, True),
    }
    assert "no time there is no penalty" in doubts(room)["2"]
    text, warnings = export(room.course, "csv")
    assert [row["late"] for row in csv.DictReader(io.StringIO(text))] == [
        "late",
        "",
        "late",
        "late",
    ]
    assert "ps1: late (3): 2, 5, s1@example.org." in warnings


class TestWhatRelease1Stored:
    @pytest.fixture
    def room(self, tmp_path, launcher):
        return stored_by_version_1(tmp_path, launcher)

    def test_the_same_or_an_older_download_changes_nothing(self, room, take):
        before, stored = room.results(), attempts(room)
        first = {
            f"student{n:03}_{5000 + n}_{900 + n}_ps1.ipynb": path.read_bytes()
            for n in range(1, 9)
            for path in room.root.glob(f"attempts/v1/student-{n:03}/ps1/001*/ps1.ipynb")
        }
        found = take(first, (room.root / "roster.csv").read_text())
        assert (len(found.students), found.changed, found.dropped) == (8, [], [])
        assert attempts(room) == stored
        assert {id: one["score"] for id, one in room.results().items()} == {
            id: one["score"] for id, one in before.items()
        }
        assert list(found.flagged.values()) == [["student-007"]]

    def test_later_work_replaces_it_and_older_work_does_not(self, room, take):
        files = {"s_5001_999_ps1.ipynb": "later", "s_5002_800_ps1.ipynb": "older"}
        found = take(files | {"s_6000_1_ps1.ipynb": "unknown"})
        assert found.changed == ["6000", "student-001"]
        assert {"6000", "student-002"} <= doubts(room).keys()

    def test_attempts_with_no_order_stay_as_they_were(self, room, take):
        for name, text in (("001_", "old"), ("002_", "new")):
            (folder := room.root / "attempts/v1/student-009/ps1" / name).mkdir(parents=True)
            (folder / "ps1.ipynb").write_text(text)
        room.submit("student-009", b"new")
        for text in ("old", "new", "old"):
            assert take({"Student 009_7_assignsubmission_file/a.ipynb": text}).changed == []
