import io
import json
import zipfile

import pytest

from autograde.errors import UserError
from autograde.lms import archive
from autograde.lms.attempts import History
from autograde.lms.collect import collect
from autograde.lms.receipt import SentFile
from tests.lms.downloads import attempts, doubts, submitted, zipped

CLUTTER = {"__MACOSX/._x.ipynb": "", ".DS_Store": "", ".ipynb_checkpoints/ps1-checkpoint.ipynb": ""}
DOWNLOADS = {
    "Canvas": (
        {"studenté_001_11_901_ps1.ipynb": "a", "student_two_LATE_22_902_my_work (1).ipynb": "b"},
        "11",
        "22",
    ),
    "Moodle": (
        {
            "Student É, 001_7_assignsubmission_file/ps1.ipynb": "a",
            "Student_002_8_assignsubmission_file_/.ipynb_checkpoints/ps1-checkpoint.ipynb": "old",
            "Student_002_8_assignsubmission_file_/final_v2.ipynb": "b",
        },
        "student-é-001",
        "student_002",
    ),
    "Moodle, flat": (
        {
            "Student 001_7_assignsubmission_file_ps1.ipynb": "a",
            "Student 002_8_assignsubmission_file_my_ps1.ipynb": "b",
        },
        "student-001",
        "student-002",
    ),
    "Blackboard": (
        {
            "Problem_set 1_s_001_attempt_2030-01-10-09-00-00.txt": "Name: Student 001 (s_001)",
            "Problem_set 1_s_001_attempt_2030-01-10-09-00-00_ps1.ipynb": "a",
            "Problem_set 1_s_002_attempt_2030-01-10-10-00-00_my_ps1.ipynb": "b",
        },
        "s_001",
        "s_002",
    ),
    "Brightspace": (
        {
            "11-5 - Student - É - Oct 10, 2030 1022 AM/ps1.ipynb": "a",
            "22-5 - Student 002 - Oct 9, 2030 105 PM - ps1 - final.ipynb": "b",
            "index.html": "",
        },
        "11",
        "22",
    ),
    "plain": ({"s1/ps1.ipynb": "a", "s2/ps1/work.ipynb": "b"}, "s1", "s2"),
    "plain, flat": ({"s1.ipynb": "a", "s_2_ps1.ipynb": "b"}, "s1", "s_2"),
}


@pytest.mark.parametrize("wrapper", ["", "Downloads/week 1/"])
@pytest.mark.parametrize("layout", DOWNLOADS)
def test_each_layout_is_recognised(room, take, layout, wrapper):
    files, first, second = DOWNLOADS[layout]
    found = take({wrapper + name: data for name, data in files.items()} | CLUTTER)
    assert (found.lms, found.unplaced) == (layout.partition(",")[0], [])
    assert submitted(room) == {first: "a", second: "b"}


def test_a_folder_is_as_good_as_a_zip(room, tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped(DOWNLOADS["Canvas"][0]))).extractall(tmp_path / "in")
    assert collect(room.course, "ps1", tmp_path / "in").late == ["22"]
    assert submitted(room) == {"11": "a", "22": "b"}


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("1-5 - S - 9 October 2030 1222/ps1.ipynb", "1-5 - S - 10 October 2030 9_05 AM/a.ipynb"),
        ("1-5 - S - 30 août 2030 22h05/ps1.ipynb", "1-5 - S - 1 déc. 2030 0905/ps1.ipynb"),
        (
            "ps1_s_attempt_2030-01-09-23-00-00_ps1.ipynb",
            "ps1_s_attempt_2030-01-10-01-00-00_a.ipynb",
        ),
        ("1-5 - S - Oct 9, 2030 1222 PM/ps1.ipynb", "1-5 - S - Oct 9, 2030 101 PM/ps1.ipynb"),
        ("1-5 - S - Sep 30, 2030 900 AM/ps1.ipynb", "1-5 - S - Oct 1, 2030 1201 AM/ps1.ipynb"),
    ],
)
def test_the_latest_attempt_counts_and_none_is_discarded(room, take, earlier, later):
    assert take({later: "second", earlier: "first"}).several_attempts
    assert take({earlier: "first"}).changed == []
    assert list(submitted(room).values()) == ["second"]
    assert attempts(room) == ["first", "second"]


