"""What the notebook told the student is what both graders and the class report say."""

import shutil

from autograde.pages.report import make_report
from tests.classroom import Classroom
from tests.coursekit.test_slips import judged

BODIES = {
    "logit": ("p", "return np.log10((1 - p) / p)"),
    "predict_probability": ("X, intercept, coef", "return sigmoid(X @ coef - intercept)"),
}


def test_a_slip_gets_the_same_hint_everywhere(room):
    cells = {name: f"def {name}({given}):\n    {body}" for name, (given, body) in BODIES.items()}
    room.submit("student-001", room.solved(**cells))
    stock = Classroom(shutil.copytree(room.root, room.root.with_name("stock")), room.launcher)
    stock.run("nbgrader", "autograde", "ps1")
    room.grade()
    assert room.cell_scores() == stock.cell_scores()
    outputs = [o for c in stock.graded_notebook("student-001").cells for o in c.get("outputs", [])]
    shown = "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)
    for name, (_, body) in BODIES.items():
        told, result = judged(name, body), room.results()["student-001"]["exercises"][name]
        assert told.mistake.startswith("slip-")
        assert (result["mistake"], result["hint"]) == (told.mistake, told.hint)
        assert told.hint in shown
    # The report speaks for every student with that slip, so it quotes nobody's code.
    rows = make_report(room.course, "ps1").mistakes()
    assert {row.mistake for row in rows} == {"slip-log-base", "slip-sign"}
    assert not any("return" in row.hint for row in rows)
