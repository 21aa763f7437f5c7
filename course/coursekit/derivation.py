"""Verify a chain of lines, each against the one before."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy as sp

from coursekit.errors import FalseLine, Unreadable
from coursekit.notation import unfold
from coursekit.reader.steps import Steps, read_list, read_text
from coursekit.typesetting import typeset

Ranges = Mapping[sp.Symbol, tuple[float, float]]

POINTS = 12
DIGITS = 30


@dataclass(frozen=True, repr=False)
class Derivation:
    """Verified lines. A notebook shows them typeset."""

    steps: Steps
    unproved: tuple[int, ...]  # lines that hold at every test point, but that SymPy did not prove

    @property
    def lines(self) -> tuple[sp.Basic, ...]:
        return tuple(self.steps.lines)

    @property
    def reasons(self) -> tuple[str, ...]:
        """One for each line after the first."""
        return tuple(self.steps.reasons[1:])

    @property
    def result(self) -> sp.Basic:
        """The last line, as an ordinary SymPy expression."""
        return unfold(self.lines[-1])

    def __repr__(self) -> str:
        if self.steps.text:
            return self.steps.text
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
        return f"{typeset(self.steps)}\n\n✓ *{note}*"


def derive(start: Any, *steps: tuple[Any, str], ranges: Ranges | None = None) -> Derivation:
    '''Verify a derivation, and raise `FalseLine` at the first line that is false.

        derive("""
            diff(log(1 + e^z), z)
            = e^z / (1 + e^z)    # chain rule
            = sigma(z)           # the second form
        """)

    `S := e^a + e^b` defines a name. A letter is any real number, unless a line such as `a, b > 0`
    or `0 < p < 1` narrows it. In a reason, maths may go between dollar signs.

    Lines are all expressions, each equal to the one before, or all equations. A first equation
    `letter = expression` is the premise under which the later ones must hold; any other first
    equation must be true by itself.

    In place of text, give a SymPy expression or matrix, and then pairs `(line, reason)`. A symbol
    then ranges over what its assumptions allow, unless `ranges={p: (0, 1)}` narrows it.
    '''
    if isinstance(start, str) and not steps:
        read = read_text(start).whole()
    else:
        read = read_list([start, *steps]).whole()
        read.lines = list(map(_exact, read.lines))
    if not read.lines:
        raise Unreadable("The derivation has no lines.")
    by_name = {str(symbol): ends for symbol, ends in {**read.ranges, **(ranges or {})}.items()}
    unproved = []
    for number, left, right in _claims(read.lines):
        symbols = left.free_symbols | right.free_symbols
        narrowed = {symbol: by_name[str(symbol)] for symbol in symbols if str(symbol) in by_name}
        with _naming(number):
            _refute(number, left, right, narrowed, _strangers(read, number, symbols))
            if not _proved(left - right, narrowed) and number not in unproved:
                unproved.append(number)
    return Derivation(read, tuple(unproved))


def _exact(line: sp.Basic) -> sp.Basic:
    """Python turns 1/3 into a float before SymPy sees it. Turn it back."""
    fractions = {x: Fraction(float(x)).limit_denominator(10**6) for x in line.atoms(sp.Float)}
    exact = {x: sp.Rational(q) for x, q in fractions.items() if float(q) == float(x)}
    if isinstance(line, sp.Eq):
        return sp.Eq(*(side.xreplace(exact) for side in line.args), evaluate=False)
    return line.xreplace(exact)


def _claims(lines: Sequence[sp.Basic]) -> Iterator[tuple[int, sp.Expr, sp.Expr]]:
    """Each pair of scalars that must be equal, with the number of the line that says so."""
    first = lines[0]
    is_premise = isinstance(first, sp.Eq) and first.lhs.is_Symbol
    premise = {first.lhs: _meaning(first.rhs, 1)} if is_premise else {}
    for number, line in enumerate(lines, start=1):
        if isinstance(line, sp.Eq) != isinstance(first, sp.Eq):
            raise Unreadable(
                f"Line {number}: use equations on every line, or start with one expression alone."
            )
        if isinstance(line, sp.Eq):
            sides = [_meaning(side, number).xreplace(premise) for side in line.args]
        elif number > 1:
            sides = [_meaning(lines[number - 2], number - 1), _meaning(line, number)]
        else:
            continue
        left, right = (side if side.is_Matrix else sp.Matrix([side]) for side in sides)
        if left.shape != right.shape:
            raise FalseLine(f"Line {number} is false: shape {right.shape} is not {left.shape}.")
        for a, b in zip(left, right, strict=True):
            yield number, a, b


def _meaning(line: sp.Basic, number: int) -> sp.Basic:
    if not isinstance(line, sp.Expr | sp.MatrixBase):
        raise Unreadable(f"Line {number} is neither an expression nor an equation.")
    with _naming(number):
        return unfold(line)


@contextmanager
def _naming(number: int) -> Iterator[None]:
    """SymPy has many errors of its own, such as for a limit that does not exist."""
    try:
        yield
    except (FalseLine, Unreadable):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
        raise Unreadable(f"Line {number} cannot be worked out: {cause}.") from None


def _strangers(steps: Steps, number: int, symbols: set[sp.Symbol]) -> list[str]:
    """The letters that first appear in this line, and that no condition or definition gives."""
    earlier = [*steps.lines[: max(number - 1, 1)], *steps.givens]
    known = {symbol for line in earlier if line is not None for symbol in line.free_symbols}
    return sorted(map(str, symbols - known))


def _refute(
    number: int, left: sp.Expr, right: sp.Expr, ranges: Ranges, strangers: Sequence[str]
) -> None:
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
            raise Unreadable(f"Line {number} has a part that cannot be given a value: {a - b}")
        if a.is_finite and b.is_finite and abs(a - b) <= 10.0**-DIGITS * (1 + abs(a)):
            continue
        where = ", ".join(f"{symbol} = {float(value):g}" for symbol, value in point.items())
        at = f" at {where}" if where else ""
        if strangers:
            raise FalseLine(
                f"Line {number} is false{at}: `{strangers[0]}` is not defined, so it stands for "
                f"any number. To define it, put `{strangers[0]} := …` above the first line."
            )
        if a.has(sp.nan, sp.zoo) or b.has(sp.nan, sp.zoo):
            raise FalseLine(f"Line {number} is false{at}: one side has no value.")
        if where and (a.has(sp.I) or b.has(sp.I)):
            raise FalseLine(
                f"Line {number} is false{at}, where one side is not a real number: "
                "if a letter cannot take that value, say so, as in `a > 0` or `0 < p < 1`."
            )
        digits = 6 if str(sp.N(a, 6)) != str(sp.N(b, 6)) else DIGITS
        raise FalseLine(
            f"Line {number} is false{at}: it says that {sp.N(a, digits)} equals {sp.N(b, digits)}."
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
