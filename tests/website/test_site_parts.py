"""The site's parts that need no kernel and no Sphinx. tests/browser builds whole sites."""

import json
import sys

import ipywidgets as widgets
import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from autograde.errors import UserError
from autograde.site.folder import RECORD, publish
from autograde.site.formulas import formula_in
from autograde.site.frames import slider_stops
from autograde.site.lesson_page import lesson_page, markdown_of, split_plotting
from autograde.site.links import mend_links
from autograde.site.running import Lesson, suggested_values
from coursekit import derive
from coursekit.figures.display import slider
from tests.small_course import small_course


@pytest.mark.parametrize(
    ("control", "most", "suggested", "stops"),
    [
        (slider("", 12, 1, 40, 1), 12, [2, 0.5, 99], [1, 2, 5, 10, 12, 15, 20, 25, 30, 35, 40]),
        (slider("", 0.3, 0.02, 0.98, 0.01), 4, [], [0.02, 0.25, 0.3, 0.5, 0.75, 0.98]),
        (slider("", 0, -0.3, 0.3), 12, [], [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]),
        (widgets.IntSlider(3, min=1, max=9, step=2), 12, [4], [1, 3, 5, 7, 9]),
    ],
)
def test_a_slider_stops_at_round_numbers_that_it_can_reach(control, most, suggested, stops):
    found = slider_stops(control, most, suggested)
    assert found == stops
    assert {type(stop) for stop in found} == {type(control.value)}


def test_the_values_that_a_lesson_suggests_are_found():
    cell = new_markdown_cell("Lesson 3 has 4 rates. Try 2, −0.5 for $x_1$, and then 35. Not 7.")
    assert suggested_values(new_notebook(cells=[cell])) == [2, -0.5, 35]


@pytest.mark.parametrize(
    ("shown", "folded"),
    [
        ("", "figures.curve(z)"),
        ("def f(z):\n    return z\nprint(f(1))", "figures.curve(\n    f,\n)"),
        ("%matplotlib inline\nimport matplotlib.pyplot as plt", "_, a = plt.subplots()\na.plot(z)"),
        ("z = 1", "my_picture(z)"),
    ],
)
def test_only_the_drawing_is_folded(shown, folded):
    assert split_plotting(f"{shown}\n{folded}".strip()) == (shown, folded)


def test_what_a_prediction_prints_is_folded_and_stays_text(tmp_path):
    def printing(text):
        return new_code_cell("print(x)", outputs=[new_output("stream", text=text)])

    question = new_markdown_cell("**Predict, then run.** What is x?")
    lesson = Lesson("own", [question, printing("<b>\n```"), printing("later")])
    text = markdown_of(lesson_page(lesson, tmp_path))
    before, folded, after = text.replace("</details>", "<details").split("<details")
    assert before.startswith("# own")
    assert "print(x)" in before
    assert '````{raw} html\n<pre class="printed">&lt;b&gt;\n```</pre>\n````' in folded
    assert "later" in after


def formula(markdown):
    output = nbformat.from_dict({"data": {"text/markdown": markdown}})
    return formula_in(output, "Heading", "anchor")


def test_a_formula_joins_a_derivations_ends_and_keeps_its_conditions():
    chain = derive(
        "a > 0\n\nlog(a^2)\n= log(a * a)  # one | two\n= 2 log(a) # sum"
    )._repr_markdown_()
    first, last = formula(chain).claim.split("$ $")
    assert "{a}^{2}" in first
    assert last.startswith(r"\displaystyle = 2")
    assert formula(chain).givens == r"$a \gt 0$"
    assert formula(chain.partition("✓")[0]) is None


def test_equations_are_joined_by_an_arrow():
    claim = formula(
        derive("y = 2 x\ny + y = 4 x # twice\ny / 2 = x # half")._repr_markdown_()
    ).claim
    assert claim.count("=") == 2
    assert r"\implies" in claim
    assert "4" not in claim


@pytest.mark.parametrize(
    ("written", "leads_to", "warns"),
    [
        ("my%20own.ipynb#Two-classes", "my%20own.html#two-classes", False),
        ("#A-Heading", "#a-heading", False),
        ("../assignments/ps1/ps1.ipynb", "../assignments.html#assignment-ps1", False),
        ("https://example.org/a.ipynb", "https://example.org/a.ipynb", False),
        ("../assignments/ps2/ps2.ipynb", None, False),
        ("gone.ipynb", None, True),
    ],
)
def test_a_link_leads_to_its_page_or_becomes_text(written, leads_to, warns):
    page = BeautifulSoup(f'<p><a href="{written}">words</a></p>', "html.parser")
    files = {"lessons/my own.html", "assignments.html", "downloads/assignments/ps1/ps1.ipynb"}
    assert bool(list(mend_links(page, "lessons/first", files))) == warns
    assert (page.a and page.a["href"]) == leads_to
    assert page.text == "words"


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(folder.name)
    return folder


def test_a_new_site_removes_only_what_the_last_one_wrote(tmp_path):
    out = write(tmp_path / "out", ".git/HEAD")
    publish(write(tmp_path / "old", "index.html", "frames/a/0.png", "lessons/1.html"), out)
    write(out, "CNAME", "lessons/slides.pdf")
    outside = write(tmp_path, "outside.txt") / "outside.txt"
    record = json.loads((out / RECORD).read_text())
    (out / RECORD).write_text(json.dumps(record | {"files": [*record["files"], "../outside.txt"]}))
    publish(write(tmp_path / "new", "index.html"), out)
    left = {path.relative_to(out).as_posix() for path in out.rglob("*")} - {RECORD}
    assert left == {".git", ".git/HEAD", "CNAME", "index.html", "lessons", "lessons/slides.pdf"}
    assert (out / "index.html").read_text() == "new"
    assert outside.exists()


def test_a_record_from_a_newer_release_is_refused(tmp_path):
    (tmp_path / RECORD).write_text('{"format": 2, "files": []}')
    with pytest.raises(UserError, match="newer mlcourse"):
        publish(tmp_path / "built", tmp_path)


@pytest.fixture
def room(tmp_path):
    return small_course(tmp_path / "course", launcher=None)


@pytest.mark.parametrize(
    ("out", "says"),
    [
        (".", "is not empty"),
        ("..", "is not empty"),
        ("nbgrader_config.py", "is not empty"),
        ("lessons/site", "inside the course's lessons/"),
    ],
)
def test_a_folder_that_is_not_the_sites_own_is_refused(room, out, says):
    before = room.files()
    assert says in room.mlcourse("site", out, fails=True)
    assert room.files() == before


def test_a_lesson_that_holds_a_model_answer_is_not_published(room):
    cell = new_code_cell("def cube(z):\n    return np.multiply(z, np.square(z))")
    nbformat.write(new_notebook(cells=[cell]), room.root / "lessons/01_cubes.ipynb")
    assert "holds the model answer to cube" in room.mlcourse("site", "out", fails=True)
    assert not (room.root / "out").exists()


def test_without_the_extra_it_says_what_to_install(room, monkeypatch):
    monkeypatch.setitem(sys.modules, "furo", None)
    assert 'pip install ".[site]"' in room.mlcourse("site", "out", fails=True)
