"""Verify a chain of SymPy lines, each against the one before, and typeset it."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from coursekit.notation import latex, unfold

Ranges = Mapping[sp.Symbol, tuple[float, float]]

POINTS = 12
DIGITS = 30
WIDTH = 55  # signs that fit across a notebook on a laptop


class FalseLine(ValueError):
    """A line of a derivation does not follow from the line before it."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of a traceback.


@dataclass(frozen=True, repr=False)
class Derivation:
    """Verified lines. A notebook shows them as aligned maths."""

    lines: tuple[sp.Basic, ...]
    reasons: tuple[str, ...]  # one for each line after the first
    unproved: tuple[int, ...]  # lines that hold at every test point, but that SymPy did not prove

    @property
    def result(self) -> sp.Basic:
        """The last line, as an ordinary SymPy expression."""
        return unfold(self.lines[-1])

    def __repr__(self) -> str:
        steps = zip(self.lines[1:], self.reasons, strict=True)
        return "\n".join([str(self.lines[0]), *(f"  {line}    [{why}]" for line, why in steps)])

    def _repr_markdown_(self) -> str:
        note = "Each line is proved by SymPy."
        if self.unproved:
            numbers = ", ".join(map(str, self.unproved))
            note = (
                f"Checked at {POINTS} points to {DIGITS} digits: line {numbers}. "
                "Any other line is proved by SymPy."
            )
        return f"{typeset(self.lines, self.reasons)}\n\n✓ *{note}*"


def derive(start: Any, *steps: tuple[Any, str], ranges: Ranges | None = None) -> Derivation:
    """Verify `start`, then each `(line, reason)`; raise `FalseLine` at the first that is false.

    Lines are all expressions (or matrices), each equal to the one before, or all equations. A
    first equation `symbol = expression` is the premise under which the later ones must hold; any
    other first equation must be true by itself.

    A symbol ranges over what its assumptions allow (`positive=True`), unless `ranges` narrows it:
    `ranges={p: (0, 1)}`. In a reason, maths goes between dollar signs.
    """
    lines, reasons = read_steps([start, *steps])
    unproved = []
    for number, left, right in _claims(lines):
        _refute(number, left, right, ranges or {})
        if not _proved(left - right, ranges or {}) and number not in unproved:
            unproved.append(number)
    return Derivation(lines, reasons, tuple(unproved))


def read_steps(steps: Sequence[Any]) -> tuple[tuple[sp.Basic, ...], tuple[str, ...]]:
    """Split `[start, (line, reason), ...]` into lines and reasons."""
    lines, reasons = [], []
    for number, step in enumerate(steps, start=1):
        is_pair = isinstance(step, tuple | list) and len(step) == 2 and isinstance(step[1], str)
        if number > 1:
            if not is_pair or not step[1].strip():
                raise ValueError(f'Line {number} must be a pair: (expression, "the reason").')
            reasons.append(step[1])
        line = step[0] if is_pair else step
        try:
            lines.append(sp.sympify(line, strict=True))
        except sp.SympifyError:
            kind = type(line).__name__
            raise ValueError(f"Line {number} is a {kind}, not a SymPy expression.") from None
        if isinstance(lines[-1], sp.logic.boolalg.BooleanAtom):
            raise ValueError(f"SymPy turned line {number} into {line}: give Eq evaluate=False.")
    return tuple(lines), tuple(reasons)


def typeset(lines: Sequence[sp.Basic], reasons: Sequence[str]) -> str:
    """Numbered, aligned maths, as Markdown."""
    rows = []
    for number, (line, reason) in enumerate(zip(lines, ["", *reasons], strict=True), start=1):
        if isinstance(line, sp.Eq):
            maths = f"{latex(line.lhs)} &= {latex(line.rhs)}"
        else:
            sign = r"\phantom{{}={}}" if number == 1 else "="
            maths = f"&{sign} {latex(line)}"
        rows.append((rf"&\scriptstyle({number}) & {maths}", _reason(reason) if reason else ""))
    # A reason goes beside its line or, where that would run off the page, under it.
    fits = sum(max(map(_glyphs, column)) for column in zip(*rows, strict=True)) <= WIDTH
    between = " && " if fits else r" \\ &&&\qquad "
    body = " \\\\[6pt]\n".join(between.join(filter(None, row)) for row in rows)
    return f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$"


