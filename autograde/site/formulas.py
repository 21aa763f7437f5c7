"""The formula sheet's entries: the ends of verified derivations, and formulas that the text shows.

A derivation is read from the table that `coursekit.typesetting` makes, since a lesson that cannot
be run here has only that.
"""

import re
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from autograde.site.wrapping import clauses

TAG = "formula:"  # as in "formula: Its name | what its letters stand for"
DISPLAYED = re.compile(r"^\$\$(.+?)\$\$", re.MULTILINE | re.DOTALL)
_VERIFIED = re.compile(r"✓ \*.*proved by SymPy\.\*\s*$")
_LINE = re.compile(r"^\| \(\d+\) \| (.+) \| .* \|$", re.MULTILINE)  # its number, maths and reason
_GIVENS = re.compile(r"With (.+):\n")


@dataclass(frozen=True)
class Formula:
    heading: str  # Markdown, as are `claim` and `givens`
    anchor: str
    claim: str
    givens: str = ""
    is_verified: bool = False
    is_named: bool = False

    def named(self, tag: str) -> "Formula":
        name, _, note = (part.strip() for part in tag.removeprefix(TAG).partition(" | "))
        return replace(self, heading=name, givens=note or self.givens, is_named=True)


def formula_tags(cell: NotebookNode) -> list[str]:
    """One for each of the cell's formulas, in order. Those beyond the last tag have no name."""
    return [tag for tag in cell.metadata.get("tags", []) if tag.startswith(TAG)]


def displayed_formula(latex: str, tag: str, anchor: str) -> Formula:
    """Its terms are set one by one, as a derivation's are, so that it can wrap."""
    terms = (term for clause in clauses(" ".join(latex.split()).rstrip(".,")) for term in clause)
    claim = "<wbr>".join(rf"$\displaystyle {term.strip()}$" for term in terms)
    return Formula("", anchor, claim).named(tag)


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
    return Formula(heading, anchor, claim, f"with {givens[1]}" if givens else "", is_verified=True)
