"""What a cell's code defines and uses, found without running it."""

import ast
import builtins
import contextlib
import functools
import re
import symtable
import warnings
from collections.abc import Sequence, Set
from dataclasses import dataclass

LONGEST = 100_000  # characters; parsing takes a hundred times the memory of the text
ANYTHING = "*"  # what `from module import *` and `%run` are taken to define
BUILT_IN = frozenset(dir(builtins)) | {"display", "get_ipython"}
_MAGICS = (  # each with the Python that stands for it
    (re.compile(r"^%run\b.*$", re.MULTILINE), "from script import *"),
    (re.compile(r"^([ \t]*\w+[ \t]*=)[ \t]*[%!].*$", re.MULTILINE), r"\1 ..."),
    (re.compile(r"^([ \t]*)(?:[%!].*|[\w.]+\?+)$", re.MULTILINE), r"\1pass"),
)
_COMPREHENSIONS = ("listcomp", "setcomp", "dictcomp", "genexpr")
_DEFINITION = re.compile(r"^(?:def\s+(\w+)|(\w+)\s*=)", re.MULTILINE)


@dataclass(frozen=True)
class Code:
    defines: frozenset[str]  # at the top level
    uses_now: frozenset[str] = frozenset()  # global names that are read as the cell runs
    uses_later: frozenset[str] = frozenset()  # those that its functions read when called
    imports: frozenset[str] = frozenset()  # top-level packages
    statements: tuple[tuple[str, frozenset[str]], ...] = ()  # each one's text, and what it defines
    lines: tuple[tuple[int, int], ...] = ()  # each statement's first and last
    is_python: bool = True

    @property
    def uses(self) -> frozenset[str]:
        return self.uses_now | self.uses_later

    def definitions(self, names: Set[str]) -> tuple[str, ...]:
        return tuple(text for text, defined in self.statements if defined & names)


@functools.lru_cache(maxsize=1024)
def inspect_code(source: str) -> Code:
    if len(source) <= LONGEST:
        for read in (str, _without_magics):
            with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                return _inspect_python(read(source))
    return Code(frozenset(a or b for a, b in _DEFINITION.findall(source)), is_python=False)


def needed_for(names: Set[str], codes: Sequence[Code]) -> frozenset[str]:
    """These names, the names that the code which defines them reads, and so on."""
    needed, size = frozenset(names), -1
    while len(needed) > size:
        size = len(needed)
        needed = needed.union(*(code.uses for code in codes if code.defines & needed))
    return needed


def _without_magics(source: str) -> str:
    for magic, python in _MAGICS:
        source = magic.sub(python, source)
    return source


def _inspect_python(text: str) -> Code:
    with warnings.catch_warnings(action="ignore"):
        tree, table = ast.parse(text), symtable.symtable(text, "cell", "exec")
    statements = tuple((ast.unparse(node), _bound(node)) for node in tree.body)
    imports = {
        name.partition(".")[0]
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in [getattr(node, "module", None), *(alias.name for alias in node.names)]
        if name
    }
    inner = table.get_children()
    at_once = [scope for scope in inner if scope.get_name() in _COMPREHENSIONS]
    return Code(
        defines=frozenset().union(*(names for _, names in statements)),
        uses_now=_globals_read(table, at_once),
        uses_later=frozenset().union(*(_globals_read(s, s.get_children()) for s in inner)),
        imports=frozenset(imports),
        statements=statements,
        lines=tuple((node.lineno, node.end_lineno or node.lineno) for node in tree.body),
    )


def _bound(node: ast.AST) -> frozenset[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return frozenset([node.name])
    if isinstance(node, ast.alias):
        return frozenset([(node.asname or node.name).partition(".")[0]])
    if isinstance(node, ast.Name):
        return frozenset([node.id] if isinstance(node.ctx, ast.Store) else [])
    if isinstance(node, ast.comprehension | ast.Lambda):
        return frozenset()
    return frozenset().union(*map(_bound, ast.iter_child_nodes(node)))


def _globals_read(table: symtable.SymbolTable, inner: list[symtable.SymbolTable]) -> frozenset[str]:
    own = (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    return frozenset(own).union(*(_globals_read(scope, scope.get_children()) for scope in inner))