def _glyphs(tex: str) -> int:
    """About how wide some LaTeX is. A command counts as one sign, and a subscript as none."""
    tex = re.sub(r"\\(left|right|text|small|frac|phantom|scriptstyle)|_\{[^}]*\}", "", tex)
    return len(re.sub(r"[{}^& ]", "", re.sub(r"\\[a-zA-Z]+", "x", tex)))


def _reason(text: str) -> str:
    # Splitting on dollar signs leaves words at the even places and maths at the odd ones.
    pieces = text.split("$")
    for place in range(0, len(pieces), 2):
        words = re.sub(r"[\\{}]", "", pieces[place])
        pieces[place] = rf"\text{{{words}}}" if words else ""
    return r"{\small " + " ".join(pieces) + "}"


def _claims(lines: Sequence[sp.Basic]) -> Iterator[tuple[int, sp.Expr, sp.Expr]]:
    """Each pair of scalars that must be equal, with the number of the line that says so."""
    first = lines[0]
    is_premise = isinstance(first, sp.Eq) and first.lhs.is_Symbol
    premise = {first.lhs: unfold(first.rhs)} if is_premise else {}
    for number, line in enumerate(lines, start=1):
        if isinstance(line, sp.Eq) != isinstance(first, sp.Eq):
            raise ValueError(f"Line {number}: use equations on every line, or on none.")
        if isinstance(line, sp.Eq):
            sides = [unfold(side).xreplace(premise) for side in line.args]
        elif number > 1:
            sides = [unfold(lines[number - 2]), unfold(line)]
        else:
            continue
        left, right = (side if side.is_Matrix else sp.Matrix([side]) for side in sides)
        if left.shape != right.shape:
            raise FalseLine(f"Line {number} is false: shape {right.shape} is not {left.shape}.")
        for a, b in zip(left, right, strict=True):
            yield number, a, b


def _refute(number: int, left: sp.Expr, right: sp.Expr, ranges: Ranges) -> None:
    """Raise `FalseLine` if the two sides differ at one of the test points."""
    if left == right and not left.has(sp.nan, sp.zoo):
        return
    generator = random.Random(0)
    symbols = sorted(left.free_symbols | right.free_symbols, key=str)
    for _ in range(POINTS):
        point = {symbol: _draw(symbol, ranges, generator) for symbol in symbols}
        precise = {symbol: sp.Float(value, 2 * DIGITS) for symbol, value in point.items()}
        a, b = (sp.N(side.xreplace(precise), 2 * DIGITS) for side in (left, right))
        if not (a.is_number and b.is_number):
            raise ValueError(f"Line {number} has a part that cannot be given a value: {a - b}")
        if a.is_finite and b.is_finite and abs(a - b) <= 10.0**-DIGITS * (1 + abs(a)):
            continue
        where = ", ".join(f"{symbol} = {float(value):g}" for symbol, value in point.items())
        digits = 6 if str(sp.N(a, 6)) != str(sp.N(b, 6)) else DIGITS
        raise FalseLine(
            f"Line {number} is false{f' at {where}' if where else ''}: "
            f"it says that {sp.N(a, digits)} equals {sp.N(b, digits)}."
        )


def _draw(symbol: sp.Symbol, ranges: Ranges, generator: random.Random) -> sp.Rational:
    default = (0, 4) if symbol.is_nonnegative else (-4, 0) if symbol.is_nonpositive else (-4, 4)
    low, high = ranges.get(symbol, default)
    if symbol.is_integer:
        return sp.Integer(generator.randint(int(low) + bool(symbol.is_positive), int(high)))
    # Odd two-hundredths of the range: short to print, and never its ends or its middle.
    share = sp.Rational(generator.randrange(1, 200, 2), 200)
    return sp.Rational(str(low)) + (sp.Rational(str(high)) - sp.Rational(str(low))) * share


def _proved(difference: sp.Expr, ranges: Ranges) -> bool:
    if difference in (0, sp.nan):  # ∞ − ∞: `_refute` has seen that the sides are the same
        return True
    # SymPy cannot assume "between a and b", but it can assume that t is positive.
    for symbol, ends in ranges.items():
        low, high = (sp.Rational(str(end)) for end in ends)
        t = sp.Dummy(positive=True)
        difference = difference.xreplace({symbol: (low + high * t) / (1 + t)})
    split = difference.replace(sp.log, lambda inside: sp.expand_log(sp.log(sp.factor(inside))))
    if sp.expand(sp.numer(sp.together(split))) == 0:
        return True
    return sp.simplify(split.rewrite(sp.exp)) == 0 or sp.simplify(difference) == 0
