"""`update.py` in a newer hand-out, and `mlcourse lab`, on a student's folder."""

import json
import os
import shlex
import shutil
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograde.course import workspace
from autograde.course.handout import handout_contents, write_contents, write_handout
from autograde.course.release import release
from autograde.course.workspace import prepare_workspace
from autograde.updater import Refusal, folder, manifest
from autograde.updater.folder import update
from tests.classroom import run, stored_by_version_1
from tests.small_course import exercise, small_course

PS1, CHECKS, LESSON = (
    "assignments/ps1/ps1.ipynb",
    "assignments/ps1/ps1.checks.json",
    "lessons/1.ipynb",
)
ANSWER = "def cube(z):\n    return z * z * z"


@pytest.fixture(scope="module")
def handouts(tmp_path_factory, launcher):
    """The second corrects a statement, a check and a lesson, and adds an exercise and ps2."""
    room = small_course(tmp_path_factory.mktemp("corrected") / "course", launcher)
    for name in (LESSON, "lessons/withdrawn.ipynb"):
        nbformat.write(new_notebook(cells=[new_markdown_cell("A tpyo")]), room.root / name)
    release(room.course, "ps1")
    first = handout_contents(room.course, ["ps1"])
    shutil.copytree(room.root / "source/ps1", room.root / "source/ps2")
    (room.root / "source/ps2/ps1.ipynb").rename(room.root / "source/ps2/ps2.ipynb")
    room.edit("source/ps1/ps1.ipynb", "Cubes", "Third powers")
    room.edit_master(lambda master: master.cells.extend(exercise("two_cubes", "z**3", 1)))
    room.edit(LESSON, "tpyo", "typo")
    (room.root / "lessons/withdrawn.ipynb").unlink()
    for name in ("ps1", "ps2"):
        release(room.course, name)
    only_ps2 = handout_contents(room.course, ["ps2"])
    return first, only_ps2, handout_contents(room.course, ["ps1", "ps2"])


def begin(path):
    notebook = nbformat.read(path, 4)
    notebook.cells[2].source = ANSWER
    notebook.cells.insert(3, new_code_cell("cube(2)"))
    nbformat.write(notebook, path)


@pytest.fixture
def mine(handouts, tmp_path):
    write_contents(mine := tmp_path / "my course", handouts[0])
    begin(mine / PS1)
    return mine


@pytest.fixture
def newer(handouts):
    return handouts[2]


def files(root):
    paths = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def assert_corrected(path):
    sources = [cell.source for cell in nbformat.read(path, 4).cells]
    assert sources[1:4] == ["## 1. Third powers (2 points)", ANSWER, "cube(2)"]
    assert sources[-1].endswith('check("two_cubes", points=1)')


def update_py(handout, *arguments, **options):
    """With no library but Python's own, as before anything is installed."""
    command = [sys.executable, "-S", "-E", "-B", handout / "update.py", *arguments]
    return run(*command, cwd=handout.parent, **options)


def test_corrections_arrive_and_all_is_backed_up_and_twice_changes_nothing(mine, newer, tmp_path):
    (mine / "coursekit/gone.py").write_text("")
    (mine / "coursekit/errors.py").write_text("edited")
    (mine / "notes.txt").write_text("mine")
    before = files(mine)
    write_contents(tmp_path / "new", newer)
    assert "Added: assignments/ps2/ps2.checks.json" in update_py(tmp_path / "new", mine).stdout
    assert_corrected(mine / PS1)
    after = files(mine)
    assert {name for name in newer if after[name] != newer[name]} == {PS1}
    assert {name for name in after.keys() - newer.keys() if "backups" not in name} == {"notes.txt"}
    (backups,) = mine.glob("backups/*")
    changed = {name: data for name, data in before.items() if after.get(name) != data}
    assert files(backups) | {manifest.FILE: before[manifest.FILE]} == changed
    assert update_py(tmp_path / "new", mine).stdout == f"{mine} is up to date.\n"
    assert files(mine) == after


def test_a_folder_from_release_1_gets_everything_and_keeps_every_answer(room, tmp_path, launcher):
    old = stored_by_version_1(tmp_path, launcher)
    mine, answers = tmp_path / "handout", {}
    for path in mine.glob("assignments/*/*.ipynb"):
        shutil.copy(old.root / "submitted/student-001" / path.parent.name / path.name, path)
        cells = nbformat.read(path, 4).cells
        answers[path] = {c.id: c.source for c in cells if c.metadata.nbgrader.solution}
    write_handout(room.course, new := tmp_path / "new", room.course.assignments())
    said = update_py(new, mine).stdout
    assert "you began softplus_steps, tanh_steps, evidence_steps from a starting text" in said
    for name, data in files(new).items():
        if mine / name not in answers:
            assert (mine / name).read_bytes() == data, name
    for path, given in answers.items():
        expected = {c.id: c.source for c in nbformat.read(new / path.relative_to(mine), 4).cells}
        assert [(c.id, c.source) for c in nbformat.read(path, 4).cells] == [
            (id, given.get(id, source)) for id, source in expected.items()
        ]
    checked = f"from coursekit import check\nimport numpy as np\n{answers[mine / PS1]['logit']}"
    own_kit = os.environ | {"PYTHONPATH": str(mine)}
    shown = run("python", "-c", checked + "\ncheck('logit')", cwd=(mine / PS1).parent, env=own_kit)
    assert "logit: passed" in shown.stdout


