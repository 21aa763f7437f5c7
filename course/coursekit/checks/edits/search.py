"""Look for one edit, and then for two, with which an answer passes its visible cases."""

import ast
import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coursekit.checks.borrowing import Lend, lending
from coursekit.checks.edits.bench import Bench, Progress, Rank
from coursekit.checks.edits.places import Edit, applied
from coursekit.checks.edits.program import BUDGET
from coursekit.checks.edits.rivals import placed
from coursekit.checks.edits.source import read_source
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.probe import silence
from coursekit.checks.records import Lead, Outcome, Reply, Slip

# No rule undoes these, so they cannot make a listed mistake out of what was right.
_ONE_WAY = {"log-base", "python-for-numpy", "return-in-loop", "safety-margin", "starting-value"}


def with_lead(
    check: FunctionCheck, reply: Reply, namespace: dict[str, Any], lend: Lend | None = None
) -> Reply:
    """The reply to the visible cases, with what edits can find if no listed mistake explains it."""
    if not check.is_unforeseen(reply):
        return reply
    return replace(reply, lead=_search(check.visible(), reply.outcomes, namespace, lend))


def _search(
    check: FunctionCheck, outcomes: Sequence[Outcome], namespace: dict[str, Any], lend: Lend | None
) -> Lead:
    loans = {loan.name for loan in check.loans if loan.stand_in or lend}
    with lending(check.loans, namespace, lend), silence(), _same_random_numbers():
        try:
            bench = Bench(check, outcomes, read_source(check.name, namespace, loans), loans)
            return _edits(bench) or _unused_argument(bench) or _where_it_raises(bench) or Lead()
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
    singles = bench.edits()
    hopeful: list[Progress] = []
    # If some edit is promising, the rarest rewrites give way to the search for its partner.
    for until in (BUDGET // 2, BUDGET * 5 // 6):
        for edit in singles:
            if progress := bench.progress(edit):
                if progress.rank == Rank.PASSES:
                    return Lead((placed(bench, edit, bench.passes),))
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
    return _pair(bench, rounds) or _half(bench, hopeful)


def _pair(bench: Bench, rounds: list[tuple[Progress, bool]]) -> Lead | None:
    """Each round has a first edit, and says whether the second may be a rewrite."""
    for first, rewrites in rounds:
        if bench.program.spent > BUDGET:
            break
        if first.rank > Rank.MENDS_SOME and bench.spoils(first.edit):
            continue
        with applied(first.edit):
            likely = (edit for edit in bench.edits(rewrites=rewrites) if _go_together(first, edit))
            second = next(filter(bench.passes, likely), None)
        if second:
            return Lead(_both_placed(bench, first.edit, second), first.known)
    return None


def _both_placed(bench: Bench, first: Edit, second: Edit) -> tuple[Slip, Slip]:
    """Each has its rivals sought while the other is in force."""
    holds_first = bench.passes(second)  # it was built from the edited tree, and kept that part
    with applied(second):
        one = bench.slip(first) if holds_first else placed(bench, first, bench.passes)
    with applied(first):
        return one, placed(bench, second, bench.passes)


def _is_far_fetched(progress: Progress) -> bool:
    return _is_rewrite(progress.edit) and progress.rank > Rank.PASSES_ORDINARY


def _is_rewrite(edit: Edit) -> bool:
    return edit.is_rewrite and edit.kind != "count"  # a forgotten 1/n is as common as any slip


def _go_together(first: Progress, second: Edit) -> bool:
    """A rewrite and one more edit can turn a line into nearly anything, which proves nothing."""
    if first.rank == Rank.PASSES_ORDINARY:
        return second.kind == "no-shift" or not second.is_rewrite
    is_apart = first.edit.function != second.function or not {*first.edit.lines} & {*second.lines}
    return _is_far_fetched(first) + _is_rewrite(second) <= is_apart


def _half(bench: Bench, hopeful: list[Progress]) -> Lead | None:
    """One edit that is surely a step forward, though something is still wrong."""
    for progress in hopeful:
        if progress.rank == Rank.PASSES_ORDINARY:
            slip = placed(bench, progress.edit, bench.mends_ordinary)
            return Lead((slip,), progress.known, is_complete=False)
        if progress.known and progress.edit.kind in _ONE_WAY:
            return Lead((bench.slip(progress.edit),), progress.known, is_complete=False)
    return None


def _where_it_raises(bench: Bench) -> Lead | None:
    if not (bench.is_faithful and bench.raised_at):
        return None
    function, line = bench.raised_at
    return Lead((bench.slip(Edit("raises", function, (line,), list)),), is_complete=False)


def _unused_argument(bench: Bench) -> Lead | None:
    answer = bench.program.functions[0]
    used = {node.id for node in ast.walk(answer) if isinstance(node, ast.Name)}
    given = answer.args.args[: len(bench.check.parameters)]
    if bench.raised_at or all(argument.arg in used for argument in given):
        return None
    unused = Edit("unused-argument", answer.name, (answer.lineno,), list)
    return Lead((bench.slip(unused),), is_complete=False)
