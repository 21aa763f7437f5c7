"""`mlcourse mark`, on a small graded class."""

import json
import shutil

import pytest
from bs4 import BeautifulSoup

from autograde.course.release import release
from autograde.simulate.marker import write_marks
from autograde.simulate.notebooks import find, new_cell
from tests.classroom import Classroom, graded_cell, stored_by_version_1
from tests.small_course import SQUARES, small_course

RUBRIC = """Why?
=== BEGIN MARK SCHEME ===
- 2 points: says that it grows.
- 1 point: says how fast.
=== END MARK SCHEME ==="""
STUDENTS = [f"student-00{n}" for n in range(1, 5)]


@pytest.fixture(scope="module")
def graded(tmp_path_factory, launcher):
    """Student 2's code is wrong, student 3 answers far from the place, and student 4 not at all."""
    room = small_course(tmp_path_factory.mktemp("marking") / "course", launcher)
    question = {"cell_type": "markdown", "id": "why", "metadata": {}, "source": RUBRIC}
    master = json.loads((room.root / "source/ps1/ps1.ipynb").read_text())
    master["cells"].insert(-1, question)
    (room.root / "source/ps1/ps1.ipynb").write_text(json.dumps(master))
    release(room.course, "ps1")
    room.submit("student-001", room.solved(headline="By student-001: as $z^3$."))
    room.submit("student-002", room.solved(headline="It shrinks.", cube=SQUARES))
    astray = room.solved(headline="YOUR ANSWER HERE")
    astray["cells"].insert(0, new_cell("Up here.", "markdown"))
    room.submit("student-003", astray)
    room.submit("student-004", room.solved(headline="YOUR ANSWER HERE"))
    room.grade()
    return room


@pytest.fixture
def room(graded, tmp_path):
    return Classroom(shutil.copytree(graded.root, tmp_path / "course"), graded.launcher)


def pages(room, *options):
    room.mlcourse("mark", "ps1", *options)
    return sorted((room.root / "marking/ps1").glob("*.html"))


def data_in(page):
    return json.loads(BeautifulSoup(page.read_text(), "html.parser").find(id="data").text)


def take(room, *rows, name="sheet.csv", options=()):
    (room.root / name).write_text("\n".join(["student_id,exercise,points,comment", *rows]))
    return room.mlcourse("mark", "ps1", "--from", name, *options)


def in_nbgrader(room, student, cell="headline"):
    """What formgrader reads."""
    with room.course.gradebook() as gradebook:
        grade = gradebook.find_grade(cell, "ps1", "ps1", student)
        comment = gradebook.find_comment(cell.removesuffix("-test"), "ps1", "ps1", student)
        return grade.score, grade.needs_manual_grade, comment.manual_comment


def test_pages_share_the_unmarked_answers_and_name_nobody(room):
    gradebook = (room.root / "gradebook.db").read_bytes()
    written = pages(room, "--markers", 2)
    answers = [answer for page in written for answer in data_in(page)["answers"]]
    assert (len(written), len(answers)) == (2, 3)
    shown = " ".join(answer["html"] for answer in answers)
    assert all(text in shown for text in ("<math", "It shrinks.", "Up here.", "may hold its"))
    assert not any("student-00" in page.read_text() for page in written)
    assert (room.root / "gradebook.db").read_bytes() == gradebook
    room.mark("student-001", 3)
    (page,) = pages(room)
    assert len(data_in(page)["answers"]) == 2


def test_pages_files_go_in_together_and_a_second_time_changes_nothing(room):
    files = list(map(write_marks, pages(room, "--markers", 3)))
    said = room.mlcourse("mark", "ps1", "--from", *files)
    assert "3 applied, 0 unchanged, 0 not applied. Answers still to mark: 0." in said
    before = room.results(), (room.root / "gradebook.db").read_bytes()
    assert "0 applied, 3 unchanged" in room.mlcourse("mark", "ps1", "--from", *files[::-1])
    assert (room.results(), (room.root / "gradebook.db").read_bytes()) == before
    assert pages(room) == []


def test_what_cannot_be_applied_is_listed_and_the_rest_goes_in(room):
    room.mark("student-003", 1)
    room.submit("student-005", room.solved())
    said = take(
        room,
        "student-001,headline,2.5,Good.",
        "student-002,headline,4,",
        "student-003,headline,2,",
        "student-004,headlines,1,",
        "student-005,headline,1,",
        "student-006,headline,1,",
    )
    causes = ("outside its 0 to 3", "1 from formgrader", "choose from cube, headline")
    assert all(cause in said for cause in (*causes, "not been graded", "line 7): nobody"))
    assert [in_nbgrader(room, student) for student in STUDENTS] == [
        (2.5, False, "Good."),
        (0, True, None),
        (1, False, None),
        (0, False, None),
    ]
    assert "from 1 to 2" in take(room, "student-003,headline,2,", options=["--replace"])


def test_a_file_that_cannot_be_read_stops_the_others(room):
    (room.root / "a.csv").write_text("student_id,exercise,points\nstudent-001,headline,2")
    assert "not a file" in room.mlcourse("mark", "ps1", "--from", "a.csv", "b.csv", fails=True)
    assert in_nbgrader(room, "student-001") == (0, True, None)


