"""Turn one formula into a SymPy expression that keeps its shape.

SymPy's parser ends in `eval`, so it is never given a user's text: only signs, and a made-up name
for each number, letter and function. Those names stand for `Term`s, whose operators tidy nothing.
"""

import functools
import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp
from sympy.parsing.sympy_parser import convert_xor, parse_expr

from coursekit.notation import plus, sigma, times
from coursekit.reader import shapes
from coursekit.reader.sizes import Size, applied, combined, raised
from coursekit.reader.tokens import Misread, Token, tokens

MAX_ORDER = 4
MAX_TERMS = 20
_CONSTANTS = {"e": sp.E, "pi": sp.pi, "oo": sp.oo}
# How many arguments a function takes, if not one, and an example.
_USAGE = {
    "diff": ((2, 3), "diff(f, z)` or `diff(f, z, 2)"),
    "lim": ((3,), "lim(f, z, oo)"),
    "sum": ((4,), "sum(z_k, k, 0, 2)"),
    "max": (range(2, MAX_TERMS), "max(z, 0)"),
    "min": (range(2, MAX_TERMS), "min(z, 0)"),
}


@dataclass(frozen=True)
class Term:
    shape: sp.Expr
    size: Size
    place: int

    def __post_init__(self) -> None:
        if self.size.excess:
            raise Misread(self.place, f"this is too large to check, as {self.size.excess}.")

    def __pos__(self) -> "Term":
        return self

    def __neg__(self) -> "Term":
        return Term(shapes.minus(self.shape), combined(lambda x: -x, self.size), self.place)

    def __add__(self, other: "Term") -> "Term":
        terms = self.shape.args if type(self.shape) is plus else [self.shape]
        return self._with(other, plus(*terms, other.shape), float.__add__)

    def __sub__(self, other: "Term") -> "Term":
        return self + -other

    def __mul__(self, other: "Term") -> "Term":
        return self._with(other, _product(times, self.shape, other), float.__mul__)

    def __matmul__(self, other: "Term") -> "Term":
        return self._with(other, _product(shapes.beside, self.shape, other), float.__mul__)

    def __truediv__(self, other: "Term") -> "Term":
        return self._with(other, _product(shapes.over, self.shape, other), float.__truediv__)

    def __pow__(self, other: "Term") -> "Term":
        size = applied("exp", other.size) if self.shape is sp.E else raised(self.size, other.size)
        return Term(shapes.power(self.shape, other.shape), size, self.place)

    def _with(self, other: "Term", shape: sp.Expr, operation: Callable[..., float]) -> "Term":
        return Term(shape, combined(operation, self.size, other.size), self.place)


def _product(kind: Any, left: sp.Expr, right: Term) -> sp.Expr:
    """Group as a reader does: -a/b is -(a/b), and a/b * c/d is a product of two fractions."""
    if type(left) is shapes.minus:
        return shapes.minus(_product(kind, left.args[0], right))
    if type(left) is times and kind is not times:
        return times(*left.args[:-1], _product(kind, left.args[-1], right))
    if type(left) is shapes.over and kind is shapes.beside:
        raise Misread(
            right.place, "is this under the bar, as in `1/(2z)`, or not, as in `1/2 * z`?"
        )
    factors = left.args if type(left) is kind and kind is not shapes.over else [left]
    return kind(*factors, right.shape)


@dataclass
class Scope:
    """What each name stands for. One that is not defined is a real symbol."""

    known: set[str] = field(default_factory=set)  # may be several letters long, or run together
    terms: dict[str, Term] = field(default_factory=dict)

    def declare(self, name: str, **assumptions: bool) -> sp.Symbol:
        typical = 3 + zlib.crc32(name.encode()) % 997 / 997  # so that a - b is not 0
        self.terms[name] = Term(sp.Symbol(name, **assumptions), Size(typical), 0)
        self.known.add(name)
        return self.terms[name].shape

    def look_up(self, name: str) -> Term:
        if name in _CONSTANTS and name not in self.known:
            return Term(_CONSTANTS[name], Size(float(_CONSTANTS[name])), 0)
        if name not in self.terms:
            self.declare(name, real=True)
        return self.terms[name]


