import csv
import json
import sys
import zipfile

import pytest

from autograde import cli
from tests.classroom import PS1_AUTOMATIC, run

COMMANDS = "lab init verify upgrade release handout collect grade mark feedback report export demo"
COMMANDS += " extend settle site gradescope"


def test_the_demo_goes_from_a_canvas_zip_to_grades(tmp_path):
    printed = run("mlcourse", "demo", cwd=tmp_path).stdout
    assert "Where to look next" in printed
    assert len(printed.splitlines()) <= 24
    assert max(map(len, printed.splitlines())) <= 80
    root = tmp_path / "demo"
    students = json.loads(run("mlcourse", "report", "ps1", "--json", cwd=root).stdout)["students"]
    first = students["student-001"]
    assert first["score"] == PS1_AUTOMATIC + first["exercises"]["headline"]["points"]
    assert [s for s, result in students.items() if result["late_penalty"]] == ["student-050"]
    assert len(zipfile.ZipFile(root / "feedback.zip").namelist()) == 59
    assert students["student-002"]["score"] == 0
    assert {s: r["status"] for s, r in students.items() if r["status"] != "graded"} == {
        "student-011": "unreadable",
        "student-012": "no-notebook",
        "student-061": "missing",
    }
    assert len(list(root.glob("feedback/*/ps1/ps1.html"))) == 60
    assert (root / "reports/ps1.html").exists()
    with (root / "canvas_grades.csv").open() as file:
        _points_possible, *rows = csv.DictReader(file)
    exported = {row["SIS Login ID"]: row["ps1"] for row in rows}
    assert {s: float(x) if x else None for s, x in exported.items()} == {
        s: result["score"] for s, result in students.items()
    }


def exit_of(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["mlcourse", *arguments])
    with pytest.raises(SystemExit) as stop:
        cli.main()
    return stop.value.code


@pytest.mark.parametrize("command", COMMANDS.split())
def test_every_command_has_help(command, monkeypatch, capsys):
    assert exit_of(monkeypatch, command, "--help") == 0
    assert "Usage" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "remedy"),
    [
        ("init .", "name a new folder"),
        ("demo .", "name a new folder"),
        ("release ps9", "choose from ps1"),
        ("grade ps1", "run `mlcourse collect"),
        ("feedback ps1", "run `mlcourse grade"),
        ("export", "run `mlcourse collect"),
        ("collect ps1 nowhere.zip", "download it again"),
        ("collect ps1 . --timezone=Mars", "Europe/Paris"),
    ],
)
def test_a_users_error_is_one_sentence_with_the_remedy(room, monkeypatch, command, remedy):
    monkeypatch.chdir(room.root)
    message = exit_of(monkeypatch, *command.split())
    assert remedy in message
    assert "\n" not in message


def test_outside_a_course_the_remedy_is_init(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "mlcourse init" in exit_of(monkeypatch, "release")


def test_each_course_draws_a_secret_of_its_own(tmp_path, monkeypatch):
    assert [exit_of(monkeypatch, "init", str(tmp_path / name)) for name in "ab"] == [0, 0]
    assert len({path.read_text() for path in tmp_path.glob("*/secret.json")}) == 2
