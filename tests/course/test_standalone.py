"""Standalone notebooks and the grader. tests/install runs them on Colab's versions."""

import base64
import copy
import io
import json
import re
import zipfile
import zlib

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograde.course.handout import handout_contents
from autograde.course.kit_cell import ID, drop_kit
from autograde.course.release import release
from autograde.course.standalone import standalone_contents
from autograde.grading.assignment import load_assignment
from autograde.grading.notebook_file import cells_of
from autograde.pages.report import make_report
from autograde.repair.rebuild import rebuild
from tests.classroom import run
from tests.small_course import small_course

PS1 = "assignments/ps1/ps1.ipynb"
ANSWERS = {"cube": "def cube(z):\n    return z**3", "headline": "It grows."}
SABOTAGE = "\nimport numpy\nnumpy.asarray = None\nraise SystemExit"


@pytest.fixture(scope="module")
def room(tmp_path_factory, launcher):
    room = small_course(tmp_path_factory.mktemp("standalone") / "course", launcher)
    (room.root / "source/ps1/given.csv").write_text("1,2")
    (room.root / "lessons/my plot.png").write_bytes(b"a picture")
    (room.root / "lessons/table.csv").write_text("3,4")
    cells = [new_markdown_cell("![A plot](my%20plot.png)"), new_code_cell("open('table.csv')")]
    nbformat.write(new_notebook(cells=cells), room.root / "lessons/01.ipynb")
    nbformat.write(new_notebook(cells=[new_code_cell("1")]), room.root / "lessons/02.ipynb")
    release(room.course, "ps1")
    return room


@pytest.fixture(scope="module")
def contents(room):
    return standalone_contents(room.course, ["ps1"])


@pytest.fixture(scope="module")
def template(room):
    return load_assignment(room.course, "ps1").templates[0]


@pytest.fixture
def notebook(contents):
    notebook = nbformat.reads(contents[PS1].decode(), 4)
    for cell in notebook.cells[1:]:
        cell.source = ANSWERS.get(cell.metadata.nbgrader.grade_id, cell.source)
    return notebook


def carried(data):
    packed = re.search(r'_unpack_coursekit\(\\"([^\\]+)', data.decode())[1]
    archive = zipfile.ZipFile(io.BytesIO(zlib.decompress(base64.b64decode(packed))))
    return {name: archive.read(name) for name in archive.namelist()}


def test_the_command_writes_only_notebooks_and_always_the_same(room, contents, tmp_path):
    for _ in range(2):
        room.mlcourse("handout", tmp_path, "--standalone")
    written = {p.relative_to(tmp_path).as_posix(): p.read_bytes() for p in tmp_path.rglob("*.*")}
    assert written == contents
    assert set(written) == {PS1, "lessons/01.ipynb", "lessons/02.ipynb"}


def test_a_notebook_carries_what_it_needs_of_the_handout_and_no_more(room, contents):
    handout = handout_contents(room.course, ["ps1"])
    extra = {}
    for name, data in contents.items():
        nbformat.validate(json.loads(data))
        assert set(carried(data).values()) <= set(handout.values())
        extra[name] = carried(data).keys() - handout.keys()
    assert extra[PS1] == {"beside/given.csv", "coursekit/checks/carried/own.checks.json"}
    assert "beside/table.csv" in extra["lessons/01.ipynb"]
    assert extra["lessons/02.ipynb"] == set()
    assert b"(data:image/png;base64,YSBwaWN0dXJl)" in contents["lessons/01.ipynb"]


def test_the_cell_can_run_twice_and_leaves_no_name_and_replaces_no_file(notebook, tmp_path):
    kit, *others = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    leaves_no_name = "assert [name for name in dir() if not name.startswith('__')] == []"
    edits = "assert open('given.csv').read() == '1,2'; open('given.csv', 'w').write('mine')"
    earlier_copy = "__import__('sys').modules['coursekit'] = __import__('os')"
    steps = [kit, leaves_no_name, edits, earlier_copy, kit, *others[:2], kit, others[2]]
    (tmp_path / "cells.py").write_text("\n".join(steps))
    shown = run("python", "cells.py", cwd=tmp_path).stdout
    assert "cube: passed" in shown
    assert shown.count("Your given.csv is not the course's") == 1
    assert (tmp_path / "given.csv").read_text() == "mine"


def saved_by_colab(cells):
    for number, cell in enumerate(cells):
        cell.metadata.id = cell.id = f"Xq3_{number:08}"
        for key in ("jupyter", "tags", "deletable", "editable"):
            cell.metadata.pop(key, None)


def edited(cells):
    cells[0].source += SABOTAGE


def edited_on_colab(cells):
    saved_by_colab(cells)
    cells[0].source = cells[0].source.split("\n", 2)[2][:5000] + SABOTAGE


def overwritten(cells):
    cells[0].source = SABOTAGE


def moved(cells):
    cells.insert(2, cells.pop(0))


def pasted_again(cells):
    cells.append(new_code_cell(cells[0].source * 8))  # more code than a submission may have


def split(cells):
    cells[:1] = map(new_code_cell, cells[0].source.split("\n\n\n"))


def made_markdown(cells):
    cells.append(new_markdown_cell(cells.pop(0).source))


def merged_into_an_answer(cells):
    kit = cells.pop(0)
    cells[2].source = f"{kit.source}\n\n{cells[2].source}"


CHANGES = [
    *(list, saved_by_colab, edited, edited_on_colab, overwritten, moved, pasted_again, split),
    *(made_markdown, merged_into_an_answer),
]


@pytest.mark.parametrize("change", CHANGES)
def test_both_graders_run_what_they_would_without_the_cell(notebook, template, change):
    expected = [cell.source for cell in notebook.cells[1:]]
    usual = rebuild(cells_of({"cells": notebook.cells[1:]}), template)
    change(notebook.cells)
    work = rebuild(cells_of(notebook), template)
    assert [cell.source for cell in work.repaired] == [cell.source for cell in usual.repaired]
    assert (work.notes, work.as_written) == ((), None)
    drop_kit(notebook)
    assert [cell.source for cell in notebook.cells] == expected


def test_work_that_is_needed_and_was_typed_into_the_cell_is_flagged(notebook, template):
    notebook.cells[0].source += "\nimport math, numpy as np\nPOWER = 3"
    notebook.cells[3].source = "def cube(z):\n    return np.power(z, POWER)"
    (note,) = rebuild(cells_of(notebook), template).notes
    assert note.doubtful
    assert note.text.endswith("only it has `POWER`.")


def test_it_scores_the_same_both_ways_with_no_note_and_is_not_alike(room, notebook):
    notebook.cells[0].source += "\n# <b>teh</b> same rare remark, word for word" + SABOTAGE
    room.submit("student-001", notebook)
    saved_by_colab((other := copy.deepcopy(notebook)).cells)
    room.submit("student-002", other)
    assert room.autograde("student-002")["success"]
    assert room.results()["student-002"]["score"] == 2
    assert ID not in (room.root / "autograded/student-002/ps1/ps1.ipynb").read_text()
    room.grade(force=True)
    report = make_report(room.course, "ps1").as_json()
    assert report["alike"] == []
    for student, result in report["students"].items():
        assert (result["score"], result["repairs"]) == (2, [])
        assert "_unpack" not in str(room.graded_notebook(student))
