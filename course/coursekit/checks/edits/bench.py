"""Try an edit on the visible cases, and say how far it got."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any

import numpy as np

from coursekit.checks.cases import Case, Fingerprint, Trial, shapes
from coursekit.checks.diagnose import known_mistake
from coursekit.checks.edits.formulas import familiar_formulas
from coursekit.checks.edits.likeness import likeness
from coursekit.checks.edits.places import Edit, applied, expression_edits
from coursekit.checks.edits.program import BUDGET, Program
from coursekit.checks.edits.rules import REWRITES, SLIPS
from coursekit.checks.edits.source import Source
from coursekit.checks.edits.statements import statement_edits
from coursekit.checks.edits.traits import ALWAYS_WRONG, LOSSLESS, OF_LOOPS, WRONG_IF_IT_FITS
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.records import Outcome, Slip
from coursekit.checks.symptoms import is_finite

_MOST_FOR_A_CALL = BUDGET // 8
_FLOATING_POINT = {
    "divide by zero encountered in log": "log-of-zero",
    "overflow encountered in exp": "no-shift",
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
    is_telling: bool = False  # it does not pass, but what it does is unlikely to be chance


class Bench:
    def __init__(
        self, check: FunctionCheck, outcomes: Sequence[Outcome], source: Source, lent: set[str]
    ) -> None:
        self.check, self._source = check, source
        self.program = Program(source, lent, len(check.cases[0].expected))
        passing = [case.passes(got) for case, got in zip(check.cases, outcomes, strict=True)]
        self._failures = passing.count(False)
        self._right = _right_results(list(zip(check.cases, outcomes, strict=True)))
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
        self.raises = bool(self._before.error)
        # An edit that loops is stopped soon after the answer itself would have finished.
        self._most = min(BUDGET // 20, 10 * (self.program.spent - self.program.size))
        self.failure = self._failure()
        self._seen = {_summary(unedited)}
        self._likeness = likeness(self._before, self._case.expected)

    def _failure(self) -> Edit | None:
        """The line of the answer's error, or else that of its first infinity. It edits nothing."""
        kind = "bad-argument" if self.program.raised_in_earlier else "raises"
        if self._before.values and not is_finite(self._before):
            with np.errstate(over="raise", divide="raise"):
                got = self.program.compiled()(self._case.inputs, BUDGET // 20)
            kind = _FLOATING_POINT.get(got.text, "")
        if not (kind and self.program.raised_at):
            return None
        function, line = self.program.raised_at
        return Edit(kind, function, (line,), list)

    def edits(self, rewrites: bool = True, kind: str = "") -> Iterator[Edit]:
        """Those of the code as it stands, while the budget lasts."""
        functions = self.program.functions
        slips, others = (
            [rule for rule in rules if kind in ("", rule[0])] for rules in (SLIPS, REWRITES)
        )
        self.program.spent += 2000 + (5 if kind else 25) * self.program.size  # for listing them
        statements = [edit for edit in statement_edits(functions) if kind in ("", edit.kind)]
        for edit in chain(
            (edit for edit in statements if edit.kind in OF_LOOPS),
            expression_edits(functions, slips),
            (edit for edit in statements if edit.kind not in OF_LOOPS),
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

    def formulas_gained(self, edit: Edit) -> int:
        before = familiar_formulas(self.program.functions)
        with applied(edit):
            self.program.spent += 6 * self.program.size
            return familiar_formulas(self.program.functions) - before

    def is_sensible(self, edit: Edit) -> bool:
        """A familiar formula may be out of place as a whole, but it is not itself mistyped."""
        return edit.kind == "extra-step" or self.formulas_gained(edit) >= 0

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
        right = (self.check.cases[i] for i in self._order[self._failures :])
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
        self.program.spent += 100 + 20 * len(catalogue)
        listed = (entry.outcomes[self._order[0]] for entry in catalogue)
        is_listed = bool(got.values) and any(case.agree(got, theirs) for theirs in listed)
        parts = _right_parts(case, got) - _right_parts(case, self._before)
        if (is_right or is_listed or parts) and not self.is_sensible(edit):
            return None
        self._seen.add(summary)
        if is_right or is_listed or parts:
            outcomes = [answer(c.inputs, _MOST_FOR_A_CALL) for c in self.check.cases]
            if progress := self._on_every_case(edit, outcomes):
                return progress
        is_closer = likeness(got, case.expected) > self._likeness
        rank = Rank.IS_CLOSER if is_closer else Rank.DIFFERS
        return Progress(rank, edit, is_telling=self._undoes_a_plain_fault(edit, got))

    def _undoes_a_plain_fault(self, edit: Edit, got: Outcome) -> bool:
        wanted = shapes(self._case.expected)
        fits = shapes(got.values) == wanted != shapes(self._before.values)
        is_plain = edit.kind in ALWAYS_WRONG or edit.kind in WRONG_IF_IT_FITS and fits
        return is_plain and is_finite(got)

    def _on_every_case(self, edit: Edit, outcomes: list[Outcome]) -> Progress | None:
        trials = list(zip(self.check.cases, outcomes, strict=True))
        self.program.spent += 100 * len(trials) + 60 * len(self.check.catalogue)
        if all(case.passes(got) for case, got in trials):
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
            is_sound = edit.kind in LOSSLESS or self._case.passes(first) and not edit.is_rewrite
            is_telling = is_sound and is_finite(first) and _varies(entry) and not was_right
            return Progress(Rank.IS_KNOWN, edit, known, is_telling)
        right = _right_results(trials)
        if not right > self._right:
            return None
        return Progress(
            Rank.MENDS_SOME, edit, "", self._is_beyond_chance(edit, right - self._right)
        )

    def _is_beyond_chance(self, edit: Edit, mended: set[tuple[int, int]]) -> bool:
        """There are many rewrites, and one will hit a few labels, or suit a single row."""
        cases = self.check.cases
        if not edit.is_rewrite:
            return len({i for i, _ in mended}) > 1
        if edit.kind == "variable":  # two variables are often equal in some kind of case
            return False
        plain = [(cases[i], part) for i, part in mended if not cases[i].has_axis_of_length_1]
        return len({x for case, part in plain for x in case.expected[part].flat if x % 1}) > 3

    def slip(self, edit: Edit) -> Slip:
        top, cell = self._source.functions[edit.function].lineno, self._source.cells[edit.function]
        numbers = tuple(line - top + 1 for line in edit.lines)
        texts = tuple(cell[line - 1].strip() for line in edit.lines)
        is_callers = edit.kind == "shared-array" and self._changes_argument
        return Slip("changes-argument" if is_callers else edit.kind, edit.function, numbers, texts)


def _right_parts(case: Case, got: Outcome) -> set[int]:
    pairs = enumerate(zip(got.values, case.expected, strict=False))
    return {part for part, (mine, wanted) in pairs if case.same_values((mine,), (wanted,))}


def _right_results(trials: Sequence[Trial]) -> set[tuple[int, int]]:
    """Each case, with each of its results that is right."""
    return {(i, part) for i, trial in enumerate(trials) for part in _right_parts(*trial)}


def _varies(entry: Fingerprint) -> bool:
    """Many an edit ruins an answer so that it always gives the same number."""
    values = (value for got in entry.outcomes if is_finite(got) for value in got.values)
    return len({number for value in values for number in value.flat}) > 1


def _summary(got: Outcome) -> Any:
    return got.error, got.text, got.modified, *((v.shape, v.round(9).tobytes()) for v in got.values)
