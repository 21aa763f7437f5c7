"""From two notebooks to one. Nothing touches a file."""

import copy
import json
import random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.utils import compute_checksum

from autograde.course.kit_cell import is_kit_cell, new_kit_cell
from autograde.updater.merge import merge
from autograde.updater.notebook import cell_digest, dump, fits_checksum, key, parse
from tests.classroom import graded_cell

STUB = "def cube(z):\n    raise NotImplementedError()"
ANSWER = "def cube(z):\n    return z**3  # é 🐧"
FIRST = {
    "setup": "import numpy",
    "cube-statement": "Write the cube.",
    "cube": STUB,
    "cube-test": "check('cube')",
    "why-statement": "Say why.",
    "why": "YOUR ANSWER HERE",
}
CORRECTED = FIRST | {"setup": "import numpy as np", "cube-statement": "Write z to the third."}


def released(texts):
    cells = []
    for name, source in texts.items():
        kind = "markdown" if name.startswith("why") or name.endswith("statement") else "code"
        points = 2 if name.endswith(("test", "why")) else None
        cell = graded_cell(source, name, points, name in ("cube", "third", "why"), kind)
        cell.id, cell.metadata.nbgrader.checksum = name, compute_checksum(cell)
        cells.append(cell)
    return new_notebook(cells=cells, metadata={"mlcourse": {"edition": str(texts)}})


def record(notebook):
    return {key(cell): cell_digest(cell) for cell in notebook.cells}


def merged(old, new, given=None):
    result = merge(parse(json.dumps(old).encode()), parse(json.dumps(new).encode()), given or {})
    written = json.loads(dump(result.notebook))
    ids = [cell["id"] for cell in written["cells"]]
    assert len(set(ids)) == len(ids)
    nbformat.validate(written)
    result.sources = [cell["source"] for cell in written["cells"]]
    return result


@pytest.fixture
def work():
    notebook = released(FIRST)
    notebook.cells[2].source, notebook.cells[5].source = ANSWER, "![](attachment:a.png)"
    notebook.cells[5].attachments = {"a.png": {"image/png": "AAAA"}}
    return notebook


EXPECTED = list((CORRECTED | {"cube": ANSWER, "why": "![](attachment:a.png)"}).values())


def test_a_cell_is_untouched_by_nbgraders_own_checksum(work):
    fits = [fits_checksum(cell, cell.metadata.nbgrader) for cell in work.cells]
    assert fits == [True, True, False, True, True, False]


def test_answers_and_added_cells_stay_and_the_rest_is_corrected(work):
    work.cells.insert(2, new_code_cell("POWER = 3"))
    work.cells.insert(0, new_markdown_cell("My notes"))
    work.cells[5].outputs = [nbformat.v4.new_output("stream", text="✓ cube: passed")]
    result = merged(work, new := released(CORRECTED))
    assert result.sources == ["My notes", *EXPECTED[:2], "POWER = 3", *EXPECTED[2:]]
    assert result.notebook["cells"][-1]["attachments"] == {"a.png": {"image/png": "AAAA"}}
    assert result.notebook["cells"][5]["outputs"] == []  # the old check's verdict
    assert result.notebook["metadata"] == new.metadata
    assert (result.restarted, result.withdrawn) == ([], [])


def test_a_new_starting_text_replaces_only_an_untouched_one(work):
    new = released(FIRST | {"cube": "def cube(z, axis):\n    raise NotImplementedError()"})
    assert not merged(released(FIRST), new).has_work
    result = merged(work, new)
    assert (result.sources[2], result.restarted) == (ANSWER, ["cube"])


def test_the_answer_to_a_renamed_exercise_stays_as_an_ordinary_cell(work):
    new = released({name.replace("cube", "third"): text for name, text in CORRECTED.items()})
    result = merged(work, new)
    assert result.sources == [EXPECTED[0], ANSWER, EXPECTED[1], STUB, *EXPECTED[3:]]
    assert result.notebook["cells"][1]["metadata"] == {}
    assert result.withdrawn == ["cube"]


