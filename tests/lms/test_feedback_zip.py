"""Each piece of work holds a word of its own, which shows whose feedback a file is."""

import csv
import io
import json
import re
import shutil
import zipfile

import nbformat
import pytest

from autograde.errors import UserError
from autograde.lms.collect import collect
from autograde.pages.feedback_zip import pack_feedback
from tests.lms import importers
from tests.lms.downloads import CANVAS_ROSTER, WORKSHEET, zipped
from tests.small_course import SQUARES

TEAM = "username,team\ns001,Otters\ns002,Otters\n"


@pytest.fixture
def room(small_copy):
    return small_copy


@pytest.fixture
def work(room):
    return lambda word, **answers: json.dumps(room.solved(headline=f"work-of-{word}", **answers))


def pack(room, **options):
    """The files in each zip, by the zip's name."""
    room.grade()
    packed = pack_feedback(room.course, "ps1", room.root / "out/feedback.zip", **options)
    found = {}
    for path in room.root.glob("out/*.zip"):
        with zipfile.ZipFile(path) as archive:
            found[path.stem] = {name: archive.read(name) for name in archive.namelist()}
    return found, "\n".join(packed.warnings)


def about(data):
    if zipfile.is_zipfile(io.BytesIO(data)):
        data = zipfile.ZipFile(io.BytesIO(data)).read("ps1-feedback.html")
    return " ".join(sorted(set(re.findall(r"work-of-(\w+)", data.decode()))))


def delivered(files, importer, known):
    found = {importer(name, known): about(data) for name, data in files.items()}
    assert len(found) == len(files)
    return found


def test_no_students_file_can_go_to_another_whatever_the_files_are_called(room, take, work):
    take(
        {
            "samename_11_101_22_102_ps1.ipynb": work("a"),
            "samename_LATE_22_102_ps1_linked.ipynb": work("b"),
            "samename_22_103_data.csv": "1",
            "11_33_104_ps1-1.ipynb": work("c"),
            "zipper_44_105_work.zip": zipped({"x_11_101_ps1/ps1.ipynb": work("d")}),
            "anon_Ab3xZ_106_ps1.ipynb": work("e"),
            "printer_66_107_ps1.pdf": "%PDF",
        }
    )
    take(
        {
            "One_8_Two_7_assignsubmission_file_/ps1.ipynb": work("f"),
            "Three_8_assignsubmission_file/x_7_assignsubmission_file_/ps1.ipynb": work("g"),
            "Participant_9_assignsubmission_file_ps1.ipynb": work("h"),
            "Default group_assignsubmission_file/ps1.ipynb": work("i"),
        }
    )
    take(
        {
            "71-500 - Four - Five - Jan 15, 2027 905 AM/ps1.ipynb": work("old"),
            "71-500 - Four - Five - Jan 16, 2027 905 AM/72-500 - Six/ps1.ipynb": work("j"),
            "72-500 - Six - Jan 15, 2027 905 AM - ps1.ipynb": work("k"),
        }
    )
    take({"emailed/ps1.ipynb": work("l")})
    found, warnings = pack(room)

    attachments = {
        "11": {"101": "22_102_ps1.ipynb"},
        "22": {"102": "ps1_linked.ipynb", "103": "data.csv"},
        "33": {"104": "ps1-1.ipynb"},
        "44": {"105": "work.zip"},
        "Ab3xZ": {"106": "ps1.ipynb"},
    }
    assert delivered(found["feedback"], importers.canvas, attachments) == {
        ("11", "22_102_ps1.ipynb"): "a",
        ("22", "ps1_linked.ipynb"): "b",
        ("33", "ps1-1.ipynb"): "c",
        ("44", "work.zip"): "d",
        ("Ab3xZ", "ps1.ipynb"): "e",
    }
    moodle = delivered(found["feedback-moodle"], importers.moodle, ("7", "8", "9"))
    assert moodle == {"7": "f", "8": "g", "9": "h"}
    brightspace = delivered(found["feedback-brightspace"], importers.brightspace, ("71", "72"))
    assert brightspace == {"71": "j", "72": "k"}
    by_id = {name: about(data) for name, data in found["feedback-by-id"].items()}
    assert by_id == {"66.html": "", "default-group.html": "i", "emailed.html": "l"}
    assert "named by id (3): 66, default-group, emailed" in warnings


