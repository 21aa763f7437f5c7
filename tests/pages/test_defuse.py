"""The oracle is nbconvert, which renders a notebook for formgrader."""

import copy

import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat import v4

from autograde.pages.defuse import defuse

ACTIVE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "<svg onload=alert(1)>",
    '<iframe srcdoc="x"></iframe>',
    '<a href="javascript:alert(1)">x</a>',
    "[x](JaVaScRiPt:alert(1))",
    "$<script>alert(1)</script>$",
    "<div>\n\n`<script>alert(1)</script>`",
    "<div>`<img src=x onerror=alert(1)>`</div>",
    '```"><script>alert(1)</script>\nx\n```',
    '"><script>alert(1)</script>',
    "x" * 30_000 + "<script>alert(1)</script>",
]
KINDS = ["text/html", "text/markdown", "text/latex", "image/svg+xml", "application/javascript"]
EXPORTER = HTMLExporter(template_name="basic", exclude_anchor_links=True)


def active_parts(cells):
    page = BeautifulSoup(
        EXPORTER.from_notebook_node(v4.new_notebook(cells=cells))[0], "html.parser"
    )
    return [
        tag
        for tag in page.find_all()
        if tag.name in ("script", "iframe", "svg")
        or any(name.startswith("on") for name in tag.attrs)
        or tag.get("href", "").lower().startswith("javascript")
    ]


def cells_with(text):
    outputs = [v4.new_output("display_data", {kind: text}) for kind in [*KINDS, "image/png"]]
    outputs.append(v4.new_output("stream", text=text))
    return [
        v4.new_markdown_cell(text),
        v4.new_raw_cell(text),
        v4.new_code_cell(text, outputs=outputs),
    ]


def test_the_oracle_sees_a_script():
    assert active_parts([v4.new_markdown_cell(ACTIVE[0])])


@pytest.mark.parametrize("text", ACTIVE, ids=range(len(ACTIVE)))
def test_nothing_active_is_left_and_code_is_unchanged(text):
    defuse(notebook := v4.new_notebook(cells=cells_with(text)))
    assert active_parts(notebook.cells) == []
    assert notebook.cells[2].source == text


@pytest.mark.parametrize(
    "text",
    [
        "If $a<b$ and $b>c$, then **no**.",
        "`x<y` and [a link](https://example.org)",
        "<details><summary>Hint</summary>\n\nText\n\n</details>",
    ],
)
def test_harmless_markdown_is_unchanged(text):
    notebook = v4.new_notebook(cells=[v4.new_markdown_cell(text)])
    before = copy.deepcopy(notebook)
    defuse(notebook)
    assert notebook == before
