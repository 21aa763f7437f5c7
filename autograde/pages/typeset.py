"""Markdown, with its maths and pictures, for a page that may load and run nothing.

As in Jupyter, the Markdown is read first and the maths is found in the result. So maths also works
in a cell that `defuse` had to turn into HTML.
"""

import base64
import functools
import html
import mimetypes
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape

from autograde.files import files_in
from autograde.pages.defuse import PICTURES, clean_html, is_too_long
from autograde.pages.maths import as_mathml

LARGEST_PICTURE = 5 * 2**20  # bytes, of a file beside the notebook

_MATHS = re.compile(
    r"""<pre\b.*?</pre> | <code\b.*?</code> | <(?:[^>"]|"[^"]*")*>  # none is looked for in these
    | \$\$(?P<block>[^<]+?)\$\$
    | (?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}[^<]*?\\end\{(?P=name)\})
    | \$(?P<inline>[^<$]+)\$(?!\d)  # "$5 or $6" is money""",
    re.DOTALL | re.VERBOSE,
)
_PICTURE = re.compile(r"""<img\b(?:[^>"]|"[^"]*")*>""")


@functools.lru_cache(maxsize=1024)
def typeset(markdown: str) -> Markup:
    """A comment or a statement. Any HTML in it stays text."""
    return _typeset(markdown, {}, None, escape_html=True)


def typeset_cell(cell: Mapping[str, Any], folder: Path | None = None) -> Markup:
    """A text cell as Jupyter shows it. Pictures are attached to it, or are files in `folder`."""
    source, attachments = "".join(cell["source"]), cell.get("attachments")
    if attachments or "<img" in source or "![" in source:
        return _typeset(source, attachments or {}, folder, escape_html=False)
    return _without_pictures(source)


@functools.lru_cache(maxsize=1024)  # every submission repeats the statements
def _without_pictures(source: str) -> Markup:
    return _typeset(source, {}, None, escape_html=False)


def _typeset(
    source: str, attachments: dict[str, Any], folder: Path | None, escape_html: bool
) -> Markup:
    from nbconvert.filters import markdown_mistune as parser  # slow to import

    if not escape_html and source.startswith("<div><pre>") and is_too_long(source):
        return Markup(clean_html(source))  # `defuse` has made plain text of it
    renderer = parser.IPythonRenderer(
        escape_html, exclude_anchor_links=True, attachments=attachments
    )
    try:
        rendered = None if is_too_long(source) else parser.MarkdownWithMath(renderer).render(source)
    except (parser.InvalidNotebook, RecursionError):  # a missing attachment; endless nesting
        rendered = None
    if rendered is None:
        return Markup("<pre>{}</pre>").format(source)
    with_maths = _MATHS.sub(_formula, clean_html(rendered))
    return Markup(_PICTURE.sub(lambda tag: _embedded(tag[0], folder), with_maths))


def _formula(match: re.Match[str]) -> str:
    latex = match["block"] or match["environment"] or match["inline"]
    return as_mathml(html.unescape(latex), is_block=not match["inline"]) if latex else match[0]


def _embedded(tag: str, folder: Path | None) -> str:
    """The tag with its picture inside it, or else words in its place."""
    found = dict(re.findall(r'([\w-]+)="([^"]*)"', tag))
    source = found.get("src", "")
    if source.startswith("data:"):
        return tag
    if source and folder and (data := picture_beside(folder, source)):
        return tag.replace(f' src="{source}"', f' src="{data}"')
    name = html.unescape(found.get("alt") or source or "a picture")
    return f"<i>[{escape(name)}: not shown, as it was not handed in]</i>"


def picture_beside(folder: Path, name: str) -> str | None:
    """As a data URL. A name that leads out of the folder could show another student's work."""
    path, kind = folder / name, mimetypes.guess_type(name)[0]
    if kind in PICTURES and path in files_in(folder) and path.stat().st_size <= LARGEST_PICTURE:
        return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    return None
