"""A derivation as a Markdown table.

Each term and each reason is set by itself. So the browser can wrap them to any width, and nothing
that is typed in one reason can spoil another line.
"""

import re

import sympy as sp

from coursekit.notation import Named, latex, plus
from coursekit.reader.steps import Steps

# As in Pandoc, "$5 or $6" is not maths.
_MATHS = re.compile(r"(\$[^\s$](?:[^$]*[^\s$\\])?\$(?!\d))")


def typeset(steps: Steps) -> str:
    equations = any(isinstance(line, sp.Eq) for line in steps.lines)
    rows = [[""] * (3 + equations), ["--:", *["--:"] * equations, ":--", ":--"]]
    for number, (line, reason) in enumerate(zip(steps.lines, steps.reasons, strict=True), start=1):
        if line is None:
            sides = ["*unreadable*"]
        elif isinstance(line, sp.Eq):
            sides = [_terms(line.lhs, ""), _terms(line.rhs, "=")]
        else:
            sides = [_terms(line, "=" if number > 1 else r"\phantom{=}")]
        rows.append([f"({number})", *[""] * (1 + equations - len(sides)), *sides, _reason(reason)])
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    givens = ", &ensp; ".join(_given(given, steps) for given in steps.givens)
    return f"With {givens}:\n\n{table}" if givens else table


def _given(given: sp.Basic, steps: Steps) -> str:
    name = latex(given)
    if isinstance(given, Named):
        return f"${name} = {latex(given.definition)}$"
    if given in steps.ranges:
        low, high = steps.ranges[given]
        return rf"${low:g} \lt {name} \lt {high:g}$"
    return rf"${name} \gt 0$" if given.is_positive else rf"${name} \lt 0$"


def _terms(expression: sp.Basic, sign: str) -> str:
    whole = latex(expression)
    first, *rest = expression.args if isinstance(expression, plus) else [expression]
    pieces = [whole]
    if rest:
        pieces = [latex(plus(first)), *("{}" + latex(plus(0, term))[1:] for term in rest)]
    pieces[0] = f"{sign} {pieces[0]}"
    return "<wbr>".join(rf"$\displaystyle {_in_table(piece)}$" for piece in pieces)


def _in_table(tex: str) -> str:
    return tex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").replace("\n", " ").strip()


def _reason(text: str) -> str:
    # Splitting leaves words at the even places and maths at the odd ones.
    pieces = _MATHS.split(" ".join(text.split()))
    return "".join(
        _in_table(piece) if place % 2 and _is_balanced(piece) else _words(piece)
        for place, piece in enumerate(pieces)
    )


def _is_balanced(tex: str) -> bool:
    """Jupyter reads on past a dollar sign while a brace is open."""
    braces = re.sub(r"\\.|[^{}]", "", tex)
    while "{}" in braces:
        braces = braces.replace("{}", "")
    return not braces


def _words(text: str) -> str:
    text = re.sub(r"[\x00-\x1f!#$&*:<>@\[\\\]_`{|}~]", lambda sign: f"&#{ord(sign[0])};", text)
    # MathJax searches the finished page, but does not look for a partner beyond an element.
    return re.sub("&#(36|92);", r"<span>\g<0></span>", text)
