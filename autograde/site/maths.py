"""Maths as MathML, made at build time, and a font for it cut down to the signs that it uses."""

import contextlib
import html
import logging
import re
import unicodedata
from importlib import metadata
from pathlib import Path

from bs4 import BeautifulSoup, NavigableString
from docutils import nodes
from fontTools import subset
from fontTools.ttLib import TTFont
from math_core import LatexError, LatexToMathML
from sphinx.util.logging import getLogger
from sphinx.writers.html5 import HTML5Translator

from autograde.site.wrapping import clauses

FONT = (
    "ziamath/fonts/STIXTwoMath-Regular.ttf"  # many phones have no font that can stretch a bracket
)
_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


def visit_maths(translator: HTML5Translator, node: nodes.Element) -> None:
    latex, is_block = node.astext(), isinstance(node, nodes.math_block)
    try:
        markup = _CONVERTER.convert_with_local_state(latex, displaystyle=is_block)
        if is_block:
            with contextlib.suppress(LatexError):  # a cut may have parted a command from its sign
                markup = "".join(map(_clause, clauses(latex)))
    except LatexError:
        words = " ".join(latex.split())
        getLogger(__name__).warning("the maths %s is shown as it was typed", words, location=node)
        markup = f"<code>{html.escape(latex)}</code>"
    tag = "div" if is_block else "span"
    translator.body.append(f'<{tag} class="maths">{markup}</{tag}>')
    raise nodes.SkipNode


def _clause(terms: list[str]) -> str:
    convert = _CONVERTER.convert_with_local_state
    maths = (convert(rf"\displaystyle {term}", displaystyle=False) for term in terms)
    return f"<span>{'<wbr>'.join(maths)}</span>"


def keep_punctuation(page: BeautifulSoup) -> None:
    """Or a line could break between a formula and its full stop."""
    for maths in page.select("span.maths"):
        after = maths.next_sibling
        if isinstance(after, NavigableString) and (signs := re.match(r"[.,;:?!)]+", after)):
            maths.append(signs[0])
            after.replace_with(after[signs.end() :])


def write_font(site: Path, path: Path) -> None:
    pages = (page.read_text(encoding="utf-8") for page in site.rglob("*.html"))
    used = {
        sign
        for page in pages
        for maths in re.findall("(?s)<math.*?</math>", page)
        for sign in html.unescape(maths)
    }
    # A browser sets a lone letter as that letter's italic, which is a character of its own.
    italics = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), ord("ℎ")]
    plain = {unicodedata.normalize("NFKC", sign) for sign in used}
    wanted = [code for code in italics if unicodedata.normalize("NFKC", chr(code)) in plain]
    logging.getLogger("fontTools").setLevel(logging.WARNING)  # or it lists every glyph
    # Its names carry its copyright and licence.
    cutter = subset.Subsetter(
        subset.Options(name_IDs=["*"], hinting=False, layout_features=["ssty"])
    )
    cutter.populate(unicodes=[*map(ord, used), *wanted, ord("√")])
    font = TTFont(str(metadata.distribution("ziamath").locate_file(FONT)), recalcTimestamp=False)
    cutter.subset(font)
    font.flavor = "woff"
    font.save(path)
