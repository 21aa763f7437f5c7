"""An answer's code as a tree, with that of its helpers, and the other values that it reads."""

import ast
import linecache
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

MOST_NODES = 1500  # about 80 lines
MOST_BYTES = 50_000  # of a global array, which each trial copies

# An edit is run thousands of times, so its code must be able to do nothing but compute.
_LIBRARIES = {"numpy", "math", "scipy", "itertools", "functools", "operator", "copy", "typing"}
_EFFECTS = {
    *("open", "input", "exec", "eval", "globals", "setattr", "__import__", "breakpoint", "exit"),
    *("quit", "display", "save", "savez", "savetxt", "tofile", "dump", "set_printoptions"),
}
_REDUCTIONS = ("sum", "mean", "max", "min", "argmax", "argmin")


class Unsuitable(Exception):
    """The code cannot be found, or cannot safely be run again and again."""


@dataclass
class Source:
    functions: dict[str, ast.FunctionDef] = field(default_factory=dict)  # the answer first
    cells: dict[str, list[str]] = field(default_factory=dict)  # the lines around each
    values: dict[str, Any] = field(default_factory=dict)
    sound: set[str] = field(default_factory=set)  # earlier answers that pass, and so stay unedited

    def names_from_scipy(self) -> set[str]:
        names = {n for n, value in self.values.items() if _library_of(value) == "scipy"}
        for node in (node for tree in self.functions.values() for node in ast.walk(tree)):
            if isinstance(node, ast.Import | ast.ImportFrom) and "scipy" in ast.unparse(node):
                names |= {alias.asname or alias.name.partition(".")[0] for alias in node.names}
        return names


def read_source(name: str, namespace: dict[str, Any], lent: set[str]) -> Source:
    source, waiting = Source(), [name]
    while waiting:
        name = waiting.pop(0)
        if name in source.functions or name in source.values or name not in namespace:
            continue
        value = namespace[name]
        if isinstance(value, FunctionType) and value.__globals__ is namespace:
            source.cells[name] = linecache.getlines(value.__code__.co_filename)
            tree = _definition(name, value, source.cells[name])
            waiting += _globals_read(tree)
            source.functions[name] = ast.fix_missing_locations(_OneSpelling().visit(tree))
        elif source.functions and (name in lent or _is_harmless(value)):
            source.values[name] = value
        else:
            raise Unsuitable
    if sum(1 for tree in source.functions.values() for _ in ast.walk(tree)) > MOST_NODES:
        raise Unsuitable
    return source


def _definition(name: str, function: FunctionType, lines: list[str]) -> ast.FunctionDef:
    for node in ast.parse("".join(lines)).body:
        if node.lineno != function.__code__.co_firstlineno:
            continue
        match node:
            case ast.FunctionDef(decorator_list=[]) if node.name == function.__code__.co_name:
                node.name, node.returns = name, None
                for argument in node.args.args:
                    argument.annotation = None
                return node
            case ast.Assign(value=ast.Lambda(args, body)):
                made = ast.parse(f"def {name}(): pass").body[0]
                assert isinstance(made, ast.FunctionDef)
                made.args, made.body = args, [ast.copy_location(ast.Return(body), body)]
                return ast.copy_location(made, node)
    raise Unsuitable


def _globals_read(tree: ast.FunctionDef) -> list[str]:
    read, own = [], set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=word) | ast.Attribute(attr=word) if word in _EFFECTS:
                raise Unsuitable
            case ast.Attribute(value=ast.Name(id="np"), ctx=ast.Store()) | ast.ClassDef():
                raise Unsuitable
            case ast.Import(names) if not all(_is_library(alias.name) for alias in names):
                raise Unsuitable
            case ast.ImportFrom(module) if not _is_library(module):
                raise Unsuitable
            case ast.Name(word, ast.Load()) | ast.Global([word, *_]):
                read.append(word)
            case ast.Name(word, ast.Store()) | ast.arg(word):
                own.add(word)
    shared = {word for n in ast.walk(tree) if isinstance(n, ast.Global) for word in n.names}
    return [word for word in read if word not in own - shared]


def _is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


def _library_of(value: Any) -> str:
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    return str(module).partition(".")[0]


def _is_harmless(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return len(value) <= 1000 and all(map(_is_harmless, value))
    if isinstance(value, np.ndarray):
        return value.nbytes <= MOST_BYTES and value.dtype != object
    if isinstance(value, int | float | str | np.generic | np.ufunc | None):
        return True
    is_code = callable(value) or isinstance(value, ModuleType)
    return is_code and _library_of(value) in _LIBRARIES and not isinstance(value, np.vectorize)


class _OneSpelling(ast.NodeTransformer):
    """Write each of NumPy's idioms in one way, so that one rule serves for all."""

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.copy_location(ast.Name("np", node.ctx), node) if node.id == "numpy" else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.func, ast.Attribute):
            return node
        owner, name = node.func.value, {"amax": "max", "amin": "min"}.get(node.func.attr)
        name = name or node.func.attr
        is_numpy = isinstance(owner, ast.Name) and owner.id == "np"
        arguments = node.args if is_numpy else [owner, *node.args]
        keywords = {keyword.arg: keyword.value for keyword in node.keywords}
        if name in ("dot", "matmul") and len(arguments) == 2 and not keywords:
            return ast.copy_location(ast.BinOp(arguments[0], ast.MatMult(), arguments[1]), node)
        if name in _REDUCTIONS and len(arguments) in (1, 2):
            axis = arguments[1] if arguments[1:] else ast.Constant(None)
            arguments = arguments[:1]
            keywords = {"axis": axis, "keepdims": ast.Constant(False)} | keywords
        elif name not in ("clip", "round"):
            return node
        function = ast.Attribute(ast.Name("np", ast.Load()), name, ast.Load())
        options = [ast.keyword(key, value) for key, value in keywords.items()]
        return ast.copy_location(ast.Call(function, arguments, options), node)
