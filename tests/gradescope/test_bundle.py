"""What a bundle holds, and what its engine makes of it. tests/install sets one up for real."""

import json
import subprocess
import zipfile
from contextlib import nullcontext

import pytest

from autograde.gradescope import bundle, run
from autograde.gradescope.results import UNFINISHED
from tests.classroom import graded_cell
from tests.small_course import SQUARES


def unpacked(room, root, *options):
    root.mkdir()
    room.mlcourse("gradescope", "ps1", root / "bundle.zip", *options)
    with zipfile.ZipFile(root / "bundle.zip") as archive:
        archive.extractall(root / "source")
    (root / "submission").mkdir()
    return root


@pytest.fixture
def graded(launcher, monkeypatch):
    """Runs the engine in this process, with the launcher that is already there."""
    monkeypatch.setattr(run, "Launcher", lambda: nullcontext(launcher))

    def grade(root, work):
        data = work if isinstance(work, bytes) else json.dumps(work).encode()
        (root / "submission/ps1.ipynb").write_bytes(data)
        run.grade_submission(root)
        return json.loads((root / "results/results.json").read_text())

    return grade


def at_once(page):
    return [page["output"], *(test for test in page["tests"] if test["visibility"] == "visible")]


def total(page):
    return sum(test["score"] for test in page["tests"])


def test_it_holds_the_assignment_and_the_engine_and_nothing_of_any_student(small, tmp_path):
    small.submit("student-001", small.solved())
    (small.root / "source/ps1/data.csv").write_text("1,2")
    printed = small.mlcourse("gradescope", "ps1", tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as archive:
        names = archive.namelist()
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111 == 0o111
    assert {name.removeprefix("course/") for name in names if name.startswith("course/")} == {
        *("secret.json", "stock.json", "exercises/cubes.py"),
        *("source/ps1/ps1.ipynb", "source/ps1/data.csv"),
        *("release/ps1/ps1.ipynb", "release/ps1/data.csv", "release/ps1/ps1.checks.json"),
    }
    assert {"setup.sh", "pins.txt", "engine/mlcore/__init__.py"} <= set(names)
    assert "Released ps1 again" in printed
    assert "set Autograder Points to 2." in printed
    assert "headline (3 points)" in printed


@pytest.mark.parametrize(
    ("out", "told"), [("bundle", "takes a zip"), ("source/ps1/a.zip", "would be handed out")]
)
def test_a_wrong_place_for_it_is_refused(small, out, told):
    assert told in small.mlcourse("gradescope", "ps1", out, fails=True)
    assert not (small.root / out).exists()


def test_hidden_cases_and_hidden_tests_change_nothing_that_is_shown_at_once(
    small, tmp_path, graded
):
    test = "assert half(2) == 1\n### BEGIN HIDDEN TESTS\nassert half(4) == 2\n### END HIDDEN TESTS"
    model = "### BEGIN SOLUTION\ndef half(x): return x / 2\n### END SOLUTION"
    cells = [graded_cell(model, "half", solution=True), graded_cell(test, "half-test", 1)]
    small.edit_master(lambda master: master.cells.extend(cells))
    root = unpacked(small, tmp_path / "autograder")
    # It is right on as many calls as the visible cases take, and then ends its process.
    calls = len(run.declarations(small.root).freeze("cube").cases)
    spy = f"""calls = []
def cube(z):
    calls.append(z)
    return z**3 if len(calls) <= {calls} else __import__('os')._exit(0)"""
    right = graded(root, small.solved())
    only_visibly = graded(root, small.solved(cube=spy, half="def half(x): return 1"))
    assert (total(right), total(only_visibly)) == (3, 0)
    assert at_once(only_visibly) == at_once(right)
    assert "That is the square." in at_once(graded(root, small.solved(cube=SQUARES)))[1]["output"]

    page = graded(root, b'{"cells": [')
    assert (page["score"], "tests" in page) == (0, False)
    assert "ps1.ipynb is not a whole notebook" in page["output"]


def test_a_course_of_release_1_0_takes_the_stock_exercises_with_it(small):
    (small.root / "stock.json").unlink()
    assert "autograde/material/exercises/sigmoid.py" in dict(bundle._engine_files(small.course))


def test_there_are_results_even_if_python_never_starts(small, tmp_path):
    root = unpacked(small, tmp_path / "autograder")
    subprocess.run(["bash", root / "source/run_autograder"], check=True, capture_output=True)
    page = json.loads((root / "results/results.json").read_text())
    assert (page["score"], page["output"]) == (0, UNFINISHED)