def test_work_that_was_put_in_place_by_hand_is_kept(room, take):
    room.submit("s1", b"by hand")
    take({"s1/ps1.ipynb": "new", "s2/ps1.ipynb": "other"})
    assert attempts(room) == ["by hand", "new", "other"]


def test_a_students_own_zip_is_opened(room, take):
    inner = {"course/lessons/01.ipynb": "lesson", "course/assignments/ps1/ps1.ipynb": "a"}
    take({"s_1_2_work.zip": zipped(inner | {"course/assignments/ps1/data.csv": "1"} | CLUTTER)})
    assert (submitted(room), submitted(room, "data.csv")) == ({"1": "a"}, {"1": "1"})


def test_the_time_comes_from_the_lms_and_never_from_the_student(room, take):
    folder = "1-5 - S - Jul 1, 2030 130 PM/"
    take({folder + "ps1.ipynb": "a", folder + "timestamp.txt": "2000-01-01"}, zone="Europe/Paris")
    take({"s_2_9_work.zip": zipped({"ps1.ipynb": "b", "timestamp.txt": "2000-01-01"})})
    assert submitted(room, "timestamp.txt") == {"1": "2030-07-01 11:30:00 UTC"}


@pytest.mark.parametrize("name", ["../out.ipynb", "/out.ipynb", "C:\\out.ipynb", "a\\..\\..\\out"])
def test_an_entry_that_points_outside_is_refused(room, take, name):
    found = take({name: "x", "s_1_2_ps1.ipynb": "a", "s_3_4_work.zip": zipped({name: "x"})})
    assert ["points outside" in line for line in found.unplaced] == [True, True]
    assert submitted(room) == {"1": "a"}
    assert not list(room.root.parent.rglob("out*"))


def test_what_unpacks_past_the_limits_is_refused(room, take, monkeypatch):
    monkeypatch.setattr(archive, "LARGEST_FILE", 1000)
    large = "x" * 2000
    files = {"s_1_2_ps1.ipynb": large, "s_3_4_a.zip": zipped({"ps1.ipynb": large})}
    assert ["unpacks to over" in line for line in take(files).unplaced] == [True, True]
    assert submitted(room) == {}
    assert room.grade().results["1"].status == "no-notebook"
    monkeypatch.setattr(archive, "LARGEST_DOWNLOAD", 1000)
    with pytest.raises(UserError, match="in parts"):
        take({"s_1_2_ps1.ipynb": "x" * 600, "s_3_4_ps1.ipynb": "x" * 600})


def test_what_cannot_be_placed_is_listed(take):
    found = take({"s_1_2_ps1.ipynb": "a", "notes.txt": "", "s_3_4_work.zip": "cut short"})
    assert [line.split()[0] for line in found.unplaced] == ["notes.txt", "s_3_4_work.zip"]


def test_a_download_that_is_no_zip_is_named(room, tmp_path):
    (tmp_path / "page.zip").write_text("<html>Please log in")
    with pytest.raises(UserError, match="not a folder or a whole zip"):
        collect(room.course, "ps1", tmp_path / "page.zip")


def test_two_canvas_files_are_one_submission(room, take):
    found = take({"a_101_5001_ps1-1.ipynb": "solved", "a_101_5002_scratch.ipynb": "scratch"})
    assert (submitted(room), found.several_attempts) == ({"101": "solved"}, [])
    assert submitted(room, "scratch.ipynb") == {"101": "scratch"}
    assert History(room.course, "ps1", "101").receipt.files == [
        SentFile("a_101_5001_ps1-1.ipynb", "ps1-1.ipynb", 5001),
        SentFile("a_101_5002_scratch.ipynb", "scratch.ipynb", 5002),
    ]


def test_canvas_entries_that_are_no_uploads(room, take):
    found = take({"a_1_text.html": "hi", "studenttest_2_3_ps1.ipynb": "", "b_4_5_ps1.ipynb": "b"})
    assert found.students == ["1", "4"]
    assert ["Test Student" in line for line in found.unplaced] == [True]


