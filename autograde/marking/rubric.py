"""Read a rubric from a master's mark scheme."""

import re
from dataclasses import dataclass

from traitlets.config import Config

from autograde.gradebook.marks import Item

_POINTS = r"[*_]*(?P<points>[-+−]?\d*[.,]?\d+|½)"
_UNIT = r"\s*(?:points?|pts?|marks?)\b\.?"
_ITEMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"[(\[]?{_POINTS}{_UNIT}[)\]]?[*_]*\s*(?:[:–—]|-\s)?[*_]*\s*(?P<text>.+)",  # 1 point: why
        rf"(?=[*_]*[-+−]){_POINTS}[*_]*:?[*_]*\s+(?P<text>.+)",  # +1 why
        rf"(?P<text>.+?)\s*[*_]*(?:[(\[:–—]|\s-)\s*{_POINTS}{_UNIT}[)\]]?[*_.]*",  # why (1 point)
    )
]
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_SUM = re.compile(r"(?i)\W*(?:in )?(?:total|max|maximum|at most|out of)\W*")


@dataclass(frozen=True)
class Rubric:
    items: tuple[Item, ...] = ()
    guidance: str = ""  # the rest of the mark scheme, as Markdown


def split_scheme(source: str, config: Config) -> tuple[str, str]:
    """A cell's text without its mark scheme, and the scheme, as nbgrader tells them apart."""
    begin = config.ClearMarkScheme.get("begin_mark_scheme_delimeter", "BEGIN MARK SCHEME")
    end = config.ClearMarkScheme.get("end_mark_scheme_delimeter", "END MARK SCHEME")
    text: list[str] = []
    scheme: list[str] = []
    lines = text
    for line in source.split("\n"):
        if begin in line or end in line:
            lines = scheme if begin in line else text
        else:
            lines.append(line)
    return "\n".join(text).strip("\n"), "\n".join(scheme)


def read_rubric(scheme: str) -> Rubric:
    """A line is an item if it begins or ends with its points."""
    items, guidance = [], []
    for line in _unwrapped(scheme):
        if item := _item(line):
            items.append(item)
        else:
            guidance.append(line)
    return Rubric(tuple(items), "\n".join(guidance).strip())


def _unwrapped(scheme: str) -> list[str]:
    """Its lines, with each item of a list on one."""
    lines = [""]
    for line in scheme.split("\n"):
        is_new = not line.strip() or _BULLET.match(line) or _ITEMS[0].match(line)
        if _BULLET.match(lines[-1]) and not is_new and (line[0].isspace() or line[0].islower()):
            lines[-1] += f" {line.strip()}"
        else:
            lines.append(line)
    return lines


def _item(line: str) -> Item | None:
    words = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    for pattern in _ITEMS:
        if (found := pattern.fullmatch(words.strip())) and not _SUM.fullmatch(found["text"]):
            points = found["points"].replace(",", ".").replace("−", "-").replace("½", "0.5")
            return Item(float(points), found["text"])
    return None
