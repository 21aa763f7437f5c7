"""Look for one edit, and then for two, with which an answer passes its visible cases."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coursekit.checks.borrowing import Lend, lending
from coursekit.checks.edits.bench import Bench
from coursekit.checks.edits.places import Edit, applied
from coursekit.checks.edits.program import BUDGET
from coursekit.checks.edits.progress import Gauge, Progress, Rank
from coursekit.checks.edits.remarks import remark
from coursekit.checks.edits.rivals import placed
from coursekit.checks.edits.source import read_source
from coursekit.checks.edits.traits import MILD_REWRITES, ONE_WAY
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.probe import silence
from coursekit.checks.records import Lead, Outcome, Reply, Slip

Passes = Callable[[str], bool]  # whether the student's own answer to an earlier exercise does


def with_lead(
    check: FunctionCheck,
    reply: Reply,
    namespace: dict[str, Any],
    lend: Lend | None = None,
    passes: Passes | None = None,
) -> Reply:
    """The reply to the visible cases, with what edits can find if no listed mistake explains it."""
    if not check.is_unforeseen(reply):
        return reply
    return replace(reply, lead=_search(check.visible(), reply.outcomes, namespace, lend, passes))


def _search(
    check: FunctionCheck,
    outcomes: Sequence[Outcome],
    namespace: dict[str, Any],
    lend: Lend | None,
    passes: Passes | None,
) -> Lead:
    loans = {loan.name for loan in check.loans if loan.stand_in or lend}
    with lending(check.loans, namespace, lend), silence(), _same_random_numbers():
        try:
            source = read_source(check.name, namespace, loans)
            own = {loan.name for loan in check.loans} & source.functions.keys()
            source.sound = set(filter(passes, sorted(own))) if passes else set()
            bench = Bench(check, outcomes, source, loans)
            fallback = Lead((slip,), is_complete=False) if (slip := remark(bench)) else Lead()
            return _edits(bench) or fallback
        except Exception:  # under nbgrader, an error in a test cell would cost its points
            return Lead()


@contextlib.contextmanager
def _same_random_numbers() -> Iterator[None]:
    state = np.random.get_state()  # noqa: NPY002 - the student's code may use NumPy's global one
    np.random.seed(0)  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(state)  # noqa: NPY002


def _edits(bench: Bench) -> Lead | None:
    if not bench.is_faithful:
        return None
    singles, gauge = bench.edits(), Gauge(bench)
    hopeful: list[Progress] = []
    # If some edit is promising, the rarest rewrites give way to the search for its partner.
    for until in (BUDGET // 2, BUDGET * 5 // 6):
        for edit in singles:
            if progress := gauge.progress(edit):
                if progress.rank == Rank.PASSES:
                    return _alone(bench, edit, hopeful)
                if progress.rank > Rank.MENDS_SOME or not bench.spoils(edit):
                    hopeful.append(progress)
            if bench.program.spent > until:
                break
        hopeful.sort(key=lambda progress: progress.rank + 2 * _is_far_fetched(progress))
        best = [p for p in hopeful if p.rank <= Rank.MENDS_SOME and not _is_far_fetched(p)][:4]
        if best:
            break
    if best and best[0].rank == Rank.PASSES_ORDINARY and best[0].known:
        return _half(bench, best)  # both are named already
    rounds = [(progress, False) for progress in best] + [(p, True) for p in best[:2]]
    rounds += [(progress, False) for progress in hopeful if progress not in best]
    telling = _telling(bench, hopeful)  # now, since the pairs use up the budget
    if telling and telling.known:  # both slips are named already, and a rewrite is less sure
        rounds = [(first, rewrites) for first, rewrites in rounds if not first.edit.is_rewrite]
    return _pair(bench, rounds) or _half(bench, hopeful) or telling


def _alone(bench: Bench, passing: Edit, hopeful: list[Progress]) -> Lead:
    """A rewrite that passes may make up for two slips, of which one spoilt a familiar formula."""
    restoring = [p for p in hopeful if p.known and bench.formulas_gained(p.edit) > 0]
    likelier = _telling(bench, restoring) if passing.is_rewrite else None
    return likelier or Lead((placed(bench, passing, bench.passes),))


def _pair(bench: Bench, rounds: list[tuple[Progress, bool]]) -> Lead | None:
    """Each round has a first edit, and says whether the second may be a rewrite."""
    for first, rewrites in rounds:
        if bench.program.spent > BUDGET:
            break
        if first.rank > Rank.MENDS_SOME and bench.spoils(first.edit):
            continue
        with applied(first.edit):
            likely = (edit for edit in bench.edits(rewrites=rewrites) if _go_together(first, edit))
            second = next(filter(bench.is_sensible, filter(bench.passes, likely)), None)
        if second and bench.is_sensible(first.edit):
            return Lead(_both_placed(bench, first, second), first.known)
    return None


def _both_placed(bench: Bench, first: Progress, second: Edit) -> tuple[Slip, Slip]:
    """Each has its rivals sought while the other is in force, unless the first stands alone."""
    if first.known:
        one = placed(bench, first.edit, bench.does_as(first.edit), other_kinds=False)
    elif bench.passes(second):  # it was built from the edited tree, and kept that part
        one = bench.slip(first.edit)
    else:
        with applied(second):
            one = placed(bench, first.edit, bench.passes)
    with applied(first.edit):
        return one, placed(bench, second, bench.passes)


def _is_far_fetched(progress: Progress) -> bool:
    return _is_rewrite(progress.edit) and progress.rank > Rank.PASSES_ORDINARY


def _is_rewrite(edit: Edit) -> bool:
    return edit.is_rewrite and edit.kind not in MILD_REWRITES


def _go_together(first: Progress, second: Edit) -> bool:
    """A rewrite and one more edit can turn a line into nearly anything, which proves nothing."""
    if first.rank == Rank.PASSES_ORDINARY:
        return second.kind == "no-shift" or not second.is_rewrite
    is_apart = first.edit.function != second.function or not {*first.edit.lines} & {*second.lines}
    if first.edit.is_addition and second.kind == "length" and not is_apart:
        return False  # it would correct the count that the first put in
    return _is_far_fetched(first) + _is_rewrite(second) <= is_apart


def _half(bench: Bench, hopeful: list[Progress]) -> Lead | None:
    """One edit that is surely a step forward, though something is still wrong."""
    for progress in hopeful:
        if progress.rank == Rank.PASSES_ORDINARY:
            slip = placed(bench, progress.edit, bench.mends_ordinary)
            return Lead((slip,), progress.known, is_complete=False)
        if progress.known and progress.edit.kind in ONE_WAY:
            return Lead((bench.slip(progress.edit),), progress.known, is_complete=False)
    return None


def _telling(bench: Bench, hopeful: list[Progress]) -> Lead | None:
    """One edit that leaves a listed mistake, mends several cases, or undoes a plain fault."""
    for progress in hopeful:
        if progress.is_telling:
            slip = placed(bench, progress.edit, bench.does_as(progress.edit), other_kinds=False)
            # If it comes to a removal, it may have made the listed mistake that it leaves.
            if not (progress.known and slip.kind == "extra-step"):
                return Lead((slip,), progress.known, is_complete=False)
    return None