@pytest.mark.parametrize(
    ("code", "sent", "wanted"),
    [
        ("import numpy, helpers", "helpers-1.py", "helpers.py"),
        ("open('my data.csv')", "my_data (2).csv", "my data.csv"),
        ('open("./data/rates.csv")', "rates.csv", "data/rates.csv"),
        ("open('week-1.csv')", "week-1.csv", "week-1.csv"),
    ],
)
def test_a_renamed_file_is_put_where_the_code_looks(room, take, code, sent, wanted):
    take({"a_1_2_ps1.ipynb": json.dumps({"source": [code]}), f"a_1_3_{sent}": "needed"})
    assert (submitted(room, wanted), doubts(room)) == ({"1": "needed"}, {})


def test_files_that_could_be_the_same_or_came_apart_are_flagged(room, take):
    code = "import helpers"
    take({"a_1_2_ps1.ipynb": code, "a_1_3_helpers-1.py": "1", "a_1_4_helpers-2.py": "2"})
    take(
        {
            "2-5 - B - Oct 1, 2030 100 PM/helpers.py": "",
            "2-5 - B - Oct 2, 2030 100 PM/a.ipynb": code,
        }
    )
    assert submitted(room, "helpers.py") == {"1": "2"}
    assert "helpers-2.py was used" in doubts(room)["1"]
    assert "came only with another attempt" in doubts(room)["2"]


def test_blackboard_says_what_a_file_was_called(room, take):
    stem = "ps1_s1_attempt_2030-01-10-09-00-00"
    note = f"Name: A (s1)\r\n\tOriginal filename: a#1.csv\r\n\tFilename: {stem}_a231.csv\r\n"
    take({f"{stem}.txt": note, f"{stem}_a231.csv": "data", f"{stem}_ps1.ipynb": ""})
    assert submitted(room, "a#1.csv") == {"s1": "data"}


def test_a_brightspace_date_that_cannot_be_read_is_flagged(room, take):
    take({"1-5 - S - 01-02-2030 0130/ps1.ipynb": "a", "2-5 - T - 2030-01-02 0130/ps1.ipynb": "b"})
    assert submitted(room) == {"1": "a", "2": "b"}
    assert submitted(room, "timestamp.txt") == {"2": "2030-01-02 01:30:00 UTC"}
    assert ["day or the month first" in why for why in doubts(room).values()] == [True]


METADATA = """---
submission_11:
  :submitters:
  - {":name": Student 001, ":sid": 007, ":email": s1@example.org}
  - {":name": Student 002, ":sid": , ":email": s2@example.org}
  :created_at: 2030-01-15 20:00:00.123456000 -08:00
...
submission_12:
  :submitters:
  - :name: Student 003
    :email: s3@example.org
  :created_at: 2030-01-15 20:00:00.000000000 Z
"""


def test_a_gradescope_export(room, take):
    files = {f"submission_{n}/ps1.ipynb": str(n) for n in (11, 12, 13)}
    files["submission_metadata.yml"] = METADATA
    found = take({f"assignment_5_export/{name}": text for name, text in files.items()})
    assert submitted(room) == {"007": "11", "s3@example.org": "12"}
    assert submitted(room, "timestamp.txt")["007"] == "2030-01-16 04:00:00 UTC"
    assert found.shared == {"007": ["s2@example.org"]}
    assert ["submission_13" in line and "no owner" in line for line in found.unplaced] == [True]


def test_a_typed_time_with_no_zone_takes_the_one_that_is_given(room, take):
    take({"s1/ps1.ipynb": "a", "s1/timestamp.txt": "2030-07-01 13:30"}, zone="Europe/Paris")
    assert submitted(room, "timestamp.txt") == {"s1": "2030-07-01 11:30:00 UTC"}


def test_any_folder_name_will_do(room, tmp_path):
    room.root = room.root.rename(tmp_path / "ML [2027] {a} *")
    download = tmp_path / "week [1]"
    for text in ("first", "second"):
        (download / "s[1]").mkdir(parents=True, exist_ok=True)
        (download / "s[1]/ps1.ipynb").write_text(text)
        assert collect(room.course, "ps1", download).changed == ["s-1"]
    assert (submitted(room), attempts(room)) == ({"s-1": "second"}, ["first", "second"])
