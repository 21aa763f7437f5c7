"""The notebook and both graders judge by the login, and a doubtful login is flagged."""

import re

import pytest
from markupsafe import Markup

from autograde.gradebook.results import read_results
from autograde.pages.feedback import write_feedback
from autograde.pages.typeset import typeset
from autograde.simulate.notebooks import filled_in, own_answers, reverse_cells, strip_metadata
from coursekit import check
from coursekit.checks import frozen, notebook
from tests.classroom import PS1_AUTOMATIC, lost

NUMBERS = ("odds_ratio", "mass_at_90")


def work(room, login, **changes):
    return filled_in(room.course, "ps1", own_answers(room.course, "ps1", login) | changes)


def flags(result):
    return " ".join(note["text"] for note in result["repairs"] if note["doubtful"])


def own_numbers(room, student):
    with room.course.reading() as db:
        return read_results(db, "ps1")[student].own_numbers["ps1/odds_ratio-test"]


def released(room):
    return frozen.load(room.root / "release/ps1")["odds_ratio"][0]


@pytest.fixture(scope="module")
def graded(new_classroom):
    room = new_classroom()
    room.submit("1001", work(room, "ann", student="student = ' A nn'"))
    room.submit("1002", work(room, "1002", student="student = 1002"))
    room.submit("lender", work(room, "lender"))
    room.submit("borrower", work(room, "lender", student='student = "LENDER"'))
    room.submit("copier", work(room, "ann", student='student = "copier"'))
    room.submit("forgot", work(room, "forgot", student='student = "your login"'))
    room.submit("unquoted", work(room, "other", student="student = other"))
    room.submit("model", room.solved(), as_it_is=True)
    second = own_answers(room.course, "ps1", "second")["mass_at_90"]
    room.submit("two", work(room, "first", mass_at_90=f'student = "second"\n{second}'))
    for damage in (reverse_cells, strip_metadata):
        damage(damaged := work(room, damage.__name__))
        room.submit(damage.__name__, damaged)
    room.grade()
    return room, room.results()


@pytest.mark.parametrize("student", ["1001", "1002", "reverse_cells", "strip_metadata"])
def test_work_is_graded_under_the_login_that_was_typed(graded, student):
    result = graded[1][student]
    assert (result["score"], flags(result)) == (PS1_AUTOMATIC, "")


def test_anothers_answer_fails_and_the_result_says_whose_numbers_it_fits(graded):
    room, results = graded
    theirs, copy = own_numbers(room, "1001"), own_numbers(room, "copier")
    assert "odds_ratio" in lost(results["copier"])
    assert (theirs.login, theirs.right_for) == ("ann", [])
    assert (copy.value, copy.right_for) == (theirs.value, [theirs.variant])


def test_a_shared_login_the_masters_and_a_changing_one_are_graded_and_flagged(graded):
    for student, words in {
        "lender": "`lender` is also in the submission of `borrower`",
        "borrower": "`lender` is also in the submission of `lender`",
        "model": "the master's",
        "two": "`first`, `second`",
    }.items():
        assert not set(NUMBERS) & set(lost(graded[1][student]))
        assert words in flags(graded[1][student])


def test_a_missing_login_is_flagged_and_the_gradebooks_id_is_tried(graded):
    room, results = graded
    for student in ("forgot", "unquoted"):
        assert {lost(results[student])[name] for name in NUMBERS} == {"no-login"}
        assert "There is no login" in flags(results[student])
    assert re.search("`forgot`, `odds_ratio`, `mass_at_90` would be", flags(results["forgot"]))
    assert "would be right" not in flags(results["unquoted"])
    with room.course.gradebook() as gradebook:
        assert gradebook.find_submission_notebook("ps1", "ps1", "forgot").flagged


def test_feedback_shows_the_students_givens_and_not_the_login_cell(graded):
    room, _ = graded
    write_feedback(room.course, "ps1", "lessons")
    page = (room.root / "feedback/1001/ps1/ps1.html").read_text()
    formula, grams = re.search(
        r"\$(.*)\$.*\*\*(.*)\*\*", released(room).variant("ann").givens
    ).groups()
    assert typeset(f"${formula}$").striptags() in Markup(page).striptags()
    assert f"<strong>{grams}</strong>" in page
    assert "student =" not in page


def test_givens_cannot_put_html_in_a_page():
    assert "<script" not in typeset(r"<script> $<script>$ $\nonsense<script>$")


def test_nbgrader_agrees_on_points_flags_and_givens(room):
    room.submit("copier", work(room, "ann", student='student = "copier"'))
    room.submit("model", room.solved(), as_it_is=True)
    room.run("nbgrader", "autograde", "ps1")
    theirs = room.cell_scores(), own_numbers(room, "copier"), flags(room.results()["model"])
    assert theirs[1].right_for == [released(room).number("ann")]
    assert "the master's" in theirs[2]
    room.grade(force=True)
    assert theirs == (
        room.cell_scores(),
        own_numbers(room, "copier"),
        flags(room.results()["model"]),
    )


@pytest.fixture
def in_notebook(room, monkeypatch):
    monkeypatch.chdir(room.root / "release/ps1")

    def run(code):
        shown = []
        monkeypatch.setattr(notebook, "display", lambda item, **_: shown.append(item["text/plain"]))
        exec(code, namespace := {"check": check})
        return eval("check('odds_ratio')", namespace).points, "\n".join(shown)

    return run


@pytest.mark.parametrize("code", ["", 'student = "your login"', "odds_ratio = 1.363"])
def test_with_no_login_the_check_asks_for_it(in_notebook, code):
    points, shown = in_notebook(code)
    assert points == 0
    assert "needs your login" in shown
    assert "between the quotes" in shown


def test_the_check_shows_the_givens_before_an_answer_and_judges_by_them(room, in_notebook):
    assert released(room).variant("ann").givens in in_notebook("student = 'Ann'")[1]
    answer = own_answers(room.course, "ps1", "ann")["odds_ratio"]
    assert in_notebook(f"student = 'Ann'\n{answer}")[0] == 2
    assert in_notebook("student = 'Ann'\nodds_ratio = 1.363")[0] == 0
