"""The marking page, opened as a file with no network, and driven by keyboard."""

import base64
import csv
import io
import shutil

import pytest
from PIL import Image

from autograde.course.release import release
from autograde.simulate.notebooks import find
from tests.classroom import Classroom
from tests.small_course import small_course

pytestmark = pytest.mark.browser

HOSTILE = (
    "Hostile </script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
    "<div id='points' style='position: fixed; inset: 0'>cover</div>"
    " $\\href{javascript:window.ran = 1}{x}$ <!--"
)
PICTURED = (
    "The odds are $\\frac{p}{1-p}$:\n\n![](attachment:plot.png)\n\n$$" + "e^z + " * 30 + "1$$"
)


@pytest.fixture(scope="module")
def graded(new_classroom):
    room, picture = new_classroom(), io.BytesIO()
    Image.new("RGB", (900, 120), "teal").save(picture, "png")
    for number, text in enumerate((PICTURED, HOSTILE, "Odds.", "x" * 300), start=1):
        notebook = room.solved(headline=text)
        attached = {"plot.png": {"image/png": base64.b64encode(picture.getvalue()).decode()}}
        find(notebook, "headline")["attachments"] = attached
        room.submit(f"student-{number:03}", notebook)
    room.grade()
    return room


@pytest.fixture
def room(graded, tmp_path):
    return Classroom(shutil.copytree(graded.root, tmp_path / "course"), graded.launcher)


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 1280, "height": 720}, offline=True) as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context
        assert not errors


def pages(room, markers=1):
    room.mlcourse("mark", "ps1", "--markers", markers)
    return sorted((room.root / "marking/ps1").glob("*.html"))


def opened(context, path):
    page = context.new_page()
    page.goto(path.as_uri())
    return page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def saved(page, path):
    with page.expect_download() as download:
        press(page, "s")
    download.value.save_as(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def marks(room):
    return sorted(one["exercises"]["headline"]["points"] for one in room.results().values())


def test_four_keys_mark_an_answer_and_the_file_goes_into_the_gradebook(context, room):
    page, file = opened(context, *pages(room)), room.root / "marks.csv"
    assert "multiplies the odds of being male" in page.inner_text("aside")
    press(page, "1 2 3 Enter")
    press(page, "1 c")
    page.keyboard.type('=1+1, "so" <b>2</b> σ')
    press(page, "Enter 0 q Enter 1 2 p 2 , 5 c s o ArrowDown Enter")
    assert "All are marked" in page.inner_text("#status")
    rows = saved(page, file)
    assert [row["points"] for row in rows] == ["3", "1", "0", "2.5"]
    assert [row["comment"] for row in rows] == ["", *["'" + '=1+1, "so" <b>2</b> σ'] * 3]
    assert "4 applied" in room.mlcourse("mark", "ps1", "--from", file)
    assert marks(room) == [0, 1, 2.5, 3]

    press(page, "ArrowLeft q 2 3")  # the marker thinks again
    saved(page, room.root / "later.csv")
    for name in ("later.csv", "marks.csv"):
        assert "0 not applied" in room.mlcourse("mark", "ps1", "--from", name)
        assert marks(room) == [1, 2, 2.5, 3]


def test_two_people_on_one_page_are_two_markers(browser, context, room):
    (path,) = pages(room)
    with browser.new_context() as other:
        for one, keys, name in ((context, "1", "a.csv"), (other, "1 2", "b.csv")):
            page = opened(one, path)
            press(page, keys)
            saved(page, room.root / name)
    assert "markers disagree" in room.mlcourse("mark", "ps1", "--from", "a.csv", "b.csv")
    assert marks(room) == [0] * 4


def test_a_slip_of_the_finger_gives_no_mark(context, room):
    page = opened(context, *pages(room))
    press(page, "Enter 1 1 Enter p 4 Enter")
    assert "from 0 to 3" in page.inner_text("#status")
    assert page.inner_text("#place").startswith("Answer 3 of 4")
    assert page.inner_text("#count") == "0 of 4 marked"
    page.click("#rubric button")
    press(page, "Enter")  # which goes on, and does not press that button again
    assert [row["points"] for row in saved(page, room.root / "marks.csv")] == ["1"]


def test_work_outlasts_a_closed_tab_and_a_new_page_but_not_a_changed_answer(context, room):
    first, second = (opened(context, path) for path in pages(room, 2))
    press(first, "a Enter 2 c x")
    assert second.inner_text("#count") == "0 of 2 marked"
    press(second, "0 Enter 0")
    first.close()
    again = opened(context, pages(room, 2)[0])
    assert [again.input_value(id) for id in ("#points", "#comment")] == ["1", "x"]

    room.submit("student-003", room.solved(headline="Other words."))
    room.grade()
    page = opened(context, *pages(room))
    assert page.inner_text("#count").startswith("3 of 4 marked")
    press(page, "n")
    assert page.inner_text("#answer").strip() == "Other words."


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(context, room):
    context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page = opened(context, *pages(room))
    press(page, "1 Enter")
    assert page.is_visible("#no-storage")
    assert len(saved(page, room.root / "marks.csv")) == 1


def test_without_a_rubric_the_digits_are_the_points(context, room, tmp_path, launcher):
    press(opened(context, *pages(room)), "a Enter a Enter a Enter a")  # another course's ps1
    own = small_course(tmp_path / "own", launcher)
    release(own.course, "ps1")
    own.submit("student-003", own.solved(headline="Odds."))
    own.grade()
    page = opened(context, *pages(own))
    assert page.inner_text("#count") == "0 of 1 marked"
    press(page, "1 . 5 Enter")
    saved(page, own.root / "marks.csv")
    own.mlcourse("mark", "ps1", "--from", "marks.csv")
    assert marks(own) == [1.5]


@pytest.mark.parametrize("width", [375, 1280])
def test_every_answer_is_shown_whole_and_harmless(context, room, width):
    page, seen = opened(context, *pages(room)), []
    page.set_viewport_size({"width": width, "height": 720})
    for _ in range(4):
        seen.append(text := page.inner_text("#answer"))
        if "The odds" in text:
            assert page.locator("#answer mfrac").bounding_box()["height"] > 16
            page.wait_for_function("() => document.querySelector('#answer img').naturalWidth > 0")
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.locator("#points").count() == 1
        assert "student-00" not in page.content()
        page.click("#next")
    assert all(any(start in text for text in seen) for start in ("The odds", "Hostile", "xxx"))
    assert page.evaluate("window.ran") is None
