"""Formulas that nobody writes by accident. An edit that breaks one is a coincidence.

A lost minus in a loss can be made up for by turning a right softmax upside down. The values then
pass, and only the look of the code shows which line was meant as it stands.
"""

import ast
from collections.abc import Sequence

from coursekit.checks.edits.patterns import matches, parsed

# Patterns, as in `rules`.
_FAMILIAR = (
    *("A + np.exp(-B)", "A + np.exp(-B @ C)", "A * (1 - A)", "B * A * (1 - A)"),
    *("A / np.sum(A, axis=X, keepdims=K)", "A - np.max(A, axis=X, keepdims=K)"),
    *("A - np.log(np.sum(B, axis=X, keepdims=True))", "np.log(p / q)"),
    *("np.exp(-np.abs(A))", "np.exp(-abs(A))"),
    *("np.maximum(A, 0)", "np.maximum(0, A)", "max(A, 0)", "max(0, A)"),
    *("A - y", "A - y[B]", "A - np.eye(B)[C]"),
    *("np.c_[np.ones(A), B]", "F([np.ones(A), B])", "F((np.ones(A), B))"),
)


def familiar_formulas(functions: Sequence[ast.FunctionDef]) -> int:
    """How many the code holds. One with a minus in front is another formula."""
    nodes = [node for function in functions for node in ast.walk(function)]
    negated = {node.operand for node in nodes if isinstance(node, ast.UnaryOp)}
    return sum(
        any(matches(parsed(pattern), node, {}) for pattern in _FAMILIAR)
        for node in nodes
        if isinstance(node, ast.BinOp | ast.Call | ast.Subscript) and node not in negated
    )
