"""One instructor's term, with only the installed command and the docs' examples."""

import json
import shlex

import nbformat

from tests.classroom import blocks, graded_cell, run

NAIVE = "def softplus(z):\n    return np.log(1 + np.exp(z))"
ROUNDED = "def softplus(z):\n    return np.logaddexp(0, z).round(6)"


def teach_a_term(programs, folder):
    root = folder / "this-term"

    def mlcourse(command, cwd=root):
        return run(programs / "mlcourse", *shlex.split(command), cwd=cwd).stdout

    def results():
        return json.loads(mlcourse("report ps7 --json"))["students"]

    mlcourse("init this-term", folder)
    add_the_example_assignment(root)
    mlcourse("verify ps7")
    mlcourse("release ps7")
    mlcourse("handout handout --assignment ps7")
    for student, answer in (("student-001", NAIVE), ("student-002", ROUNDED)):
        notebook = nbformat.read(root / "handout/assignments/ps7/ps7.ipynb", 4)
        assert "## 1. Softplus (3 points)" in notebook.cells[1].source
        notebook.cells[2].source = answer
        (root / "download" / student).mkdir(parents=True)
        nbformat.write(notebook, root / "download" / student / "ps7.ipynb")
    mlcourse("collect ps7 download")
    mlcourse("grade ps7")
    assert [result["score"] for result in results().values()] == [2, 0]
    assert results()["student-001"]["exercises"]["softplus"]["mistake"] == "overflows"

    # Rounding was never forbidden, so the tolerance is corrected.
    module = root / "exercises/softplus.py"
    module.write_text(module.read_text().replace("tolerance=MANY_STEPS", "tolerance=(0, 1e-6)"))
    assert "student-002: 0 -> 3 (softplus 0 -> 3)" in mlcourse("grade ps7 --dry-run")
    assert results()["student-002"]["status"] == "ungraded"
    assert "student-002: 0 -> 3" in mlcourse("grade ps7")

    # A later release, which corrects a lesson, is installed.
    (lesson,) = programs.parent.glob("lib/*/site-packages/autograde/material/lessons/01_*")
    lesson.write_text(lesson.read_text().replace("## Summary", "## In short"))
    assert "Replaced (1): lessons/01_sigmoid.ipynb" in mlcourse("upgrade")
    assert [result["score"] for result in results().values()] == [2, 3]

    (command,) = blocks("adapting.md", "sh")
    mlcourse(command.removeprefix("mlcourse"))
    following = folder / "next-term"
    assert {path.name for path in following.iterdir()} == {
        *("exercises", "lessons", "source", "nbgrader_config.py", "secret.json", "stock.json")
    }
    assert (following / "secret.json").read_text() != (root / "secret.json").read_text()
    assert "1e-6" in (following / "exercises/softplus.py").read_text()
    assert "## In short" in (following / "lessons" / lesson.name).read_text()
    mlcourse("verify ps7", following)


def add_the_example_assignment(root):
    declaration, setup, answer, test = blocks("writing-exercises.md", "python")
    (statement,) = blocks("writing-exercises.md", "markdown")
    (root / "exercises/softplus.py").write_text(declaration)
    cells = [
        graded_cell(setup, "setup"),
        graded_cell(statement, "softplus-statement", kind="markdown"),
        graded_cell(answer, "softplus", solution=True),
        graded_cell(test, "softplus-test", 3),
    ]
    (root / "source/ps7").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=cells), root / "source/ps7/ps7.ipynb")
