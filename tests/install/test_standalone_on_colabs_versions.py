"""Each standalone notebook, alone in a folder, with nothing installed but what Colab has."""

import json
import re
import shutil
import sys
import warnings
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from autograde.course.standalone import standalone_contents
from autograde.simulate.notebooks import own_answers, simulated_notebook
from tests.classroom import REPOSITORY, run

pytestmark = pytest.mark.install

LESSONS = [path.name for path in sorted(REPOSITORY.glob("course/lessons/*.ipynb"))]
ASSIGNMENTS = [path.name for path in sorted(REPOSITORY.glob("course/source/*"))]
WIDGET = "application/vnd.jupyter.widget-view+json"
NO_NETWORK = """
def _refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise OSError("There is no network.")
__import__("sys").addaudithook(_refuse)
"""
MOVE_EVERY_CONTROL = """
import gc
from coursekit.figures.display import Explorer

explorers = [one for one in gc.get_objects() if isinstance(one, Explorer)]
for explorer in explorers:
    pictures = {bytes(explorer.image.value)}
    for control in explorer.controls.values():
        if hasattr(control, "options"):
            control.index = (control.index + 1) % len(control.options)
        elif isinstance(control.value, bool):
            control.value = not control.value
        else:
            ends = [getattr(control, "base", None) ** end if hasattr(control, "base") else end
                    for end in (control.min, control.max)]
            control.value = max(ends, key=lambda end: abs(end - control.value))
        pictures.add(bytes(explorer.image.value))
    assert len(pictures) > 1, explorer.description
print(len(explorers))
"""


@pytest.fixture(scope="module")
def colabs_python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("colab") / "environment"
    if sys.version_info[:2] != (3, 13) and (micromamba := shutil.which("micromamba")):
        packages = ["--override-channels", "--channel=conda-forge", "python=3.13", "pip"]
        run(micromamba, "create", "--yes", "--prefix", folder, *packages, cwd=folder.parent)
    else:
        if sys.version_info[:2] != (3, 13):
            warnings.warn("Without micromamba, Colab's Python 3.13 is not tried.", stacklevel=1)
        run(sys.executable, "-m", "venv", folder, cwd=folder.parent)
    python = folder / "bin/python"
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-compile",
        "-r",
        Path(__file__).with_name("colab.txt"),
        cwd=folder,
    )
    run(python, "-c", "import coursekit", cwd=folder, fails=True)
    return python


@pytest.fixture(scope="module")
def course(new_classroom):
    return new_classroom().course


@pytest.fixture(scope="module")
def contents(course):
    return standalone_contents(course, course.assignments())


@pytest.fixture
def run_alone(colabs_python, tmp_path, monkeypatch):
    (kernel := tmp_path / "kernels/colab").mkdir(parents=True)
    command = [str(colabs_python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (kernel / "kernel.json").write_text(json.dumps({"argv": command, "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    (empty := tmp_path / "empty").mkdir()

    def execute(notebook, **options):
        notebook.cells.insert(0, new_code_cell(NO_NETWORK))
        NotebookClient(notebook, kernel_name="colab", timeout=300, **options).execute(cwd=empty)
        assert list(empty.iterdir()) == []
        return [output for cell in notebook.cells for output in cell.get("outputs", [])]

    return execute


def printed(outputs):
    return "".join(output.text for output in outputs if output.output_type == "stream")


def count(outputs, kind):
    return sum(kind in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_draws_its_figures_and_its_controls_move_them(contents, run_alone, name):
    lesson = nbformat.reads(contents[f"lessons/{name}"].decode(), 4)
    if any("import torch" in cell.source for cell in lesson.cells):
        pytest.skip("Colab has PyTorch, but it is too large to install here.")
    lesson.cells.append(new_code_cell(MOVE_EVERY_CONTROL))
    *outputs, moved = run_alone(lesson)
    original = nbformat.read(REPOSITORY / "course/lessons" / name, 4)
    shown = (cell for cell in original.cells if "reference" not in cell.metadata.get("tags", []))
    stored = [output for cell in shown for output in cell.get("outputs", [])]
    assert count(outputs, "image/png") == count(stored, "image/png") > 0
    assert count(outputs, WIDGET) == int(moved.text)
    assert int(moved.text) >= sum("figures.explore" in cell.source for cell in original.cells)
    assert printed(outputs) == printed(stored)  # the prose quotes these numbers


def answered(contents, name, answers):
    notebook = nbformat.reads(contents[f"assignments/{name}/{name}.ipynb"].decode(), 4)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return notebook


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_right_answers_for_ones_own_numbers_pass(course, contents, run_alone, name):
    outputs = run_alone(answered(contents, name, own_answers(course, name, "student-001")))
    assert re.search(r"\b(\d+) of \1 points on the visible cases", outputs[-1].text)
    assert not any(output.get("name") == "stderr" for output in outputs)


def test_wrong_answers_are_told_the_same_as_in_a_handout(course, contents, run_alone):
    answers = {cell["id"]: cell["source"] for cell in simulated_notebook(course, "ps1", 4)["cells"]}
    answers["sigmoid"] = "def sigmoid(z):\n    return 1 / (1 + np.exp(z))"
    answers["logit"] = "def logit(p):\n    return np.log(p / (2 - p))"  # which nobody listed
    alone, usual = answered(contents, "ps1", answers), answered(contents, "ps1", answers)
    usual.cells = [cell for cell in usual.cells if cell.id in answers]
    run_alone(alone, allow_errors=True)
    NotebookClient(usual, allow_errors=True).execute(cwd=course.folder("release", "ps1"))

    def verdicts(notebook):
        outputs = (o for cell in notebook.cells if cell.id.endswith("-test") for o in cell.outputs)
        return [output.data["text/plain"] for output in outputs if "data" in output]

    assert verdicts(alone) == verdicts(usual)
    assert sum("Hint" in verdict for verdict in verdicts(alone)) >= 2
