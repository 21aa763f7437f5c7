"""Judge a function by its values on groups of cases."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coursekit.checks.cases import Case, Fingerprint, prints_alike
from coursekit.checks.diagnose import diagnose, known_mistake
from coursekit.checks.records import Loan, Outcome, Reply, Request, record
from coursekit.checks.verdict import Diagnosis, Verdict, obstructed

_ONLY_VISIBLE = Diagnosis(
    "fails-hidden-cases",
    "The visible cases pass, but the same kinds of input with other numbers do not. The function "
    "must work for every input that the statement allows.",
)


@record
@dataclass(frozen=True)
class Picture:
    """One more call, never scored, that is drawn against its target when the check fails."""

    kind: str  # "curve", or "regions" for class labels on a square grid of points
    inputs: tuple[Any, ...]
    where: np.ndarray  # a curve's x values (n,), or the grid's points (n, 2)
    target: np.ndarray
    labels: tuple[str, str]


@record
@dataclass(frozen=True)
class FunctionCheck:
    name: str
    parameters: tuple[str, ...]
    shares: dict[str, float]  # of each group, in proportion
    cases: tuple[Case, ...]  # the visible ones first
    catalogue: tuple[Fingerprint, ...]
    forbidden: tuple[str, ...]
    picture: Picture | None
    loans: tuple[Loan, ...] = ()

    def requests(self) -> list[Request]:
        """One for the visible cases and, if there are any, one for the hidden."""
        batches = ([c.inputs for c in self.cases if c.hidden == flag] for flag in (False, True))
        return [self.request(inputs) for inputs in batches if inputs]

    def request(self, inputs: Sequence[tuple[Any, ...]]) -> Request:
        parts = len(self.cases[0].expected)
        return Request("function", self.name, tuple(inputs), parts, self.forbidden, self.loans)

    def judge(self, replies: Sequence[Reply]) -> Verdict:
        if replies[0].obstacle:
            return obstructed(self.name, replies[0])
        outcomes: list[Outcome] = []
        for request, reply in zip(self.requests(), replies, strict=True):
            count = len(request.inputs)
            complete = len(reply.outcomes) == count
            outcomes += reply.outcomes if complete else [Outcome(text="nothing")] * count
        trials = list(zip(self.cases, outcomes, strict=True))
        failures = [(case, got) for case, got in trials if not case.passes(got)]
        if not failures:
            return Verdict(1.0)

        failed = {case.group for case, _ in failures}
        earned = sum(share for group, share in self.shares.items() if group not in failed)
        problem = "Fails on: " + "; ".join(g for g in self.shares if g in failed) + "."
        # Nothing that came from a hidden case may be shown, or even summarised. Nor may it change
        # the hint that the notebook gave.
        if shown := [(case, got) for case, got in failures if not case.hidden]:
            visible = [trial for trial in trials if not trial[0].hidden]
            diagnosis, example = diagnose(visible, self.catalogue, replies[0].lead)
            is_smallest = example[0].size == min(case.size for case, _ in shown)
            problem += "\nThe smallest failing input" if is_smallest else "\nA failing input"
            problem += ":\n" + self._describe(*example)
        elif entry := known_mistake(trials, self.catalogue):
            diagnosis = Diagnosis(entry.mistake, entry.hint)
        else:
            diagnosis = _ONLY_VISIBLE
        return Verdict(earned / sum(self.shares.values()), problem, *diagnosis)

    def is_unforeseen(self, reply: Reply) -> bool:
        """Whether the reply to the visible cases is wrong, and not as any listed mistake is."""
        cases = [case for case in self.cases if not case.hidden]
        if reply.obstacle or len(reply.outcomes) != len(cases):
            return False
        trials = list(zip(cases, reply.outcomes, strict=True))
        is_wrong = not all(case.passes(got) for case, got in trials)
        return is_wrong and not known_mistake(trials, self.catalogue)

    def visible(self) -> "FunctionCheck":
        """No more than the hand-out holds."""
        cases = tuple(case for case in self.cases if not case.hidden)
        catalogue = tuple(replace(e, outcomes=e.outcomes[: len(cases)]) for e in self.catalogue)
        return replace(self, cases=cases, catalogue=catalogue)

    def _describe(self, case: Case, got: Outcome) -> str:
        rows = [
            (f"{name} =", _show(value, exact=True))
            for name, value in zip(self.parameters, case.inputs, strict=True)
        ]
        in_full = prints_alike(case, got)
        if got.error:
            rows.append(("raised", f"{got.error[:60]}: {got.text[:300]}"))
        else:
            rows.append(("returned", _show_all(got.values, in_full) or got.text[:300]))
        rows.append(("expected", _show_all(case.expected, in_full)))
        if got.modified:
            rows.append(("note", "the call changed its argument"))
        rows += _first_difference(case, got)
        width = max(len(label) for label, _ in rows)
        indent = "\n" + " " * (width + 3)
        lines = (f"  {label:>{width}} " + text.replace("\n", indent) for label, text in rows)
        return "\n".join(lines)


def _first_difference(case: Case, got: Outcome) -> list[tuple[str, str]]:
    """Point at what the rounded display may hide: a shape, one entry of many, or a late digit."""
    for place, (mine, wanted) in enumerate(zip(got.values, case.expected, strict=False), start=1):
        which = f"value {place}: " if len(case.expected) > 1 else ""
        if mine.shape != wanted.shape:
            return [("note", f"{which}the shape is {mine.shape}, not {wanted.shape}")]
        wrong = np.argwhere(~case.close(mine, wanted))
        if not len(wrong):
            continue
        index = tuple(wrong[0].tolist())
        is_late = _show(mine[index]) == _show(wanted[index])
        if is_late or (wanted.size > 4 and any(index)):
            entry = f"entry {list(index)}" if index else "in full, it"
            values = (_show(value[index], exact=is_late) for value in (mine, wanted))
            return [("note", f"{which}{entry} is {', not '.join(values)}")]
    return []


def _show_all(values: tuple[np.ndarray, ...], exact: bool) -> str:
    return ",\n".join(_show(value, exact) for value in values[:8])


def _show(value: Any, exact: bool = False) -> str:
    if callable(value):
        return repr(value)

    def number(x: Any) -> str:
        return repr(float(x)) if exact else f"{x:.5g}"

    # Every option is given, since a notebook may have changed NumPy's defaults.
    return np.array2string(
        np.asarray(value),
        separator=", ",
        formatter={"float_kind": number},
        threshold=40,
        edgeitems=3,
        max_line_width=sys.maxsize if np.ndim(value) > 1 else 80,
    )
