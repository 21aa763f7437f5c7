import io
import zipfile

import pytest

from autograde.errors import UserError
from autograde.lms import archive
from autograde.lms.collect import collect


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as download:
        for name, data in files.items():
            download.writestr(name, data)
    return packed.getvalue()


@pytest.fixture
def take(room, tmp_path):
    """Collect a zip of these files."""

    def take(files, roster=None, zone=None):
        (tmp_path / "download.zip").write_bytes(zipped(files))
        if roster:
            (tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
        roster = roster and tmp_path / "roster.csv"
        return collect(room.course, "ps1", tmp_path / "download.zip", roster, zone)

    return take


def submitted(room, name="ps1.ipynb"):
    return {p.parts[-3]: p.read_text() for p in room.root.glob(f"submitted/*/ps1/{name}")}


def attempts(room):
    return sorted(path.read_text() for path in room.root.glob("attempts/**/ps1.ipynb"))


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
        ("s_1_999_ps1.ipynb", "s_1_1000_ps1-1.ipynb"),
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


CANVAS_ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section
    Points Possible,,,,
"001, Student",11,,s001,A
"002, Student",22,,s002,A
"""


def test_a_roster_gives_ids_and_shows_who_is_missing(room, take):
    found = take({"x_11_1_ps1.ipynb": "a", "y_33_2_ps1.ipynb": "b"}, CANVAS_ROSTER)
    assert submitted(room) == {"s001": "a", "33": "b"}
    assert (found.not_submitted, found.not_on_roster) == (["s002"], ["33"])


def test_a_roster_that_comes_later_does_not_split_a_student_in_two(room, take):
    take({"x_11_1_ps1.ipynb": "a"})
    take({"x_11_2_ps1.ipynb": "b"}, CANVAS_ROSTER)
    assert submitted(room) == {"11": "b"}


def test_moodle_namesakes_are_told_apart_only_by_the_worksheet(room, take):
    files = {f"Student X_{n}_assignsubmission_file/ps1.ipynb": str(n) for n in (7, 8)}
    roster = "First name,Last name,Email address\nStudent,X,a@example.org\nStudent,X,b@example.org"
    assert ["worksheet" in line for line in take(files, roster).unplaced] == [True, True]
    worksheet = "Identifier,Full name,Email address\n"
    worksheet += "Participant 8,Student X,a@example.org\nParticipant 7,Student X,b@example.org"
    take(files, worksheet)
    assert submitted(room) == {"a@example.org": "8", "b@example.org": "7"}
