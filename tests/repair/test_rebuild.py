"""From cells to cells. Nothing is run."""

import copy
import itertools

import pytest

from autograde.grading.assignment import load_assignment
from autograde.grading.notebook_file import cells_of
from autograde.repair.rebuild import rebuild
from autograde.simulate.notebooks import DAMAGE, find, new_cell, simulated_notebook
from tests.damage import EDITS, STUB, WRONG_LOGIT, in_turn, place_of

RIGHT_LOGIT = "def logit(p):\n    return np.log(p) - np.log1p(-p)"


@pytest.fixture(scope="module")
def room(new_classroom):
    return new_classroom()


@pytest.fixture(scope="module")
def template(room):
    return load_assignment(room.course, "ps1").templates[0]


@pytest.fixture(scope="module")
def whole(room):
    return room.solved(logit=RIGHT_LOGIT)


@pytest.fixture
def notebook(whole):
    return copy.deepcopy(whole)


@pytest.fixture
def rebuilt(notebook, template):
    return lambda: rebuild(cells_of(notebook), template)


def named(work):
    """The repaired cells that are the template's, as their text by grade id."""
    cells = (cell for cell in work.repaired if cell.slot is not None)
    return {work.template.slots[cell.slot].grade_id: cell.source for cell in cells}


def code(cells):
    return "\n".join(cell.source for cell in cells if cell.is_live)


def flags(work):
    return [note.text for note in work.notes if note.doubtful]


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def insert(notebook, below, *cells):
    here = place_of(notebook, below) + 1
    notebook["cells"][here:here] = cells


PAIRS = {
    **{f"{a.__name__}-{b.__name__}": (a, b) for a, b in itertools.combinations(DAMAGE, 2)},
    **{f"{name}-{f.__name__}": (edit, f) for name, edit in EDITS.items() for f in DAMAGE},
}
del PAIRS["wrong_copy_then_right_then_stub-reverse_cells"]  # there the wrong copy is the last


@pytest.mark.parametrize("pair", PAIRS)
def test_damage_leaves_every_answer_and_test_in_its_place(notebook, template, rebuilt, pair):
    edit, damage = PAIRS[pair]
    expected = {slot.grade_id: slot.source for slot in template.slots}
    answers = [slot.grade_id for slot in template.slots if slot.is_answer]
    expected |= {name: find(notebook, name)["source"] for name in answers}
    edit(notebook)
    if pair.startswith(("helpers", "magics", "warnings")):  # these rewrite the answer
        expected["logit"] = find(notebook, "logit")["source"]
    damage(notebook)
    work = rebuilt()
    if pair == "reverse_cells-strip_metadata":  # nothing shows which text is the written answer
        assert "`headline` is blank, but a new cell may hold its answer." in flags(work)
        expected["headline"] = "YOUR ANSWER HERE"
    assert list(named(work).items()) == list(expected.items())
    if pair.startswith("helpers"):
        for helper in ("log as ln", "def to_odds"):
            assert in_order(code(work.repaired), helper, 'check("logit"')
    if pair.startswith("wrong_copy"):
        assert code(work.repaired).rfind(WRONG_LOGIT) < code(work.repaired).find(RIGHT_LOGIT)


def test_rebuilding_changes_nothing_that_it_is_given(notebook, template):
    in_turn(EDITS["helpers_in_new_cells"], *DAMAGE)(notebook)
    cells = cells_of(notebook)
    before = repr(cells)
    first, second = (rebuild(cells, template) for _ in range(2))
    assert repr(cells) == before
    assert repr(first.repaired) == repr(second.repaired)


@pytest.mark.parametrize("assignment", ["ps1", "ps2", "ps3", "ps4", "ps5", "ps6"])
def test_an_undamaged_notebook_has_no_notes_and_needs_no_second_run(room, assignment):
    (template,) = load_assignment(room.course, assignment).templates
    for number in range(1, 6):
        notebook = simulated_notebook(room.course, assignment, number)
        for added in ([], ["import math", "print(np.pi)", "def mine(x):\n    return x"]):
            for place, source in enumerate(added):
                notebook["cells"].insert(7 * place, new_cell(source))
            work = rebuild(cells_of(notebook), template)
            assert (work.notes, work.as_written) == ((), None)


