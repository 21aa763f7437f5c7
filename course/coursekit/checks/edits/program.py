"""Run an answer's tree, as it stands after any edits, apart from the notebook and on a budget.

The budget counts steps and not seconds, so that every machine finds the same slip. A step is
about a microsecond on a laptop.
"""

import ast
import builtins
import copy
import sys
import traceback
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np

from coursekit.checks import borrowing
from coursekit.checks.edits.source import Source
from coursekit.checks.probe import as_arrays
from coursekit.checks.records import Outcome

BUDGET = 450_000
LARGEST = 5000  # entries of an array or a list, or bits of an integer, that a loop may carry

_PER_NODE, _PER_CALL, _PER_OPERATION, _PER_SLOW_CALL = 1, 100, 3, 100
_BLOCK, _PER_BLOCK = 250_000, 500  # bytes: so many that an ordinary answer pays for none
_BY_SVD = {"cond", "lstsq", "matrix_rank", "pinv", "polyfit", "svd", "svdvals"}
_MAY_CHANGE = np.ndarray | list | tuple


class Spent(BaseException):
    """Not an `Exception`, which the student's own code might catch."""


class Program:
    def __init__(self, source: Source, lent: set[str], parts: int) -> None:
        self.functions = [f for name, f in source.functions.items() if name not in source.sound]
        self.spent = 0
        self.raised_at: tuple[str, int] | None = None  # the latest error's function and line
        self.raised_in_earlier = False  # whether it came from inside an earlier answer
        self._stop_at, self._parts, self._per_call = 0, parts, _PER_CALL
        self._tree = ast.Module(list[ast.stmt](self.functions), [])
        sound = ast.Module([source.functions[name] for name in sorted(source.sound)], [])
        slow = lent | source.names_from_scipy()
        for tree in (self._tree, sound):
            for node in list(ast.walk(tree)):
                _meter(node, slow)
            ast.fix_missing_locations(tree)
        self._sound = compile(sound, "<sound>", "exec")
        self.size = sum(1 for _ in ast.walk(self._tree))
        quiet = vars(builtins) | {"print": lambda *_, **__: None}
        self._names = {"np": np, **source.values, "__builtins__": quiet, "_spend_": self._spend}
        self._names |= {"_exponent_": _exponent, "_finite_only_": _finite_only}
        self._has_powers = any(isinstance(node, ast.Pow) for node in ast.walk(self._tree))
        self._data = {n: v for n, v in source.values.items() if isinstance(v, _MAY_CHANGE)}

    def compiled(self) -> Callable[[tuple[Any, ...], int], Outcome]:
        """The answer as it now stands: a function of its inputs, and of the most it may spend."""
        self.spent += _PER_NODE * self.size
        nodes = ast.walk(self._tree) if self._has_powers else ()
        powers = {n: n.right for n in nodes if isinstance(n, ast.BinOp) and type(n.op) is ast.Pow}
        for power, exponent in powers.items():
            guard = ast.copy_location(ast.Name("_exponent_", ast.Load()), exponent)
            power.right = ast.copy_location(ast.Call(guard, [exponent], []), exponent)
        try:
            code = compile(self._tree, "<edited>", "exec")
        except (SyntaxError, ValueError, TypeError):  # such as `break` moved out of its loop
            return lambda *_: Outcome(error="SyntaxError")
        finally:
            for power, exponent in powers.items():
                power.right = exponent
        return lambda inputs, most: self._call(code, inputs, most)

    def weigh(self, inputs: tuple[Any, ...], most: int) -> Outcome:
        """Run it, and make later calls pay for its memory: big arrays are slow without any loop."""
        answer = self.compiled()
        tracemalloc.start()
        try:
            got, (_, peak) = answer(inputs, most), tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        self._per_call = _PER_CALL + _PER_BLOCK * (peak // _BLOCK)
        return got

    def _call(self, code: Any, inputs: tuple[Any, ...], most: int) -> Outcome:
        self.spent += self._per_call
        self._stop_at = min(self.spent + most, BUDGET)
        names: dict[str, Any] = self._names | (copy.deepcopy(self._data) if self._data else {})
        arguments = [x.copy() if isinstance(x, np.ndarray) else x for x in inputs]
        try:
            exec(self._sound, names)
            exec(code, names)
            values = as_arrays(names[self.functions[0].name](*arguments), self._parts)
        except (Exception, SystemExit, Spent) as error:
            self.raised_at = self._innermost(error)
            self.raised_in_earlier = _is_from_an_earlier_answer(error)
            return Outcome(error=type(error).__name__, text=str(error)[:300])
        modified = any(
            isinstance(before, np.ndarray) and before.tobytes() != after.tobytes()
            for before, after in zip(inputs, arguments, strict=True)
        )
        return Outcome(values, modified=modified)

    def _innermost(self, error: BaseException) -> tuple[str, int] | None:
        found, names = None, [function.name for function in self.functions]
        for frame, line in traceback.walk_tb(error.__traceback__):
            name = frame.f_code.co_qualname.partition(".")[0]
            if frame.f_code.co_filename == "<edited>" and name in names:
                found = name, line
        return found

    def _spend(self, steps: int) -> bool:
        """Called by the edited code. Whatever doubles in a loop is stopped while it is small."""
        largest = max(map(_size, sys._getframe(1).f_locals.values()), default=0)
        self.spent += 3 + steps + steps * min(largest, LARGEST) // 150
        if self.spent > self._stop_at or largest > LARGEST:
            raise Spent
        return True


def _is_from_an_earlier_answer(error: BaseException) -> bool:
    codes = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(c.co_filename in ("<sound>", borrowing.__file__) for c in codes)


def _exponent(value: Any) -> Any:
    """One power of Python's integers can take for ever, with no loop in which to stop it."""
    if isinstance(value, int) and value > LARGEST:
        raise Spent
    return value


def _finite_only(function: Callable[..., Any]) -> Callable[..., Any]:
    """LAPACK's singular value decomposition may never return from a table that holds infinity."""

    def guarded(table: Any, *others: Any, **options: Any) -> Any:
        return function(np.asarray_chkfinite(table), *others, **options)

    return guarded


def _size(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.size
    if isinstance(value, list | tuple):
        return _entries(value)
    if isinstance(value, str):
        return len(value)
    return value.bit_length() if isinstance(value, int) else 0


def _entries(outer: list[Any] | tuple[Any, ...]) -> int:
    """At every depth, as NumPy would read them: a short list that holds itself is endless."""
    count, waiting = 0, [outer]
    while waiting and count <= LARGEST:
        count += len(items := waiting.pop())
        waiting += (item for item in items[:LARGEST] if isinstance(item, list | tuple))
    return count


def _meter(node: ast.AST, slow: set[str]) -> None:
    """Make whatever can be repeated pay for each round, and guard what could not be stopped."""
    if isinstance(node, ast.FunctionDef | ast.For | ast.While):
        node.body.insert(0, ast.Expr(_payment(node, slow)))
    elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        for loop in node.generators:
            loop.ifs.insert(0, _payment(node, slow))
    elif isinstance(node, ast.Lambda):
        node.body = ast.BoolOp(ast.And(), [_payment(node, slow), node.body])
    elif isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in _BY_SVD:
        node.func = ast.Call(ast.Name("_finite_only_", ast.Load()), [node.func], [])


def _payment(node: ast.AST, slow: set[str]) -> ast.expr:
    steps = 0
    for part in ast.walk(node):
        steps += _PER_OPERATION * isinstance(part, ast.BinOp | ast.Compare)
        steps += 2 * _PER_OPERATION * isinstance(part, ast.Call)
        steps += _PER_SLOW_CALL * (isinstance(part, ast.Name) and part.id in slow)
    return ast.Call(ast.Name("_spend_", ast.Load()), [ast.Constant(steps)], [])