def read_formula(formula: str, scope: Scope) -> Term:
    """Raises `Misread`."""
    code: list[str] = []
    values: dict[str, Any] = {"bracket": lambda t: replace(t, shape=shapes.bracket(t.shape))}
    previous = ""
    for token in tokens(formula, scope.known):
        if token.kind != "sign":
            code.append(name := f"part{len(values)}")
            values[name] = _value(token, scope)
        else:
            code.append("bracket(" if token.text == "(" and previous != "function" else token.text)
        previous = token.kind
    return parse_expr(" ".join(code), values, (convert_xor,), {"__builtins__": {}})


def _value(token: Token, scope: Scope) -> Any:
    if token.kind == "function":
        return functools.partial(_call, token, scope)
    if token.kind == "name":
        return replace(scope.look_up(token.text), place=token.place)
    whole, _, places = token.text.partition(".")
    number = sp.Rational(int(whole + places), 10 ** len(places))
    shape = shapes.decimal(number, len(places)) if places else number
    return Term(shape, Size(float(token.text)), token.place)


def _call(token: Token, scope: Scope, *arguments: Term) -> Term:
    _, name, place = token
    counts, usage = _USAGE.get(name, ((1,), f"{name}(z)"))
    if len(arguments) not in counts:
        raise Misread(place, f"`{name}` is written as in `{usage}`.")
    if name not in ("diff", "lim", "sum"):
        shape = shapes.APPLIED.get(name, sigma)(*(term.shape for term in arguments))
        return Term(shape, applied(name, *(term.size for term in arguments)), place)
    body, variable, *rest = arguments
    if not (variable.shape.is_Symbol or (name == "diff" and variable.shape._diff_wrt)):
        raise Misread(variable.place, f"a variable belongs here, as in `{usage}`.")
    if name == "lim":
        # A positive variable can only come down to 0. Any other must agree from both sides.
        side = "+" if variable.shape.is_positive and rest[0].shape == 0 else "+-"
        if rest[0].shape.has(variable.shape):
            raise Misread(rest[0].place, "a variable cannot tend to something made of itself.")
        target = -sp.oo if rest[0].shape == shapes.minus(sp.oo) else rest[0].shape
        side = "-" if variable.shape.is_negative and target == 0 else side
        return Term(sp.Limit(body.shape, variable.shape, target, side), body.size, place)
    if name == "diff":
        order = _whole(rest[0], 1, MAX_ORDER) if rest else 1
        shape = sp.Derivative(body.shape, (variable.shape, order))
        return Term(shape, body.size.repeated(3**order), place)
    low = _whole(rest[0], 0, MAX_TERMS)
    high = _whole(rest[1], low, low + MAX_TERMS - 1)
    terms = [_at_index(body, variable.shape, k, scope) for k in range(low, high + 1)]
    shape = shapes.total(plus(*(t.shape for t in terms)), body.shape, variable.shape, low, high)
    return Term(shape, combined(lambda *x: math.fsum(x), *(t.size for t in terms)), place)


def _whole(term: Term, low: int, high: int) -> int:
    if not (term.shape.is_Integer and low <= term.shape <= high):
        raise Misread(term.place, f"a whole number from {low} to {high} belongs here.")
    return int(term.shape)


def _at_index(body: Term, index: sp.Symbol, value: int, scope: Scope) -> Term:
    """The index is replaced where it stands alone, and in subscripts: z_k becomes z_0."""
    changes, parts = {index: sp.Integer(value)}, body.size.parts
    for symbol in body.shape.atoms(sp.Symbol):
        letter, _, subscript = symbol.name.partition("_")
        if index.name in (indices := subscript.split(",")):
            filled = ",".join(str(value) if i == index.name else i for i in indices)
            term = scope.look_up(f"{letter}_{filled}")
            changes[symbol], parts = term.shape, parts + term.size.parts
    return Term(body.shape.xreplace(changes), replace(body.size, parts=parts), body.place)
