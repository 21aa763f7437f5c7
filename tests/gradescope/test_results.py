"""From findings to Gradescope's results.json."""

import json

import pytest

from autograde.gradescope.results import UNFINISHED, Exercise, Findings, results, without_a_score
from autograde.repair.note import Note
from coursekit.checks.verdict import Verdict

EXERCISES = [
    Exercise("ps/cube", "1. Cubes", 4, False, 3),
    Exercise("ps/root", "2. Roots", 2, False, None),
    Exercise("ps/why", "3. Why", 3, True, None),
]
RIGHT = Findings({"ps/cube": 4.0, "ps/root": 2.0, "ps/why": None})
WRONG = Findings(
    {"ps/cube": 1.5, "ps/root": 2.0, "ps/why": None},
    {"ps/cube": Verdict(0.375, "Fails on: rows.", "squares", "That is the square.")},
    [Note("`cube` lost points, and a file is missing.", doubtful=True)],
)


def before_the_due_date(page):
    return page | {"tests": [t for t in page["tests"] if t["visibility"] == "visible"]}


def named(page, name):
    (test,) = (test for test in page["tests"] if test["name"] == name)
    return test


def test_scores_add_up_to_the_automatic_points_and_come_after_the_due_date():
    page = results(EXERCISES, RIGHT, WRONG)
    assert sum(test["score"] for test in page["tests"]) == 3.5
    assert sum(test["max_score"] for test in page["tests"]) == 6
    assert {t["visibility"] for t in page["tests"] if t["max_score"]} == {"after_due_date"}
    assert "That is the square." in named(page, "1. Cubes")["output"]
    assert "a file is missing" in named(page, "For the instructor to look at")["output"]
    assert "score" not in page
    assert page["stdout_visibility"] == "hidden"


@pytest.mark.parametrize("full", [WRONG, UNFINISHED])
def test_nothing_that_is_shown_at_once_depends_on_the_hidden_run(full):
    page, best = results(EXERCISES, RIGHT, full), results(EXERCISES, RIGHT, RIGHT)
    assert before_the_due_date(page) == before_the_due_date(best)
    assert len(page["tests"]) == len(best["tests"])
    assert page != best


def test_visible_failures_hints_and_notes_are_shown_at_once():
    page = before_the_due_date(results(EXERCISES, WRONG, WRONG))
    assert [test["status"] for test in page["tests"]] == ["failed", "passed"]
    text = "Fails on: rows.\nHint: That is the square.\nTaught in lesson 3."
    assert page["tests"][0]["output"] == text
    assert page["output"].startswith("1 of 2 exercises pass")
    assert "a file is missing" in page["output"]


def test_a_written_answer_is_left_to_a_person_and_a_blank_one_is_pointed_out():
    page = results(EXERCISES, RIGHT, RIGHT)
    assert not any("Why" in test["name"] for test in page["tests"])
    assert "3. Why (3 points) will be marked by a person." in page["output"]
    blank = Findings(RIGHT.points | {"ps/why": 0.0})
    assert "3. Why (3 points) has no answer." in results(EXERCISES, blank, blank)["output"]


def test_a_run_that_did_not_finish_says_so_beside_each_zero():
    test = named(results(EXERCISES, RIGHT, UNFINISHED), "2. Roots")
    assert (test["score"], test["output"]) == (0, UNFINISHED)


def test_a_students_text_stays_text():
    text = "<b>\x00\ud800</b>"
    found = Findings(WRONG.points, {"ps/cube": Verdict(0, text)}, [Note(text)])
    for page in (results(EXERCISES, found, found), without_a_score(text)):
        assert {part["output_format"] for part in [page, *page.get("tests", [])]} == {"text"}
        assert "<b>??</b>" in page["output"]
        assert "\\u" not in json.dumps(page)
