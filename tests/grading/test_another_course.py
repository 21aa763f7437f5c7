"""Plain assertions and nbgrader's own settings, in a course that knows nothing of us."""

import copy

import nbformat
import pytest
from traitlets.config import Config

from autograde.errors import UserError
from autograde.grading.settings import ignored_stderr, not_honoured
from autograde.nbgrader_setup import extend_nbgrader
from autograde.simulate.notebooks import filled_in, find, new_cell
from tests.classroom import Classroom, graded_cell

RIGHT = "def scale(x):\n    return FACTOR * x"
HIDDEN = "assert scale(-7) == -21, open('secret-4711.txt')"


def warns(text):
    return RIGHT.replace("\n", f"\n    print({text!r}, file=__import__('sys').stderr)\n")


def guesses(notebook):
    here = notebook["cells"].index(test := find(notebook, "test"))
    tries = [new_cell(f"def scale(x):\n    return {n} * x") for n in (2, 3, 4)]
    notebook["cells"][here : here + 1] = [c for t in tries for c in (t, copy.deepcopy(test))]


@pytest.fixture(scope="module")
def room(tmp_path_factory, launcher):
    room = Classroom(tmp_path_factory.mktemp("other"), launcher)
    (source := room.root / "source" / "hw").mkdir(parents=True)
    room.configure("c.IgnorePattern.enabled = True", "c.IgnorePattern.pattern = 'harmless'")
    room.configure("c.Execute.extra_arguments = []")
    (source / ".factor").write_text("3")
    cells = [
        graded_cell("FACTOR = int(open('.factor').read())\nEXPECTED = 6", "given"),
        graded_cell(f"### BEGIN SOLUTION\n{RIGHT}\n### END SOLUTION", "answer", solution=True),
        graded_cell("assert scale(2) == EXPECTED", "test", 1),
        graded_cell(f"scale(1)\n### BEGIN HIDDEN TESTS\n{HIDDEN}\n### END HIDDEN TESTS", "more", 2),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), source / "hw.ipynb")
    room.run("nbgrader", "generate_assignment", "hw")

    def submit(student, answer, edit=lambda notebook: None):
        edit(notebook := filled_in(room.course, "hw", {"answer": answer}))
        room.submit(student, notebook, assignment="hw")

    def in_given(line):
        return lambda nb: (cell := find(nb, "given")).update(source=f"{cell['source']}\n{line}")

    def saved(name):
        return lambda notebook: find(notebook, name).update(execution_count=3)

    submit("harmless", warns("a harmless warning"))
    submit("noisy", warns("another warning"))
    submit("in-given", "scale = table[0]", in_given("table = []\ntable.append(lambda x: 3 * x)"))
    submit("changes-given", "def scale(x):\n    return x", in_given("EXPECTED = 2"))
    submit("guesses", RIGHT, guesses)
    submit("saved", RIGHT.replace("FACTOR", "factor"), saved("test"))
    submit("only-hidden", RIGHT.replace("* x", "* abs(x)"), saved("more"))
    room.batch = room.grade("hw")
    return room


@pytest.mark.parametrize(
    ("student", "points"),
    [("harmless", 3), ("noisy", 0), ("in-given", 3), ("changes-given", 0), ("guesses", 0)],
)
def test_the_score(room, student, points):
    assert room.results("hw")[student]["score"] == points


def flags(room, student):
    return [note["text"] for note in room.results("hw")[student]["repairs"] if note["doubtful"]]


def test_a_saved_clean_run_is_flagged_unless_a_hidden_test_failed(room):
    (flag,) = flags(room, "saved")
    assert flag.startswith("`test` passed in the notebook's saved outputs")
    assert flags(room, "only-hidden") == ["`more` lost points, and a file is missing."]


def test_a_setting_that_is_not_honoured_is_named(room):
    assert "c.Execute.extra_arguments" in room.run("mlcourse", "grade", "hw").stdout


def test_only_a_preprocessor_of_the_instructors_own_is_named():
    extend_nbgrader(config := Config())
    assert not_honoured(config) == []
    config.Autograde.autograde_preprocessors.append("mine.Lenient")
    config.Autograde.sanitize_preprocessors = []
    assert not_honoured(config) == [
        "c.Autograde.sanitize_preprocessors",
        "c.Autograde.autograde_preprocessors",
    ]


def test_a_pattern_counts_only_if_it_is_enabled_and_valid():
    assert ignored_stderr(Config({"IgnorePattern": {"pattern": "x"}})) == ""
    with pytest.raises(UserError, match="IgnorePattern"):
        ignored_stderr(Config({"IgnorePattern": {"pattern": "(", "enabled": True}}))
