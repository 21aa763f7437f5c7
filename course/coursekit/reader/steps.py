"""Read a whole derivation, from text or from a list, as lines with their reasons."""

import functools
import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp

from coursekit.checks.trees import MAX_LINES
from coursekit.errors import Unreadable
from coursekit.notation import Named, named, unfold
from coursekit.reader.formula import Scope, read_formula
from coursekit.reader.tokens import CONSTANTS, FUNCTIONS, Misread, lone_letters, tokens

MAX_TEXT = 20_000  # characters
STUB = "raise NotImplementedError()"  # what nbgrader leaves in place of the model's lines

_NUMBER = r"\s*(-?[0-9]{1,9}(?:\.[0-9]{1,9})?)\s*"
_BETWEEN = re.compile(rf"{_NUMBER}<([^<>]+)<{_NUMBER}")
_SIGNED = re.compile(r"([^<>]+)([<>])\s*0")
# The same definition gives the same object, so that SymPy remembers its work on it.
_named = functools.lru_cache(maxsize=256)(named)


@dataclass
class Steps:
    lines: list[sp.Basic | None] = field(default_factory=list)  # None where one is unreadable
    reasons: list[str] = field(default_factory=list)  # one for each line
    faults: list[str] = field(default_factory=list)  # a sentence for each
    givens: list[Named | sp.Basic] = field(default_factory=list)  # definitions and conditions
    ranges: dict[sp.Symbol, tuple[float, float]] = field(default_factory=dict)
    text: str = ""  # as it was typed, unless it came as a list

    @contextmanager
    def line(self, reason: str, remedy: str) -> Iterator[int]:
        """Gives the next line's number. A line that cannot be read does not stop the rest."""
        number = len(self.lines) + 1
        self.reasons.append(reason.strip())
        try:
            yield number
        except Unreadable as error:
            self.lines.append(None)
            self.faults.append(str(error))
        if number > 1 and not reason.strip():
            self.faults.append(f"Line {number} has no reason: {remedy}.")

    def whole(self) -> "Steps":
        if self.faults:
            raise Unreadable(self.faults[0])
        return self


def read_list(entries: Sequence[Any]) -> Steps:
    """From `[start, (line, reason), ...]`."""
    steps = Steps()
    for entry in entries:
        is_pair = isinstance(entry, tuple | list) and len(entry) == 2 and isinstance(entry[1], str)
        line, reason = entry if is_pair else (entry, "")
        with steps.line(reason, 'write it as (expression, "the reason")') as number:
            if number > 1 and isinstance(line, tuple | list):
                raise Unreadable(f'Line {number} must be (expression, "the reason").')
            try:
                expression = sp.sympify(line, strict=True)
            except sp.SympifyError:
                expression = None
            if expression is None or isinstance(expression, sp.NDimArray):
                kind = type(line).__name__
                raise Unreadable(f"Line {number} is a {kind}, not a SymPy expression.")
            if isinstance(expression, sp.logic.boolalg.BooleanAtom):
                raise Unreadable(f"SymPy turned line {number} into {line}: give Eq evaluate=False.")
            steps.lines.append(expression)
    return steps


def read_text(text: str, symbols: Collection[str] = (), definitions: Sequence[str] = ()) -> Steps:
    """An exercise supplies its `symbols`, and the `definitions` of those that have one."""
    rows = _rows(text)
    maths = " ".join(formula for formula, _ in rows)
    scope, steps = Scope({*symbols, *lone_letters(maths)} - (CONSTANTS - {*symbols})), Steps()
    steps.text = textwrap.dedent(text).strip()
    for formula, _ in rows:
        if _is_condition(formula):
            _assume(formula, scope, steps)
    for definition in definitions:
        _define(definition, scope)
    for formula, reason in rows:
        if ":=" in formula:
            steps.givens.append(_define(formula, scope))
        elif not _is_condition(formula):
            with steps.line(reason, "end it with `#` and a few words") as number:
                steps.lines.append(_line(formula, number, scope))
    return steps


def read_expression(text: str, symbols: Collection[str], definitions: Sequence[str]) -> sp.Expr:
    """One line, after any definitions of its own."""
    lines = read_text(text, symbols, definitions).whole().lines
    if len(lines) != 1:
        raise Unreadable(f"`{text.strip()[:40]}` should be one expression.")
    return lines[0]


