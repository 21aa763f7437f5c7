"""LaTeX as MathML, which browsers set by themselves, with no script and no font to fetch."""

import functools
import html
import re
from xml.etree.ElementTree import tostring

import nh3
from latex2mathml.converter import convert_to_element
from markupsafe import escape

LONGEST = 3000  # characters in one formula
_MACROS = re.compile(r"\\(def|(re)?new(command|environment)|Declare)")  # they can grow for ever
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(equation|aligned|align|eqnarray|gather|gathered)\*?\}")
_CLEANER = nh3.Cleaner(
    tags={
        *("math", "menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mphantom", "mroot"),
        *("mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd"),
        *("mtext", "mtr", "munder", "munderover"),
    },
    attributes={
        "*": {
            *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness"),
            *("mathvariant", "movablelimits", "notation", "stretchy"),
        },
        "mspace": {"width"},
    },
)


@functools.lru_cache(maxsize=4096)
def as_mathml(latex: str, is_block: bool) -> str:
    """What cannot be set is shown as it was written."""
    as_written = f"<code>{escape(latex)}</code>"
    if len(latex) > LONGEST or _MACROS.search(latex):
        return as_written
    try:
        lines = _ENVIRONMENT.sub(
            lambda m: "" if m[2] == "equation" else rf"\{m[1]}{{align*}}", latex
        )
        tree = convert_to_element(lines, display="block" if is_block else "inline")
    except Exception:  # the converter's errors have no common class
        return as_written
    for element in tree.iter():
        element.text = element.text and html.unescape(element.text)  # it writes entities as text
    return _CLEANER.clean(tostring(tree, encoding="unicode"))
