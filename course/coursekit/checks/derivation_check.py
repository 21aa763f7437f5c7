"""Judge a derivation: every line must equal the start, and the lines must pass through its stages.

docs/derivations.md gives the rules, and the reasons for them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coursekit.checks.form import Form
from coursekit.checks.records import Reply, Request, record
from coursekit.checks.route import Route
from coursekit.checks.trees import MAX_LINES, OPERATIONS, Tree, evaluate, ingredients
from coursekit.checks.verdict import Diagnosis, Verdict, obstructed
from coursekit.errors import USE_DIFF

MAX_LINE_LENGTH = 100_000  # characters, as a tree
MAX_STAGE_LENGTH = 10_000  # a longer line is verified, but reaches no stage
SHARE_WITH_A_FALSE_STEP = 0.5
MOST_REASONS = 8  # lines of which it is said why they miss a stage
STAGE_IN_DOUBT = "stage-in-doubt"  # true working, in which no line was seen to reach a stage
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
            stages, notes = self._stages(self.route, lines, values)
        except _NOT_A_TREE:
            return Verdict(0.0, "A line is not an expression.", "unreadable")
        between = set(map(str, lines)) - {str(lines[0]), str(lines[-1])}
        return _with_stages(verdict, stages, notes, all(true) and not fault and bool(between))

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
                        + f" For a derivative, {USE_DIFF}"
                        * min(unknown).endswith("'")
                    )
                else:
                    values[-1] = evaluate(line, self.points)
            except _NOT_A_TREE:
                complaints.append(f"Line {number} is not an expression.")
        return values, complaints

    def _stages(
        self, route: Route, lines: Sequence[Tree], values: list[np.ndarray]
    ) -> tuple[list[float], list[str]]:
        """Each stage's share, which is half for a known slip, and why any is not reached."""
        short = [n for n, line in enumerate(lines) if len(str(line)) <= MAX_STAGE_LENGTH]
        true = {n + 1: lines[n] for n in short if _equal(values[n], self.start).all()}
        steps = {number: line for number, line in true.items() if number > 1}
        missed = route.missed(steps, self._result(true), self.form, self.points)
        if all(reasons is None for reasons in missed):
            return [1.0] * len(missed), []
        slipped = {
            n + 1: lines[n] for n in short if n + 1 not in true and self._diagnose(values[n])
        }
        carried = route.missed(slipped, self._result(slipped), self.form, self.points)
        shares = [
            1.0 if own is None else SHARE_WITH_A_FALSE_STEP * (slip is None)
            for own, slip in zip(missed, carried, strict=True)
        ]
        notes = [
            f"Stage {number} is not reached: it needs a true line that is {stage.description}."
            + "".join(f"\n{reason}" for reason in reasons[:MOST_REASONS])
            for number, (stage, reasons) in enumerate(zip(route.stages, missed, strict=True), 1)
            if reasons is not None
        ]
        return shares, notes

    def _result(self, lines: dict[int, Tree]) -> Tree | None:
        """The last of these that has the result's form."""
        return next((line for line in reversed(lines.values()) if not self.form.fault(line)), None)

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


def _with_stages(
    ending: Verdict, stages: list[float], notes: list[str], shows_work: bool
) -> Verdict:
    """Each stage, and the last line, is worth the same. The last line alone is worth nothing."""
    share = (sum(stages) + ending.share * any(stages)) / (len(stages) + 1)
    problem = "\n".join(filter(None, [ending.problem, *notes]))
    if notes and shows_work:
        hint = (
            "Every line is true, and your last is right. Add a line that shows the missing stage. "
            "If you think that one already does, leave it: the grader asks a person to look."
        )
        return Verdict(share, problem, STAGE_IN_DOUBT, hint)
    if ending.problem or not notes:
        return Verdict(share, problem, ending.mistake, ending.hint)
    hint = (
        "Your last line is right: now show how you got there, with a line in which "
        "the terms have not yet been cancelled or collected."
    )
    return Verdict(share, problem, "stage-skipped", hint)


def _equal(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    # Points are of moderate size, so even a clumsy true line keeps nine digits.
    with np.errstate(all="ignore"):
        return np.isclose(a, b, rtol=1e-9, atol=1e-11)
