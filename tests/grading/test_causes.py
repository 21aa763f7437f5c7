"""Points that are lost to the grader's machine are flagged with the cause. Nothing else is."""

import subprocess

import pytest

from autograde.simulate.notebooks import filled_in, find, new_cell
from coursekit.checks.message import message
from coursekit.checks.verdict import Verdict
from tests.classroom import DECLARED, PROGRAMS, PS1_AUTOMATIC, lost
from tests.damage import STUB, WRONG_LOGIT, place_of

RIGHT = "def logit(p):\n    return np.log(p) - np.log1p(-p)"
SCALED = "def logit(p):\n    return one * (np.log(p) - np.log1p(-p))"


def inside(line):
    return RIGHT.replace("\n", f"\n    {line}\n")


# Each has a cell to go above the answer, the answer, and what the flag says.
BLAMED = {
    "module-above": ("", f"import absent_plots as sns\n{RIGHT}", "missing here (`absent_plots`)"),
    "module-inside": ("", inside("import absent_plots"), "`absent_plots`"),
    "module-in-a-helper": ("import absent_plots\none = 1", SCALED, "`absent_plots`"),
    "module-with-a-star": ("from my_helpers import *", SCALED, "`my_helpers`"),
    "another-version": ("", f"from numpy import not_yet\n{RIGHT}", "not_yet"),
    "file": ("one = float(open('one.txt').read())", SCALED, "file is missing (`one.txt`)"),
    "file-for-numpy": ("", inside("np.loadtxt('table.csv')"), "`table.csv`"),
    "file-into-a-table": ("t = {}\nt['a'] = open('one.txt')", inside("t['a']"), "`one.txt`"),
    "script": ("%run helpers.py", SCALED, "`helpers.py`"),
    "process": ("", f"import multiprocessing\nmultiprocessing.Pool(2)\n{RIGHT}", "refused"),
    "command": ("ones = !echo 1\none = int(ones[0])", SCALED, "no shell commands (`echo 1`)"),
    "claims-a-full-disk": ("", inside("raise OSError(28, 'No space left on device')"), "written"),
}
NOT_BLAMED = {
    "right": ("import absent_plots", RIGHT),
    "wrong": ("import absent_plots\nopen('absent.csv')", WRONG_LOGIT),
    "wrong-then-module": ("", f"{WRONG_LOGIT}\nimport absent_plots\nabsent_plots.show()"),
    "misspelt": ("import absent_plots\n!pip install numpy", RIGHT.replace("np.log1p", "log1p")),
    "crashes": ("!pip install numpy", inside("None + 1")),
    "blank": ("!pip install absent_plots", STUB),
    "reference": ("", "from mlcore import logit"),
}


def saved(notebook, cell, verdict):
    data = message(verdict, "logit", 3)
    find(notebook, cell)["outputs"] = [{"output_type": "display_data", "data": data}]
    return notebook


