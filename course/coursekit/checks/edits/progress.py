"""Say how far an edit got, and whether that is more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from coursekit.checks.cases import Case, Fingerprint, Trial, shapes
from coursekit.checks.diagnose import known_mistake
from coursekit.checks.edits.bench import MOST_FOR_A_CALL, Bench, summary
from coursekit.checks.edits.likeness import likeness
from coursekit.checks.edits.places import Edit, applied
from coursekit.checks.edits.traits import ALWAYS_WRONG, LOSSLESS, LUCKY, WRONG_IF_IT_FITS
from coursekit.checks.records import Outcome
from coursekit.checks.symptoms import is_finite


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


class Gauge:
    """Compares each edit with the answer as it stands."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._right = _right_results(list(zip(bench.check.cases, bench.outcomes, strict=True)))
        self._stays_finite = all(map(is_finite, bench.outcomes))
        self._likeness = likeness(bench.before, bench.case.expected)
        self._seen = {summary(bench.unedited)}

    def progress(self, edit: Edit) -> Progress | None:
        """None if it does nothing that an earlier edit did not."""
        bench = self._bench
        if edit.kind == "no-shift" and not bench.case.extreme and is_finite(bench.before):
            return None  # nothing has overflowed, so a shift could only make up for another
        with applied(edit):
            answer = bench.program.compiled()
        case, catalogue = bench.case, bench.check.catalogue
        got = answer(case.inputs, bench.most)
        is_right, gist = case.same_values(got.values, case.expected), summary(got)
        if not case.passes(got) and (gist in self._seen or got.error and not bench.before.error):
            return None
        bench.program.spent += 100 + 20 * len(catalogue)
        listed = (entry.outcomes[bench.first] for entry in catalogue)
        is_listed = bool(got.values) and any(case.agree(got, theirs) for theirs in listed)
        parts = _right_parts(case, got) - _right_parts(case, bench.before)
        is_promising = is_right or is_listed or parts
        if is_promising and not bench.is_sensible(edit):
            return None
        self._seen.add(gist)
        if is_promising:
            outcomes = [answer(c.inputs, MOST_FOR_A_CALL) for c in bench.check.cases]
            if progress := self._on_every_case(edit, outcomes):
                return progress
        is_closer = likeness(got, case.expected) > self._likeness
        rank = Rank.IS_CLOSER if is_closer else Rank.DIFFERS
        return Progress(rank, edit, is_telling=self._undoes_a_plain_fault(edit, got))

    def _undoes_a_plain_fault(self, edit: Edit, got: Outcome) -> bool:
        bench = self._bench
        wanted = shapes(bench.case.expected)
        fits = shapes(got.values) == wanted != shapes(bench.before.values)
        is_plain = edit.kind in ALWAYS_WRONG or edit.kind in WRONG_IF_IT_FITS and fits
        return is_plain and is_finite(got)

    def _on_every_case(self, edit: Edit, outcomes: list[Outcome]) -> Progress | None:
        bench = self._bench
        trials = list(zip(bench.check.cases, outcomes, strict=True))
        bench.program.spent += 100 * len(trials) + 60 * len(bench.check.catalogue)
        if all(case.passes(got) for case, got in trials):
            return Progress(Rank.PASSES, edit)
        if bench.before.error and edit.is_addition:  # any sum or squeeze may silence an error
            return None
        entry = known_mistake(trials, bench.check.catalogue)
        known = entry.mistake if entry else ""
        was_right = bench.case.same_values(bench.before.values, bench.case.expected)
        is_new = not (bench.before.modified or bench.before.error)
        # Normalising wipes out any wrong denominator, and so says nothing about it.
        if edit.kind == "missing-normalisation" or is_new and any(o.modified for o in outcomes):
            return None
        if not (bench.case.extreme or was_right) and all(
            case.extreme or case.same_values(got.values, case.expected) for case, got in trials
        ):
            # To take out a guard against overflow is no progress, unless something better fits.
            overflows = self._stays_finite and not all(map(is_finite, outcomes))
            if overflows and edit.kind == "extra-step" and not known:
                return None
            return Progress(Rank.PASSES_ORDINARY, edit, known)
        if entry:
            first = outcomes[bench.first]
            is_sound = edit.kind in LOSSLESS or bench.case.passes(first) and not edit.is_rewrite
            is_telling = is_sound and is_finite(first) and _varies(entry) and not was_right
            return Progress(Rank.IS_KNOWN, edit, known, is_telling)
        right = _right_results(trials)
        if not right > self._right:
            return None
        is_clear = _is_beyond_chance(bench.check.cases, right - self._right)
        return Progress(Rank.MENDS_SOME, edit, is_telling=is_clear and edit.kind not in LUCKY)


def _is_beyond_chance(cases: Sequence[Case], mended: set[tuple[int, int]]) -> bool:
    """There are many edits, and one will hit a few labels, or suit a single row or a square."""
    plain = [(cases[i], part) for i, part in mended if not any(cases[i].confusable_sizes)]
    return len({x for case, part in plain for x in case.expected[part].flat if x % 1}) > 3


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
