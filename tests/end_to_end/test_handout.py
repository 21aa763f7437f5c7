import json
import re
import zipfile

import nbformat
import pytest

from autograde.course.handout import handout_contents, write_handout
from autograde.course.variants import course_check
from autograde.course.workspace import FIRST_PAGE
from autograde.errors import UserError
from coursekit.checks import frozen
from tests.classroom import DECLARED


def test_the_handout_holds_only_what_is_allowed(room, tmp_path):
    (room.root / "lessons" / "notes.txt").write_text("the instructor's")
    room.run("mlcourse", "handout", tmp_path / "handout.zip")
    names = zipfile.ZipFile(tmp_path / "handout.zip").namelist()
    assert {name.split("/")[0] for name in names} == {
        *("assignments", "coursekit", "lessons", "updater", "update.py", "handout.json"),
        *("README.md", "environment.yml", "pyproject.toml", "requirements.txt"),
    }
    assert [name for name in names if "ps1" in name or "notes" in name] == [
        "assignments/ps1/ps1.checks.json",
        "assignments/ps1/ps1.ipynb",
    ]


def test_the_handout_holds_no_answer_rubric_secret_or_reference(room):
    contents = handout_contents(room.course, room.course.assignments())
    everything = b"".join(contents.values()).decode()
    secret = json.loads((room.root / "secret.json").read_text())["secret"]
    for sign in (
        secret,
        "import mlcore",
        "from mlcore",
        "from autograde",
        "MARK SCHEME",
        "### BEGIN",
    ):
        assert sign not in everything
    for assignment in room.course.assignments():
        released = json.loads(contents[f"assignments/{assignment}/{assignment}.ipynb"])
        stubs = {cell["id"]: "".join(cell["source"]) for cell in released["cells"]}
        master = nbformat.read(room.root / "source" / assignment / f"{assignment}.ipynb", 4)
        for cell in master.cells:
            for answer in re.findall("### BEGIN SOLUTION(.*?)### END", cell.source, re.DOTALL):
                assert "YOUR" in stubs[cell.id]
                assert answer.strip() not in stubs[cell.id]


def test_only_the_cells_to_predict_come_without_their_output(room):
    contents = handout_contents(room.course, room.course.assignments())
    for path in room.root.glob("lessons/*.ipynb"):
        stored = {cell.id: cell.get("outputs") for cell in nbformat.read(path, 4).cells}
        cells = nbformat.reads(contents[f"lessons/{path.name}"].decode(), 4).cells
        cleared = [i for i, cell in enumerate(cells) if cell.get("outputs") != stored[cell.id]]
        assert len(cleared) == path.read_text().count("Predict, then run.") > 0
        assert all("<summary>Answer" in cells[i + 1].source for i in cleared)


def test_the_frozen_cases_are_the_same_whatever_the_secret(room):
    for path in room.root.glob("release/*/*.checks.json"):
        checks = frozen.load(path.parent).items()
        public = [
            (course_check(DECLARED, name, room.root / "variants", None), points)
            for name, (_, points) in checks
        ]
        assert frozen.dump(public) == path.read_bytes()
        assert not any(case.hidden for check, _ in public for case in getattr(check, "cases", ()))


def test_a_handout_is_never_written_over_work(room, tmp_path):
    write_handout(room.course, tmp_path, ["ps1"])
    (tmp_path / FIRST_PAGE).write_text("my notes")
    with pytest.raises(UserError, match="would be overwritten"):
        write_handout(room.course, tmp_path, ["ps1"])
