"""Build a small course's site, serve it below a sub-path, and read it as a student would."""

import base64
import functools
import io
import re
import shutil
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import numpy as np
import pytest
from matplotlib.colors import to_rgba_array
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect

import mlcore
from autograde.files import digest_of
from coursekit.figures.style import CLASS_COLOURS
from tests.classroom import REPOSITORY, stored_by_version_1
from tests.small_course import small_course

pytestmark = pytest.mark.browser

TITLE = "Cubes <b>& *more*"
FOUR = "lessons/04_softmax_to_sigmoid"
OWN = "lessons/20 my own"
PAGES = ["index", "lessons/00_start_here", FOUR, OWN, "lessons/21_elsewhere"]
PAGES += ["assignments", "formulas", "search"]
# Each picture is one colour, which tells the values that it was drawn for.
SWATCH = """from coursekit.figures.display import Explorer, slider
from coursekit.figures.style import new_figure

def swatch(*names):
    figure = new_figure(1, 1)
    def update(red, green, blue=0):
        figure.set_facecolor((red / 255, green / 255, blue / 255))
    controls = {name: slider(f"{name} of {len(names)}", 50, 0, 200, 50) for name in names}
    return Explorer(figure, f"A swatch of {len(names)} colours.", update, controls)"""
OWN_TEXT = r"""Cubes of a quokka: $\sqrt{x^3}$, and $\nosuchcommand$.

![A map](https://example.org/map.png) ![A dot](dot.png) ![Pasted](attachment:pasted.png)

See [ps1](../source/ps1/ps1.ipynb), [ps2](../source/ps2/ps2.ipynb) and
[two classes](04_softmax_to_sigmoid.ipynb#Two-classes).

$$s = a + b + c + d + e + f + g + h + i + j + k + l + m + n$$

$$\frac{a + b + c + d + e + f + g + h + i + j + k + l + m + n}{2}$$"""


def write_lesson(room, name, *cells):
    nbformat.write(new_notebook(cells=list(cells)), room.root / f"{name}.ipynb")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """Two stock lessons, one that was never run, and one that cannot run. ps2 is not released."""
    room = small_course(tmp_path_factory.mktemp("site") / "course", launcher=None)
    room.configure(f"c.Course.title = {TITLE!r}")
    for name in PAGES[1:3]:
        shutil.copy(REPOSITORY / f"course/{name}.ipynb", room.root / "lessons")
    Image.new("RGB", (9, 9), "red").save(room.root / "lessons/dot.png")
    dot = {"image/png": base64.b64encode((room.root / "lessons/dot.png").read_bytes()).decode()}
    write_lesson(
        room,
        OWN,
        new_markdown_cell(OWN_TEXT, attachments={"pasted.png": dot}),
        *map(new_code_cell, [SWATCH, 'swatch("red", "green")', 'swatch("red", "green", "blue")']),
    )
    stored = new_output("display_data", dot, metadata={"image/png": {"alt": "A stored dot."}})
    write_lesson(
        room,
        "lessons/21_elsewhere",
        new_markdown_cell("# 21. Elsewhere\n\n**Predict, then run.** What is drawn?"),
        new_code_cell("import absent_library\nabsent_library.draw()", outputs=[stored]),
    )
    room.mlcourse("release")
    (room.root / "source/ps2").mkdir()
    shutil.copy(room.root / "source/ps1/ps1.ipynb", room.root / "source/ps2/ps2.ipynb")
    room.site = room.root.parent / "www/some/path"
    room.said = " ".join(room.mlcourse("site", room.site).split())
    return room


@pytest.fixture(scope="module")
def address(room):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Quiet, directory=room.site.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/some/path/"
        server.shutdown()


@pytest.fixture
def visit(page, address):
    """Opens a page. The test fails if it asks for anything outside the site, or has an error."""
    faults = []
    expect.set_options(timeout=30_000)
    page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
    page.on("response", lambda response: response.status < 400 or faults.append(response.url))
    page.on("console", lambda message: message.type != "error" or faults.append(message.text))
    page.on("pageerror", faults.append)
    yield lambda name: page.goto(f"{address}{name}.html")
    assert faults == []


