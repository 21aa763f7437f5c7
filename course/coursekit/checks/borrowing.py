"""What an answer leans on: libraries that it may not use, and earlier answers that it may."""

import dis
import functools
import pkgutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from coursekit.checks.records import Loan

# Given an exercise's id and some arguments, what its reference returns. Only a grader has one.
Lend = Callable[[str, tuple[Any, ...]], Any]

_resolve = functools.cache(pkgutil.resolve_name)


@contextmanager
def lending(loans: Sequence[Loan], namespace: dict[str, Any], lend: Lend | None) -> Iterator[None]:
    """Put correct functions in place of earlier answers, so that one mistake is paid for once."""
    loans = [loan for loan in loans if loan.stand_in or lend]
    own = {loan.name: namespace[loan.name] for loan in loans if loan.name in namespace}
    # An earlier answer may not exist at all: its cell was skipped, or has a syntax error.
    namespace.update({loan.name: _Lent(loan, own.get(loan.name), lend) for loan in loans})
    try:
        yield
    finally:
        for loan in loans:
            namespace.pop(loan.name, None)
        namespace.update(own)


class _Lent:
    def __init__(self, loan: Loan, own: Any, lend: Lend | None) -> None:
        self.loan, self.own, self.lend = loan, own, lend

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        name, parameters, stand_in = self.loan.name, self.loan.parameters, self.loan.stand_in
        rest = parameters[len(arguments) :]
        keywords = rest if set(rest) == set(options) else tuple(options)
        values = [*arguments, *(options[key] for key in keywords)]
        # The student may have given theirs a wider interface, and their code cannot be sent.
        if len(values) != len(parameters) or any(isinstance(v, FunctionType) for v in values):
            if not callable(self.own):
                raise TypeError(f"{name}() takes the arguments ({', '.join(parameters)})")
            return self.own(*arguments, **options)
        if stand_in:
            function = _resolve(stand_in.function)  # only now: SciPy is slow to import
            return function(*(np.asarray(v, dtype=float) for v in values), **stand_in.options)
        assert self.lend
        return self.lend(name, tuple(np.asarray(v) if np.ndim(v) else v for v in values))


_Lent.__name__ = "function"  # as Python's messages should call it, if it is used without a call


def borrowed_library(answer: Any, forbidden: Sequence[str]) -> str | None:
    """The first forbidden library that the answer can reach, through any helpers of its own.

    Only what the answer refers to counts, so comparing it with SciPy elsewhere costs nothing.
    """
    waiting, seen = [answer], {}
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, _Lent):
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
