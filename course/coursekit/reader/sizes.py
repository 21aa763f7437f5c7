"""Estimate what a formula would cost SymPy, which works out 9^9^9^9 exactly if it is let."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

MAX_PARTS = 5_000
MAX_EXPONENT = 10_000
MAX_TOWER = 2
MAX_DEPTH = 60

_GROWING = {"exp": math.exp, "sinh": math.sinh, "cosh": math.cosh}
_BOUNDED = ("sigma", "tanh", "sech")  # but each has an exponential inside


@dataclass(frozen=True)
class Size:
    typical: float  # about the value, when every letter is between 3 and 4
    parts: float = 1  # numbers and letters, with definitions and powers written out
    exponent: float = 0  # the largest typical one
    tower: int = 0  # exponents within exponents
    depth: int = 0  # functions, powers and signs within one another

    @property
    def excess(self) -> str:
        if self.exponent > MAX_EXPONENT:
            return f"an exponent may be at most {MAX_EXPONENT:,}"
        if self.tower > MAX_TOWER:
            return f"exponents may be stacked at most {MAX_TOWER} high"
        if self.parts > MAX_PARTS:
            return f"written out it may have at most {MAX_PARTS:,} parts"
        return f"operations may be nested {MAX_DEPTH} deep" if self.depth > MAX_DEPTH else ""

    def repeated(self, count: float) -> "Size":
        return replace(self, parts=self.parts * count)


def combined(operation: Callable[..., float], *sizes: Size) -> Size:
    try:
        typical = operation(*(size.typical for size in sizes))
    except OverflowError:
        typical = math.inf
    except (ZeroDivisionError, ValueError):
        typical = 1.0  # it has no value, which is for the verifier to say
    return Size(
        typical,
        sum(size.parts for size in sizes),
        max(size.exponent for size in sizes),
        max(size.tower for size in sizes),
        max(size.depth for size in sizes) + 1,
    )


def applied(function: str, *arguments: Size) -> Size:
    if function in _GROWING or function in _BOUNDED:
        return combined(_GROWING.get(function, math.tanh), _as_exponent(arguments[0]))
    if function in ("log", "ln", "logit"):
        size = combined(lambda x: math.log(abs(x)), *arguments)
        return replace(size, tower=max(size.tower - 1, 0))
    return combined(lambda *values: max(map(abs, values)), *arguments)


def raised(base: Size, exponent: Size) -> Size:
    size = combined(lambda x, n: abs(x) ** n, base, _as_exponent(exponent))
    count = max(1.0, min(abs(exponent.typical), MAX_EXPONENT))
    # Multiplying out a power of a sum makes many more terms than the exponent.
    parts = base.parts * (count if base.parts == 1 else count**2)
    return replace(size, parts=parts + exponent.parts, tower=max(base.tower, exponent.tower + 1))


def _as_exponent(size: Size) -> Size:
    value = math.inf if math.isnan(size.typical) else abs(size.typical)
    return replace(size, exponent=max(size.exponent, value), tower=size.tower + 1)
