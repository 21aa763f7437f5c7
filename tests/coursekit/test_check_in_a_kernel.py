"""A check never misleads: what a student sees after each sequence of cells, in a real kernel."""

import shutil

import nbformat
from nbclient import NotebookClient
from nbgrader.validator import Validator

RIGHT = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
STUB = "\n# YOUR CODE HERE\nraise NotImplementedError()"
SESSION = [
    ("import numpy as np, sympy as sp\nfrom coursekit import check, summary", ""),
    ("check('odds_ratio')", "needs your login"),
    ("student = '(master)'", ""),
    ("check('odds_ratio')", "250 g"),
    ("student = ab12", ""),
    ("check('odds_ratio')", "between the quotes"),
    ("student = '(master)'", ""),
    ("summary()", "○ odds_ratio: not run yet"),
    (RIGHT + "\nprint(misspelt)", ""),
    ("check('sigmoid')", "passed"),
    (RIGHT.replace(":", ""), ""),
    ("check('sigmoid')", "The answer's cell failed at its line 1, with SyntaxError"),
    ("summary()", "✗ sigmoid"),
    (RIGHT, ""),
    ("check('sigmoid')", "passed"),
    ("# odds_ratio = ..." + STUB, ""),
    ("check('odds_ratio')", "not attempted"),
    ("# odds_ratio = 1.363" + STUB, ""),
    ("check('odds_ratio')", "in a comment"),
    ("z = sp.Symbol('z')\ntanh_steps = [z, (sigmoid(z), 'why')]", ""),
    ("check('tanh_steps')", "NumPy's functions need numbers"),
    ("def logit(p):\n    raise KeyboardInterrupt", ""),
    ("summary()", "The check of logit was interrupted"),
]


def test_each_check_says_what_is_so(room):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c, _ in SESSION])
    NotebookClient(notebook, allow_errors=True).execute(cwd=room.root / "release" / "ps1")
    for cell, (source, expected) in zip(notebook.cells, SESSION, strict=True):
        shown = (str(output) for output in cell.outputs)
        assert expected in "".join(shown), source
    assert len(notebook.cells[-1].outputs[-1].traceback) == 1


def test_validate_reports_each_checks_own_verdict(room, tmp_path):
    path = shutil.copytree(room.root / "release" / "ps1", tmp_path / "ps1") / "ps1.ipynb"
    errors = "\n".join(cell["raw_error"] for cell in Validator().validate(str(path))["failed"])
    assert "Partial credit" not in errors
    assert errors.count("not attempted") + errors.count("needs your login") == 11
