"""Try an edit on the visible cases, and say how far it got."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any

from coursekit.checks.cases import Fingerprint, Trial
from coursekit.checks.diagnose import known_mistake
from coursekit.checks.edits.likeness import likeness
from coursekit.checks.edits.places import Edit, applied, expression_edits
from coursekit.checks.edits.program import BUDGET, Program
from coursekit.checks.edits.rules import REWRITES, SLIPS
from coursekit.checks.edits.source import Source
from coursekit.checks.edits.statements import statement_edits
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.records import Outcome, Slip
from coursekit.checks.symptoms import is_finite

_MOST_FOR_A_CALL = BUDGET // 8
# A loop is dear to run, so its own slips are tried before the budget can end.
_OF_LOOPS = {"best-so-far", "loop-left", "return-in-loop", "wrong-side-of-loop"}
# These discard nothing, so they cannot reach a listed mistake by wiping out the real slip.
_LOSSLESS = {
    *("sign", "count", "swapped-order", "upside-down", "transpose", "off-by-one"),
    *("comparison", "operator", "keepdims", "spare-axis", "largest-or-smallest"),
}


class Rank(IntEnum):
    PASSES = 0
    PASSES_ORDINARY = 1  # the values are right on all but extreme cases
    IS_KNOWN = 2  # what is left is a listed mistake
    MENDS_SOME = 3
    IS_CLOSER = 4
    DIFFERS = 5


@dataclass(frozen=True)
class Progress:
    rank: Rank
    edit: Edit
    known: str = ""  # the listed mistake that is left
    is_telling: bool = False  # that it leaves this mistake is unlikely to be chance


class Bench:
    def __init__(
        self, check: FunctionCheck, outcomes: Sequence[Outcome], source: Source, lent: set[str]
    ) -> None:
        self.check, self._source = check, source
        self.program = Program(source, lent, len(check.cases[0].expected))
        passing = [case.passes(got) for case, got in zip(check.cases, outcomes, strict=True)]
        self._failing = {i for i, passes in enumerate(passing) if not passes}
        # The first is the smallest that fails. Most edits fail it, and go no further.
        self._order = sorted(
            range(len(passing)),
            key=lambda i: (passing[i], check.cases[i].extreme, check.cases[i].size),
        )
        self._case, self._before = check.cases[self._order[0]], outcomes[self._order[0]]

        unedited = self.program.compiled()(self._case.inputs, BUDGET // 20)
        self._changes_argument = any(got.modified for got in outcomes)
        self._stays_finite = all(map(is_finite, outcomes))
        # It is not if the answer is too slow, or if one spelling of an idiom was its mistake.
        self.is_faithful = unedited.error == self._before.error and not self._case.passes(unedited)
        self.raised_at = self.program.raised_at if self._before.error else None
        self.raised_in_earlier = self.program.raised_in_earlier
        # An edit that loops is stopped soon after the answer itself would have finished.
        self._most = min(BUDGET // 20, 10 * (self.program.spent - self.program.size))
        self._seen = {_summary(unedited)}
        self._likeness = likeness(self._before, self._case.expected)

    def edits(self, rewrites: bool = True, kind: str = "") -> Iterator[Edit]:
        """Those of the code as it stands, while the budget lasts."""
        functions = self.program.functions
        slips, others = (
            [rule for rule in rules if kind in ("", rule[0])] for rules in (SLIPS, REWRITES)
        )
        self.program.spent += 2000 + (5 if kind else 25) * self.program.size  # for listing them
        statements = [edit for edit in statement_edits(functions) if kind in ("", edit.kind)]
        for edit in chain(
            (edit for edit in statements if edit.kind in _OF_LOOPS),
            expression_edits(functions, slips),
            (edit for edit in statements if edit.kind not in _OF_LOOPS),
            expression_edits(functions, others) if rewrites else (),
        ):
            self.program.spent += 10
            if self.program.spent > BUDGET:
                return
            yield edit

    def _trials(self, edit: Edit, extremes: bool) -> Iterator[Trial]:
        """Each case is run only when it is asked for, since most edits fail the first."""
        with applied(edit):
            answer = self.program.compiled()
        for case in (self.check.cases[i] for i in self._order):
            if extremes or not case.extreme:
                most = self._most if case is self._case else _MOST_FOR_A_CALL
                yield case, answer(case.inputs, most)

    def passes(self, edit: Edit) -> bool:
        return all(case.passes(got) for case, got in self._trials(edit, extremes=True))

    def mends_ordinary(self, edit: Edit) -> bool:
        """Whether the values are right on all but extreme cases."""
        trials = self._trials(edit, extremes=False)
        return all(case.same_values(got.values, case.expected) for case, got in trials)

    def does_as(self, edit: Edit) -> Callable[[Edit], bool]:
        """A test of whether another edit gives the same values as this one, on ordinary cases."""

        def results(one: Edit) -> Iterator[Any]:
            return (_summary(got) for _, got in self._trials(one, extremes=False))

        wanted = list(results(edit))
        return lambda other: all(map(operator.eq, results(other), wanted))

    def spoils(self, edit: Edit) -> bool:
        """Whether it fails a case that was right, as no true correction would."""
        with applied(edit):
            answer = self.program.compiled()
        right = (self.check.cases[i] for i in self._order[len(self._failing) :])
        return not all(case.passes(answer(case.inputs, _MOST_FOR_A_CALL)) for case in right)

    def progress(self, edit: Edit) -> Progress | None:
        """None if it does nothing that an earlier edit did not."""
        with applied(edit):
            answer = self.program.compiled()
        case, catalogue = self._case, self.check.catalogue
        got = answer(case.inputs, self._most)
        is_right, summary = case.same_values(got.values, case.expected), _summary(got)
        if not case.passes(got) and (summary in self._seen or got.error and not self._before.error):
            return None
        self._seen.add(summary)
        self.program.spent += 100 + 20 * len(catalogue)
        listed = (entry.outcomes[self._order[0]] for entry in catalogue)
        if is_right or (got.values and any(case.agree(got, theirs) for theirs in listed)):
            outcomes = [answer(c.inputs, _MOST_FOR_A_CALL) for c in self.check.cases]
            if progress := self._on_every_case(edit, outcomes):
                return progress
        is_closer = likeness(got, case.expected) > self._likeness
        return Progress(Rank.IS_CLOSER if is_closer else Rank.DIFFERS, edit)

    def _on_every_case(self, edit: Edit, outcomes: list[Outcome]) -> Progress | None:
        trials = list(zip(self.check.cases, outcomes, strict=True))
        self.program.spent += 100 * len(trials) + 60 * len(self.check.catalogue)
        failing = {i for i, (case, got) in enumerate(trials) if not case.passes(got)}
        if not failing:
            return Progress(Rank.PASSES, edit)
        entry = known_mistake(trials, self.check.catalogue)
        known = entry.mistake if entry else ""
        was_right = self._case.same_values(self._before.values, self._case.expected)
        is_new = not (self._before.modified or self._before.error)
        # Normalising wipes out any wrong denominator, and so says nothing about it.
        if edit.kind == "missing-normalisation" or is_new and any(o.modified for o in outcomes):
            return None
        if not (self._case.extreme or was_right) and all(
            case.extreme or case.same_values(got.values, case.expected) for case, got in trials
        ):
            # To take out a guard against overflow is no progress, unless something better fits.
            overflows = self._stays_finite and not all(map(is_finite, outcomes))
            if overflows and edit.kind == "extra-step" and not known:
                return None
            return Progress(Rank.PASSES_ORDINARY, edit, known)
        if entry:
            first = outcomes[self._order[0]]
            is_sound = edit.kind in _LOSSLESS or self._case.passes(first) and not edit.is_rewrite
            is_telling = is_sound and is_finite(first) and _varies(entry) and not was_right
            return Progress(Rank.IS_KNOWN, edit, known, is_telling)
        return Progress(Rank.MENDS_SOME, edit) if failing < self._failing else None

    def slip(self, edit: Edit) -> Slip:
        top, cell = self._source.functions[edit.function].lineno, self._source.cells[edit.function]
        numbers = tuple(line - top + 1 for line in edit.lines)
        texts = tuple(cell[line - 1].strip() for line in edit.lines)
        is_callers = edit.kind == "shared-array" and self._changes_argument
        return Slip("changes-argument" if is_callers else edit.kind, edit.function, numbers, texts)


def _varies(entry: Fingerprint) -> bool:
    """Many an edit ruins an answer so that it always gives the same number."""
    values = (value for got in entry.outcomes if is_finite(got) for value in got.values)
    return len({number for value in values for number in value.flat}) > 1


def _summary(got: Outcome) -> Any:
    return got.error, got.text, got.modified, *((v.shape, v.round(9).tobytes()) for v in got.values)
