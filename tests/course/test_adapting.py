"""Adapting the course leaves nothing false in what students get, or `verify` says what."""

import shutil

import nbformat
import pytest

from autograde.course.create import init_course
from autograde.course.handout import handout_contents
from autograde.course.release import release
from autograde.course.verify import verify
from autograde.simulate.notebooks import find
from tests.classroom import Classroom, graded_cell, stored_by_version_1
from tests.small_course import exercise


def faults(room, only=None):
    return [f"{fault.where}: {fault.cause}" for fault in verify(room.course, room.launcher, only)]


def adapt(room):
    """Rename ps1, drop its second exercise, and make its first worth 1 point."""

    def change(master):
        master.cells = [c for c in master.cells if not c.id.startswith("sigmoid_derivative")]
        find(master, "sigmoid-test").metadata.nbgrader.points = 1

    room.edit_master(change)
    folder = (room.root / "source/ps1").rename(room.root / "source/hw1")
    (folder / "ps1.ipynb").rename(folder / "hw1.ipynb")


@pytest.mark.whole
def test_the_stock_course_verifies_even_when_adapted(tmp_path, launcher):
    init_course(tmp_path)
    adapt(room := Classroom(tmp_path, launcher))
    assert faults(room) == []


def test_numbers_points_names_and_the_title_follow(room):
    adapt(room)
    room.configure('c.Course.title = "Stats 101"')
    room.mlcourse("release", "hw1")
    assert "Left out, as no master has that name now: ps1" in room.mlcourse("handout", "out")
    text = (room.root / "out/assignments/hw1/hw1.ipynb").read_text()
    for part in (
        "# hw1. The sigmoid",
        "There are 28 points: 25 from the checks, and 3 for",
        "## 1. The sigmoid (1 point)",
        "## 2. The logit (3 points)",
        "`hw1.ipynb`",
    ):
        assert part in text
    assert (room.root / "out/README.md").read_text().startswith("# Stats 101\n")
    assert (
        "[hw1](../assignments/hw1/hw1.ipynb)"
        in (room.root / "out/lessons/02_odds_and_logit.ipynb").read_text()
    )
    for path in room.root.glob("out/**/*.ipynb"):
        assert "ps1" not in "".join(cell.source for cell in nbformat.read(path, 4).cells)


def test_in_a_master_of_release_1_verify_says_what_became_false(tmp_path, launcher):
    adapt(room := stored_by_version_1(tmp_path, launcher))
    found = "\n".join(faults(room, "hw1"))
    for part in (
        "There are 33 points”, where 28",
        "ps1.ipynb`”, where hw1.ipynb",
        "logit: the text says “## 3.”",
    ):
        assert part in found
    assert "(3 points”, where 1 is right" in found


def in_master(old, new):
    return lambda room: room.edit("source/ps1/ps1.ipynb", old, new)


def in_module(old, new):
    return lambda room: room.edit("exercises/cubes.py", old, new)


def with_lesson(cell):
    notebook = nbformat.v4.new_notebook(cells=[cell])
    return lambda room: nbformat.write(notebook, room.root / "lessons/01.ipynb")


SECOND = 'That is the square."), Mistake("again", lambda z: z * z, "Again.")'
FAULTS = {
    "cube: the model answer earns 0 of 2": in_master("np.square(z)", "z"),
    "free: a blank answer earns 1 of 1": lambda room: room.edit_master(
        lambda master: master.cells.append(graded_cell("assert True", "free", 1))
    ),
    "the mistake 'squares' earns full marks": in_module("lambda z: z**2", "lambda z: z * z * z"),
    "the mistake 'again' gets the hint of 'squares'": in_module('That is the square.")', SECOND),
    "cube: its test cell needs": in_master("from autograde.kernel import check", ""),
    "No exercise has the id 'cube'": in_module('id="cube"', 'id="cub"'),
    "the link to 02.ipynb leads nowhere": with_lesson(
        nbformat.v4.new_markdown_cell("[2](02.ipynb)")
    ),
    "lessons/01.ipynb: it holds the model answer to cube": with_lesson(
        nbformat.v4.new_code_cell("def f(z):\n  return np.multiply(z,np.square(z))")
    ),
    "“import mlcore”": with_lesson(nbformat.v4.new_code_cell("import mlcore")),
    "ps1/old.txt: it holds": lambda room: shutil.copy(
        room.root / "source/ps1/ps1.ipynb", room.root / "source/ps1/old.txt"
    ),
    "the mistake 'squares' does not run": in_module("lambda z: z**2", "lambda z: zz"),
    "must draw only from": in_module("1, arrays(3, 4)", "1, lambda _: [(np.random.rand(3),)]"),
    "checks 'cube', but follows the answer to 'two_cubes'": lambda room: room.edit_master(
        lambda master: master.cells.extend(
            [*exercise("two_cubes", "z", 1)[:2], graded_cell(master.cells[3].source, "copy", 1)]
        )
    ),
    "That is cell 4, which begins 'check": lambda room: room.edit_master(
        lambda master: master.cells[3].metadata.clear()
    ),
    "{{pionts}} is no field": in_master("{{points}}", "{{pionts}}"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_verify_names_the_fault(small, cause):
    FAULTS[cause](small)
    assert cause in "\n".join(faults(small))


def test_a_picture_in_a_model_answer_stays_behind_and_a_statements_ships(small):
    def paste(master):
        for name in ("headline", "cube-statement"):
            find(master, name).source += "\n![](attachment:a%20b.png)"
            find(master, name).attachments = {"a b.png": {"image/png": f"{len(name):04}"}}

    small.edit_master(paste)
    release(small.course, "ps1")
    cells = nbformat.read(small.root / "release/ps1/ps1.ipynb", 4).cells
    assert [c.metadata.nbgrader.grade_id for c in cells if c.get("attachments")] == [
        "cube-statement"
    ]


def test_a_file_that_a_lesson_names_goes_with_it(small):
    with_lesson(nbformat.v4.new_markdown_cell("![](figures/a.png)"))(small)
    (small.root / "lessons/figures").mkdir()
    for name in ("a.png", "b.png"):
        (small.root / "lessons/figures" / name).write_text("")
    lessons = [name for name in handout_contents(small.course, []) if name.startswith("lessons/")]
    assert lessons == ["lessons/figures/a.png", "lessons/01.ipynb"]
