"""What can be said of an answer that no edit helps: what it leaves unused, or where it fails."""

import ast
import re

import numpy as np

from coursekit.checks.edits.bench import Bench
from coursekit.checks.edits.places import Edit, names_read
from coursekit.checks.records import Slip
from coursekit.checks.symptoms import is_finite

_FLOATING_POINT = {
    "divide by zero encountered in log": "log-of-zero",
    "overflow encountered in exp": "no-shift",
}


def remark(bench: Bench) -> Slip | None:
    """Ask before any edit is tried, since it needs the answer's own error and a little budget."""
    if bench.before.error:
        return _last_error(bench, "bad-argument" if bench.program.raised_in_earlier else "raises")
    return _unused(bench) or _first_infinity(bench)


def _first_infinity(bench: Bench) -> Slip | None:
    if not bench.before.values or is_finite(bench.before):
        return None
    with np.errstate(over="raise", divide="raise"):
        kind = _FLOATING_POINT.get(bench.run_unedited().text)
    return _last_error(bench, kind) if kind else None


def _last_error(bench: Bench, kind: str) -> Slip | None:
    if not (bench.is_faithful and bench.program.raised_at):
        return None
    function, line = bench.program.raised_at
    return bench.slip(Edit(kind, function, (line,), list))


def _unused(bench: Bench) -> Slip | None:
    """An argument, or else a value that has a line of its own, which nothing reads."""
    answer = bench.program.functions[0]
    nodes = list(ast.walk(answer))
    read = names_read(answer)
    read |= {getattr(n.target, "id", "") for n in nodes if isinstance(n, ast.AugAssign)}
    for argument in answer.args.args[: len(bench.check.parameters)]:
        if argument.arg not in read:
            return Slip("unused-argument", answer.name, (1,), (argument.arg,))
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) if name not in read and not _is_size(value):
                return bench.slip(Edit("unused-value", answer.name, (node.lineno,), list))
    return None


def _is_size(value: ast.expr) -> bool:
    """These are often taken out of habit."""
    return bool(re.search(r"^len\(|\.(shape|size)\b(\[.*\])?$", ast.unparse(value)))
