"""`check` and `summary`, as a student meets them."""

import functools
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython.display import Markdown, display

from coursekit.checks import answer_cells, frozen
from coursekit.checks.borrowing import Lend
from coursekit.checks.derivation_probe import read_answer
from coursekit.checks.edits.search import Passes, with_lead
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.login import STUDENT
from coursekit.checks.message import message
from coursekit.checks.probe import probe
from coursekit.checks.varied_check import NO_LOGIN, VariedCheck, givens_shown
from coursekit.checks.verdict import Verdict
from coursekit.errors import Interrupted
from coursekit.typesetting import typeset

# If the visible cases take longer, the hidden ones may not fit the grader's limit.
_SLOW_SECONDS = 3
_watch = answer_cells.start()


@dataclass(frozen=True)
class Score:
    """A test cell's result. nbgrader reads its plain text, and takes any non-number for a pass."""

    points: float

    def __repr__(self) -> str:
        return repr(self.points)

    def _repr_html_(self) -> str:
        return "<span></span>"  # the message above it has already given the points


def check(name: str, points: float | None = None) -> Score:
    """Try your answer to one exercise on its visible cases, and say how it went."""
    checks = _load()
    if name not in checks:
        if checks:
            _complain(f"There is no exercise {name!r} here. There are: {', '.join(checks)}.")
        return Score(0.0)
    visible, released_points = checks[name]
    points = released_points if points is None else points
    namespace = sys._getframe(1).f_globals
    if isinstance(visible, VariedCheck) and (variant := visible.variant(_login(namespace))):
        display(givens_shown(variant, _login(namespace)), raw=True)
        visible = variant.check

    @functools.cache
    def passes(earlier: str) -> bool:
        return earlier in checks and run(checks[earlier][0], namespace, edits=False).passed

    with interruptible(name):
        stale = _stale(visible, namespace)
        start = time.process_time()
        verdict = stale or run(visible, namespace, passes=passes)
        seconds = time.process_time() - start
        if verdict.attempted and not stale:
            _show_derivation(visible, namespace.get(name))
        show(verdict, name, points)
        if isinstance(visible, FunctionCheck) and verdict.passed and seconds > _SLOW_SECONDS:
            print(
                f"That took {seconds:.0f} seconds. If it does so again, make it faster: the "
                "grader adds hidden cases, and by default stops a check after 10."
            )
        if verdict.attempted and not verdict.passed and not stale:
            _show_picture(visible, namespace)
            _mention_loans(visible, checks, passes)
    if _is_validating() and not verdict.passed:
        _complain(verdict.text(name, points))
    return Score(verdict.points(points))


def summary() -> None:
    """Run every visible check of this assignment again, and add up the points."""
    lines, earned, available = [], 0.0, 0.0
    namespace = sys._getframe(1).f_globals
    for name, (visible, points) in _load().items():
        with interruptible(name):
            verdict = _stale(visible, namespace) or run(visible, namespace, edits=False)
        lines.append(verdict.headline(name, points))
        earned, available = earned + verdict.points(points), available + points
    if lines:
        print(*lines, sep="\n")
        print(f"\n{earned:g} of {available:g} points on the visible cases.")
        if any(line.endswith("not run yet") for line in lines):
            print("Run All stops at an unanswered cell: run the cells below it, and then this one.")
        print("The grader also tries other numbers, and a person marks the written answers.")


@contextmanager
def interruptible(name: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(
            f"The check of {name} was interrupted: look in that answer for a loop that never ends."
        ) from None


def _login(namespace: dict[str, Any]) -> object:
    """If its cell has since failed, the grader will find none."""
    has_failed = _watch and _watch.namespace is namespace and _watch.stale(STUDENT)
    return None if has_failed else namespace.get(STUDENT)


def _stale(a_check: frozen.Check, namespace: dict[str, Any]) -> Verdict | None:
    """The verdict, if the answer's cell or the login's has failed or has not run."""
    if isinstance(a_check, VariedCheck) and not a_check.variant(_login(namespace)):
        return NO_LOGIN
    if _watch is None or _watch.namespace is not namespace:
        return None
    name = a_check.name
    if namespace.get(name) is None and not _watch.has_met(name):
        return Verdict(0.0, "", "not-run", "Run the cell that holds your answer, and then this.")
    verdict = _watch.stale(name)
    if verdict and not verdict.attempted:  # it stopped at the stub, and the probe can say why
        return run(a_check, {"In": namespace.get("In", [])})
    return verdict


def _is_validating() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "validate"


def _complain(text: str) -> None:
    """nbgrader's Validate reports what is on stderr, and calls any other failure partial credit."""
    print(text, file=sys.stderr if _is_validating() else sys.stdout)


def run(
    a_check: frozen.Check,
    namespace: dict[str, Any],
    lend: Lend | None = None,
    edits: bool = True,
    passes: Passes | None = None,
) -> Verdict:
    """Probe and judge in this process. Trying `edits` takes a moment, and only sharpens a hint."""
    replies = [probe(request, namespace, lend) for request in a_check.requests()]
    if edits and isinstance(a_check, FunctionCheck):
        replies[0] = with_lead(a_check, replies[0], namespace, lend, passes)
    return a_check.judge(replies)


def show(verdict: Verdict, name: str, points: float | None) -> None:
    display(message(verdict, name, points), raw=True)


def _load() -> dict[str, tuple[frozen.Check, float]]:
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        return {}  # the grader runs its own checks, once each
    try:
        checks = frozen.load(frozen.CARRIED if frozen.CARRIED.is_dir() else Path.cwd())
    except ValueError as error:
        _complain(str(error))
        return {}
    if not checks:
        _complain(
            f"The checks need the file *{frozen.SUFFIX} from the hand-out beside this notebook."
        )
    return checks


def _show_derivation(a_check: frozen.Check, answer: Any) -> None:
    if not isinstance(a_check, frozen.DerivationCheck):
        return
    try:
        steps = read_answer(a_check.requests()[0], answer)
        if steps.lines:
            display(Markdown(typeset(steps)))
    except (TypeError, ValueError, RecursionError):
        pass  # the verdict says what is wrong


def _mention_loans(
    a_check: frozen.Check, checks: dict[str, tuple[frozen.Check, float]], passes: Passes
) -> None:
    """A hand-out holds no answers, so what has no stand-in can be lent only by the grader."""
    for loan in a_check.loans if isinstance(a_check, FunctionCheck) else ():
        if loan.stand_in is None and loan.name in checks and not passes(loan.name):
            print(
                f"If this calls your {loan.name}, mend that first, as it does not pass yet. "
                "The grader will use a correct one here, so that mistake costs you only once."
            )


def _show_picture(a_check: frozen.Check, namespace: dict[str, Any]) -> None:
    if not isinstance(a_check, FunctionCheck) or a_check.picture is None:
        return
    from coursekit.checks.pictures import compare  # Matplotlib is slow to import

    for got in probe(a_check.request([a_check.picture.inputs]), namespace).outcomes:
        if got.values and (plot := compare(a_check.picture, got.values[0])):
            display(plot)
