"""What a cell's code defines and uses, found without running it."""

import ast
import functools
import re
import symtable
import warnings
from dataclasses import dataclass

LONGEST = 100_000  # characters; parsing takes a hundred times the memory of the text
_MAGIC = re.compile(r"^([ \t]*)(?:[%!].*|\w+\s*=\s*[%!].*|[\w.]+\?+)$", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def\s+(\w+)|(\w+)\s*=)", re.MULTILINE)


@dataclass(frozen=True)
class Code:
    defines: frozenset[str]  # at the top level
    uses: frozenset[str]  # global names, read anywhere
    imports: frozenset[str]  # top-level packages
    statements: tuple[tuple[str, frozenset[str]], ...]  # each one's text, and what it defines
    is_python: bool = True


@functools.lru_cache(maxsize=1024)
def inspect_code(source: str) -> Code:
    try:
        if len(source) > LONGEST:
            raise ValueError
        with warnings.catch_warnings(action="ignore"):
            text = _MAGIC.sub(r"\1pass", source)
            tree, table = ast.parse(text), symtable.symtable(text, "cell", "exec")
        statements = tuple((ast.unparse(node), _bound(node)) for node in tree.body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        names = frozenset(a or b for a, b in _DEFINITION.findall(source))
        return Code(names, frozenset(), frozenset(), (), is_python=False)
    imports = {
        name.partition(".")[0]
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in [getattr(node, "module", None), *(alias.name for alias in node.names)]
        if name
    }
    defines = frozenset().union(*(names for _, names in statements))
    return Code(defines, _globals_read(table), frozenset(imports), statements)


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


def _globals_read(table: symtable.SymbolTable) -> frozenset[str]:
    own = (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    return frozenset(own).union(*map(_globals_read, table.get_children()))
