"""A notebook's cell, with nothing but what grading needs."""

import re
import textwrap
from dataclasses import dataclass
from functools import cached_property

from autograde.repair.code import Code, inspect_code

_FENCED = re.compile(r"^ {0,3}(?:```|~~~).*\n((?s:.*?))^ {0,3}(?:```|~~~)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Cell:
    kind: str
    source: str
    id: object = None
    grade_id: object = None
    attachments: dict | None = None
    is_kit: bool = False  # a standalone notebook's folded cell; `source` is what was added to it
    # What its saved outputs claim. That may raise a doubt, and never earns points.
    shows_passed: frozenset[str] = frozenset()  # the names of checks
    shows_clean_run: bool = False
    # Where it stands.
    number: int = -1  # in the submission
    slot: int | None = None  # which of the template's cells it is
    after: int = -1  # the slot of the nearest recognised cell above it
    continues: bool = False  # it is the rest of a cell, which an error in the start cuts off

    @property
    def is_live(self) -> bool:
        """Whether Jupyter would run it."""
        return self.kind == "code"

    @property
    def as_code(self) -> str:
        """Markdown may have fences around its code, and sentences around those."""
        blocks = [] if self.is_live else _FENCED.findall(self.source)
        return "\n".join(map(textwrap.dedent, blocks)).rstrip() or self.source

    @cached_property
    def code(self) -> Code:
        return inspect_code(self.as_code)


Cells = tuple[Cell, ...]


def squeezed(text: str) -> str:
    return " ".join(text.split())
