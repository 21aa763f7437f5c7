"""An edit that helps may only make up for a slip on another line. Find what else would do."""

import ast
import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from coursekit.checks.edits.bench import Bench
from coursekit.checks.edits.places import Change, Edit, applied, expression_edits, names_read
from coursekit.checks.edits.program import BUDGET
from coursekit.checks.edits.rules import ADD_COUNT, DROP_COUNT
from coursekit.checks.edits.traits import OF_THE_VALUE, ROUNDABOUT
from coursekit.checks.records import MOST_RIVALS, Slip

Helps = Callable[[Edit], bool]

_OF_SCORES = re.compile(r"[zs]|.*(score|logit|lin).*", re.IGNORECASE)


def placed(bench: Bench, edit: Edit, helps: Helps, other_kinds: bool = True) -> Slip:
    """The likeliest of the edits that help as this one does, with those on other lines."""
    edit = _plainer(bench, edit, helps)
    found = [_narrowed(edit, helps)]
    lines = _lines_of_code(bench)
    for other in _candidates(bench, edit, other_kinds) if len(lines) > 1 else ():
        held = [f for f in found if _lines(f) & _lines(other)]
        is_better = all(_cost(other) < _cost(f) for f in held)
        if not (is_better and helps(other) and bench.is_sensible(other)):
            continue
        if not (edit.kind == "extra-step" != other.kind and _only_disarms(other, edit, helps)):
            found = [f for f in found if f not in held] + [_narrowed(other, helps)]

    def unlikeliness(f: Edit) -> tuple[int, ...]:
        # A sign or a factor can be supplied nearly anywhere, and the last place disturbs least.
        shape = _is_coincidence(bench, f), bench.formulas_gained(f) < 1, _doubt(f), f.is_addition
        return *shape, _belongs_earlier(bench, f), len(f.lines), f.kind != edit.kind, -f.lines[0]

    best, *others = sorted(found, key=unlikeliness)
    others = [f for f in others if f.kind == best.kind or _doubt(f) <= min(_doubt(best), 1)]
    if not _is_coincidence(bench, best):
        others = [f for f in others if not _is_coincidence(bench, f)]
    is_unsure = best.kind != "no-shift" and (_doubt(best) > 0 or bench.program.spent > BUDGET)
    return replace(
        bench.slip(best),
        rivals=tuple(map(bench.slip, others[:MOST_RIVALS])),
        may_be_elsewhere=is_unsure and bool(lines - _lines(best)),
    )


def _plainer(bench: Bench, edit: Edit, helps: Helps) -> Edit:
    """If it only takes away the effect of some step, the removal of that step."""
    if edit.kind in ROUNDABOUT or edit.is_addition and edit.is_rewrite:
        for removal in filter(helps, bench.edits(kind="extra-step")):
            if _only_disarms(edit, removal, helps):
                return removal
    return edit


def _only_disarms(edit: Edit, removal: Edit, helps: Helps) -> bool:
    """Both help. If they also help together, the edit has left the step with nothing to do."""
    if edit.kind in ROUNDABOUT and _lines(edit) == _lines(removal):
        return True
    with applied(removal):
        return helps(edit)


def _candidates(bench: Bench, edit: Edit, other_kinds: bool) -> Iterator[Edit]:
    """Those of its own kind come first, in case the budget ends."""
    if edit.kind == "count":
        yield from _moved_counts(bench)
    yield from bench.edits(rewrites=edit.is_rewrite, kind=edit.kind)
    if other_kinds:
        yield from (other for other in bench.edits(edit.is_rewrite) if other.kind != edit.kind)


def _moved_counts(bench: Bench) -> Iterator[Edit]:
    """A division by n on the wrong line is one slip, though it takes two edits to mend."""
    functions = bench.program.functions
    for removal in list(expression_edits(functions, [DROP_COUNT])):
        with applied(removal):
            additions = list(expression_edits(functions, [ADD_COUNT]))
        for addition in reversed(additions):
            if addition.function == removal.function and bench.program.spent <= BUDGET:
                changes = functools.partial(_in_turn, removal, addition)
                yield Edit("count", removal.function, removal.lines, changes)


def _in_turn(*edits: Edit) -> Iterator[Change]:
    for edit in edits:
        yield from edit.changes()


def _narrowed(edit: Edit, helps: Helps) -> Edit:
    """An edit of several lines at once, without those on which it is not needed."""
    for line in edit.lines:
        if edit.without and len(edit.lines) > 1 and helps(fewer := edit.without(line)):
            edit = fewer
    return edit


def _doubt(edit: Edit) -> int:
    """To correct what is written is likelier than to bring in something new."""
    return 2 if edit.is_rewrite else int(edit.is_addition)


def _cost(edit: Edit) -> tuple[int, ...]:
    return _doubt(edit), edit.is_addition, len(edit.lines), bool(edit.wraps)


def _belongs_earlier(bench: Bench, edit: Edit) -> bool:
    """What a variable lacks was likelier left out where it is set, unless it is a score by name."""
    nodes = (node for function in bench.program.functions for node in ast.walk(function))
    stores = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    if edit.kind == "missing-sigmoid":
        return stores.count(edit.wraps) == 1 and not _OF_SCORES.fullmatch(edit.wraps)
    return stores.count(edit.wraps) == 1 and edit.kind in OF_THE_VALUE


def _is_coincidence(bench: Bench, edit: Edit) -> bool:
    """Whether it puts one variable for another, which the student then made for nothing."""
    if edit.kind != "variable":
        return False
    before = names_read(*bench.program.functions)
    with applied(edit):
        return names_read(*bench.program.functions) < before


def _lines(edit: Edit) -> set[tuple[str, int]]:
    return {(edit.function, line) for line in edit.lines}


def _lines_of_code(bench: Bench) -> set[tuple[str, int]]:
    return {
        (function.name, node.lineno)
        for function in bench.program.functions
        for node in ast.walk(function)
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.For | ast.While | ast.If)
    }