def test_what_was_typed_into_a_given_cell_is_kept(work):
    work.cells[0].source += "\nimport math"
    work.cells[3].source += "\nprint(1)"
    theirs, *others = merged(work, released(CORRECTED)).sources
    assert theirs.endswith("corrected:\n\nimport numpy\nimport math")
    assert others == [*EXPECTED[:3], "check('cube')\nprint(1)", *EXPECTED[4:]]


def test_copies_of_an_answer_keep_their_order_and_a_spare_stub_goes(work):
    earlier = copy.deepcopy(work.cells[2]) | {"source": "def cube(z): pass"}
    work.cells[2:3] = [earlier, work.cells[2], released(FIRST).cells[2]]
    result = merged(work, released(CORRECTED))
    assert result.sources == [*EXPECTED[:2], "def cube(z): pass", *EXPECTED[2:]]
    assert result.notebook["cells"][3]["metadata"]["nbgrader"]["grade_id"] == "cube"


@pytest.mark.parametrize("ids", ["kept", "in the metadata", "lost"])
def test_cells_are_known_without_their_tags(work, ids):
    for cell in work.cells:
        cell.metadata = {"id": cell.id} if ids == "in the metadata" else {}
        if ids != "kept":
            del cell["id"]
    result = merged(work, new := released(CORRECTED), record(released(FIRST)))
    assert result.sources == EXPECTED
    assert list(map(key, result.notebook["cells"])) == list(map(key, new.cells))


def test_a_lesson_keeps_notes_and_edits_and_loses_what_was_withdrawn():
    def lesson(**texts):
        return new_notebook(cells=[new_code_cell(text, id=id) for id, text in texts.items()])

    first = lesson(a="1", b="2", c="3", d="4")
    theirs = lesson(a="1", b="22", c="3", mine="note", d="4")
    result = merged(theirs, lesson(a="one", b="2", d="4", e="5"), record(first))
    assert result.sources == ["one", "22", "note", "4", "5"]
    assert list(map(key, result.notebook["cells"])) == ["a", "b", "mine", "d", "e"]


def test_a_standalone_notebook_stops_using_the_checks_that_it_carried(work):
    work.cells.insert(0, new_kit_cell({"coursekit/__init__.py": b"raise SystemExit"}, {}))
    kit, *others = merged(work, released(CORRECTED)).sources
    assert others == EXPECTED
    assert '_unpack_coursekit("' not in kit
    assert is_kit_cell(kit, None, {})
    exec(kit, {})


@pytest.mark.parametrize("seed", range(60))
def test_whatever_was_done_nothing_typed_is_lost_and_twice_is_once(seed):
    rng, notebook, typed = random.Random(seed), released(FIRST), []
    cells = notebook.cells
    for step in range(8):
        place, words = rng.randrange(len(cells)), f"typed_{step}"
        match rng.choice(["add", "edit", "copy", "move", "untag", "delete"]):
            case "add":
                cells.insert(place, rng.choice([new_code_cell, new_markdown_cell])(words))
                typed.append(words)
            case "edit":
                cells[place].source += f"\n{words}"
                typed.append(words)
            case "copy":
                cells.insert(rng.randrange(len(cells)), copy.deepcopy(cells[place]))
            case "move":
                cells.insert(rng.randrange(len(cells)), cells.pop(place))
            case "untag":
                cells[place].metadata = {}
            case "delete" if "typed" not in cells[place].source and len(cells) > 1:
                del cells[place]
    new = released({name: text for name, text in CORRECTED.items() if rng.random() < 0.9})
    once = merged(notebook, new, record(released(FIRST)))
    assert all(words in "\n".join(once.sources) for words in typed)
    tagged = [cell for cell in once.notebook["cells"] if "nbgrader" in cell["metadata"]]
    assert list(map(key, tagged)) == list(map(key, new.cells))
    assert merged(once.notebook, new, record(new)).sources == once.sources