LOAD_ALL = """async () => {
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
  for (const image of document.images) await Object.assign(image, { loading: "eager" }).decode();
  await document.fonts.ready;
  return performance.getEntries().filter((entry) => entry.decodedBodySize)
    .map((entry) => [entry.name, entry.decodedBodySize]);
}"""


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_light_fits_a_phone_and_describes_its_figures(page, visit, address, name):
    page.set_viewport_size({"width": 375, "height": 700})
    visit(name)
    loaded = dict(page.evaluate(LOAD_ALL))
    assert 50_000 < sum(loaded.values()) < 1_000_000
    assert not [url for url in loaded if "/frames/" in url]
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.evaluate("[...document.images].every((image) => image.alt)")
    assert "$" not in "".join(page.locator("article p").all_text_contents())
    links = page.evaluate("[...document.querySelectorAll('article a[href]')].map((a) => a.href)")
    for link in {link.partition("#")[0] for link in links if link.startswith("http://127")}:
        assert link.startswith(address)
        assert page.request.head(link).ok, link


def test_the_build_warns_of_what_it_could_not_show(room):
    assert "21_elsewhere.ipynb shows its stored outputs, with no controls (No module" in room.said
    assert r"lessons/20 my own: the maths \nosuchcommand is shown as it was typed" in room.said
    assert "https://example.org/map.png is on another site" in room.said


def test_an_instructors_own_lesson_has_its_maths_pictures_and_links(page, visit):
    visit("index")
    assert page.locator("h1").inner_text().startswith(TITLE)
    assert page.locator(".sidebar-brand").inner_text() == page.title() == TITLE
    page.locator(".card", has_text="20 my own").click()
    expect(page.locator("msqrt")).to_be_visible()
    assert page.evaluate("""document.fonts.load('1em "Course Maths"').then((f) => f.length)""")
    expect(page.get_by_alt_text("A dot")).to_be_visible()
    expect(page.get_by_alt_text("Pasted")).to_be_visible()
    assert page.get_by_role("link", name="ps2").count() == 0
    page.get_by_role("link", name="two classes").click()
    expect(page.locator(":target > h2")).to_contain_text("Two classes")


def test_plotting_calls_and_answers_are_folded(page, visit):
    visit(FOUR)
    assert "figures.FourClasses" in page.locator("article").text_content()
    assert "figures." not in page.locator("article").inner_text()
    visit("lessons/00_start_here")
    printed, answer = page.get_by_text("[0.85 0.65 1.75]"), page.get_by_text("Only the second")
    for hidden, summary in [(printed, "Run it"), (answer, "Answer")]:
        expect(hidden).to_be_hidden()
        page.locator("summary", has_text=summary).first.press("Enter")
        expect(hidden).to_be_visible()
    visit("lessons/21_elsewhere")
    expect(page.get_by_alt_text("A stored dot.")).to_be_hidden()
    page.get_by_text("Run it").click()
    expect(page.get_by_alt_text("A stored dot.")).to_be_visible()


def test_only_released_work_is_offered_and_no_answer(room, page, visit, tmp_path):
    visit(OWN)
    page.get_by_role("link", name="ps1").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download ps1.ipynb").click()
    room.mlcourse("handout", tmp_path / "alone", "--standalone")
    alone = nbformat.read(tmp_path / "alone/assignments/ps1/ps1.ipynb", as_version=4)
    assert nbformat.read(download.value.path(), as_version=4).cells == alone.cells
    files = {str(path): path.read_bytes() for path in room.site.rglob("*") if path.is_file()}
    with zipfile.ZipFile(room.site / "downloads/course.zip") as archive:
        files |= {name: archive.read(name) for name in archive.namelist()}
    assert "assignments/ps1/ps1.checks.json" in files
    assert not [name for name in files if "ps2" in name]
    for secret in (b"np.square(z)", b"Because it grows", b"import mlcore", b"HIDDEN TESTS"):
        assert not [name for name, data in files.items() if secret in data]