def test_an_older_handout_changes_nothing_unless_forced(mine, handouts, newer):
    update(mine, newer)
    before = files(mine)
    with pytest.raises(Refusal, match="is newer than this hand-out"):
        update(mine, handouts[0])
    assert files(mine) == before
    update(mine, handouts[0], force=True)
    assert (mine / CHECKS).read_bytes() == handouts[0][CHECKS]
    assert ANSWER in [cell.source for cell in nbformat.read(mine / PS1, 4).cells]


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_work_in_the_new_handout_is_named_and_not_handed_on(mine, newer, tmp_path, force):
    write_contents(new := tmp_path / "new", newer)
    begin(new / PS1)
    before = files(tmp_path)
    assert f"has work of yours, in {PS1}, so" in update_py(new, mine, *force, fails=True).stderr
    assert files(tmp_path) == before


def test_a_handout_that_was_only_run_serves_and_names_a_notebook_of_ones_own(mine, newer, tmp_path):
    write_contents(new := tmp_path / "new", newer)
    notebook = nbformat.read(new / PS1, 4)
    notebook.cells[2].execution_count = 1
    notebook.cells.append(new_code_cell())
    for name in (PS1, "notes.ipynb"):
        nbformat.write(notebook, new / name)
    assert f"before you delete {new}: notes.ipynb" in update_py(new, mine).stdout


def test_the_wrong_way_round_changes_nothing_and_gives_the_right_command(mine, newer, tmp_path):
    write_contents(new := tmp_path / "new", newer)
    for force in ([], ["--force"], []):  # before the update, and after it
        before = files(tmp_path)
        said = update_py(mine, new, *force, fails=True).stderr
        assert "--force" not in said
        assert files(tmp_path) == before
        assert shlex.split(said.partition("run: ")[2]) == ["python3", f"{new}/update.py", str(mine)]
        update_py(new, mine)


@pytest.mark.parametrize(
    ("original", "name"),
    [(PS1, "ps1.ipynb"), (PS1, "done/week 1/ps1.ipynb"), (LESSON, "lessons/my notes.ipynb")],
)
def test_a_notebook_that_is_left_uncorrected_is_named(mine, newer, original, name):
    (mine / name).parent.mkdir(parents=True, exist_ok=True)
    before = (mine / original).rename(mine / name).read_bytes()
    nbformat.write(new_notebook(cells=[new_code_cell("1 + 1")]), mine / "Untitled.ipynb")
    lines = update(mine, newer)
    (line,) = (line for line in lines if "NOT corrected" in line)
    assert line.startswith(f"Your {name} was")
    assert f"into {original}," in line
    assert any("answers are kept" in line for line in lines) == (original == LESSON)
    assert (mine / name).read_bytes() == before


def test_a_handout_of_one_assignment_leaves_the_others_to_a_later_one(mine, handouts, newer):
    before = files(mine / "assignments/ps1")
    update(mine, handouts[1])  # whose cells have the same ids as ps1's
    assert files(mine / "assignments/ps1") == before
    update(mine, newer)
    assert_corrected(mine / PS1)


@pytest.mark.parametrize(
    "name", ["assignments/ps1/ps1 (final).ipynb", "assignments/week 1/a.ipynb"]
)
def test_a_renamed_notebook_is_corrected_where_it_is(mine, newer, name):
    (mine / PS1).parent.rename((mine / name).parent)
    (mine / name).with_name("ps1.ipynb").rename(mine / name)
    nbformat.write(new_notebook(), scratch := (mine / name).with_name("Untitled.ipynb"))
    assert f"Your work is in {name}, and {PS1} is a blank copy." in update(mine, newer)
    assert_corrected(mine / name)
    assert (mine / name).with_name("ps1.checks.json").read_bytes() == newer[CHECKS]
    assert nbformat.read(scratch, 4).cells == []
    assert update(mine, newer) == []


