"""Every edit that a program allows. One is made in the tree itself, and then taken back."""

import ast
import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby, product
from typing import Any

from coursekit.checks.edits.patterns import Bindings, built, matches, parsed
from coursekit.checks.edits.rules import REWRITES, Rule

Change = tuple[Any, Any, Any]  # a list or a node's attributes, a key, and its new value

_REWRITES = frozenset(REWRITES)


@dataclass(frozen=True)
class Edit:
    kind: str
    function: str
    lines: tuple[int, ...]  # in the function's cell
    changes: Callable[[], Iterable[Change]]
    is_rewrite: bool = False  # it adds, removes or replaces something
    is_addition: bool = False  # it wraps something new around a value
    without: Callable[[int], "Edit"] | None = None  # the same, but sparing one of its lines
    wraps: str = ""  # the variable, if it puts something around a variable alone


@contextmanager
def applied(edit: Edit) -> Iterator[None]:
    before = []
    try:
        for holder, key, value in edit.changes():
            before.append((holder, key, holder[key]))
            holder[key] = value
        yield
    finally:
        for holder, key, value in reversed(before):
            holder[key] = value


@dataclass
class _Place:
    holder: Any
    key: Any
    line: int
    is_factor: bool
    is_index: bool
    name: str  # if it holds a variable alone
    is_target: bool  # entries that are assigned to, which only other entries can replace

    @functools.cached_property
    def text(self) -> str:
        return ast.dump(self.holder[self.key])


def expression_edits(functions: Sequence[ast.FunctionDef], rules: Sequence[Rule]) -> Iterator[Edit]:
    """In the order of the rules: those of one pattern at one place, and then at several at once."""
    prepared = [(f.name, _by_key(_places(f, f.lineno, False)), _names(f)) for f in functions]
    groups: dict[tuple[str, str], list[list[_Place]]] = {}
    for (_, pattern), alike in groupby(rules, key=lambda rule: rule[:2]):
        for is_several, rule, (name, places, names) in product((False, True), alike, prepared):
            if (name, pattern) not in groups:
                groups[name, pattern] = _groups(pattern, places)
            picks_entries = isinstance(parsed(rule[2]), ast.Subscript)
            for group in groups[name, pattern]:
                fits = picks_entries or not any(place.is_target for place in group)
                if fits and is_several == (len(group) > 1):
                    yield from (_edit(name, group, rule, one) for one in _choices(rule[2], names))


def _edit(function: str, group: list[_Place], rule: Rule, extra: Bindings) -> Edit:
    def without(line: int) -> Edit:
        return _edit(function, [place for place in group if place.line != line], rule, extra)

    kind, pattern, replacement = rule
    lines = tuple(sorted({place.line for place in group}))
    changes = functools.partial(_changes, group, pattern, replacement, extra)
    wraps = group[0].name if pattern in ("E", "W") else ""
    return Edit(kind, function, lines, changes, rule in _REWRITES, pattern == "W", without, wraps)


def _changes(
    group: list[_Place], pattern: str, replacement: str, extra: Bindings
) -> Iterator[Change]:
    for place in group:  # inner ones come first, so that the outer ones keep their changes
        found = dict(extra)
        if matches(parsed(pattern), place.holder[place.key], found):
            new = built(parsed(replacement), found)
            if place.is_target:
                new = ast.Subscript(new.value, new.slice, ast.Store(), lineno=0, col_offset=0)
            yield place.holder, place.key, new


def _groups(pattern: str, places: dict[Any, list[_Place]]) -> list[list[_Place]]:
    """One misunderstanding is often written twice: in one expression, or in all of a kind."""
    wanted, is_letter = parsed(pattern), len(pattern) == 1
    fitting = [
        place
        for place in places[None if is_letter else _keys(wanted)[-1]]
        if not (pattern == "W" and place.is_factor or pattern in "EW" and place.is_index)
        and not (is_letter and place.is_target)
        and matches(wanted, place.holder[place.key], {})
        and not (isinstance(wanted, ast.Subscript) and _builds_an_array(place.holder[place.key]))
    ]
    if len(fitting) < 2:
        return [fitting] if fitting else []
    alike = defaultdict(list)
    for place in fitting:
        alike[place.text].append(place)
    several = [*alike.values(), *([fitting] if len(alike) > 1 and not is_letter else [])]
    return [[place] for place in fitting] + [group for group in several if len(group) > 1]


