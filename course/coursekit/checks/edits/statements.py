"""Edits of whole statements: where one stands, and how it assigns."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from coursekit.checks.edits.patterns import built, parsed
from coursekit.checks.edits.places import Change, Edit, built_name

Found = Iterator[tuple[str, ast.stmt, list[Change]]]


def statement_edits(functions: Sequence[ast.FunctionDef]) -> Iterator[Edit]:
    yield from _with_a_column_of_ones(functions[0])
    for function in functions:
        for owner in list(ast.walk(function)):
            for field in ("body", "orelse"):
                if isinstance(getattr(owner, field, None), list):
                    for kind, statement, changes in _in_block(vars(owner), field):
                        lines, is_rewrite = (statement.lineno,), kind == "extra-step"
                        yield Edit(kind, function.name, lines, changes.copy, is_rewrite)


def _with_a_column_of_ones(answer: ast.FunctionDef) -> Iterator[Edit]:
    """Every use of the table is changed at once. The first product with it is the line to quote."""
    for node in ast.walk(answer):
        match node:
            case ast.BinOp(ast.Name("X") | ast.UnaryOp(operand=ast.Name("X")), ast.MatMult()):
                first = _statement("X = np.column_stack([np.ones(len(X)), X])", node)
                changes = [(vars(answer), "body", [first, *answer.body])]
                yield Edit("column-of-ones", answer.name, (node.lineno,), changes.copy)
                return


def _statement(text: str, at: ast.stmt | ast.expr) -> ast.stmt:
    return ast.increment_lineno(ast.parse(text).body[0], at.lineno - 1)


def _in_block(owner: dict[str, Any], field: str) -> Found:
    block = owner[field]
    for at, statement in enumerate(block):
        for kind, new in _rewritten(statement, is_last=at == len(block) - 1):
            yield kind, statement, [(block, at, ast.copy_location(new, statement))]
        if isinstance(statement, ast.For | ast.While | ast.If):
            yield from _moves(owner, field, at)


def _moves(owner: dict[str, Any], field: str, at: int) -> Found:
    """Into and out of a loop or an `if`. A loop's first statement is the meter's, and stays."""
    before, compound, after = owner[field][:at], owner[field][at], owner[field][at + 1 :]
    fixed = 0 if isinstance(compound, ast.If) else 1
    head, body = compound.body[:fixed], compound.body[fixed:]

    def arranged(above: list[Any], inside: list[Any], below: list[Any]) -> list[Change]:
        return [(owner, field, [*above, compound, *below]), (vars(compound), "body", head + inside)]

    for cut in range(len(body) - 1, 0, -1):
        kind = "return-in-loop" if fixed and isinstance(body[cut], ast.Return) else "indentation"
        yield kind, body[cut], arranged(before, body[:cut], body[cut:] + after)
    for count in range(1, len(after)):
        yield "indentation", after[0], arranged(before, body + after[:count], after[count:])
    if not fixed:
        yield "extra-step", compound, [(owner, field, before + body + after)]
        return
    if len(body) > 1:
        yield "wrong-side-of-loop", body[0], arranged([*before, body[0]], body[1:], after)
    for i, moved in enumerate(before):
        if isinstance(moved, ast.Assign):
            yield "wrong-side-of-loop", moved, arranged(before, [moved, *body], after)
            if len(before) - i > 1:
                yield "wrong-side-of-loop", moved, arranged(before, before[i:] + body, after)


def _rewritten(statement: ast.stmt, is_last: bool) -> Iterator[tuple[str, ast.stmt]]:
    match statement:
        case ast.Assign(targets, ast.Constant(0 | 1 | -1)):
            for text in ("-np.inf", "np.inf"):
                yield "best-so-far", ast.Assign(targets, built(parsed(text), {}))
        case ast.Assign(targets, ast.Tuple([ast.Constant() as left, right])):
            for text in ("-np.inf, B", "np.inf, B", "A, -np.inf", "A, np.inf"):
                pair = built(parsed(text), {"A": left, "B": right})
                yield "best-so-far", ast.Assign(targets, pair)
        case ast.Assign([ast.Name()] as targets, ast.Name() as value):
            yield "shared-array", ast.Assign(targets, built(parsed("np.copy(A)"), {"A": value}))
        case ast.Assign([_, _] as targets, value):  # a = b = …
            both = ast.copy_location(ast.Tuple(targets, ast.Store()), statement)
            yield "shared-array", ast.Assign([both], built(parsed("A, np.copy(A)"), {"A": value}))
        case ast.If(ast.Compare(new, [ast.Lt() | ast.Gt()], [ast.Name(best)]) as test, body, []):
            kept = _statement(f"{best} = {ast.unparse(new)}", statement)
            yield "best-not-kept", ast.If(test, [*body, kept], [])
        case ast.For(target, ast.Name() as values, body, []):
            for text in ("range(len(A))", "np.unique(A)"):
                yield "loop-bound", ast.For(target, built(parsed(text), {"A": values}), body, [])
        case ast.Break():
            yield "loop-left", ast.Continue()
    match statement:
        case ast.AugAssign(target, op, value):
            if isinstance(target, ast.Name):
                result = ast.copy_location(ast.BinOp(built_name(target.id), op, value), value)
                yield "shared-array", ast.Assign([target], result)
            for kind, a, b in (("sign", ast.Add, ast.Sub), ("operator", ast.Mult, ast.Div)):
                if isinstance(op, a | b):
                    yield kind, ast.AugAssign(target, b() if isinstance(op, a) else a(), value)
            yield "assignment", ast.Assign([target], value)
            yield "extra-step", ast.Pass()
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            yield "assignment", ast.AugAssign(target, ast.Add(), value)
            yield "assignment", ast.AugAssign(target, ast.Sub(), value)
            yield "extra-step", ast.Pass()
        case ast.Assign([ast.Tuple([_, _])], value):
            swapped = built(parsed("A[::-1]"), {"A": value})
            yield "swapped-order", ast.Assign(statement.targets, swapped)
        case ast.Expr(ast.Call(func=ast.Name(id="_spend_" | "print")) | ast.Constant()):
            pass
        case ast.Expr(ast.Call(ufunc, inputs, [ast.keyword("out", ast.Name(out))]) as call):
            anew = ast.unparse(ast.Call(ufunc, inputs, []))
            yield "shared-array", _statement(f"{out} = {anew}", call)
        case ast.Expr(value):
            if is_last:
                yield "result-not-kept", ast.Return(value)
            called = getattr(value, "func", None)
            parts = (part for part in ast.walk(value) if part is not called)
            names = [n for n in parts if isinstance(n, ast.Name) and n.id != "np"]
            for name in names[:4]:
                stored = ast.copy_location(ast.Name(name.id, ast.Store()), name)
                yield "result-not-kept", ast.Assign([stored], value)
