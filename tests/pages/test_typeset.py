import base64
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from autograde.late import in_words
from autograde.pages.defuse import defuse
from autograde.pages.typeset import typeset, typeset_cell

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)


def shown(source, folder=None, **more):
    """As after grading, which defuses every cell."""
    notebook = new_notebook(cells=[new_markdown_cell(source, **more)])
    defuse(notebook)
    return BeautifulSoup(typeset_cell(notebook.cells[0], folder), "html.parser")


@pytest.mark.parametrize(
    ("source", "selector", "text"),
    [
        ("**odds**", "strong", "odds"),
        (r"$\frac{p}{1-p}$", "math[display=inline] mfrac", "p1−p"),
        ("$a_1 * b_2 * c$", "math", "a1*b2*c"),
        ("$p<q$", "math", "p<q"),
        ("$$\ne^z\n$$", "math[display=block] msup", "ez"),
        (r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$", "mtr:nth-child(2)", "=c"),
        (r"\begin{equation} \sigma \end{equation}", "math", "σ"),
        ("<script>x</script>\n\n$z^2$", "msup", "z2"),
        ("`$z$`", "code", "$z$"),
        ("$5 or $6", "p", "$5 or $6"),
        (r"$\left( a$", "code", r"\left( a"),
        (r"$\def\a{\a\a}\a$", "code", r"\def\a{\a\a}\a"),
        ("| a |\n|---|\n| $z$ |", "td math", "z"),
        ("<" * 30_000, "pre", "<" * 30_000),
    ],
    ids=lambda value: value[:20],
)
def test_a_written_answer_is_set_as_in_jupyter(source, selector, text):
    assert shown(source).select_one(selector).text == text


@pytest.mark.parametrize(
    "source",
    [
        r"$\text{<script>alert(1)</script>}$",
        r"$\text{&lt;img src=x onerror=alert(1)&gt;}$",
        r"$\href{javascript:alert(1)}{x}$ $\style{position:fixed}{x}$",
        "[x](javascript:alert(1)) ![x](https://example.org/x.png)",
        '<a title="$"><img src=x onerror=alert(1)>$</a>',
    ],
)
def test_nothing_in_it_can_run_or_fetch(source):
    for page in (shown(source), BeautifulSoup(typeset(source), "html.parser")):
        assert page.select("script, [src], [href], [style], [onerror]") == []


def test_pictures_are_embedded_if_they_are_the_students_own(tmp_path):
    for name in ("own/plot.png", "other/plot.png"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_bytes(base64.b64decode(PIXEL))
    source = "![a](attachment:a.png) ![b](./plot.png) ![theirs](../other/plot.png)"
    page = shown(source, tmp_path / "own", attachments={"a.png": {"image/png": PIXEL}})
    assert [tag["src"] for tag in page.select("img")] == [f"data:image/png;base64,{PIXEL}"] * 2
    assert "theirs: not shown" in page.text


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (0.2, "1 second"),
        (300, "5 minutes"),
        (86_400, "1 day"),
        (86_420, "1 day and 20 seconds"),
        (2 * 86_400 + 3 * 3600 + 60, "2 days and 3 hours"),
    ],
)
def test_lateness_is_told_in_real_time(seconds, words):
    assert in_words(timedelta(seconds=seconds)) == words
