"""List the edits of an answer, and try one on the visible cases."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

from coursekit.checks.cases import Trial
from coursekit.checks.edits.formulas import familiar_formulas
from coursekit.checks.edits.places import Edit, applied, expression_edits
from coursekit.checks.edits.program import BUDGET, Program
from coursekit.checks.edits.rules import REWRITES, SLIPS
from coursekit.checks.edits.source import Source
from coursekit.checks.edits.statements import statement_edits
from coursekit.checks.edits.traits import OF_LOOPS
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.records import Outcome, Slip

MOST_FOR_A_CALL = BUDGET // 8
_MOST_FOR_THE_FIRST = BUDGET // 20


class Bench:
    def __init__(
        self, check: FunctionCheck, outcomes: Sequence[Outcome], source: Source, lent: set[str]
    ) -> None:
        self.check, self.outcomes, self._source = check, outcomes, source
        self.program = Program(source, lent, len(check.cases[0].expected))
        passing = [case.passes(got) for case, got in zip(check.cases, outcomes, strict=True)]
        self._failures = passing.count(False)
        self._order = sorted(
            range(len(passing)),
            key=lambda i: (passing[i], check.cases[i].extreme, check.cases[i].size),
        )
        # The smallest case that fails. Most edits fail it too, and go no further.
        self.first = self._order[0]
        self.case, self.before = check.cases[self.first], outcomes[self.first]

        self.unedited = self.program.weigh(self.case.inputs, _MOST_FOR_THE_FIRST)
        # It is not if the answer is too slow, or if one spelling of an idiom was its mistake.
        is_alike = self.unedited.error == self.before.error
        self.is_faithful = is_alike and not self.case.passes(self.unedited)
        # An edit that loops is stopped soon after the answer itself would have finished.
        self.most = min(_MOST_FOR_THE_FIRST, 10 * (self.program.spent - self.program.size))

    def run_unedited(self) -> Outcome:
        return self.program.compiled()(self.case.inputs, _MOST_FOR_THE_FIRST)

    def edits(self, rewrites: bool = True, kind: str = "") -> Iterator[Edit]:
        """Those of the code as it stands, while the budget lasts."""
        functions = self.program.functions
        slips, others = (
            [rule for rule in rules if kind in ("", rule[0])] for rules in (SLIPS, REWRITES)
        )
        self.program.spent += 2000 + (5 if kind else 25) * self.program.size  # for listing them
        statements = [edit for edit in statement_edits(functions) if kind in ("", edit.kind)]
        for edit in chain(
            (edit for early in OF_LOOPS for edit in statements if edit.kind == early),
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
                most = self.most if case is self.case else MOST_FOR_A_CALL
                yield case, answer(case.inputs, most)

    def formulas_gained(self, edit: Edit) -> int:
        before = familiar_formulas(self.program.functions)
        with applied(edit):
            self.program.spent += 6 * self.program.size
            return familiar_formulas(self.program.functions) - before

    def is_sensible(self, edit: Edit) -> bool:
        """Whether it fits both the answer's own error and the look of its code."""
        if edit.kind == "python-for-numpy" and self.before.error == "OverflowError":
            return False  # NumPy overflows there too, only more quietly
        if self.before.text.startswith("Cannot cast ufunc"):  # the error gives its own cause
            return edit.kind == "whole-numbers"
        # A familiar formula may be out of place as a whole, but it is not itself mistyped.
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
            return (summary(got) for _, got in self._trials(one, extremes=False))

        wanted = list(results(edit))
        return lambda other: all(map(operator.eq, results(other), wanted))

    def spoils(self, edit: Edit) -> bool:
        """Whether it fails a case that was right, as no true correction would."""
        with applied(edit):
            answer = self.program.compiled()
        right = (self.check.cases[i] for i in self._order[self._failures :])
        return not all(case.passes(answer(case.inputs, MOST_FOR_A_CALL)) for case in right)

    def slip(self, edit: Edit) -> Slip:
        top, cell = self._source.functions[edit.function].lineno, self._source.cells[edit.function]
        numbers = tuple(line - top + 1 for line in edit.lines)
        texts = tuple(cell[line - 1].strip() for line in edit.lines)
        is_callers = edit.kind == "shared-array" and any(got.modified for got in self.outcomes)
        return Slip("changes-argument" if is_callers else edit.kind, edit.function, numbers, texts)


def summary(got: Outcome) -> Any:
    """Equal for outcomes that differ only by rounding."""
    return got.error, got.text, got.modified, *((v.shape, v.round(9).tobytes()) for v in got.values)
