"""Judge a derivation: every line must equal the start, and the lines must pass through its stages.

docs/derivations.md gives the rules, and the reasons for them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coursekit.checks.form import Form
from coursekit.checks.records import Reply, Request, record
from coursekit.checks.route import Route
from coursekit.checks.trees import OPERATIONS, Tree, evaluate, ingredients
from coursekit.checks.verdict import Diagnosis, Verdict, obstructed
from coursekit.reader.steps import MAX_LINES

MAX_LINE_LENGTH = 100_000  # characters, as a tree
MAX_STAGE_LENGTH = 10_000  # a longer line is verified, but reaches no stage
SHARE_WITH_A_FALSE_STEP = 0.5
_NOT_A_TREE = (TypeError, ValueError, LookupError, ArithmeticError, RecursionError)


@record
@dataclass(frozen=True)
class DerivationCheck:
    name: str
    form: Form
    points: dict[str, np.ndarray]  # each symbol's and each named quantity's value at each point
    visible: int  # how many of the points, from the first, may be shown
    start: np.ndarray  # the starting line's value at each point
    catalogue: tuple[tuple[str, str, np.ndarray], ...]  # each mistake's id, hint and values
    definitions: tuple[str, ...] = ()  # of the named quantities, as text
    route: Route | None = None  # if the exercise has stages

    def requests(self) -> list[Request]:
        kind = "route" if self.route else "derivation"
        return [Request(kind, self.name, symbols=tuple(self.points), definitions=self.definitions)]

    def judge(self, replies: Sequence[Reply]) -> Verdict:
        (reply,) = replies
        lines = reply.lines
        if reply.obstacle:
            return obstructed(self.name, reply)
        if len(lines) > MAX_LINES or any(len(str(line)) > MAX_LINE_LENGTH for line in lines):
            problem = f"The derivation is too long: keep to {MAX_LINES} short lines."
            return Verdict(0.0, problem, "unreadable")
        if len(lines) < 2 and not reply.detail:
            return Verdict(0.0, "There is no line after the starting one.", "no-steps")
        values, complaints = self._evaluate(lines)
        complaint = reply.detail[:500] or next(iter(complaints), "")
        if complaint and not (self.route and lines):
            return Verdict(0.0, complaint, "unreadable")

        true = [bool(_equal(value, self.start).all()) for value in values]
        fault = "it has no value" if np.isnan(values[-1]).all() else self.form.fault(lines[-1])
        problem, diagnosis = "", Diagnosis()
        if complaint:
            problem, diagnosis = complaint, Diagnosis("unreadable")
        elif not all(true):
            slip = true.index(False)
            problem = self._counterexample(slip + 1, values[slip])
            diagnosis = self._diagnose(values[slip]) or self._diagnose(values[-1]) or Diagnosis()
        elif fault:
            problem = f"Every line is true, but the last must be {self.form.description}: {fault}."
            diagnosis = Diagnosis("unfinished", "Keep going from your last line.")
        ending = 0.0 if fault or not true[-1] else SHARE_WITH_A_FALSE_STEP if problem else 1.0
        verdict = Verdict(ending, problem, *diagnosis)
        if self.route is None:
            return verdict
        try:
            stages = self._stage_shares(self.route, lines, values, None if fault else lines[-1])
        except _NOT_A_TREE:
            return Verdict(0.0, "A line is not an expression.", "unreadable")
        return _with_stages(verdict, self.route, stages)

    def _evaluate(self, lines: Sequence[Tree]) -> tuple[list[np.ndarray], list[str]]:
        """Each line's values, which are NaN if it is unreadable, and a sentence for each such."""
        values, complaints = [], []
        for number, line in enumerate(lines, start=1):
            values.append(np.full_like(self.start, np.nan))
            try:
                if unknown := set(ingredients(line)) - {*self.points, *OPERATIONS, "diff", "diff2"}:
                    complaints.append(
                        f"Line {number} uses `{min(unknown)[:40]}`, which is not one of this "
                        f"exercise's symbols: {', '.join(self.points)}."
                    )
                else:
                    values[-1] = evaluate(line, self.points)
            except _NOT_A_TREE:
                complaints.append(f"Line {number} is not an expression.")
        return values, complaints

    def _stage_shares(
        self, route: Route, lines: Sequence[Tree], values: list[np.ndarray], last: Tree | None
    ) -> list[float]:
        """All of a stage for a true line, and half for one that carries a known slip."""
        short = [p for p in zip(lines, values, strict=True) if len(str(p[0])) <= MAX_STAGE_LENGTH]
        last = last if len(str(last)) <= MAX_STAGE_LENGTH else None
        true = [line for line, value in short if _equal(value, self.start).all()]
        reached = route.reached(true, last, self.form, self.points)
        if all(reached):
            return [1.0] * len(reached)
        slipped = [line for line, value in short if line not in true and self._diagnose(value)]
        carried = route.reached(slipped, last, self.form, self.points)
        return [max(a, SHARE_WITH_A_FALSE_STEP * b) for a, b in zip(reached, carried, strict=True)]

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


def _with_stages(ending: Verdict, route: Route, stages: list[float]) -> Verdict:
    """Each stage, and the last line, is worth the same. The last line alone is worth nothing."""
    share = (sum(stages) + ending.share * any(stages)) / (len(stages) + 1)
    notes = [
        f"Stage {number} is not reached: no true line is {stage.description}."
        for number, (stage, earned) in enumerate(zip(route.stages, stages, strict=True), start=1)
        if earned < 1
    ]
    problem = "\n".join(filter(None, [ending.problem, *notes]))
    if ending.problem or not notes:
        return Verdict(share, problem, ending.mistake, ending.hint)
    hint = (
        "Your last line is right: now show how you got there. A line is no stage if it already "
        "has the last line's form, or if it only rearranges that line or the start."
    )
    return Verdict(share, problem, "stage-skipped", hint)


def _equal(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    # Points are of moderate size, so even a clumsy true line keeps nine digits.
    with np.errstate(all="ignore"):
        return np.isclose(a, b, rtol=1e-9, atol=1e-11)
