import sys
import tomllib

import nbformat
import pytest

from autograde.course.refresh import refresh
from autograde.repair.code import inspect_code
from coursekit.errors import NotInstalled
from coursekit.optional import TORCH
from tests.classroom import REPOSITORY
from tests.notebooks.test_lessons import LESSONS, MASTERS, cells

LESSON = REPOSITORY / "course/lessons/11_pytorch.ipynb"


def test_the_first_cell_says_what_to_install_and_shows_no_traceback(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(NotInstalled) as stopped:
        exec(cells(LESSON, "code")[0].source, {})
    (shown,) = stopped.value._render_traceback_()
    assert shown.startswith("This lesson needs PyTorch")
    assert f"%pip install {TORCH}" in shown


def test_refreshing_leaves_the_lesson_as_it_was(tmp_path, capsys):
    notebook = nbformat.read(LESSON, as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("import sys; sys.modules['torch'] = None"))
    nbformat.write(notebook, path := tmp_path / LESSON.name)
    before = path.read_bytes()
    refresh(path)
    assert path.read_bytes() == before
    assert "left as it was. This lesson needs PyTorch" in capsys.readouterr().out


def test_nothing_else_imports_pytorch():
    sources = {p: "\n".join(cell.source for cell in cells(p, "code")) for p in LESSONS + MASTERS}
    for folder in ("autograde", "course", "solutions"):
        sources |= {path: path.read_text() for path in (REPOSITORY / folder).rglob("*.py")}
    mentions = {path: text for path, text in sources.items() if "torch" in text}
    assert [p for p, text in mentions.items() if "torch" in inspect_code(text).imports] == [LESSON]


def test_students_the_extra_and_ci_get_one_version_and_the_pins_none():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    assert project["optional-dependencies"]["torch"] == [TORCH]
    assert f"pip install --quiet {TORCH}\n" in (REPOSITORY / "Makefile").read_text()
    assert not any("torch" in path.read_text() for path in REPOSITORY.glob("requirements*.txt"))
