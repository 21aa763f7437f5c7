"""An edit that helps may only make up for a slip on another line. Find what else would do."""

import ast
import functools
from collections.abc import Callable, Iterator
from dataclasses import replace

from coursekit.checks.edits.bench import Bench
from coursekit.checks.edits.places import Change, Edit, applied, expression_edits, names_read
from coursekit.checks.edits.program import BUDGET
from coursekit.checks.edits.rules import ADD_COUNT, DROP_COUNT
from coursekit.checks.edits.traits import MIRRORS, ROUNDABOUT
from coursekit.checks.records import MOST_RIVALS, Slip

Helps = Callable[[Edit], bool]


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

    grades = {f: _implausibility(bench, f) for f in found}
    # A sign or a factor can be supplied nearly anywhere, and the last place disturbs least.
    best, *others = sorted(found, key=lambda f: (grades[f], f.kind != edit.kind, -f.lines[0]))
    is_unsure = bool(others) or _doubt(best) > 0 or bench.program.spent > BUDGET
    others = [f for f in others if grades[f][:2] == grades[best][:2] and _is_rival(f, best)]
    if _orphan(bench, best) and not others:
        best = _as_spare_step(bench, best)
    elif (best.is_addition or best.wraps) and bench.formulas_gained(best) < 1:
        others += _neighbours(bench, best, others)
    return replace(
        bench.slip(best),
        rivals=tuple(map(bench.slip, others[:MOST_RIVALS])),
        may_be_elsewhere=is_unsure and best.kind != "no-shift" and bool(lines - _lines(best)),
    )


def _implausibility(bench: Bench, edit: Edit) -> tuple[int, ...]:
    """The first two are strong reasons to prefer another edit, and the rest weak."""
    strong = bool(_orphan(bench, edit)), bench.formulas_gained(edit) < 1
    return *strong, *_cost(edit)


def _is_rival(other: Edit, best: Edit) -> bool:
    """A rewrite is no rival to a plain correction, nor to a rewrite of another kind."""
    if other.kind == best.kind:
        return _doubt(other) - _doubt(best) < 2
    return _doubt(other) <= min(_doubt(best), 1)


def _neighbours(bench: Bench, addition: Edit, rivals: list[Edit]) -> list[Edit]:
    """What is supplied to a value may be missing where that was set, or in each of its uses."""
    made = {name for name, line in _settings(bench, addition) if line in addition.lines}
    function = next(f for f in bench.program.functions if f.name == addition.function)
    statements = [s for s in ast.walk(function) if isinstance(s, ast.Assign | ast.AugAssign)]
    uses = {s.lineno for s in statements if made & names_read(s.value)} - {*addition.lines}
    # A single use would have been found as a rival, had the budget lasted.
    lines = uses if len(uses) > 1 or bench.program.spent > BUDGET else set()
    lines |= {line for name, line in _settings(bench, addition) if name == addition.wraps}
    lines -= {line for edit in [addition, *rivals] for line in edit.lines}
    return [replace(addition, lines=(line,)) for line in sorted(lines)]


def _as_spare_step(bench: Bench, edit: Edit) -> Edit:
    """If a variable is best never used, the slip is the line that sets it."""
    orphan = _orphan(bench, edit)
    lines = sorted(line for name, line in _settings(bench, edit) if name == orphan)
    return replace(edit, kind="extra-step", lines=(lines[0],)) if lines else edit


def _settings(bench: Bench, edit: Edit) -> Iterator[tuple[str, int]]:
    """Each variable of the edit's function, with each line that sets it."""
    for function in bench.program.functions:
        for node in ast.walk(function) if function.name == edit.function else ():
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                yield node.id, node.lineno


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
    elif edit.kind in MIRRORS:
        yield from bench.edits(rewrites=False, kind="sign")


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


def _orphan(bench: Bench, edit: Edit) -> str:
    """The variable, if any, that it replaces by another so that nothing uses it."""
    if edit.kind != "variable":
        return ""
    before = names_read(*bench.program.functions)
    with applied(edit):
        return min(before - names_read(*bench.program.functions), default="")


def _lines(edit: Edit) -> set[tuple[str, int]]:
    return {(edit.function, line) for line in edit.lines}


def _lines_of_code(bench: Bench) -> set[tuple[str, int]]:
    return {
        (function.name, node.lineno)
        for function in bench.program.functions
        for node in ast.walk(function)
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.For | ast.While | ast.If)
    }
