"""Feedback, the report and the pages that it leads to, as a browser lays them out."""

import base64
import io

import pytest
from PIL import Image

from autograde.simulate.notebooks import find, new_cell, simulated_notebook

pytestmark = pytest.mark.browser

WRITTEN = r"""The **odds** $\frac{p}{1-p}$ are multiplied by $e^w$:

$$\begin{aligned} \log\frac{p}{1-p} &= b + w x \\ &= z \end{aligned}$$

![A gradient](attachment:wide.png)"""
LONG_LINE = "def logit(p):\n    return np.log10(p / (1 - p))  # " + "a_long_name" * 20
LONG_ID = "a.student.with.a.very.long.address.indeed@a-long-department.example.org"
PAGES = ("feedback/s1/ps1/ps1.html", "reports/ps1.html", "reports/ps1/work/s1.html")
CUT_OFF = """[...document.querySelectorAll('html, pre, table, td, h1, h2, img, .note, .answer')]
    .filter(e => e.checkVisibility() && (
        e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > innerWidth + 1))
    .map(e => e.outerHTML.slice(0, 80))"""
MOST_LINES = """Math.max(...[...document.querySelectorAll('h1, h2, th')].map(
    e => e.getBoundingClientRect().height / parseFloat(getComputedStyle(e).lineHeight)))"""


@pytest.fixture(scope="module")
def room(new_classroom):
    room, picture = new_classroom(), io.BytesIO()
    Image.linear_gradient("L").resize((1400, 100)).save(picture, "png")
    attached = {"wide.png": {"image/png": base64.b64encode(picture.getvalue()).decode()}}
    notebook = room.solved(logit=LONG_LINE, headline="YOUR ANSWER HERE")
    place = notebook["cells"].index(find(notebook, "headline")) + 1
    notebook["cells"].insert(place, new_cell(WRITTEN, "markdown") | {"attachments": attached})
    room.submit("s1", notebook)
    room.submit("student-005", simulated_notebook(room.course, "ps1", 5))
    room.submit(LONG_ID, b"%PDF", "ps1.pdf")
    room.grade()
    room.mark("s1", 2, "Say what $e^w$ *is*.")
    room.mlcourse("feedback", "ps1")
    room.mlcourse("report", "ps1")
    return room


@pytest.fixture
def visit(browser, room):
    with browser.new_context(offline=True) as context:

        def visit(name, width=1280):
            page = context.new_page()
            page.set_viewport_size({"width": width, "height": 800})
            page.goto((room.root / name).as_uri())
            return page

        yield visit


@pytest.mark.parametrize("width", [375, 1280])
@pytest.mark.parametrize("name", PAGES)
def test_nothing_is_cut_off_or_squeezed(visit, name, width):
    page = visit(name, width)
    page.evaluate("document.querySelectorAll('details').forEach(e => e.open = true)")
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate(MOST_LINES) < 3.5


def test_maths_and_pictures_are_drawn_offline(visit):
    page = visit(PAGES[0], 375)
    above, below = (e.bounding_box() for e in page.locator(".answer mfrac > *").all()[:2])
    assert above["y"] + above["height"] <= below["y"]
    assert page.locator(".answer img").evaluate("e => e.naturalWidth") == 1400
    assert page.locator(".remark msup").is_visible()
    assert "$" not in page.inner_text("body")


def test_the_report_leads_to_a_submission_and_to_a_lesson(visit):
    page = visit("reports/ps1.html")
    page.get_by_role("link", name="s1", exact=True).first.click()
    assert "np.log10" in page.inner_text("#logit")
    page.get_by_role("link", name="Class report").click()
    page.get_by_role("link", name="lesson 2").first.click()
    assert "odds" in page.inner_text("h1").lower()
    assert page.locator("math").first.is_visible()
