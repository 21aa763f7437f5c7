"""The site's parts that need no kernel and no Sphinx. tests/browser builds whole sites."""

import itertools
import json
import re
import sys

import ipywidgets as widgets
import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from autograde.errors import UserError
from autograde.site.folder import RECORD, publish
from autograde.site.formulas import formula_in, formula_tags
from autograde.site.frames import CONTROLS, slider_stops
from autograde.site.lesson_page import formula_sheet, lesson_page, markdown_of, split_plotting
from autograde.site.links import mend_links
from autograde.site.running import Lesson, suggested_values
from autograde.site.wrapping import clauses
from coursekit import derive
from coursekit.figures.display import slider
from tests.classroom import REPOSITORY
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


@pytest.mark.parametrize("has_controls", [False, True])
def test_a_predictions_figure_is_folded_with_its_caption_and_announced(tmp_path, has_controls):
    controls = {"kind": "frames", "folder": "a/0", "controls": [], "in_turn": False}
    drawn = new_output("display_data", {"image/svg+xml": "<svg/>"})
    drawn.data.update({CONTROLS: controls} if has_controls else {})
    cell = new_code_cell("draw()", outputs=[drawn], metadata={"alt": "It rises."})
    page = lesson_page(Lesson("own", [new_markdown_cell("**Predict, then run.**"), cell]), tmp_path)
    before, _, folded = markdown_of(page).partition("<summary>Run it, to see the figure")
    assert "It rises." in folded
    assert "It rises." not in before


@pytest.mark.parametrize(
    ("latex", "parts"),
    [
        ("a=b+c", [["a", "{}=b", "{}+c"]]),
        (r"a=(b+c),\qquad d", [["a", r"{}=(b+c),\qquad{}"], [" d"]]),
        (r"\sum_{i=1}\left|a+b\right|x^+", [[r"\sum_{i=1}\left|a+b\right|x^+"]]),
        (r"a &= b \\ &= c", [[r"a &= b \\ &= c"]]),
    ],
)
def test_a_formula_wraps_only_outside_its_brackets(latex, parts):
    assert clauses(latex) == parts


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    """The stock lessons' cells and pages, from their stored outputs."""
    site, paths = tmp_path_factory.mktemp("stock"), REPOSITORY.glob("course/lessons/*.ipynb")
    lessons = [Lesson(path.stem, nbformat.read(path, 4).cells) for path in sorted(paths)]
    cells = [cell for lesson in lessons for cell in lesson.cells]
    return cells, [lesson_page(lesson, site) for lesson in lessons]


def test_the_stock_sheet_has_the_main_formulas_each_under_its_own_name(stock):
    cells, pages = stock
    formulas = [one for _, part in formula_sheet(pages) for one in part]
    claims = {
        one.heading: re.sub(r"\\displaystyle|<wbr>|{}|[$ ]", "", one.claim) for one in formulas
    }
    assert len(claims) == len(formulas) == sum(len(formula_tags(cell)) for cell in cells)
    assert claims["Softmax"].startswith(r"p_c=\frac{e^{z_c}}")
    assert claims["Cross-entropy"] == r"H(P,Q)=-\sum_{k}P(k)\logQ(k)"
    assert claims["Jacobian of softmax"].endswith(r"=p_i(\delta_{ij}-p_j)")
    assert claims["Gradient for a score"].endswith("=p_c-y_c")
    assert claims["When to decide 1"] == r"p>\frac{a}{a+b}"
    verified = {one.heading for one in formulas if one.is_verified}
    assert "Symmetry" in verified
    assert "Softmax" not in verified


def test_a_course_that_names_no_formula_gets_all_that_it_derives(tmp_path):
    table = derive("x + x\n= 2 x # twice")._repr_markdown_()
    cell = new_code_cell(
        "derive(x)", outputs=[new_output("display_data", {"text/markdown": table})]
    )
    page = lesson_page(Lesson("own", [new_markdown_cell("## Twice\n\n$$a$$"), cell]), tmp_path)
    assert [one.heading for _, part in formula_sheet([page]) for one in part] == ["Twice"]


def test_no_stock_prediction_has_its_answer_derived_in_the_open_code(stock):
    for question, cell in itertools.pairwise(stock[0]):
        assert not ("**Predict, then run.**" in question.source and "derive(" in cell.source)


def test_the_front_pages_opening_is_not_repeated_in_the_first_lesson(stock):
    first = stock[1][0]
    assert first.lead.startswith("A classifier looks")
    assert "A classifier looks" not in markdown_of(first)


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
    assert formula(chain).givens == r"with $a \gt 0$"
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