@pytest.fixture(scope="module")
def results(new_classroom):
    room = new_classroom()
    for student, (above, answer, *_) in (BLAMED | NOT_BLAMED).items():
        notebook = room.solved(logit=answer)
        notebook["cells"].insert(place_of(notebook, "logit"), new_cell(above))
        room.submit(student, notebook)

    seen = [case.inputs[0].tolist() for case in DECLARED.freeze("logit").cases]
    only_visible = room.solved(logit=inside(f"p.tolist() in {seen} or open(f'hidden-{{p}}')"))
    room.submit("hidden-error", saved(only_visible, "logit-test", Verdict(1.0)))
    room.submit("saved-pass", saved(room.solved(logit=SCALED), "logit-test", Verdict(1.0)))
    room.submit("saved-summary", saved(room.solved(logit=SCALED), "summary", Verdict(1.0)))
    room.submit("saved-failure", saved(room.solved(logit=SCALED), "logit-test", Verdict(0.0)))
    prose = room.solved(logit=STUB)
    prose["cells"].append(
        new_cell("Mine is `def logit(p): return np.log(p / (1 - p))`", "markdown")
    )
    room.submit("in-prose", prose)

    beside = room.solved(logit=f"one = int(open('one.txt').read())\n{SCALED}")
    room.submit("in-a-folder", beside, "work/ps1.ipynb")
    room.submit("in-a-folder", b"1", "work/one.txt")
    scratch = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [new_cell("one = 1")]}
    room.submit("scratch", room.solved(logit=f"%run helpers.ipynb\n{SCALED}"), "mine.ipynb")
    for name in ("helpers.ipynb", "ps1.ipynb"):
        room.submit("scratch", scratch, name)
    for student, other in (
        ("blank-copy", filled_in(room.course, "ps1", {})),
        ("other-copy", filled_in(room.course, "ps1", {"logit": WRONG_LOGIT})),
    ):
        room.submit(student, other)
        room.submit(student, room.solved(), "ps1-1.ipynb")
    room.grade()
    return room.results()


def flags(result):
    return [note["text"] for note in result["repairs"] if note["doubtful"]]


@pytest.mark.parametrize("student", BLAMED)
def test_lost_points_are_flagged_with_their_cause(results, student):
    assert list(lost(results[student])) == ["logit"]
    (flag,) = flags(results[student])
    assert "`logit-test`" in flag
    assert BLAMED[student][2] in flag


@pytest.mark.parametrize("student", [*NOT_BLAMED, "saved-failure"])
def test_what_cost_nothing_is_not_flagged(results, student):
    assert list(lost(results[student])) == ([] if student == "right" else ["logit"])
    assert flags(results[student]) == []


def test_a_flag_quotes_nothing_from_a_hidden_case(results):
    assert flags(results["hidden-error"]) == ["`logit-test` lost points, and a file is missing."]


@pytest.mark.parametrize("student", ["saved-pass", "saved-summary"])
def test_a_saved_pass_is_flagged_and_earns_nothing(results, student):
    assert results[student]["exercises"]["logit"]["points"] == 0
    (flag,) = flags(results[student])
    assert "saved outputs" in flag


def test_an_answer_inside_a_sentence_is_flagged(results):
    (flag,) = flags(results["in-prose"])
    assert "`logit` may be answered in a text cell" in flag


@pytest.mark.parametrize("student", ["in-a-folder", "scratch", "blank-copy", "other-copy"])
def test_the_assignment_is_found_among_other_files_and_can_use_them(results, student):
    assert results[student]["score"] == PS1_AUTOMATIC
    assert bool(flags(results[student])) == (student == "other-copy")


def test_a_full_temporary_disk_gives_no_score_until_there_is_room(room, tmp_path):
    small = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = 'mount -t tmpfs -o size=2m none "$0"'
    if subprocess.run([*small, mount, tmp_path], capture_output=True).returncode:
        pytest.skip("this system has no user namespaces")
    writes = room.solved(logit=f"np.save('table', np.ones(500_000))\n{RIGHT}")
    room.submit("writes", writes)
    room.submit("brings", room.solved())
    room.submit("brings", bytes(3_000_000), "data.bin")
    room.submit("wrong", room.solved(logit=WRONG_LOGIT))
    command = f'{mount} && TMPDIR="$0" "$1" grade ps1 --jobs 1'
    done = subprocess.run([*small, command, tmp_path, PROGRAMS / "mlcourse"], cwd=room.root)
    results = room.results()
    assert done.returncode
    assert results["wrong"]["status"] == "graded"
    for student in ("writes", "brings"):
        assert (results[student]["status"], results[student]["score"]) == ("checker-fault", None)
        assert "temporary disk" in results[student]["cause"]
    assert set(room.grade().results) == {"writes", "brings"}
    assert room.results()["writes"]["score"] == PS1_AUTOMATIC
