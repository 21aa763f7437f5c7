"""Judge a derivation: every line must equal the start, and the last must have the required form."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from coursekit.checks.records import Reply, Request, record
from coursekit.checks.trees import OPERATIONS, Tree, evaluate, ingredients
from coursekit.checks.verdict import Diagnosis, Verdict, obstructed

MAX_LINES = 50
MAX_LINE_LENGTH = 100_000  # characters, as a tree
SHARE_WITH_A_FALSE_STEP = 0.5


@record
@dataclass(frozen=True)
class Form:
    """What the last line may be made of, besides numbers and arithmetic."""

    description: str  # completes "The last line must be ..."
    uses: tuple[str, ...]  # names of symbols, and of functions such as "sigma", "exp" or "log"
    at_most: dict[str, int] = field(default_factory=dict)  # how often some of them may occur

    def fault(self, line: Tree) -> str:
        for name, count in ingredients(line).items():
            if name == "pending":
                return "it still has a derivative, sum or limit to carry out"
            if name not in self.uses:
                return f"it still has `{name[:40]}`"
            if count > self.at_most.get(name, count):
                return f"it has `{name}` {count} times"
        return ""


@record
@dataclass(frozen=True)
class DerivationCheck:
    name: str
    form: Form
    points: dict[str, np.ndarray]  # each symbol's and each named quantity's value at each point
    visible: int  # how many of the points, from the first, may be shown
    start: np.ndarray  # the starting line's value at each point
    catalogue: tuple[tuple[str, str, np.ndarray], ...]  # each mistake's id, hint and values

    def requests(self) -> list[Request]:
        return [Request("derivation", self.name, symbols=tuple(self.points))]

    def judge(self, replies: Sequence[Reply]) -> Verdict:
        (reply,) = replies
        if reply.obstacle:
            return obstructed(self.name, reply)
        if len(reply.lines) < 2:
            return Verdict(0.0, "The list has no line after the starting one.", "no-steps")
        try:
            values = self._evaluate(reply.lines)
        except ValueError as error:
            return Verdict(0.0, str(error), "unreadable")

        true = [bool(_equal(line, self.start).all()) for line in values]
        fault = self.form.fault(reply.lines[-1])
        if all(true) and not fault:
            return Verdict(1.0)
        if all(true):
            problem = f"Every line is true, but the last must be {self.form.description}: {fault}."
            return Verdict(0.0, problem, "unfinished", "Keep going from your last line.")
        first_false = true.index(False)
        problem = self._counterexample(first_false + 1, values[first_false])
        diagnosis = self._diagnose(values[first_false]) or self._diagnose(values[-1])
        share = SHARE_WITH_A_FALSE_STEP if true[-1] and not fault else 0.0
        return Verdict(share, problem, *(diagnosis or Diagnosis()))

    def _evaluate(self, lines: Sequence[Tree]) -> list[np.ndarray]:
        if len(lines) > MAX_LINES or any(len(str(line)) > MAX_LINE_LENGTH for line in lines):
            raise ValueError(f"The derivation is too long: keep to {MAX_LINES} short lines.")
        values = []
        for number, line in enumerate(lines, start=1):
            try:
                if unknown := set(ingredients(line)) - {*self.points, *OPERATIONS}:
                    raise ValueError(
                        f"Line {number} uses `{min(unknown)[:40]}`, which is not one of this "
                        f"exercise's symbols: {', '.join(self.points)}."
                    )
                values.append(evaluate(line, self.points))
            except (TypeError, LookupError, ArithmeticError, RecursionError):
                raise ValueError(f"Line {number} is not an expression.") from None
        return values

    def _counterexample(self, number: int, value: np.ndarray) -> str:
        claim = f"Line {number} is false" if number > 1 else "Line 1 is not the given start"
        index = int(np.argmin(_equal(value, self.start)))
        if index >= self.visible:
            return f"{claim} for some values of its symbols."
        where = ", ".join(f"{name} = {at[index]:.6g}" for name, at in self.points.items())
        digits = 6 if f"{value[index]:.6g}" != f"{self.start[index]:.6g}" else 12
        before = f"line {number - 1}" if number > 1 else "the start"
        return (
            f"{claim}. At {where},\n"
            f"{before} is {self.start[index]:.{digits}g}, "
            f"but line {number} is {value[index]:.{digits}g}."
        )

    def _diagnose(self, value: np.ndarray) -> Diagnosis | None:
        for mistake, hint, theirs in self.catalogue:
            if _equal(value, theirs).all():
                return Diagnosis(mistake, hint)
        if _equal(-value, self.start).all():
            return Diagnosis("negated", "The line has the right size and the wrong sign.")
        return None


def _equal(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    # Points are of moderate size, so even a clumsy true line keeps nine digits.
    with np.errstate(all="ignore"):
        return np.isclose(a, b, rtol=1e-9, atol=1e-11)
