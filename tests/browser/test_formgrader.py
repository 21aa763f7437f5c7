import csv
import io

import pytest

from autograde.simulate.notebooks import new_cell
from tests.classroom import PROGRAMS, Classroom, run
from tests.server import TOKEN, serving

pytestmark = pytest.mark.browser

ATTACK = '<script>window.ran = 1</script><img src="x" onerror="window.ran = 1">'


@pytest.fixture(scope="module")
def room(tmp_path_factory, launcher):
    """The demo's class, and one more student whose notebook is full of script."""
    folder = tmp_path_factory.mktemp("formgrader")
    run("mlcourse", "demo", cwd=folder)
    room = Classroom(folder / "demo", launcher)
    notebook = room.solved(headline=f"My answer & more {ATTACK}", sigmoid=f"sigmoid = {ATTACK!r}")
    shows = (
        "from IPython.display import *\n"
        f"display(HTML({ATTACK!r}), Markdown({ATTACK!r}), Javascript('window.ran = 1'))\n"
        f"print({ATTACK!r})\nraise ValueError({ATTACK!r})"
    )
    notebook["cells"] += [new_cell(ATTACK, "markdown"), new_cell(ATTACK, "raw"), new_cell(shows)]
    room.submit("student-062", notebook)
    room.grade()
    with serving([PROGRAMS / "jupyter-lab"], room.root, folder / "home") as room.address:
        yield room


def open_submission(page, room, student):
    with room.course.gradebook() as gradebook:
        id = gradebook.find_submission_notebook("ps1", "ps1", student).id
    page.goto(f"{room.address}/formgrader?token={TOKEN}")
    page.goto(f"{room.address}/formgrader/submissions/{id}/")
    page.wait_for_function("document.querySelector('#sigmoid-test').placeholder !== ''")
    page.wait_for_load_state("networkidle")


def test_a_mark_made_in_formgrader_is_exported_after_a_regrade(page, room):
    open_submission(page, room, "student-001")
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.fill("input#headline", "2.5")
        page.keyboard.press("Tab")
    room.run("mlcourse", "grade", "ps1", "--force")
    rows = csv.DictReader(io.StringIO(room.run("mlcourse", "export").stdout))
    row = next(row for row in rows if row["student_id"] == "student-001")
    assert (row["score"], row["answers_to_mark"]) == ("32.5", "0")


def test_formgrader_shows_a_mark_and_an_override_that_came_from_a_sheet(page, room):
    (room.root / "sheet.csv").write_text(
        "student_id,exercise,points,comment\n"
        "student-004,headline,1.5,Say <b>why</b>.\nstudent-004,sigmoid,0.25,"
    )
    room.mlcourse("mark", "ps1", "--from", "sheet.csv", "--replace")
    open_submission(page, room, "student-004")
    boxes = ("input#headline", "input#sigmoid-test", "textarea#headline-comment")
    assert list(map(page.input_value, boxes)) == ["1.5", "0.25", "Say <b>why</b>."]


def test_a_students_script_runs_neither_in_formgrader_nor_in_feedback(page, room):
    open_submission(page, room, "student-062")
    assert "My answer" in page.inner_text("body")
    assert page.evaluate("window.ran") is None
    room.run("mlcourse", "feedback", "ps1")
    page.set_content((room.root / "feedback/student-062/ps1/ps1.html").read_text())
    assert ATTACK in page.inner_text("body")
    assert page.inner_text(".answer").strip() == (
        "My answer & more [a picture: not shown, as it was not handed in]"
    )
    assert page.evaluate("window.ran") is None
