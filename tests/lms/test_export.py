import csv
import io

import pytest

from autograde.lms.export import export
from tests.lms.downloads import WORKSHEET, solved_text


@pytest.fixture(scope="module")
def graded(new_classroom):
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


def table(room, form, roster=None):
    return list(csv.reader(io.StringIO(export(room.course, form, roster=roster)[0])))


def warnings(room, form, roster=None):
    return "\n".join(export(room.course, form, roster=roster)[1])


def test_work_without_a_score_is_blank_and_says_why(graded):
    header, *rows = table(graded, "csv")
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    assert [(row["status"], row["score"]) for row in rows] == [
        ("graded", "30.0"),
        ("unreadable", ""),
        ("missing", ""),
        ("ungraded", ""),
    ]
    assert [row["last_name"] for row in rows[:2]] == ['É, "001"', "'=1+1"]


def test_canvas(graded):
    assert table(graded, "canvas")[:4] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "ps1"],
        ["    Points Possible", "", "", "", "", "33.0"],
        ['É, "001", Student', "11", "", "s1", "", "30.0"],
        ["'=1+1", "", "", "s2", "", ""],
    ]


def test_moodle(graded):
    assert table(graded, "moodle")[:3] == [
        ["Full name", "Username", "Email address", "ps1"],
        ['Student É, "001"', "s1", "", "30.0"],
        ["'=1+1", "s2", "s2@example.org", ""],
    ]


def test_warnings_stay_out_of_the_csv(graded):
    done = graded.run("mlcourse", "export")
    assert len(done.stdout.splitlines()) == 5
    assert "left blank for 1 unreadable, 1 missing, 1 ungraded" in done.stderr
    assert "1 scores are provisional" in done.stderr


@pytest.fixture
def roster(tmp_path):
    def roster(text):
        (tmp_path / "latest.csv").write_text(text, encoding="utf-8")
        return tmp_path / "latest.csv"

    return roster


def test_canvas_gets_its_own_columns_back_and_loses_nothing_unannounced(graded, roster):
    latest = roster(
        "Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,PS1 (55),ps10 (56),Final\n"
        "    Points Possible,,,,,,40.00,5,(read only)\n"
        '"1, S",11,0071,s1,i1,A,12.00,1,9\n"2, S",22,0072,s2,,B,EX,1,9\n"3, S",33,,s3,,B,,1,9\n'
    )
    assert table(graded, "canvas", latest)[:5] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Section", "PS1 (55)"],
        ["    Points Possible", "", "", "", "", "", "40.00"],
        ["1, S", "11", "0071", "s1", "i1", "A", "30.0"],
        ["2, S", "22", "0072", "s2", "", "B", "EX"],
        ["3, S", "33", "", "s3", "", "B", ""],
    ]
    said = warnings(graded, "canvas", latest)
    for words in ("out of 33 here and 40.00", "replaces what the roster has (1): s1 (12.00)"):
        assert words in said
    assert "kept (1): s2 (EX)" in said
    assert "as --roster" not in said
    assert "will clear" in next(line for line in said.splitlines() if line.endswith("s3, s4."))
    assert not (graded.root / "enrolment.json").exists()


def test_blackboard_and_brightspace(graded, roster):
    column = "ps1 [Total Pts: 33 Score] |77"
    latest = roster(f"Last Name,First Name,Username,{column}\n1,S,s1,\n2,S,s2,5.00\n")
    assert table(graded, "blackboard", latest)[:3] == [
        ["Last Name", "First Name", "Username", column],
        ["1", "S", "s1", "30.0"],
        ["2", "S", "s2", "5.00"],
    ]
    assert table(graded, "brightspace")[:2] == [
        ["Username", "ps1 Points Grade", "End-of-Line Indicator"],
        ["#s1", "30.0", "#"],
    ]


def test_moodle_gets_no_username_that_was_made_up_and_its_worksheet_filled_in(room, take, roster):
    work = solved_text(room)
    files = {f"Student 00{n}_{n + 6}_assignsubmission_file/ps1.ipynb": work for n in (1, 4)}
    take(files)
    room.grade()
    assert table(room, "moodle")[1:] == [[f"Student 00{n}", "", "", "30.0"] for n in (1, 4)]
    assert "cannot import" in warnings(room, "moodle")

    emails = roster("Full name,Email address\nStudent 001,s1@example.org")
    assert table(room, "moodle", emails)[1:] == [["Student 001", "", "s1@example.org", "30.0"]]
    assert "by hand (1): student-004" in warnings(room, "moodle", emails)

    header, *rows = table(room, "moodle", roster(WORKSHEET))
    theirs = list(csv.DictReader(io.StringIO(WORKSHEET)))
    theirs[0]["Grade"] = "30.0"
    assert [{n: dict(zip(header, r, strict=True))[n] for n in theirs[0]} for r in rows] == theirs
    assert "despite a score (1): student-004" in warnings(room, "moodle", roster(WORKSHEET))


def test_a_total_waits_for_marks_and_for_grading(graded):
    printed = graded.mlcourse("export", "--weight", "ps1=1", "--missing-as-zero")
    rows = csv.DictReader(io.StringIO(printed))
    assert [(row["ps1"], row["total"], row["no_total_because"]) for row in rows] == [
        ("30.0", "", "ps1 not fully marked"),
        ("", "", "ps1 unreadable"),
        ("0.0", "0.0", ""),
        ("", "", "ps1 ungraded"),
    ]