def test_an_override_outlasts_both_graders_until_it_is_cleared(room):
    assert "from the automatic 0 to 1.5" in take(room, "student-002,cube,1.5,Upheld.")
    assert room.autograde("student-002")["success"]
    room.grade(force=True)
    assert in_nbgrader(room, "student-002", "cube-test") == (1.5, False, "Upheld.")
    take(room, "student-002,cube-test,clear,", name="undo.csv")
    assert in_nbgrader(room, "student-002", "cube-test") == (0, False, None)


def test_grade_says_when_an_override_holds_down_a_resubmission(room):
    take(room, "student-002,cube,0.5,Nearly.")
    assert "override" not in room.mlcourse("grade", "ps1", "--force")
    room.submit("student-002", room.solved())
    assert "but an override holds it at 0.5" in room.mlcourse("grade", "ps1")


def test_a_mark_is_not_applied_to_an_answer_whose_words_or_picture_changed(room):
    def with_picture(data):
        notebook = room.solved(headline="![](attachment:image.png)")
        find(notebook, "headline")["attachments"] = {"image.png": {"image/png": data}}
        room.submit("student-003", notebook)
        room.grade()

    with_picture("AAAA")
    marks = write_marks(*pages(room))
    take(room, "student-003,headline,3,")
    room.submit("student-001", room.solved(headline="Other words."))
    room.submit("student-002", room.solved(headline="It  shrinks.\n"))  # only its code is new
    with_picture("BBBB")
    said = room.mlcourse("mark", "ps1", "--from", marks)
    assert said.count("the answer has changed") == 2
    assert [in_nbgrader(room, student)[1] for student in STUDENTS] == [True, False, True, False]
    assert "This had a mark of 3" in str(data_in(*pages(room))["answers"])


def test_a_marked_answer_waits_again_if_the_cell_that_continues_it_changes(room):
    for more in ("And so on.", "Or not."):
        notebook = room.solved(headline="It shrinks.")
        notebook["cells"].append(new_cell(more, "markdown"))
        room.submit("student-002", notebook)
        room.grade()
        assert more in str(data_in(*pages(room))["answers"])
        room.mark("student-002", 1)


def test_feedback_shows_the_items_only_while_they_explain_the_mark(room):
    def feedback():
        room.mlcourse("feedback", "ps1")
        page = (room.root / "feedback/student-002/ps1/ps1.html").read_text()
        return BeautifulSoup(page, "html.parser").text

    answers = data_in(*pages(room))["answers"]
    (digest,) = (one["digest"] for one in answers if "shrinks" in one["html"])
    (room.root / "a.csv").write_text(
        "student_id,exercise,points,rubric,answer_digest\n"
        f'student-002,headline,2.5,"[x] 2: grows\n[ ] 1: how fast",{digest}'
    )
    room.mlcourse("mark", "ps1", "--from", "a.csv")
    shown = feedback()
    assert all(one in shown for one in ("Earned 2: grows", "Not earned: how fast", "total to 2.5"))
    room.mark("student-002", 3)
    assert "Earned" not in feedback()
    room.submit("student-002", room.solved(headline="Other words."))
    room.grade()
    room.mark("student-002", 2.5)
    assert "Earned" not in feedback()


def test_a_teams_answer_is_marked_once_for_all_by_any_members_id(room, tmp_path):
    download = tmp_path / "download"
    shutil.copytree(room.root / "submitted/student-001/ps1", download / "student-001")
    (tmp_path / "roster.csv").write_text("\n".join(["id", *STUDENTS, "student-005"]))
    (tmp_path / "teams.csv").write_text("id,team\nstudent-001,red\nstudent-005,red")
    lists = ("--roster", tmp_path / "roster.csv", "--teams", tmp_path / "teams.csv")
    room.mlcourse("collect", "ps1", download, *lists)
    room.grade()
    assert len(data_in(*pages(room))["answers"]) == 3
    assert "disagree" in take(room, "student-001,headline,1,", "student-005,headline,2,")
    take(room, "student-005,headline,2,")
    assert [room.results()[id]["score"] for id in ("student-001", "student-005")] == [4, 4]


def test_code_that_is_marked_by_hand_is_shown_with_what_it_drew_and_a_task_with_its_cells(room):
    task = graded_cell("## Comment on it", "remark", kind="markdown")
    task.metadata.nbgrader |= {"task": True, "points": 1}
    plot = graded_cell("plot = 1", "plot", 2, solution=True)
    room.edit_master(lambda master: master.cells.extend([plot, task]))
    release(room.course, "ps1")
    for student in STUDENTS[1:]:
        shutil.rmtree(room.root / "submitted" / student)
    draws = "from PIL import Image\nprint('<b>' + 'drawn')\nplot = Image.new('RGB', (9, 9))\nplot"
    notebook = room.solved(plot=draws)
    notebook["cells"].append(new_cell("It is dark.", "markdown"))
    room.submit("student-001", notebook)
    room.grade()
    shown = {one["exercise"]: one["html"] for one in data_in(*pages(room))["answers"]}
    assert all(part in shown["plot"] for part in ("&lt;b&gt;drawn", 'src="data:image/png'))
    assert "It is dark." in shown["remark"]


def test_a_course_that_release_1_stored_is_marked_by_its_own_rubric(tmp_path, launcher):
    room = stored_by_version_1(tmp_path, launcher)
    (page,) = pages(room)
    assert [item["points"] for item in data_in(page)["questions"]["headline"]["items"]] == [1] * 3
    said = room.mlcourse("mark", "ps1", "--from", write_marks(page))
    assert "0 not applied. Answers still to mark: 0." in said
