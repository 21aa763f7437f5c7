"""Match an expression against a pattern of `rules`, and build its replacement."""

import ast
import functools
from itertools import repeat
from typing import Any

Bindings = dict[str, ast.expr]

_NOT_VALUES = (ast.Constant, ast.Slice, ast.Tuple, ast.Starred, ast.Lambda, ast.GeneratorExp)


@functools.cache
def parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def matches(pattern: Any, node: Any, found: Bindings) -> bool:
    """Whether it fits. `found` gains what each capital letter stood for."""
    if _is_letter(pattern):
        if pattern.id in found:
            return ast.dump(found[pattern.id]) == ast.dump(node)
        found[pattern.id] = node
        return isinstance(node, ast.expr) and _may_stand_for(pattern.id, node)
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        return len(pattern) == len(node) and all(map(matches, pattern, node, repeat(found)))
    if not isinstance(pattern, ast.AST):
        return pattern == node
    for field in pattern._fields:
        if field != "ctx" and not matches(getattr(pattern, field), getattr(node, field), found):
            return False
    return True


def built(template: Any, found: Bindings) -> Any:
    """A new expression, which shares with the old one the parts that it keeps."""
    if _is_letter(template):
        return found[template.id]
    if isinstance(template, list):
        return [built(item, found) for item in template]
    if not isinstance(template, ast.expr | ast.keyword):
        return template
    fields = {field: built(value, found) for field, value in ast.iter_fields(template)}
    return type(template)(**fields, lineno=0, col_offset=0)


def _is_letter(node: Any) -> bool:
    return isinstance(node, ast.Name) and len(node.id) == 1 and node.id.isupper()


def _may_stand_for(letter: str, node: ast.expr) -> bool:
    if letter in "EW":
        return not isinstance(node, _NOT_VALUES)
    if letter == "N":
        return isinstance(node, ast.Name)
    if letter == "L":
        return any(matches(parsed(labels), node, {}) for labels in ("y", "1 - y"))
    if letter == "I":
        return isinstance(node, ast.Constant) and type(node.value) is int
    if letter == "S":
        is_named = isinstance(node, ast.Name) and node.id.lower().startswith(("eps", "tiny"))
        value = node.value if isinstance(node, ast.Constant) else None
        return is_named or (isinstance(value, float) and 0 < value < 0.001)
    return True
