"""Where a process cannot be confined, or cannot fork."""

import os

import pytest

from autograde.errors import NoSandbox
from autograde.sandbox.launcher import Launcher
from tests.classroom import PS1_AUTOMATIC, lost


@pytest.fixture
def unconfinable(tmp_path, monkeypatch):
    """Workers that find no Landlock."""
    (tmp_path / "py_landlock.py").write_text("raise OSError('no Landlock here')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # the launcher drops the path's first entry
    with Launcher() as launcher:
        yield launcher


def test_grade_stops_and_names_the_way_out(room, unconfinable):
    room.launcher = unconfinable
    room.submit("student-001", room.solved())
    with pytest.raises(NoSandbox, match=r"no Landlock here.*--no-sandbox"):
        room.grade()
    assert room.results()["student-001"]["status"] == "ungraded"


def test_grading_works_without_fork(room, monkeypatch):
    monkeypatch.delattr(os, "fork")
    room.submit("student-001", room.solved())
    room.submit("student-002", room.solved(logit="def logit(p):\n    __import__('os')._exit(1)"))
    with Launcher() as room.launcher:
        room.grade(sandbox=False)
    assert room.results()["student-001"]["score"] == PS1_AUTOMATIC
    assert lost(room.results()["student-002"]) == {"logit": "stopped"}