def test_a_phone_can_be_searched_by_keyboard(page, visit):
    page.set_viewport_size({"width": 375, "height": 700})
    visit("index")
    for key in ("Tab", "Tab", "Enter"):  # past "Skip to content", to the menu
        page.keyboard.press(key)
    expect(page.locator(".sidebar-brand")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.type("quokka\n")
    expect(page.locator("#search-results li")).to_contain_text(["Cubes of a quokka"])
    page.get_by_role("main").get_by_role("link", name="20 my own").press("Enter")
    expect(page.locator("h1")).to_contain_text("20 my own")


def test_the_search_page_has_its_own_box_on_a_phone(page, visit):
    page.set_viewport_size({"width": 375, "height": 700})
    visit("search")
    page.get_by_label("Words to find").fill("quokka")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results li")).to_contain_text(["Cubes of a quokka"])


def test_what_is_too_wide_wraps_or_says_that_it_scrolls(page, visit):
    visit(OWN)
    long_sum, long_fraction = page.locator("div.maths").all()
    expect(page.locator("div.maths.scrolls")).to_have_count(0)
    page.set_viewport_size({"width": 375, "height": 700})
    expect(long_fraction).to_have_class("maths scrolls")
    assert "Scroll" in long_fraction.evaluate("(box) => getComputedStyle(box, '::before').content")
    assert long_sum.evaluate("(box) => box.scrollWidth === box.clientWidth")


def test_the_formula_sheet_leads_to_each_named_formula(room, page, visit):
    named = (room.root / f"{FOUR}.ipynb").read_text().count('"formula: ')
    visit("formulas")
    formulas = page.locator(f'.formula:has(a[href^="{FOUR}"])')
    assert formulas.count() == named > 1
    claim = formulas.first.locator("p").nth(1).text_content()
    assert "".join(claim.split()) == "p1=σ(z1−z0)"
    formulas.first.locator("a").click()
    expect(page.locator(":target")).to_contain_text("softmax with two classes")


def test_the_colours_follow_the_readers_setting(page, visit):
    def ground(scheme):
        page.emulate_media(color_scheme=scheme)
        return np.median(Image.open(io.BytesIO(page.screenshot())).convert("L"))

    visit("formulas")
    assert ground("light") > 230
    assert ground("dark") < 40
    visit(FOUR)
    expect(page.locator(".highlight .nn").first).to_have_css("text-decoration-line", "none")


COLOUR = """([image, wanted]) => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  canvas.drawImage(image, 0, 0);
  return canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join() === wanted.join();
}"""


def test_sliders_show_the_frame_that_the_figures_code_draws(page, visit):
    def press(label, key, colour):
        page.get_by_label(label).press(key)
        picture = page.get_by_alt_text(f"A swatch of {label[-1]} colours.").element_handle()
        page.wait_for_function(COLOUR, arg=[picture, colour])

    visit(OWN)
    press("red of 2", "End", [200, 50, 0])
    press("green of 2", "ArrowRight", [200, 100, 0])
    expect(page.get_by_label("green of 2")).to_have_attribute("aria-valuetext", "100")
    press("red of 3", "Home", [0, 50, 50])
    press("blue of 3", "End", [50, 50, 200])  # of three, one moves at a time
    expect(page.get_by_label("red of 3")).to_have_attribute("aria-valuetext", "50")


def test_a_tick_and_a_choice_change_the_picture(page, visit):
    visit("lessons/00_start_here")
    picture = page.locator("[data-frames] img")
    page.get_by_label("keepdims", exact=True).uncheck()
    expect(picture).to_have_attribute("src", re.compile(r"/1-0\.png$"))
    page.locator("[data-frames] select").select_option("0")
    expect(picture).to_have_attribute("src", re.compile(r"/0-0\.png$"))


def numbers(page, selector):
    texts = page.locator(f".four-classes {selector} .value").all_text_contents()
    return np.array([float(text.replace("−", "-")) for text in texts])


def map_pixels(page):
    url = page.locator(".plane canvas").evaluate("(canvas) => canvas.toDataURL()")
    image = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
    return np.array(image.convert("RGB"), dtype=float)


def assert_shows(page, beta):
    """The table, the bars, every pixel and every corner are those that `mlcore` gives."""
    np.testing.assert_allclose(numbers(page, ".parameters"), beta.ravel(), atol=1e-9)
    z = beta @ [1, 1, 0.5]
    np.testing.assert_allclose(numbers(page, ".score"), z, atol=0.00501)
    np.testing.assert_allclose(numbers(page, ".probability"), mlcore.softmax(z), atol=0.000501)

    pixels = map_pixels(page)
    centres = 6 * (np.arange(len(pixels)) + 0.5) / len(pixels) - 3
    x1, x2 = np.meshgrid(centres, centres[::-1])
    p = mlcore.softmax(np.stack([np.ones_like(x1), x1, x2], axis=-1) @ beta.T)
    strength = 0.85 * (0.2 + 0.8 * ((p.max(axis=-1, keepdims=True) - 0.25) / 0.75) ** 1.5)
    winner = (p >= p.max(axis=-1, keepdims=True) - 1e-9).argmax(axis=-1)
    wanted = 255 - 255 * strength * (1 - to_rgba_array(CLASS_COLOURS)[winner, :3])
    np.testing.assert_allclose(pixels, wanted, atol=0.501)

    for c, polygon in enumerate(page.locator(".plane polygon").all()):
        points = polygon.get_attribute("points").replace(",", " ").split()
        x, y = np.array(points, dtype=float).reshape(-1, 2).T / [[100], [-100]]
        area = (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
        assert area / 36 == pytest.approx((winner == c).mean(), abs=0.005)
        at_corners = mlcore.softmax(np.column_stack([np.ones_like(x), x, y]) @ beta.T)
        np.testing.assert_allclose(at_corners[:, c], at_corners.max(axis=1), atol=1e-7)


def set_parameters(page, beta):
    for slider, value in zip(page.locator(".parameters input").all(), beta.flat, strict=True):
        slider.fill(f"{value:zg}")


@pytest.mark.parametrize("name", ["index", FOUR])
def test_the_live_map_agrees_with_mlcore_and_survives_shift_and_pin(page, visit, name):
    visit(name)
    first = np.array([[1, -1.5, 1], [0.5, 1.5, 2], [2, 0.5, -0.5], [-1, -1, -2.5]])
    assert_shows(page, first)
    beta = np.random.default_rng(len(name)).integers(-50, 51, (4, 3)) / 10
    beta[:2, 0] = 5, -5  # so that both moves need more than a slider's range
    set_parameters(page, beta)
    assert_shows(page, beta)
    before = map_pixels(page)
    page.get_by_label("Shift all intercepts").press("End")
    assert_shows(page, beta + [3, 0, 0])
    for c in (1, 3):
        page.get_by_role("radio", name=f"class {c}").check()
        assert_shows(page, mlcore.pin_class(beta, reference=c))
        expect(page.get_by_label(f"class {c}, intercept")).to_be_disabled()
        expect(page.get_by_label("Shift all intercepts")).to_be_disabled()
    assert (map_pixels(page) == before).all()
    page.get_by_role("button", name="Reset").click()
    assert_shows(page, first)


def test_the_first_of_equal_classes_wins_on_the_live_map(page, visit):
    visit("index")
    beta = np.array([[0, 0, 0], [0.1, 1, 0.3], [0.1, 1, 0.3], [0, 0, 0]])
    set_parameters(page, beta)
    assert_shows(page, beta)
    assert page.locator(".plane .name:visible").all_text_contents() == ["class 0", "class 1"]


def test_a_false_line_stops_the_build_and_leaves_the_site(room, tmp_path):
    site = shutil.copytree(room.site, tmp_path / "site")
    cell = new_code_cell('from coursekit import derive\nderive("x + x\\n= 3 x # wrong")')
    write_lesson(room, "lessons/01_false", cell)
    said = room.mlcourse("site", site, fails=True)
    (room.root / "lessons/01_false.ipynb").unlink()
    assert "lessons/01_false.ipynb stops with FalseLine (Line 2 is false" in said
    assert digest_of(site) == digest_of(room.site)


def test_a_course_of_release_1_builds_and_only_a_changed_lesson_is_run_again(tmp_path):
    room = stored_by_version_1(tmp_path, launcher=None)
    for path in (room.root / "lessons").glob("0[!0]*.ipynb"):
        path.unlink()
    runs = tmp_path / "runs"

    def build(word):
        for name, printed in [("30_same", "same"), ("31_changed", word)]:
            code = f"print({printed!r}, file=open({str(runs)!r}, 'a'), flush=True)"
            write_lesson(room, f"lessons/{name}", new_code_cell(code))
        room.mlcourse("site", tmp_path / "site", "--assignment", "ps1")

    build("first")
    build("second")
    assert sorted(runs.read_text().split()) == ["first", "same", "second"]
    assert "data-frames" in (tmp_path / "site/lessons/00_start_here.html").read_text()
    assert len(list(tmp_path.glob("site/frames/*"))) == 3
    assert [path.name for path in tmp_path.glob("site/downloads/assignments/*")] == ["ps1"]
