"""What a line of a derivation may be made of."""

from dataclasses import dataclass, field

import numpy as np

from coursekit.checks.records import record
from coursekit.checks.trees import OPERATIONS, Tree, evaluate, ingredients


@record
@dataclass(frozen=True)
class Form:
    """What a stage or the last line may be made of, besides numbers and arithmetic."""

    description: str  # completes "The line must be ..."
    uses: tuple[str, ...]  # names of symbols, and of functions such as "sigma", "exp" or "diff"
    at_most: dict[str, int] = field(default_factory=dict)  # how often some of them may occur
    needs: tuple[str, ...] = ()  # at least one of these must occur
    plain_exponents: bool = False  # whether an exponent must be free of functions
    finite_at: dict[str, float] = field(default_factory=dict)  # a value for each symbol in `uses`

    def fault(self, line: Tree) -> str:
        found = ingredients(line)
        for name, count in found.items():
            if name == "pending" or (name in ("diff", "diff2") and name not in self.uses):
                return "it still has a derivative, sum or limit to carry out"
            if name not in self.uses:
                return f"it still has `{name[:40]}`"
            if count > self.at_most.get(name, count):
                return f"it has `{name}` {count} times"
        if self.needs and found.keys().isdisjoint(self.needs):
            return f"it has no {' or '.join(f'`{name}`' for name in self.needs)}"
        if self.plain_exponents and _has_function_in_exponent(line):
            return "it has a function in an exponent"
        if self.finite_at:
            point = {name: np.array([float(at)]) for name, at in self.finite_at.items()}
            if not np.isfinite(value := evaluate(line, point)[0]):
                where = ", ".join(f"{name} = {at:g}" for name, at in self.finite_at.items())
                return f"in floating point it gives {value} at {where}"
        return ""


def _has_function_in_exponent(line: Tree) -> bool:
    operation, *arguments = line
    if operation in ("number", "symbol"):
        return False
    if operation in ("exp", "pow") and ingredients(arguments[-1]).keys() & OPERATIONS.keys():
        return True
    return any(map(_has_function_in_exponent, arguments[: 2 if operation == "diff" else None]))
