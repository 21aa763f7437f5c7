"""The formula sheet's entries: the first and last lines of each verified derivation.

They are read from the table that `coursekit.typesetting` makes, since a lesson that cannot be run
here has only that.
"""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

_VERIFIED = re.compile(r"✓ \*.*proved by SymPy\.\*\s*$")
_LINE = re.compile(r"^\| \(\d+\) \| (.+) \| .* \|$", re.MULTILINE)  # its number, maths and reason
_GIVENS = re.compile(r"With (.+):\n")


@dataclass(frozen=True)
class Formula:
    heading: str  # Markdown, as are `claim` and `givens`
    anchor: str
    claim: str
    givens: str


def formula_in(output: NotebookNode, heading: str, anchor: str) -> Formula | None:
    table = output.get("data", {}).get("text/markdown", "")
    lines = _LINE.findall(table)
    if not (lines and _VERIFIED.search(table)):
        return None
    are_equations = " | " in lines[0]
    ends = [line.replace(" | ", " ").replace(r"\phantom{=} ", "") for line in lines]
    link = r" $\implies$ " if are_equations else " "
    claim = link.join([ends[0], *ends[1:][-1:]])
    givens = _GIVENS.match(table)
    return Formula(heading, anchor, claim, givens[1] if givens else "")