def _builds_an_array(node: ast.Subscript) -> bool:
    """Without its brackets `np.c_` is an endless sequence, which NumPy would read to its end."""
    name = getattr(node.value, "attr", None) or getattr(node.value, "id", None)
    return name in ("c_", "r_", "s_", "index_exp", "mgrid", "ogrid")


def _choices(replacement: str, names: dict[str, list[str]]) -> list[Bindings]:
    for letter, choices in names.items():
        if letter in replacement:
            return [{letter: built_name(name)} for name in choices]
    return [{}]


def built_name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load(), lineno=0, col_offset=0)


def names_read(*trees: ast.AST) -> set[str]:
    nodes = (node for tree in trees for node in ast.walk(tree))
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}


def _names(function: ast.FunctionDef) -> dict[str, list[str]]:
    nodes = list(ast.walk(function))
    parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
    assigned = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return {"P": parameters, "V": list(dict.fromkeys(parameters + assigned))}


def _keys(node: ast.AST) -> list[Any]:
    """Ever narrower descriptions of a node, so that a pattern is tried only where it may fit."""
    match node:
        case ast.BinOp(ast.BinOp(op=inner), op):
            return [type(op), (type(op), type(inner))]
        case ast.BinOp(op=op):
            return [type(op)]
        case ast.Call(ast.Attribute(attr=name) | ast.Name(name)) if name not in ("F", "G", "N"):
            return [ast.Call, name]
    return [type(node)]


def _by_key(places: Iterable[_Place]) -> dict[Any, list[_Place]]:
    table = defaultdict(list)
    for place in places:
        for key in (None, *_keys(place.holder[place.key])):
            table[key].append(place)
    return table


def _places(parent: ast.AST, line: int, in_index: bool) -> Iterator[_Place]:
    is_factor = isinstance(getattr(parent, "op", None), ast.Mult | ast.Div | ast.MatMult | ast.USub)
    for field, value in list(vars(parent).items()):
        is_list = isinstance(value, list)
        holder: Any = value if is_list else vars(parent)
        for key in range(len(value)) if is_list else [field]:
            node = holder[key]
            if not (isinstance(node, ast.AST) and node._fields) or _is_fixed(node):
                continue
            if field == "value" and isinstance(getattr(parent, "ctx", None), ast.Store):
                continue  # to wrap the `g` of `g[1:] -= …` would only undo the statement
            own_line = getattr(node, "lineno", 0) or line
            is_index = in_index or field == "slice" or _takes_counts(parent)
            yield from _places(node, own_line, is_index)
            is_target = not isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            is_value = isinstance(node, ast.Subscript if is_target else ast.expr)
            if is_value and field != "func" and not _is_paid(node):
                yield _Place(holder, key, own_line, is_factor, is_index, _name(node), is_target)


def _name(node: ast.AST) -> str:
    match node:
        case ast.Name(name) | ast.Call(ast.Attribute(attr="array"), [ast.Name(name)]):
            return name
    return ""


def _takes_counts(node: ast.AST) -> bool:
    """A sign or a sigmoid in such a call would only make it do nothing."""
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "range"


def _is_fixed(node: ast.AST) -> bool:
    """What has rules of its own, or cannot be the slip."""
    match node:
        case (
            ast.keyword(arg="axis" | "keepdims" | "dtype" | "out")
            | ast.Constant(value=str() | None)
        ):
            return True
        case ast.Attribute(value=ast.Name(id="np" | "math")) | ast.Attribute(attr="shape"):
            return True
        case ast.Call(func=ast.Name(id="print" | "_spend_" | "_finite_only_")):
            return True
        case ast.Assert() | ast.Raise() | ast.Expr(ast.Call(ast.Attribute(attr="shuffle"))):
            return True
    return False


def _is_paid(node: ast.AST) -> bool:
    """The meter's wrapping of a lambda's body."""
    return isinstance(node, ast.BoolOp) and _is_fixed(node.values[0])
