import re
import shutil
from functools import partial

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from autograde.course.handout import write_handout
from tests.classroom import PROGRAMS, REPOSITORY
from tests.server import TOKEN, serving

pytestmark = pytest.mark.browser

NOTEBOOKS = [
    *(f"lessons/{path.name}" for path in sorted(REPOSITORY.glob("course/lessons/*.ipynb"))),
    *(f"assignments/ps{number}/ps{number}.ipynb" for number in range(1, 6)),
]
# MathJax draws an unknown command in red, and wraps any other fault in <mjx-merror>.
FAULTY_MATHS = 'mjx-merror, mjx-container [style*="color: red"]'
LAPTOP_CELL = 820  # pixels across a cell, with the file browser open
# Inline maths may wrap, and then it has a box on each line.
LINE_WIDTHS = "all => all.flatMap(maths => [...maths.getClientRects()].map(box => box.width))"
PROSE = """() => [...document.querySelectorAll(".jp-RenderedMarkdown")].map(element => {
    const copy = element.cloneNode(true);
    copy.querySelectorAll("mjx-container, code").forEach(part => part.remove());
    return copy.textContent;
}).join("\\n")"""
# The map on the left, and the bars on the right, as the browser has decoded them.
HALVES = """async image => {
    await image.decode();
    const split = Math.round(0.55 * image.naturalWidth);
    return [0, split].map(left => {
        const canvas = document.createElement("canvas");
        Object.assign(canvas, {width: split, height: image.naturalHeight});
        canvas.getContext("2d").drawImage(image, -left, 0);
        return canvas.toDataURL();
    });
}"""
REASONS = [
    "divide by e^z",
    "top & bottom",
    "50% of z_0 | {a",
    "<b>$5</b> or *$6*",
    r"a \ b ~ `c` #1",
]
STEPS = "\n".join(f"= z  # {reason}" for reason in REASONS)
TYPED = f'from coursekit import derive\nderive(r"""z\n{STEPS}""")'
DERIVATIONS = ".jp-OutputArea-output.jp-RenderedMarkdown"


@pytest.fixture(scope="module")
def lab(new_classroom, tmp_path_factory):
    course = new_classroom().course
    write_handout(course, handout := tmp_path_factory.mktemp("handout"), course.assignments())
    cells = [nbformat.v4.new_code_cell(TYPED)]
    notebook = nbformat.read(handout / NOTEBOOKS[0], as_version=4)
    notebook.cells = [notebook.cells[0], *cells]
    nbformat.write(notebook, handout / "typed.ipynb")
    shutil.copy(handout / NOTEBOOKS[0], handout / "saved.ipynb")
    with serving([PROGRAMS / "jupyter-lab"], handout, tmp_path_factory.mktemp("home")) as address:
        yield address


def open_notebook(page, lab, name):
    page.goto(f"{lab}/lab/tree/{name}?token={TOKEN}&reset")
    page.locator(".jp-Notebook h1").wait_for()
    page.get_by_text(re.compile(r"\| Idle")).wait_for()


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_all_maths_is_rendered(page, lab, name):
    open_notebook(page, lab, name)
    page.wait_for_function(f"!/[$\\\\]/.test(({PROSE})())", timeout=30_000)
    assert page.locator("mjx-container").count() > 0
    assert page.locator(FAULTY_MATHS).all_text_contents() == []
    widths = page.locator("mjx-math").evaluate_all(LINE_WIDTHS)
    assert 0 < max(widths) <= LAPTOP_CELL


def test_a_slider_moves_the_map_and_shifting_or_pinning_does_not(page, lab):
    open_notebook(page, lab, NOTEBOOKS[4])
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    assert page.locator(".jp-mod-error, [data-mime-type$='stderr']").count() == 0
    figure = page.locator(".jp-OutputArea-output", has=page.locator(".shift"))
    picture = figure.locator("img")

    def numbers(control):
        readouts = figure.locator(f"{control} .widget-readout").all_text_contents()
        return np.array([float(text.replace("\N{MINUS SIGN}", "-")) for text in readouts])

    def after(action):
        """The map, the bars and the table once they rest: a late message can undo a good frame."""
        frame = picture.get_attribute("src")
        action()
        expect(picture).not_to_have_attribute("src", frame, timeout=30_000)
        while frame != (frame := picture.get_attribute("src")):
            page.wait_for_timeout(3000)
        return *picture.evaluate(HALVES), numbers(".parameter").reshape(4, 3)

    def drag(control, to):
        figure.locator(f"{control} .noUi-handle").first.hover()
        track = figure.locator(f"{control} .noUi-base").first.bounding_box()
        page.mouse.down()
        page.mouse.move(track["x"] + to * track["width"], track["y"], steps=12)
        page.mouse.up()

    first_map, _ = picture.evaluate(HALVES)
    moved_map, moved_bars, table = after(lambda: drag(".parameter", to=0.9))
    assert moved_map != first_map

    # The first shift takes an intercept past the end of its slider.
    for position in (0.9, 0.1):
        shifted_map, shifted_bars, shifted = after(partial(drag, ".shift", to=position))
        assert shifted == pytest.approx(table + numbers(".shift") * [1, 0, 0])
        assert shifted_map == moved_map
        assert shifted_bars != moved_bars  # the scores did change

    pinned_map, _, pinned = after(figure.get_by_role("button", name="class 3").click)
    assert pinned == pytest.approx(table - table[3])
    assert pinned_map == moved_map


def run_all(page):
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if name.startswith("lessons/")])
def test_no_derivation_is_cut_off_at_1024_pixels(page, lab, name):
    page.set_viewport_size({"width": 1024, "height": 768})
    open_notebook(page, lab, name)
    page.wait_for_function(f"!/[$\\\\]/.test(({PROSE})())", timeout=30_000)
    sizes = page.locator(DERIVATIONS).evaluate_all(
        "all => all.map(box => [box.scrollWidth, box.clientWidth])"
    )
    assert sizes
    assert all(needed <= room < 600 for needed, room in sizes), sizes


def test_a_typed_reason_is_shown_as_text(page, lab):
    open_notebook(page, lab, "typed.ipynb")
    run_all(page)
    expect(page.locator(f"{DERIVATIONS} td mjx-container")).to_have_count(6, timeout=30_000)
    assert page.locator(f"{DERIVATIONS} td:last-child").all_text_contents() == ["", *REASONS]


def test_a_saved_lesson_shows_its_picture_when_it_is_reopened(page, lab):
    open_notebook(page, lab, "saved.ipynb")
    run_all(page)
    expect(page.locator("img.widget-image")).to_be_visible(timeout=30_000)
    expect(page.locator(".coursekit-still")).to_be_hidden()
    page.evaluate("jupyterapp.commands.execute('docmanager:save')")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    open_notebook(page, lab, "saved.ipynb")
    error = page.get_by_text("model not found")
    expect(error).to_be_attached(timeout=30_000)
    expect(error).to_be_hidden()
    expect(page.locator(".coursekit-still img")).to_be_visible()