def _rows(text: str) -> list[tuple[str, str]]:
    if len(text) > MAX_TEXT:
        raise Unreadable(f"A derivation may have at most {MAX_TEXT:,} characters.")
    rows: list[tuple[str, str]] = []
    for row in text.split("\n"):
        formula, _, reason = (part.strip() for part in row.partition("#"))
        if rows and rows[-1][0].startswith("=") and not rows[-1][1] and formula[:1] in "+-":
            rows[-1] = (f"{rows[-1][0]} {formula}".strip(), reason)  # a long line goes on
        elif formula and formula != STUB:
            rows.append((formula, reason))
    if len(rows) > MAX_LINES:
        raise Unreadable(f"A derivation may have at most {MAX_LINES} lines.")
    return rows


@contextmanager
def _placed(where: str, formula: str) -> Iterator[None]:
    try:
        yield
    except Misread as error:
        rest = formula[error.place :].strip()
        place = f"`{rest[:20]}{'…' * (len(rest) > 20)}`" if rest else "its end"
        raise Unreadable(f"{where}, at {place}: {error.problem}") from None


def _line(formula: str, number: int, scope: Scope) -> sp.Basic:
    *before, last = formula.split("=")
    if len(before) > 1:
        raise Unreadable(f"Line {number} has a second `=`: give each step a line of its own.")
    if number == 1 and before == [""]:
        raise Unreadable("Line 1 begins with `=`: put the start on a line above it.")
    if number > 1 and not before:
        raise Unreadable(f"Line {number}, at `{formula[:20]}`: a step begins with `=`.")
    sides = []
    for side in [*filter(None, before), last]:
        with _placed(f"Line {number}", side):
            sides.append(read_formula(side, scope).shape)
    return sp.Eq(*sides, evaluate=False) if len(sides) == 2 else sides[0]


def _name(text: str, scope: Scope) -> str:
    if re.fullmatch("[A-Za-z]{2,20}", word := text.strip()) and word not in FUNCTIONS:
        scope.known |= {word} - CONSTANTS  # a word, once it is introduced, is a name
    first, *more = tokens(text, scope.known)
    if more or first.kind != "name" or first.text in CONSTANTS - scope.known:
        raise Misread(0, "one name belongs here, such as `S` or `p_0`.")
    return first.text


def _define(row: str, scope: Scope) -> Named:
    left, _, formula = row.partition(":=")
    where = f"The definition of `{left.strip()[:20]}`"
    with _placed(where, left):
        name = _name(left, scope)
    with _placed(where, formula):
        term = read_formula(formula, scope)
    if (earlier := scope.terms.get(name)) and not _same(earlier.shape, term.shape):
        raise Unreadable(f"{where} comes too late, as that name already has a meaning.")
    scope.known.add(name)
    scope.terms[name] = replace(term, shape=_named(name, term.shape))
    return scope.terms[name].shape


def _same(earlier: sp.Expr, later: sp.Expr) -> bool:
    return isinstance(earlier, Named) and sp.cancel(unfold(earlier) - unfold(later)) == 0


def _is_condition(formula: str) -> bool:
    return "=" not in formula and ("<" in formula or ">" in formula)


def _assume(row: str, scope: Scope, steps: Steps) -> None:
    ends = None
    if signed := _SIGNED.fullmatch(row):
        names, sign = signed[1], "positive" if signed[2] == ">" else "negative"
    elif (between := _BETWEEN.fullmatch(row)) and float(between[1]) < float(between[3]):
        names, ends = between[2], (float(between[1]), float(between[3]))
        sign = "positive" if ends[0] >= 0 else "real"
    else:
        raise Unreadable(f"The condition `{row[:30]}` should look like `a, b > 0` or `0 < p < 1`.")
    for text in re.split(r",(?![^{]*\})", names):
        with _placed(f"The condition `{row[:30]}`", text):
            symbol = scope.declare(_name(text, scope), **{sign: True})
        if ends:
            steps.ranges[symbol] = ends
        steps.givens.append(symbol)
