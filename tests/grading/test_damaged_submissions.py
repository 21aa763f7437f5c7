"""One class of damaged notebooks, graded once. Each test then looks at one student."""

import copy
import json

import nbformat
import pytest

from autograde.files import digest_of
from autograde.simulate.notebooks import DAMAGE, filled_in, new_cell, strip_metadata
from tests.classroom import PS1_AUTOMATIC, lost
from tests.damage import (
    EDITS,
    STUB,
    WRONG_LOGIT,
    draws,
    helpers_in_new_cells,
    huge_output,
    in_turn,
    other_kernel,
    warnings_and_stderr,
)

# tests/repair tries these in pairs, without running them.
HARMLESS = {
    **{f.__name__: f for f in (*DAMAGE, huge_output, draws)},
    **EDITS,
    "everything": in_turn(helpers_in_new_cells, other_kernel, warnings_and_stderr, *DAMAGE),
}


def crlf(notebook):
    return json.dumps(notebook, indent=1).replace("\\n", "\\r\\n").replace("\n", "\r\n").encode()


SAVED_AS = {
    "renamed": ("ps1 (1).ipynb", lambda nb: json.dumps(nb).encode()),
    "downloaded": ("ps1.ipynb.json", lambda nb: json.dumps(nb).encode()),
    "byte-order-mark": ("ps1.ipynb", lambda nb: json.dumps(nb).encode("utf-8-sig")),
    "utf-16": ("ps1.ipynb", lambda nb: json.dumps(nb, ensure_ascii=False).encode("utf-16")),
    "crlf": ("ps1.ipynb", crlf),
}


@pytest.fixture(scope="module")
def room(new_classroom):
    room = new_classroom()
    whole = room.solved()
    for student, damage in HARMLESS.items():
        damage(notebook := copy.deepcopy(whole))
        room.submit(student, notebook)
    for student, (name, save) in SAVED_AS.items():
        room.submit(student, save(whole), name)

    room.submit("blank", filled_in(room.course, "ps1", {"student": "student = 'blank'"}))
    room.submit("truncated", json.dumps(whole).encode()[:5000])
    room.submit("empty", b"")
    room.submit("pdf", b"%PDF-1.7", "ps1.pdf")
    room.submit("pdf-renamed", b"%PDF-1.7")
    room.submit("other-assignment", room.solved("ps2"))
    strip_metadata(other := room.solved("ps3"))
    room.submit("other-assignment-stripped", other)
    room.submit("too-many-cells", whole | {"cells": whole["cells"] + [new_cell("1")] * 1000})
    room.submit("raise-left", room.solved(logit=STUB + "\n    return np.log(p / (1 - p))"))
    leaning = "def decide(z, threshold):\n    return z > logit(threshold)"
    room.submit("syntax-error", room.solved(logit="def logit(p)\n    return p", decide=leaning))
    for damage in DAMAGE:
        damage(notebook := room.solved(logit=WRONG_LOGIT))
        room.submit(f"wrong-{damage.__name__}", notebook)
    for student, place in (("prose-nearby", -2), ("prose-far", 3)):
        notebook = room.solved(headline="YOUR ANSWER HERE")
        notebook["cells"].insert(place, new_cell("The odds are multiplied.", "markdown"))
        room.submit(student, notebook)

    room.as_submitted = digest_of(room.root / "submitted")
    room.grade()
    return room


@pytest.fixture(scope="module")
def results(room):
    return room.results()


@pytest.mark.parametrize("student", [*HARMLESS, *SAVED_AS])
def test_right_answers_get_every_point_and_the_written_one_waits(results, student):
    assert lost(results[student]) == {}
    assert results[student]["score"] == PS1_AUTOMATIC
    assert results[student]["exercises"]["headline"]["needs_marking"]


@pytest.mark.parametrize("damage", DAMAGE)
def test_repair_is_recorded_and_does_not_mend_a_wrong_answer(results, damage):
    result = results[f"wrong-{damage.__name__}"]
    assert list(lost(result)) == ["logit"]
    assert "base" in result["exercises"]["logit"]["hint"]
    assert result["repairs"]


def test_an_undamaged_notebook_needs_no_repair(results):
    assert results["crlf"]["repairs"] == results["blank"]["repairs"] == []


def test_a_blank_notebook_is_not_attempted_and_needs_no_marker(results):
    assert results["blank"]["score"] == 0
    assert set(lost(results["blank"]).values()) == {"not-attempted", None}
    assert not results["blank"]["exercises"]["headline"]["needs_marking"]


@pytest.mark.parametrize(
    ("student", "status", "cause"),
    [
        ("truncated", "unreadable", "cut short"),
        ("empty", "unreadable", "is empty"),
        ("pdf-renamed", "unreadable", "a PDF"),
        ("pdf", "no-notebook", "ps1.pdf"),
        ("other-assignment", "wrong-assignment", "is not ps1"),
        ("other-assignment-stripped", "wrong-assignment", "is not ps1"),
        ("too-many-cells", "too-large", "1000 cells"),
    ],
)
def test_what_cannot_be_graded_has_a_cause_and_no_score(results, student, status, cause):
    assert (results[student]["status"], results[student]["score"]) == (status, None)
    assert cause in results[student]["cause"]


def test_an_answer_below_the_raise_is_told_to_delete_it(results):
    assert lost(results["raise-left"]) == {"logit": "leftover-raise"}
    assert "Delete the line" in results["raise-left"]["exercises"]["logit"]["hint"]


def test_a_syntax_error_is_named_and_costs_one_exercise(results):
    assert list(lost(results["syntax-error"])) == ["logit"]
    assert "SyntaxError" in results["syntax-error"]["exercises"]["logit"]["problem"]


@pytest.mark.parametrize("student", ["prose-nearby", "prose-far"])
def test_a_written_answer_in_a_new_cell_is_flagged(room, results, student):
    assert results[student]["exercises"]["headline"]["needs_marking"]
    assert any(repair["doubtful"] for repair in results[student]["repairs"])
    assert "The odds are multiplied." in [c.source for c in room.graded_notebook(student).cells]
    with room.course.gradebook() as gradebook:
        assert gradebook.find_submission_notebook("ps1", "ps1", student).flagged


def test_huge_output_is_cut(room):
    assert len(nbformat.writes(room.graded_notebook("huge_output"))) < 1_500_000


def test_the_graded_notebook_is_valid_and_has_its_figure(room):
    nbformat.validate(room.graded_notebook("everything"))
    nbformat.validate(notebook := room.graded_notebook("draws"))
    assert "image/png" in notebook.cells[-1].outputs[0].data


def test_submitted_is_never_changed(room):
    assert digest_of(room.root / "submitted") == room.as_submitted
