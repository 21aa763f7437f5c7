"""From a line as SymPy holds it to the plain tree that the judge evaluates."""

import functools
from collections.abc import Collection

import sympy as sp

from coursekit.checks.trees import OPERATIONS, Tree
from coursekit.notation import Named, Notation, frac, plus, sigma, times, unfold
from coursekit.reader.shapes import APPLIED, minus, power

_SHAPES = [(plus, "add"), (times, "mul"), (power, "pow"), (APPLIED["ln"], "log")]


def to_tree(line: sp.Basic, symbols: Collection[str]) -> Tree:
    """Named quantities among `symbols` stay whole; any others are replaced by their meaning."""
    if isinstance(line, sp.Symbol):
        return ("symbol", line.name)
    if isinstance(line, Named) and line.is_plain and str(line) in symbols:
        return ("symbol", str(line))
    if isinstance(line, sp.Derivative | sp.Sum | sp.Product | sp.Limit | sp.Subs):
        return ("pending", to_tree(unfold(line), symbols))
    if isinstance(line, Notation) and not isinstance(line, sigma):
        return to_tree(line.meaning(), symbols)
    if isinstance(line, sp.Number | sp.NumberSymbol):
        return ("number", float(line))
    if isinstance(line, sp.Eq):
        raise ValueError("Write each line as one expression, equal to the last, and not as Eq.")
    operation = type(line).__name__.lower()
    if operation not in OPERATIONS:
        raise ValueError(f"The check cannot evaluate {line}. Write it with exp, log or sigma.")
    return (operation, *(to_tree(argument, symbols) for argument in line.args))


def as_written(line: sp.Basic, symbols: Collection[str]) -> Tree:
    """Like `to_tree`, but nothing is tidied, and a derivative keeps what it is the derivative of.

    That is ("diff", its value, what is differentiated, the order).
    """
    if isinstance(line, sp.Derivative):
        value, body = _carried_out(line), as_written(line.expr, symbols)
        return ("diff", value, body, int(line.derivative_count))
    if isinstance(line, power) and line.args[0] is sp.E:
        return ("exp", as_written(line.args[1], symbols))
    if isinstance(line, minus):
        return ("mul", ("number", -1.0), as_written(line.args[0], symbols))
    if isinstance(line, frac):
        top, bottom = (as_written(side, symbols) for side in line.args)
        return ("mul", top, ("pow", bottom, ("number", -1.0)))
    if isinstance(line, Named):
        is_whole = line.is_plain and str(line) in symbols
        return ("symbol", str(line)) if is_whole else as_written(line.meaning(), symbols)
    name = next((name for kind, name in _SHAPES if isinstance(line, kind)), type(line).__name__)
    if name.lower() in OPERATIONS:
        return (name.lower(), *(as_written(argument, symbols) for argument in line.args))
    if isinstance(line, Notation):
        return as_written(line.meaning(), symbols)
    return to_tree(line, symbols)


@functools.lru_cache(maxsize=256)
def _carried_out(derivative: sp.Derivative) -> Tree:
    return to_tree(unfold(derivative), ())
