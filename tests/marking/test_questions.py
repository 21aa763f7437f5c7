import pytest
from nbformat.v4 import new_markdown_cell
from traitlets.config import Config

from autograde.course.cells import graded_cells, read_notebook
from autograde.course.stock import STOCK
from autograde.gradebook.marks import Item
from autograde.marking.pages import shared_out
from autograde.marking.questions import question_in
from autograde.marking.rubric import read_rubric
from tests.classroom import graded_cell


def scheme(text):
    return f"=== BEGIN MARK SCHEME ===\n{text}\n=== END MARK SCHEME ==="


def questions(cells):
    written = [one for one in graded_cells("", cells) if one.by_hand]
    return {one: question_in(cells, one, Config()) for one in written}


@pytest.mark.parametrize("master", sorted(STOCK.glob("source/*/*.ipynb")), ids=lambda p: p.stem)
def test_each_stock_rubric_adds_up_to_its_questions_points(master):
    for graded, question in questions(read_notebook(master).cells).items():
        assert sum(item.points for item in question.rubric.items) == graded.max_points
        assert question.model
        assert not any("MARK SCHEME" in cell.source for cell in question.statement)


@pytest.mark.parametrize(
    ("line", "points"),
    [
        ("- 1 point: names the odds", 1),
        ("* **2 pts:** names the odds", 2),
        ("1. (0,5 marks) names the odds", 0.5),
        ("1.5 points - names the odds", 1.5),
        ("- names the odds (2 points)", 2),
        ("- names the odds: 1 mark", 1),
        ("- names the odds - 1 point", 1),
        ("- +1 names the odds", 1),
        ("- -0.5 points: names the odds", -0.5),
        ("- ½ point: names\n  the odds", 0.5),
    ],
)
def test_an_item_begins_or_ends_with_its_points(line, points):
    assert read_rubric(line).items == (Item(points, "names the odds"),)


def test_what_is_not_an_item_is_guidance():
    text = "Give at most 2 points if it is long.\n- 3 kg is a fair mass\n\nTotal: 3 points"
    assert read_rubric(text).items == ()
    assert read_rubric(text).guidance == text


def test_each_part_of_an_instructors_question_has_the_stem_and_its_own_rubric():
    task = graded_cell(f"## Plot it\n{scheme('- 1 point: axes')}", "c", kind="markdown")
    task.metadata.nbgrader |= {"task": True, "points": 1}
    code = "### BEGIN SOLUTION\nb = 1\n### END SOLUTION\n"
    cells = [
        new_markdown_cell("# Title"),
        new_markdown_cell("## Stem"),
        new_markdown_cell("Part a"),
        graded_cell("Model a", "a", 1, solution=True, kind="markdown"),
        new_markdown_cell(scheme("- 1 point: below")),
        new_markdown_cell("Part b"),
        graded_cell(code + scheme("# - 1 point: inside"), "b", 1, solution=True),
        task,
        graded_cell("Model d", "d", 1, solution=True, kind="markdown"),
    ]
    found = [
        [[cell.source.strip() for cell in part] for part in (one.statement, one.model)]
        + [item.text for item in one.rubric.items]
        for one in questions(cells).values()
    ]
    assert found == [
        [["## Stem", "Part a"], ["Model a"], "below"],
        [["## Stem", "Part a", "Part b"], ["b = 1"], "inside"],
        [["## Plot it"], [], "axes"],
        [["## Plot it"], ["Model d"]],
    ]


@pytest.mark.parametrize(("count", "sizes"), [(0, []), (2, [1, 1]), (10, [3, 3, 4])])
def test_three_markers_share_evenly_and_each_answer_goes_to_one(count, sizes):
    shares = shared_out(range(count), 3)
    assert list(map(len, shares)) == sizes
    assert [answer for share in shares for answer in share] == list(range(count))
