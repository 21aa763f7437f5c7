"""Sphinx turns the pages' Markdown into a site with navigation and search. This is its set-up."""

import html
import io
import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils
from sphinx.util.logging import getLogger

from autograde.site.links import mend_links
from autograde.site.maths import keep_punctuation, visit_maths, write_font

_HERE = Path(__file__).parent
LONG_NAME = 16  # characters
SETTINGS = {
    "extensions": ["myst_parser", "IPython.sphinxext.ipython_console_highlighting", __name__],
    # Markdown as Jupyter reads it.
    "myst_enable_extensions": ["amsmath", "dollarmath", "strikethrough", "tasklist"],
    "myst_disable_syntax": ["myst_block_break", "myst_line_comment", "myst_role", "myst_target"],
    "myst_dmath_double_inline": True,
    "myst_all_links_external": True,  # which leaves them to `mend_links`
    "myst_update_mathjax": False,
    "smartquotes": False,
    "suppress_warnings": ["myst.header", "myst.strikethrough", "misc.highlighting_failure"],
    "highlight_language": "none",
    "templates_path": [str(_HERE / "templates/theme")],
    "html_theme": "furo",
    "html_theme_options": {"top_of_page_buttons": []},
    "html_math_renderer": "mathml",
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
    "html_static_path": [str(_HERE / "static")],
    "html_css_files": ["site.css", "figures.css"],
    "html_js_files": ["keyboard.js", "scrolling.js", "frames.js", "four-classes.js"],
}
# Whatever a lesson's own HTML asks for, a browser then loads nothing from another site.
HEAD = """<meta http-equiv="Content-Security-Policy"
content="default-src 'self' data: 'unsafe-inline'"><link rel="icon" href="data:,">"""


def build_pages(source: Path, site: Path, title: str) -> list[str]:
    """From the Markdown in `source`, into `site`, which has the other files. Returns warnings."""
    warnings = io.StringIO()
    with patch_docutils(), docutils_namespace():
        Sphinx(
            source,
            confdir=None,
            outdir=site,
            doctreedir=source / ".doctrees",
            buildername="html",
            confoverrides=SETTINGS | {"project": title, "html_title": html.escape(title)},
            status=None,
            warning=warnings,
        ).build()
    write_font(site, site / "_static/maths.woff")
    plain = re.sub(r"\x1b\[[\d;]*m", "", warnings.getvalue())
    # A place in the Markdown made here would mean nothing to the instructor, but the lesson does.
    place = rf"^.*?{source.name}.(.+?)\.md:[\d:]* (?:WARNING|ERROR): "
    return [re.sub(place, r"\1: ", line) for line in plain.splitlines() if line.strip()]


def setup(app: Sphinx) -> None:
    """Sphinx calls this, as the module is among its extensions."""
    app.add_html_math_renderer("mathml", (visit_maths, None), (visit_maths, None))
    app.connect("html-page-context", _finish_page)


def _finish_page(app: Sphinx, name: str, _template: str, context: dict[str, Any], _: Any) -> None:
    context["metatags"] = context.get("metatags", "") + HEAD
    if "body" not in context:
        return
    files = {path.relative_to(app.outdir).as_posix() for path in Path(app.outdir).rglob("*")}
    files |= {f"{page}.html" for page in (*app.env.found_docs, "search")}
    body = BeautifulSoup(context["body"], "html.parser")
    for warning in mend_links(body, name, files):
        getLogger(__name__).warning("%s", warning, location=name)
    keep_punctuation(body)
    _let_names_wrap(body)
    context["body"] = str(body)


def _let_names_wrap(page: BeautifulSoup) -> None:
    """In a table, a long name in code may break after an underscore."""
    for name in page.select("td code .pre"):
        if len(name.text) > LONG_NAME:
            first, *rest = re.split("(?<=_)", name.text)
            name.string = first
            for part in rest:
                name.extend([page.new_tag("wbr"), part])