def test_canvas_gets_a_notebook_for_its_present_submission(room, take, work):
    take({"one_11_101_ps1.ipynb": work("old"), "two_22_102_ps1.ipynb": work("b")}, CANVAS_ROSTER)
    squares = SQUARES + "  # ```\n# <script>"
    later = {"one_11_201_ps1-1.ipynb": work("a", cube=squares), "two_22_202_data.zip": zipped({})}
    take(later, day=2)
    room.grade()
    room.mark("s001", 2, "Say $z^3$. <script>alert(1)</script>")
    files = pack(room)[0]["feedback"]
    assert {name: about(data) for name, data in files.items()} == dict(
        zip(later, "ab", strict=True)
    )

    notebook = nbformat.reads(files["one_11_201_ps1-1.ipynb"], 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    for part in ("2 of 5 points", f"````python\n{squares}\n````", "That is the square.", "$z^3$"):
        assert part in text
    for part in ("<script>alert", "np.multiply", "Because it grows", "autograde.kernel"):
        assert part not in text


def test_a_team_is_reached_through_its_group_or_each_members_own_copy(room, take, work):
    roster = CANVAS_ROSTER + "".join(f"Student 00{n},{n}{n},,s00{n},A\n" for n in range(3, 7))
    teams = TEAM + "s003,Herons\ns004,Herons\ns005,Voles\ns006,Voles\n"
    files = {
        "otters_22_101_ps1.ipynb": work("otters"),
        "student003_33_103_ps1.ipynb": work("herons"),
        "student004_44_104_ps1.ipynb": work("herons"),
        "student005_55_105_ps1.ipynb": work("voles"),
    }
    take(files, roster, teams=teams)
    found, _ = pack(room)
    assert {n: about(data) for n, data in found["feedback"].items()} == {
        name: about(text.encode()) for name, text in files.items()
    }
    assert b"(s001), Student 002 (s002)" in found["feedback"]["otters_22_101_ps1.ipynb"]
    assert {n: about(data) for n, data in found["feedback-by-id"].items()} == {"s006.html": "voles"}


def test_a_moodle_groups_number_is_never_taken_for_a_participants(room, take, work):
    """Group 8 is Otters, and participant 8 is in another."""
    worksheet = "Identifier,Full name,Email address,Group,Grade,Last modified (grade)\n" + "".join(
        f"Participant {n},Student {n},s{n}@example.org,{group},,-\n"
        for n, group in ((6, "Otters"), (7, "Otters"), (8, "Herons"), (9, "Herons"))
    )
    files = {
        "Otters_8_assignsubmission_file/ps1.ipynb": work("otters"),
        "Herons_6_assignsubmission_file/ps1.ipynb": work("herons", cube=SQUARES),
    }
    take(files, worksheet)
    found, _ = pack(room)
    assert list(found) == ["feedback"]
    by_group = delivered(found["feedback"], importers.moodle, tuple("6789"))
    assert by_group == {"8": "otters", "6": "herons"}
    rows = csv.DictReader((room.root / "out/feedback-worksheet.csv").read_text().splitlines())
    assert [row["Grade"] for row in rows] == ["2.0", "2.0", "0.0", "0.0"]


def test_moodles_worksheet_comes_back_with_only_its_grades_changed(room, take, work, tmp_path):
    take({"Participant_7_assignsubmission_file_/ps1.ipynb": work("a")})
    assert "pass it as --roster" in pack(room)[1]
    (tmp_path / "named.csv").write_text(WORKSHEET)
    found, warnings = pack(room, roster=tmp_path / "named.csv")
    assert list(found["feedback"]) == ["Participant_7_assignsubmission_file_/ps1-feedback.html"]
    expected = list(csv.reader(io.StringIO(WORKSHEET)))
    expected[1][4] = "2.0"
    with (room.root / "out/feedback-worksheet.csv").open(newline="") as file:
        assert list(csv.reader(file)) == expected
    assert "out of 5 here and 33.00" in warnings
    assert "still to be marked (1)" in warnings


def test_other_work_is_named_by_id_and_nothing_stale_or_foreign_is_touched(room, work, tmp_path):
    (download := tmp_path / "download.zip").write_bytes(zipped({"s1+s2.ipynb": work("pair")}))
    collect(room.course, "ps1", download)
    room.grade()
    room.submit("s3", work("ungraded").encode())
    with pytest.raises(UserError, match="is not feedback"):
        pack_feedback(room.course, "ps1", download)
    printed = room.mlcourse("feedback", "ps1", "--zip", "back.zip")
    assert "until `mlcourse grade` has run (1): s3" in printed
    shutil.copy(room.root / "back.zip", room.root / "back-canvas.zip")
    room.mlcourse("feedback", "ps1", "--zip", "back.zip")
    assert zipfile.ZipFile(room.root / "back.zip").namelist() == ["s1.html", "s2.html"]
    assert not (room.root / "back-canvas.zip").exists()
