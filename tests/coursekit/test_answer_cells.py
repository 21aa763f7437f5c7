"""A check does not pass an answer that its cell no longer gives."""

import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from coursekit.checks.answer_cells import Watch


@pytest.mark.parametrize("cell", ["an-id", None])
def test_an_answer_that_is_commented_out_is_stale(cell, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    watch = Watch(shell)
    shell.run_cell("odds_ratio = 2.063", cell_id=cell)
    shell.run_cell("# odds_ratio = 1", cell_id="another")
    assert watch.stale("odds_ratio") is None
    shell.run_cell("# odds_ratio = 2.063", cell_id=cell)
    assert watch.stale("odds_ratio").mistake == "commented-out"
    shell.run_cell("odds_ratio = 2.063", cell_id=cell)
    assert watch.stale("odds_ratio") is None
