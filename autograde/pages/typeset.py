"""An instructor's Markdown, with its maths drawn, for a page that may load and run nothing."""

import functools

import mistune
from markupsafe import Markup, escape

EM = 100  # the size at which a formula is drawn


@functools.cache
def typeset(markdown: str) -> Markup:
    renderer = _Renderer(escape=True)
    return Markup(mistune.create_markdown(renderer=renderer, plugins=["table", "math"])(markdown))


class _Renderer(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return _drawn(text.strip("$"))

    def block_math(self, text: str) -> str:
        return f"<p>{_drawn(text)}</p>"


@functools.cache
def _drawn(latex: str) -> str:
    """As SVG or, for what Matplotlib cannot set, as it was written."""
    from matplotlib.font_manager import FontProperties  # slow to import
    from matplotlib.textpath import TextPath

    font = FontProperties(math_fontfamily="cm")
    try:
        path = TextPath((0, 0), f"${' '.join(latex.split())}$", size=EM, prop=font)
    except ValueError:
        return f"<code>{escape(latex)}</code>"
    letters = {path.MOVETO: "M", path.LINETO: "L", path.CURVE3: "Q", path.CURVE4: "C"}
    outline = "".join(
        letters[code] + " ".join(f"{x:.1f}" for x in points) if code in letters else "Z"
        for points, code in path.iter_segments(simplify=False)
    )
    (left, bottom), (right, top) = path.vertices.min(axis=0) - 2, path.vertices.max(axis=0) + 2
    size = f"height: {(top - bottom) / EM:.2f}em; vertical-align: {bottom / EM:.2f}em"
    box = f"{left:.1f} {-top:.1f} {right - left:.1f} {top - bottom:.1f}"
    return (
        f'<svg role="img" viewBox="{box}" style="font-size: 1.15em; {size}">'
        f'<title>{escape(latex)}</title><path transform="scale(1 -1)" d="{outline}"/></svg>'
    )
