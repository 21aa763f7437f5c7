"""Run a student's answer and report plain values. This is the half that runs in their process."""

import ast
import copy
import io
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import numpy as np

from coursekit.checks.borrowing import Lend, borrowed_library, lending
from coursekit.checks.login import STUDENT, as_login
from coursekit.checks.records import Outcome, Reply, Request

MAX_VALUES = 200_000
_CAPTURING = ContextVar("capturing", default=False)


def probe(request: Request, namespace: dict[str, Any], lend: Lend | None = None) -> Reply:
    reply = _probe(request, namespace, lend)
    return replace(reply, login=as_login(namespace.get(STUDENT))) if request.wants_login else reply


def _probe(request: Request, namespace: dict[str, Any], lend: Lend | None) -> Reply:
    answer = namespace.get(request.name)
    if answer is None or answer is Ellipsis:
        return Reply(obstacle=_why_absent(request.name, namespace))
    if request.kind == "number":
        return Reply((call(lambda: answer, ()),))
    if request.kind in ("derivation", "route"):
        from coursekit.checks.derivation_probe import probe_derivation  # loads SymPy

        return probe_derivation(request, answer)
    if not callable(answer):
        return Reply(obstacle="unreadable", detail=f"`{request.name}` should be a function.")
    with lending(request.loans, namespace, lend), silence():
        if library := borrowed_library(answer, request.forbidden):
            return Reply(obstacle="uses-library", detail=library)
        outcomes = tuple(call(answer, inputs, request.parts) for inputs in request.inputs)
    if all(outcome.error == "NotImplementedError" for outcome in outcomes):
        leftover = _why_absent(request.name, namespace) == "leftover-raise"
        return Reply(obstacle="leftover-raise" if leftover else "not-attempted")
    return Reply(outcomes)


def call(function: Callable[..., Any], inputs: tuple[Any, ...], parts: int = 1) -> Outcome:
    """Call a function on copies of the inputs, in silence, and describe what happened."""
    arguments = copy.deepcopy(inputs)
    try:
        with silence() as output:
            result = function(*arguments)
            values = as_arrays(result, parts)
            text = "" if values else _describe(result, parts)
    except (Exception, SystemExit) as error:
        return Outcome(error=type(error).__name__, text=str(error)[:300])
    modified = any(map(_differs, inputs, arguments))
    return Outcome(values, text=text, modified=modified, printed=output.used)


def _differs(before: Any, after: Any) -> bool:
    if not isinstance(before, np.ndarray):
        return False
    is_alike = (before.shape, before.dtype) == (after.shape, after.dtype)
    if is_alike and before.tobytes() == after.tobytes():
        return False  # as it nearly always is, and far quicker to see
    return not np.array_equal(before, after, equal_nan=True)


def as_arrays(result: Any, parts: int) -> tuple[np.ndarray, ...]:
    try:
        arrays = [np.asarray(item) for item in (result if parts > 1 else [result])]
        if len(arrays) != parts or any(a.dtype.kind not in "biufO" for a in arrays):
            return ()
        if sum(a.size for a in arrays) > MAX_VALUES:
            return ()
        # NumPy would turn None into NaN, where float() refuses it.
        return tuple(
            np.vectorize(float, "d")(a) if a.dtype == object else a.astype(float) for a in arrays
        )
    except (TypeError, ValueError, OverflowError):
        return ()


def _describe(result: Any, parts: int) -> str:
    if result is None:
        return "None"
    wanted = f"{parts} values" if parts > 1 else "a real number or an array of the right size"
    return f"{repr(result)[:120]} (a {type(result).__name__}), where {wanted} should be"


class _Sink(io.TextIOBase):
    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


@contextmanager
def silence() -> Iterator[_Sink]:
    """nbgrader gives 0 for any warning, and anything shown could reveal a hidden case."""
    output = _Sink()
    figures = _open_figures()
    with (
        redirect_stdout(output),
        redirect_stderr(_Sink()),
        # Making this takes longer than most calls, so one serves a whole probe.
        nullcontext() if _CAPTURING.get() else _without_displays(),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        try:
            yield output
        finally:
            for number in _open_figures() - figures:
                sys.modules["matplotlib.pyplot"].close(number)


@contextmanager
def _without_displays() -> Iterator[None]:
    if "IPython" not in sys.modules:  # then nothing can be displayed, and it is slow to import
        yield
        return
    from IPython.utils.capture import capture_output

    token = _CAPTURING.set(True)
    try:
        with capture_output(stdout=False, stderr=False):
            yield
    finally:
        _CAPTURING.reset(token)


def _open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


def defines(source: str, name: str) -> bool:
    return bool(re.search(rf"^(def\s+{name}\b|{name}\s*(:.*)?=(?!=))", source, re.MULTILINE))


def _why_absent(name: str, namespace: dict[str, Any]) -> str:
    """Look in the cells that have run for one that was meant to define `name`."""
    comment = re.compile(rf"^#+[ \t]*{name}[ \t]*=(.*)", re.MULTILINE)
    for source in reversed(namespace.get("In", [])):
        if defines(source, name):
            return "leftover-raise" if _has_code_after_stub(source) else "undefined"
        if values := comment.findall(source):  # the stub's own has dots where the answer goes
            is_filled = any("..." not in v and re.search(r'\d|"""', v) for v in values)
            return "commented-out" if is_filled else "not-attempted"
    return "not-attempted"


def _has_code_after_stub(source: str) -> bool:
    try:
        blocks = [getattr(node, "body", None) for node in ast.walk(ast.parse(source))]
    except SyntaxError:
        return False
    return any(
        isinstance(statement, ast.Raise) and "NotImplementedError" in ast.unparse(statement)
        for block in blocks
        if isinstance(block, list)
        for statement in block[:-1]
    )
