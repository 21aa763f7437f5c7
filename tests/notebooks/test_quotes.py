import contextlib
import io

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from autograde.course.verify import verify
from autograde.course.verify.quotes import misquotations, quoting_cells
from tests.notebooks.test_lessons import LESSONS, each

CODE = "birds, rate, gap = 29, 0.759, -0.19\nfor step in range(6): pass"
TEXT = "It rests on 29 birds, at a rate of 0.76."
PHRASE = "rests on {birds} birds, at a rate of {rate:.2f}"


def lesson(text=TEXT, phrases=PHRASE, code=CODE):
    cells, variables = [new_markdown_cell(text)], {}
    for count, source in enumerate([code, f'print(rf"""\n{phrases}\n""")'], start=1):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(source, variables)
        outputs = [new_output("stream", text=printed.getvalue())]
        cells.append(new_code_cell(source, execution_count=count, outputs=outputs))
    cells[-1].metadata.tags = ["reference", "quotes"]
    return new_notebook(cells=cells)


def faults(notebook):
    return "\n".join(misquotations(notebook))


@each(LESSONS)
def test_a_stock_lesson_quotes_what_it_computes(path):
    notebook = nbformat.read(path, as_version=4)
    assert quoting_cells(notebook), (
        "Before the last cell, add one tagged `reference` and `quotes`, as in lesson 1; see "
        "“The numbers in a lesson” in docs/writing-exercises.md."
    )
    assert all("reference" in cell.metadata.tags for cell in quoting_cells(notebook))
    if found := faults(notebook):
        pytest.fail(found, pytrace=False)


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (TEXT, PHRASE),
        ("It Rests on\n29  birds.", "rests on {birds} birds"),
        ("The line gives −0.19.", "line gives {gap}"),
        ("Six steps, and six steps more.", "{step + 1} steps"),
        ("Take 6 steps.", "Take 6 steps <- range(6)"),
        ("A 5% chance.", "5% chance <- given"),
        ("## 3. Softmax\n**Time.** 40 minutes.\n2. See [lessons 3 and 4](03_a.ipynb).", ""),
        (r"Class 2 has $1 - \beta_{2,1} x_2^2 H^{-1}$, in float32, for two or three.", ""),
    ],
)
def test_a_true_text_passes(text, phrases):
    assert faults(lesson(text, phrases)) == ""


@pytest.mark.parametrize(
    "wrong", ["0.77", "0.8", "0.761", "10.76", "-0.76", "0.76%", "0.76e3", "1", "0", "a lot"]
)
def test_a_number_cannot_change_in_the_text(wrong):
    assert faults(lesson(TEXT.replace("0.76", wrong)))


def test_a_number_cannot_change_in_the_code():
    found = faults(lesson(code=CODE.replace("29", "30")))
    assert "the cells give “rests on 30 birds, at a rate of 0.76”" in found
    found = faults(lesson("Take 29.", "Take 29 <- gap = 29", CODE.replace("29", "290")))
    assert "rests on `gap = 29`, which no cell holds" in found


@pytest.mark.parametrize(
    "added",
    ["29 more", "$e^{0.76}$", "Nine", "`(3,)`", r"$\tfrac14$", "$10^{-1}$", "the line 0.5", ".5"],
)
def test_a_new_number_needs_a_phrase_though_the_lesson_has_its_digits(added):
    assert "cell 1: nothing computes the" in faults(lesson(f"{TEXT} <details>{added}</details>"))


def test_a_figures_description_is_text():
    notebook = lesson()
    picture = {"data": {"image/png": ""}, "metadata": {"image/png": {"alt": "Four regions."}}}
    notebook.cells[1].outputs.append(new_output("display_data", **picture))
    assert "cell 2: nothing computes the Four in “Four regions.”" in faults(notebook)


def test_a_phrase_cannot_vouch_for_itself():
    assert "the 29 in" in faults(lesson(phrases=PHRASE.replace("{birds}", "29")))
    assert "could stand anywhere" in faults(lesson(phrases="{birds}\n{rate:.2f}"))


def test_old_outputs_vouch_for_nothing():
    notebook = lesson()
    notebook.cells[1].execution_count = 3
    assert "has not run since the cells above it" in faults(notebook)


def test_a_lesson_without_the_tag_is_not_checked():
    notebook = lesson("It rests on 30 birds.")
    notebook.cells[-1].metadata.tags = ["reference"]
    assert faults(notebook) == ""


def test_verify_checks_an_instructors_own_lesson(small):
    (small.root / "lessons").mkdir(exist_ok=True)
    nbformat.write(lesson(f"{TEXT} The other 117 are ignored."), small.root / "lessons/own.ipynb")
    (fault,) = verify(small.course, small.launcher)
    assert fault.where == "lessons/own.ipynb"
    assert "nothing computes the 117" in fault.cause
