"""What an answer leans on: libraries that it may not use, and earlier answers that it may."""

import dis
import functools
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

# SciPy's name for each earlier answer that a check can lend, and the options that make it the same.
STAND_INS: dict[str, tuple[str, dict[str, int]]] = {
    "sigmoid": ("special.expit", {}),
    "logit": ("special.logit", {}),
    "softmax": ("special.softmax", {"axis": -1}),
    "log_softmax": ("special.log_softmax", {"axis": -1}),
    "entropy": ("stats.entropy", {"axis": -1}),
}


@contextmanager
def lending(names: Sequence[str], namespace: dict[str, Any]) -> Iterator[None]:
    """Put correct functions in place of earlier answers, so that one mistake is paid for once."""
    own = {name: namespace[name] for name in names if name in namespace}
    # An earlier answer may not exist at all: its cell was skipped, or has a syntax error.
    namespace.update({name: _StandIn(name, own.get(name)) for name in names})
    try:
        yield
    finally:
        for name in names:
            namespace.pop(name, None)
        namespace.update(own)


class _StandIn:
    def __init__(self, name: str, own: Any) -> None:
        self.name, self.own = name, own

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        values = [*arguments, *options.values()]
        if len(values) != 1:  # the student gave theirs a wider interface
            if not callable(self.own):
                raise TypeError(f"{self.name}() takes one argument")
            return self.own(*arguments, **options)
        name, options = STAND_INS[self.name]
        function = pkgutil.resolve_name(f"scipy.{name}")  # only now, as SciPy is slow to import
        return function(np.asarray(values[0], dtype=float), **options)


def borrowed_library(answer: Any, forbidden: Sequence[str]) -> str | None:
    """The first forbidden library that the answer can reach, through any helpers of its own.

    Only what the answer refers to counts, so comparing it with SciPy elsewhere costs nothing.
    """
    waiting, seen = [answer], {}
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, _StandIn):
            continue
        seen[id(item)] = item  # kept, so that its id is not used again
        if (library := _library_of(item)) in forbidden:
            return library
        waiting.extend(_references(item))
    return None


def _library_of(item: Any) -> str:
    if isinstance(item, np.ufunc):  # a ufunc does not know its module
        special = sys.modules.get("scipy.special")
        return "scipy" if getattr(special, item.__name__, None) is item else "numpy"
    module = item.__name__ if isinstance(item, ModuleType) else getattr(item, "__module__", None)
    return module.partition(".")[0] if isinstance(module, str) else ""


def _references(item: Any) -> list[Any]:
    if isinstance(item, functools.partial):
        return [item.func, *item.args, *item.keywords.values()]
    if isinstance(item, np.vectorize):
        return [item.pyfunc]
    if isinstance(item, MethodType | staticmethod | classmethod):
        return [item.__func__]
    if isinstance(item, dict | list | tuple):
        return list(item.values() if isinstance(item, dict) else item)[:100]
    if _library_of(item) not in ("__main__", "") or isinstance(item, ModuleType):
        return []  # a permitted library's insides are its own business
    if isinstance(item, FunctionType):
        closure = [cell.cell_contents for cell in item.__closure__ or ()]
        found = [item.__defaults__, item.__kwdefaults__, *closure]
        return found + list(_named_in(item.__code__, item.__globals__))
    return [type(item), *getattr(item, "__dict__", {}).values()]


def _named_in(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    """The globals that some code reads, and a stand-in for each module that it imports."""
    imports_by_text = not {"__import__", "import_module", "modules"}.isdisjoint(code.co_names)
    for instruction in dis.get_instructions(code):
        operation, name = instruction.opname, instruction.argval
        if isinstance(name, CodeType):
            yield from _named_in(name, namespace)
        elif operation == "LOAD_GLOBAL":
            # A missing name may be a module that the grader would not let the student import.
            yield namespace.get(name, ModuleType(name))
        elif operation == "IMPORT_NAME" or (imports_by_text and isinstance(name, str)):
            yield ModuleType(name)
