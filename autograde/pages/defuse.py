"""Make a student's notebook safe to open in a browser.

Formgrader copies Markdown, HTML outputs and some metadata into its page as they are, and that page
can change any grade. Only what is known to be harmless is kept here. Links inside maths are left to
MathJax, which formgrader loads in its safe mode.
"""

import functools
import html
import re
from typing import Any

import nh3
from nbformat import NotebookNode, from_dict

# Markdown takes quadratic time on some inputs, so a longer cell is shown as plain text.
LONGEST_MARKDOWN = 20_000  # characters, not counting embedded pictures
PICTURES = ("image/png", "image/jpeg", "image/gif")

_BASE64 = r"[A-Za-z0-9+/=\s]*"
_PICTURE_DATA = rf"data:(?:{'|'.join(PICTURES)});base64,[A-Za-z0-9+/=]*"
_NEARBY = r"[\w.][\w./-]*"  # formgrader serves a student's other files, and those may be HTML
_VALUES = {
    "href": rf"(https?://|mailto:|#).*|{_NEARBY}\.ipynb(#.*)?",
    "src": rf"{_PICTURE_DATA}|{_NEARBY}\.(png|jpe?g|gif)",
    # Formgrader finds its controls by class, so only those of highlighted code pass.
    "class": r"highlight|language-\w+|[a-z][a-z0-9]{0,2}",
    # Nothing negative or computed, which could move a box over the marker's controls.
    "style": r"([\w\s#.,:;%]|-(?=[a-z]))*",
}
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"area", "map", "nav"} | {"tfoot"},
    attributes=nh3.ALLOWED_ATTRIBUTES | {"*": {"class", "style", "title"}, "details": {"open"}},
    attribute_filter=lambda tag, name, value: (
        value if name not in _VALUES or re.fullmatch(_VALUES[name], value) else None
    ),
    filter_style_properties={
        *("background-color", "border", "border-left", "color", "font-style", "font-weight"),
        *("margin", "padding", "text-align", "white-space"),
    },
    url_schemes={"data", "http", "https", "mailto"},
    link_rel=None,
)
_TAG = re.compile(r'<(?:[^>"]|"[^"]*")*>?')
_TAG_OR_LINK = re.compile(r"<[^\s=\d]|\][(:]")


def defuse(notebook: NotebookNode) -> None:
    """Change cells and outputs in place, so that no HTML or script in them can run.

    Code is never changed, nor is Markdown that is harmless.
    """
    _keep(notebook.metadata, "kernelspec", "language_info", "mlcourse")
    language = notebook.metadata.get("language_info", {})
    if not all(_is_name(language.get(key, "python")) for key in ("name", "pygments_lexer")):
        del notebook.metadata["language_info"]
    for place, cell in enumerate(notebook.cells):
        _keep(cell.metadata, "deletable", "editable", "mlcourse", "nbgrader")
        if not _is_name(cell.metadata.get("nbgrader", {}).get("grade_id")):
            cell.metadata.pop("nbgrader", None)
        if "id" in cell and not _is_name(cell.id):
            cell.id = f"renamed-{place}"
        if cell.cell_type == "code":
            _defuse_code(cell)
        else:
            _defuse_text(cell)


def clean_html(markup: str) -> str:
    """Balanced HTML that can neither run anything nor fetch from another site."""
    return _CLEANER.clean(markup)


def is_too_long(markdown: str) -> bool:
    return len(re.sub(_PICTURE_DATA, "", markdown)) > LONGEST_MARKDOWN


def as_words(source: str) -> str:
    """The words of a Markdown cell, if it had to be turned into HTML."""
    is_html = source.startswith("<div>") and source.endswith("</div>")
    return html.unescape(_TAG.sub("", source)) if is_html else source


def _defuse_text(cell: NotebookNode) -> None:
    attachments = {
        name: pictures
        for name, bundle in cell.pop("attachments", {}).items()
        if (pictures := _pictures(bundle))
    }
    if attachments:
        cell.attachments = from_dict(attachments)
    if cell.cell_type == "markdown":
        cell.source = (
            _safe_markdown(cell.source, attachments) if attachments else _safe(cell.source)
        )
    elif "<" in cell.source:  # a raw cell is taken for HTML
        cell.cell_type, cell.source = "markdown", _as_text(cell.source)


def _defuse_code(cell: NotebookNode) -> None:
    for numbered in (cell, *cell.outputs):
        if not isinstance(numbered.get("execution_count", 0), int):
            numbered.execution_count = None
    for output in cell.outputs:
        if "data" not in output:
            continue  # streams and errors are shown as text
        data = _pictures(output.data)
        output.metadata = from_dict({kind: _picture_details(output, kind) for kind in data})
        for kind, make_safe in (
            ("text/plain", str),
            ("text/html", clean_html),
            ("text/markdown", _safe),
            ("text/latex", lambda maths: re.sub(r"<(?!\s)", "< ", maths)),
        ):
            if isinstance(text := output.data.get(kind), str):
                data[kind] = make_safe(text)
        output.data = from_dict(data or {"text/plain": "(This kind of output is not shown.)"})


def _pictures(bundle: dict[str, Any]) -> dict[str, str]:
    return {
        kind: "".join(data.split())
        for kind in PICTURES
        if isinstance(data := bundle.get(kind), str) and re.fullmatch(_BASE64, data)
    }


def _picture_details(output: NotebookNode, kind: str) -> dict[str, Any]:
    given = output.get("metadata", {}).get(kind)
    given = given if isinstance(given, dict) else {}
    details: dict[str, Any] = {
        side: given[side] for side in ("width", "height") if isinstance(given.get(side), int)
    }
    if isinstance(given.get("alt"), str):
        details["alt"] = re.sub(r'[<>"]', " ", given["alt"])
    return details


@functools.lru_cache(maxsize=512)  # every submission repeats the statements
def _safe(source: str) -> str:
    return _safe_markdown(source, {})


def _safe_markdown(source: str, attachments: dict[str, dict[str, str]]) -> str:
    """The source itself if cleaning its HTML would change no tag, and otherwise the clean HTML."""
    if is_too_long(source):
        return source if _is_text(source) else _as_text(source)
    if not _TAG_OR_LINK.search(source):
        return source
    # Only formgrader's own parser can say what is code, what is maths and what is a tag.
    from nbconvert.filters import markdown_mistune as parser

    renderer = parser.IPythonRenderer(False, exclude_anchor_links=True, attachments=attachments)
    try:
        rendered = parser.MarkdownWithMath(renderer).render(source)
    except (parser.InvalidNotebook, RecursionError):  # a missing attachment; endless nesting
        return _as_text(source)
    cleaned = clean_html(rendered)
    if [tag.replace(" />", ">") for tag in _TAG.findall(rendered)] == _TAG.findall(cleaned):
        return source
    return _html_block(cleaned)


def _html_block(markup: str) -> str:
    """Markdown copies a <div> as it is, up to the first blank line, so none may remain.

    Other line breaks stay, since nbgrader removes a rubric line by line.
    """
    return "<div>" + re.sub(r"\r|\n(?=\s)", "&#10;", markup) + "</div>"


def _as_text(source: str) -> str:
    return _html_block(f"<pre>{html.escape(source)}</pre>")


def _is_text(source: str) -> bool:
    """Whether `_as_text` could have made it."""
    return bool(re.fullmatch(r"<div><pre>(?:[^<\r\n]|\n(?!\s))*+</pre></div>", source))


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[\w-]+", value))


def _keep(metadata: NotebookNode, *keys: str) -> None:
    for key in metadata.keys() - keys:
        del metadata[key]
