"""Notice when what the kernel holds is not what an answer's cell now says.

A cell that fails leaves the old answer in place, and a check would go on passing that.
"""

import re
import traceback
from typing import Any

from IPython import get_ipython

from coursekit.checks.exceptions import explain
from coursekit.checks.probe import defines
from coursekit.checks.records import Outcome, Reply
from coursekit.checks.verdict import Verdict, obstructed

_ABSENT = object()


class Watch:
    """Follows the cells that an IPython shell runs."""

    def __init__(self, shell: Any) -> None:
        self.namespace = shell.user_ns
        self.before = dict(self.namespace)
        self.runs: list[tuple[Any, str, set[str], Verdict | None]] = []
        shell.events.register("post_run_cell", self._after)

    def _after(self, result: Any) -> None:
        if result is None or result.info is None:
            return
        bound = {k for k, v in self.namespace.items() if self.before.get(k, _ABSENT) is not v}
        self.before = dict(self.namespace)
        error = result.error_before_exec or result.error_in_exec
        cell = getattr(result.info, "cell_id", None)  # not every front end sends one
        self.runs.append((cell, result.info.raw_cell, bound, error and _failure(error)))

    def stale(self, name: str) -> Verdict | None:
        """Why the value of `name`, if it has one, is not the answer that was last run."""
        home, verdict = None, None
        for cell, source, bound, failure in self.runs:
            if name in bound or (defines(source, name) and not failure):
                home, verdict = cell, None
            elif defines(source, name):
                verdict = failure
            elif cell == home and not failure and _comments_out(source, name):
                # Where cells have no ids, this is the only sign that it is the same cell.
                verdict = obstructed(name, Reply(obstacle="commented-out"))
            elif cell is not None and cell == home:
                problem = f"The cell that defined `{name}` no longer does."
                hint = f"Give your answer the name `{name}`, and run its cell."
                verdict = failure or Verdict(0.0, problem, "undefined", hint)
        return None if self.before.get(name) is not self.namespace.get(name) else verdict

    def has_met(self, name: str) -> bool:
        """Whether a cell has run that holds the answer, or its stub."""
        stub = re.compile(rf"^[# ]*(def\s+{name}\b|{name}\s*(:.*)?=)", re.MULTILINE)
        return any(stub.search(source) for _, source, _, _ in self.runs)


def _comments_out(source: str, name: str) -> bool:
    return defines(re.sub(r"^#[# \t]*", "", source, flags=re.MULTILINE), name)


def _failure(error: BaseException) -> Verdict:
    if isinstance(error, NotImplementedError):
        return Verdict(0.0, mistake="not-attempted")
    kind, text = type(error).__name__, str(error)
    frames = traceback.extract_tb(error.__traceback__)
    line = next((frame.lineno for frame in frames if frame.name == "<module>"), None)
    if isinstance(error, SyntaxError):
        line, text = error.lineno, error.msg
    where = f" at its line {line}" if line else ""
    problem = f"The answer's cell failed{where}, with {kind}{': ' * bool(text)}{text[:300]}"
    diagnosis = explain(Outcome(error=kind, text=text))
    hint = diagnosis.hint if diagnosis and diagnosis.mistake == "numpy-on-symbols" else ""
    return Verdict(0.0, problem, "undefined", hint or "Mend that, and run the cell again.")


def start() -> Watch | None:
    return Watch(shell) if (shell := get_ipython()) else None