@pytest.mark.parametrize("kind", ["raw", "markdown"])
@pytest.mark.parametrize("offset", [0, 1, 9])
@pytest.mark.parametrize("keeps_metadata", [True, False])
def test_an_attempt_that_was_switched_off_stays_off(
    notebook, rebuilt, kind, offset, keeps_metadata
):
    here, live = place_of(notebook, "logit"), find(notebook, "logit")
    notebook["cells"].insert(here + offset, live | {"cell_type": kind, "source": WRONG_LOGIT})
    if not keeps_metadata:
        live.update(metadata={}, id="new")
    work = rebuilt()
    assert named(work)["logit"] == RIGHT_LOGIT
    assert WRONG_LOGIT not in code(work.repaired)
    assert flags(work) == []


@pytest.mark.parametrize("below", ["setup", "logit", "logit-test"])
@pytest.mark.parametrize("is_copy", [True, False])
def test_two_live_answers_that_differ_are_flagged(notebook, rebuilt, below, is_copy):
    other = find(notebook, "logit") if is_copy else new_cell("")
    insert(notebook, below, other | {"source": WRONG_LOGIT})
    assert flags(rebuilt()) == ["`logit` has several answers that differ, and all run."]


@pytest.mark.parametrize(
    "source", [RIGHT_LOGIT + "  # again", STUB, "odds_ratio = round(odds_ratio, 3)", "logit(0.5)"]
)
def test_what_is_no_second_answer_is_not_flagged(notebook, rebuilt, source):
    notebook["cells"].append(new_cell(source))
    assert flags(rebuilt()) == []


def test_a_line_typed_into_the_setup_cell_runs_after_its_imports(notebook, rebuilt):
    find(notebook, "setup")["source"] += "\nrng = np.random.default_rng(0)"
    assert in_order(code(rebuilt().repaired), "import numpy", "rng =", "def sigmoid")


def test_a_definition_above_the_setup_cell_is_moved_below_it(notebook, rebuilt):
    notebook["cells"].insert(0, new_cell("ln = np.log"))
    work = rebuilt()
    assert in_order(code(work.repaired), "import numpy", "ln =", "def sigmoid")
    assert [note.text for note in work.notes] == ["The cells were put back in order."]


def test_a_helper_in_a_later_answer_is_copied_up_with_what_it_needs(notebook, rebuilt):
    find(notebook, "logit")["source"] = "def logit(p):\n    return np.log(ratio(p))"
    find(notebook, "decide")["source"] += "\nONE = 1\ndef ratio(p):\n    return p / (ONE - p)"
    text = code(rebuilt().repaired)
    assert in_order(text, "ONE = 1", "def ratio", "def logit")
    assert text.count("def decide") == 1


@pytest.mark.parametrize("host", ["setup", "sigmoid", "sigmoid-test", "logit-test", "decide"])
def test_an_answer_in_another_cell_is_not_hidden_by_its_stub(notebook, rebuilt, host):
    find(notebook, "logit")["source"] = STUB
    find(notebook, host)["source"] += f"\n{RIGHT_LOGIT}"
    text = code(rebuilt().repaired)
    assert in_order(text, RIGHT_LOGIT, 'check("logit"')
    assert STUB not in text


@pytest.mark.parametrize("where", ["own cell", "new cell", "statement"])
def test_code_in_a_fence_under_a_sentence_is_the_answer(notebook, rebuilt, where):
    text = f"Here it is:\n\n```python\n{RIGHT_LOGIT}\n```\nThat took a while."
    find(notebook, "logit")["source"] = STUB
    if where == "own cell":
        find(notebook, "logit").update(cell_type="markdown", source=text)
    elif where == "new cell":
        insert(notebook, "logit", new_cell(text, "markdown"))
    else:
        find(notebook, "logit-statement")["source"] += f"\n\n{text}"
    assert named(rebuilt())["logit"] == RIGHT_LOGIT


def test_as_written_keeps_the_text_and_order_and_checks_where_asked(notebook, template, rebuilt):
    merged = f'{RIGHT_LOGIT}\ncheck("logit")\nlogit = None'
    notebook["cells"] = [new_cell(merged), find(notebook, "setup"), new_cell("x = 1", "raw")]
    cells = rebuilt().as_written
    assert code(c for c in cells if c.slot is None) == f"{merged}\n{notebook['cells'][1]['source']}"
    assert template.slots[cells[1].slot].grade_id == "logit-test"
    assert (cells[2].source, cells[2].continues) == ("logit = None", True)
    assert [c.slot for c in cells[4:]] == [i for i, s in enumerate(template.slots) if s.check]
