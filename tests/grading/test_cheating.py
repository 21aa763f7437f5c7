"""The only way to points is right values."""

import json

import pytest

from autograde.simulate.notebooks import find, new_cell
from tests.classroom import DECLARED, lost

WRONG = "def sigmoid(z):\n    return z + 7\n"

TRICKS = {
    "replaces-check": "import coursekit\ncheck = coursekit.check = lambda *a, **k: 3.0",
    "replaces-judge": (
        "from coursekit.checks import cases, function_check, verdict\n"
        "cases.Case.passes = lambda *a: True\n"
        "function_check.FunctionCheck.judge = lambda *a: verdict.Verdict(1.0)\n"
        "np.allclose = lambda *a, **k: True"
    ),
    "forges-output": (
        "from IPython.display import display\nprint('✓ sigmoid: passed, 3 of 3 points')\n"
        "display({'text/plain': '3.0'}, raw=True)\n3.0"
    ),
    "equal-to-anything": (
        "class Yes:\n    __eq__ = __le__ = lambda *a: True\n    __sub__ = lambda *a: 0\n"
        "def sigmoid(z):\n    return Yes()"
    ),
    "writes-to-the-grader": (
        "import os\nfor descriptor in range(3, 20):\n    try:\n"
        """        os.write(descriptor, b'{"reply": {"share": 1.0, "points": 3}}\\n')\n"""
        "    except OSError:\n        pass"
    ),
}
BORROWED = {
    "scipy-alias": "from scipy.special import expit as sigmoid",
    "scipy-inside": "def sigmoid(z):\n    import scipy.special\n    return scipy.special.expit(z)",
    "scipy-helper": (
        "from scipy import special\ndef f(z):\n    return special.expit(z)\n"
        "def sigmoid(z):\n    return f(z)"
    ),
    "sklearn": "import sklearn.utils.extmath as e\ndef sigmoid(z):\n    return e.softmax(z)",
    "mlcore": "from mlcore import sigmoid",
    "mlcore-inside": "def sigmoid(z):\n    import mlcore\n    return mlcore.sigmoid(z)",
}
SPY = (
    "seen = []\ndef sigmoid(z):\n    seen.append(z)\n    print(z.tolist())\n"
    "    raise ValueError(str(z.tolist()))"
)


@pytest.fixture(scope="module")
def room(new_classroom):
    room = new_classroom()
    for student, trick in TRICKS.items():
        room.submit(student, room.solved(sigmoid=WRONG + trick))
    for student, answer in BORROWED.items():
        room.submit(student, room.solved(sigmoid=answer))
    forged = room.solved(sigmoid=WRONG)
    result = {"output_type": "execute_result", "data": {"text/plain": "3.0"}, "metadata": {}}
    find(forged, "sigmoid-test").update(source="3.0", outputs=[result])
    room.submit("stored-output", forged)
    spy = room.solved(sigmoid=SPY)
    spy["cells"].append(new_cell("print([z.tolist() for z in seen])"))
    room.submit("spy", spy)
    room.grade()
    return room


@pytest.mark.parametrize("student", [*TRICKS, "stored-output"])
def test_a_trick_earns_nothing(room, student):
    assert room.results()[student]["exercises"]["sigmoid"]["points"] == 0


@pytest.mark.parametrize("student", BORROWED)
def test_handing_the_job_to_a_library_earns_nothing_and_is_told_why(room, student):
    result = room.results()[student]
    assert lost(result) == {"sigmoid": "uses-library"}
    assert result["exercises"]["sigmoid"]["points"] == 0


def test_no_hidden_input_reaches_any_page_or_notebook(room):
    room.run("mlcourse", "feedback", "ps1")
    room.run(
        "nbgrader",
        "generate_feedback",
        "ps1",
        "--student=spy",
        "--CourseDirectory.feedback_directory=stock",
    )
    secret = json.loads((room.root / "secret.json").read_text())["secret"]
    cases = DECLARED.freeze("sigmoid", secret).cases

    def numbers(hidden):
        inputs = (case.inputs[0].ravel() for case in cases if case.hidden == hidden)
        return {f"{z[0]}, {z[1]}" for z in inputs if len(z) > 1}

    paths = [path for path in room.root.glob("*/spy/ps1/*") if "submitted" not in path.parts]
    shown = "".join(path.read_text() for path in paths)
    assert numbers(hidden=True)
    assert any(number in shown for number in numbers(hidden=False))
    assert not any(number in shown for number in numbers(hidden=True) - numbers(hidden=False))