@pytest.mark.parametrize("damaged", [b"", b'{"cells": [{"source": "my', b"[]", b'{"cells": [1]}'])
def test_a_damaged_notebook_is_backed_up_and_named(mine, newer, damaged):
    (mine / PS1).write_bytes(damaged)
    assert any(line.startswith(f"{PS1} was damaged") for line in update(mine, newer))
    assert (mine / PS1).read_bytes() == newer[PS1]
    assert [path.read_bytes() for path in mine.glob(f"backups/*/{PS1}")] == [damaged]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_as_windows_saves_it_is_no_damage(mine, newer, encoding):
    text = (mine / PS1).read_text().replace("\n", "\r\n")
    (mine / PS1).write_bytes(text.encode(encoding))
    update(mine, newer)
    assert_corrected(mine / PS1)


def test_an_old_edition_that_an_open_editor_saves_back_is_corrected_again(mine, newer):
    open_in_the_editor = (mine / PS1).read_bytes()
    update(mine, newer)
    (mine / PS1).write_bytes(open_in_the_editor)
    update(mine, newer)
    assert_corrected(mine / PS1)
    assert len(list(mine.glob("backups/*"))) == 2


@pytest.mark.parametrize("written", range(6))
def test_an_update_that_broke_off_is_finished_by_the_next(mine, newer, monkeypatch, written):
    update(whole := shutil.copytree(mine, mine.with_name("whole")), newer)
    write, count = folder._write, iter(range(100))

    def fill_the_disk(path, data):
        if next(count) == written:
            raise OSError("No space left on device")
        write(path, data)

    monkeypatch.setattr(folder, "_write", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        update(mine, newer)
    update(mine, newer)
    for root in (mine, whole):
        shutil.rmtree(root / "backups")
    assert files(mine) == files(whole)


def test_a_wrong_folder_or_a_broken_handout_gets_one_sentence(mine, newer, tmp_path):
    write_contents(new := tmp_path / "new", newer)
    before = files(mine)

    def refusal(target):
        (line,) = update_py(new, target, fails=True).stderr.splitlines()
        return line

    assert "is not an unpacked hand-out" in refusal(tmp_path / "nowhere")
    assert "is not an unpacked hand-out" in refusal(mine / "assignments")
    assert "this hand-out itself" in refusal(new)
    record = json.loads(newer[manifest.FILE])
    (new / manifest.FILE).write_text(json.dumps(record | {"course": "another"}))
    assert "is for the course" in refusal(mine)
    (new / manifest.FILE).write_text(json.dumps(record | {"format": 2}))
    assert "damaged or from a newer" in refusal(mine)
    (new / manifest.FILE).write_text(json.dumps(record))
    (new / PS1).write_bytes(newer[PS1][:100])
    assert "unpack the new hand-out again" in refusal(mine)
    assert files(mine) == before


@pytest.fixture
def install(monkeypatch):
    """Stands a hand-out in for the installed package's."""

    def install(contents):
        monkeypatch.setattr(workspace, "_stock_handout", lambda only_for: contents)
        monkeypatch.setattr(workspace, "_package_digest", lambda: str(hash(contents[PS1])))

    return install


def test_the_lab_follows_the_package_but_never_back(
    handouts, newer, install, tmp_path, monkeypatch
):
    install(handouts[0])
    assert prepare_workspace(tmp_path) == []
    begin(tmp_path / PS1)
    install(newer)
    assert "Each file as it was" in prepare_workspace(tmp_path)[-1]
    assert_corrected(tmp_path / PS1)
    before = files(tmp_path)
    install(handouts[0])
    monkeypatch.setattr(workspace, "__version__", "1.0.9")
    assert "from a newer mlcourse" in prepare_workspace(tmp_path)[0]
    assert files(tmp_path) == before


def test_the_lab_replaces_nothing_in_a_class_handout_or_another_folder(mine, newer, install):
    install(newer)
    (other := mine.with_name("project")).mkdir()
    (other / "README.md").write_text("mine")
    before = files(mine)
    for root in (mine, other, other):
        prepare_workspace(root)
    assert files(mine) == before
    assert (other / "README.md").read_text() == "mine"
    assert (other / PS1).exists()


def test_a_second_lab_makes_only_what_is_gone_and_with_the_same_numbers(tmp_path):
    prepare_workspace(tmp_path)
    (tmp_path / PS1).write_text("my work")
    before = files(tmp_path)
    code = "import sys, pathlib, autograde.cli, autograde.course.workspace as w\n"
    code += "print(w.prepare_workspace(pathlib.Path()), *sys.modules)"
    said, *loaded = run("python", "-P", "-c", code, cwd=tmp_path).stdout.split()
    assert said == "[]"
    assert not {"nbgrader", "nbformat", "numpy"} & set(loaded)
    for name in (workspace.FIRST_PAGE, CHECKS):
        (tmp_path / name).unlink()
    prepare_workspace(tmp_path)
    assert files(tmp_path) == before
