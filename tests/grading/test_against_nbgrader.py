"""Stock nbgrader is the oracle."""

import shutil

import nbformat
import pytest

from autograde.simulate.notebooks import filled_in, find, simulated_notebook, strip_metadata
from tests.classroom import Classroom, graded_cell, run

ASSIGNMENTS = ["ps1", "ps2", "ps3", "ps4", "ps5", "ps6"]
RIGHT, BLANK = "student-001", "student-002"
NOISY = "def sigmoid(z):\n    np.log(0 * z)\n    return 1 / (1 + np.exp(-z))"


def both_ways(room, assignment, *options):
    """Each cell's score under `nbgrader autograde`, and then under `mlcourse grade`."""
    stock = Classroom(shutil.copytree(room.root, room.root.with_name("stock")), room.launcher)
    stock.run("nbgrader", "autograde", assignment, *options)
    room.grade(assignment)
    return stock, stock.cell_scores(assignment), room.cell_scores(assignment)


@pytest.mark.parametrize(
    "assignment",
    ["ps1", *(pytest.param(name, marks=pytest.mark.whole) for name in ASSIGNMENTS[1:])],
)
def test_every_cell_scores_as_under_stock_nbgrader(room, assignment):
    for number in (1, 2, 3, 4):
        notebook = simulated_notebook(room.course, assignment, number)
        if assignment == "ps1" and number == 1:
            find(notebook, "sigmoid")["source"] = NOISY
        room.submit(f"student-{number:03}", notebook, assignment=assignment)
    stock, theirs, ours = both_ways(room, assignment)
    assert ours == theirs
    results = stock.results(assignment)
    for exercise in results[RIGHT]["exercises"].values():
        assert exercise["needs_marking"] or exercise["points"] == exercise["max_points"]
    assert results[BLANK]["score"] == 0
    assert len({result["score"] for result in results.values()}) > 2


def test_nbgraders_own_commands_work_on_the_course_and_on_our_results(room):
    room.run("nbgrader", "generate_assignment", "ps1", "--force")
    assert (room.root / "release/ps1/ps1.checks.json").exists()
    assert "Success" in room.run("nbgrader", "validate", "source/ps1/ps1.ipynb").stdout
    assert "VALIDATION FAILED" in room.run("nbgrader", "validate", "release/ps1/ps1.ipynb").stdout
    room.submit(RIGHT, room.solved())
    room.grade()
    room.run("nbgrader", "generate_feedback", "ps1")
    page = (room.root / "feedback" / RIGHT / "ps1/ps1.html").read_text()
    assert "30.0 / 33.0" in page
    assert "HIDDEN" not in page
    assert "MARK SCHEME" not in page
    room.run("nbgrader", "export")
    assert ",30.0,33.0" in (room.root / "grades.csv").read_text()


def test_the_exchange_refuses_a_stale_release(room, tmp_path):
    (exchange := tmp_path / "exchange").mkdir(mode=0o777)
    room.configure(f"c.Exchange.root = {str(exchange)!r}")
    room.edit("source/ps1/ps1.ipynb", "## Submit", "## Hand it in")
    refused = room.run("nbgrader", "release_assignment", "ps1", fails=True)
    assert "run `mlcourse release ps1`" in refused.stderr
    assert not list(exchange.rglob("*.ipynb"))
    room.mlcourse("release", "ps1")
    room.run("nbgrader", "release_assignment", "ps1")
    (shipped,) = exchange.rglob("*.ipynb")
    assert "Hand it in" in shipped.read_text()


def test_the_exchange_carries_an_assignment_there_and_back(room, tmp_path):
    (exchange := tmp_path / "exchange").mkdir(mode=0o777)
    (home := tmp_path / "student").mkdir()
    settings = [f"c.Exchange.root = {str(exchange)!r}", f"c.Exchange.cache = '{tmp_path}/cache'"]
    room.configure(*settings)
    settings.append("c.CourseDirectory.course_id = 'scores-to-probabilities'")
    (home / "nbgrader_config.py").write_text("\n".join(settings))
    room.run("nbgrader", "release_assignment", "ps1")
    run("nbgrader", "fetch_assignment", "ps1", cwd=home)
    assert (home / "ps1/ps1.checks.json").exists()
    nbformat.write(nbformat.from_dict(room.solved()), home / "ps1/ps1.ipynb")
    run("nbgrader", "submit", "ps1", cwd=home)
    room.run("nbgrader", "collect", "ps1")
    room.grade()
    room.run("mlcourse", "feedback", "ps1")
    room.run("nbgrader", "release_feedback", "ps1")
    run("nbgrader", "fetch_feedback", "ps1", cwd=home)
    (page,) = home.glob("ps1/feedback/*/ps1.html")
    assert "30 of 33" in page.read_text()


@pytest.fixture
def foreign(tmp_path, launcher):
    """A course that knows nothing of us: two notebooks, plain assertions and a data file."""
    root = tmp_path / "course"
    (source := root / "source" / "hw").mkdir(parents=True)
    (root / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'other'")
    (source / "numbers.txt").write_text("3")
    answer = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    hidden = "### BEGIN HIDDEN TESTS\nassert double(-7654) == -15308\n### END HIDDEN TESTS"
    cells = [
        graded_cell(answer, "answer", solution=True),
        graded_cell("assert double(int(open('numbers.txt').read())) == 6", "file", 1),
        graded_cell(f"assert double(1) == 2\n{hidden}", "hidden", 2),
        graded_cell("sum(double(x) == 2 * x for x in (-1, 0, 1))", "partial", 3),
        graded_cell("Because.", "why", 4, solution=True, kind="markdown"),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    for name, own in (("hw", cells), ("more", cells[:2])):
        notebook = nbformat.v4.new_notebook(cells=own, metadata=kernel)
        nbformat.write(notebook, source / f"{name}.ipynb")
    room = Classroom(root, launcher)
    room.run("nbgrader", "generate_assignment", "hw")
    bodies = {
        "right": "return x + x",
        "absolute": "return 2 * abs(x)",
        "noisy": "print('!', file=__import__('sys').stderr); return 2 * x",
        "blank": None,
    }
    for student, body in bodies.items():
        answers = {"answer": f"def double(x):\n    {body}", "why": "So."} if body else {}
        room.submit(student, filled_in(room.course, "hw", answers), assignment="hw")
        room.submit(student, (root / "release/hw/more.ipynb").read_bytes(), "more.ipynb", "hw")
        room.submit(student, b"999", "numbers.txt", "hw")
    return room


def test_another_course_is_graded_without_init_and_by_nbgraders_rules(foreign):
    stock, _, _ = both_ways(foreign, "hw")

    def points(room):
        results = room.results("hw").items()
        return {s: [e["points"] for e in r["exercises"].values()] for s, r in results}

    assert points(foreign) == points(stock)
    assert points(foreign)["absolute"] == [1, 0, 2, 0, 0]
    foreign.run("mlcourse", "feedback", "hw")
    assert "7654" not in (foreign.root / "feedback/absolute/hw/hw.html").read_text()

    stripped = filled_in(foreign.course, "hw", {"answer": "def double(x):\n    return 2 * x"})
    strip_metadata(stripped)
    foreign.submit("blank", stripped, assignment="hw")
    foreign.grade("hw")
    assert foreign.results("hw")["blank"]["score"] == 6
