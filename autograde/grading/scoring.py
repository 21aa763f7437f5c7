"""Turn a run of a notebook into points, and into the notebook that the marker sees."""

import builtins
import dataclasses
import re
from collections.abc import Set
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode, from_dict
from nbgrader import utils

from autograde.course.cells import ADDED, grade_id
from autograde.grading.givens import with_own_numbers
from autograde.grading.run import Run
from autograde.repair.code import inspect_code
from autograde.sandbox.access import PRIVATE_PACKAGES
from autograde.sandbox.session import Response, Stopped
from coursekit.checks.frozen import Check
from coursekit.checks.message import message
from coursekit.checks.records import Reply
from coursekit.checks.verdict import Verdict, obstructed


@dataclass(frozen=True)
class Scored:
    """The dictionaries' keys are grade ids."""

    name: str
    notebook: NotebookNode
    points: dict[str, float | None] = field(default_factory=dict)  # None: for a person to mark
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # where points were lost
    blank: set[str] = field(default_factory=set)


def score(run: Run, answered: Set[int], ignored_stderr: str = "") -> Scored:
    """For a run of repaired cells. `answered` holds the slots that are not blank."""
    template, nodes = run.template, _nodes(run, ignored_stderr)
    notebook = from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": dict(template.metadata)})
    notebook.cells = nodes
    slots = enumerate(template.slots)
    blank = {slot.grade_id or "" for i, slot in slots if slot.is_answer and i not in answered}
    scored = Scored(template.name, notebook, blank=blank)
    numbers = {grade_id(node): number for number, node in enumerate(nodes)}
    for graded in template.graded:
        name = graded.grade_id
        if graded.by_hand:
            scored.points[name] = 0.0 if name in blank else None
            continue
        behind = [nodes[numbers[answer]] for answer in graded.answers]
        scored.points[name], verdict = _score_test(run, numbers[name], nodes, behind)
        if not verdict.passed:
            scored.verdicts[name] = verdict
    return scored


def improved(scored: Scored, run: Run, ignored_stderr: str = "") -> Scored:
    """Each test's score and outputs come from another run, if it did better there."""
    nodes = _nodes(run, ignored_stderr)
    points, verdicts, outputs = dict(scored.points), dict(scored.verdicts), {}
    for name in scored.verdicts:
        for number in run.numbers_of(name):
            earned, verdict = _score_test(run, number, nodes, [])
            if (earned or 0) > (points[name] or 0):
                points[name], verdicts[name], outputs[name] = earned, verdict, nodes[number].outputs
    notebook = NotebookNode(scored.notebook)
    notebook.cells = [
        NotebookNode(node | {"outputs": outputs[name]})
        if (name := grade_id(node)) in outputs
        else node
        for node in scored.notebook.cells
    ]
    verdicts = {name: verdict for name, verdict in verdicts.items() if not verdict.passed}
    return Scored(scored.name, notebook, points, verdicts, scored.blank)


def _score_test(
    run: Run, number: int, nodes: list[NotebookNode], behind: list[NotebookNode]
) -> tuple[float | None, Verdict]:
    if (slot := run.slot(number)) and slot.check:
        return _score_check(nodes[number], slot.check, run.replies(number), behind)
    return _score_plain(nodes[number], behind)


def _nodes(run: Run, ignored_stderr: str) -> list[NotebookNode]:
    nodes, count = [], 0
    for number, cell in enumerate(run.cells):
        node: dict[str, Any] = {"cell_type": cell.kind, "source": cell.source, "metadata": {}}
        node["id"] = f"{ADDED}{number}"
        if slot := run.slot(number):
            node["id"] = slot.released.get("id", node["id"])
            node["metadata"] = slot.released.metadata
        if cell.is_live:
            node["execution_count"] = count = count + 1
            node["outputs"] = _outputs(run.outputs(number), count, ignored_stderr)
        elif cell.attachments:
            node["attachments"] = cell.attachments
        nodes.append(from_dict(node))
        if slot and slot.checksum:
            nodes[-1].metadata.nbgrader.checksum = slot.checksum
    return nodes


def _outputs(ran: Response, count: int, ignored_stderr: str) -> list[dict[str, Any]]:
    if isinstance(ran, Stopped):
        text = f"This cell {ran.reason}."
        return [{"output_type": "error", "ename": "Stopped", "evalue": text, "traceback": [text]}]
    assert isinstance(ran, list)
    return [
        o | {"execution_count": count} if o["output_type"] == "execute_result" else o
        for o in ran
        if not (
            ignored_stderr and o.get("name") == "stderr" and re.search(ignored_stderr, o["text"])
        )
    ]


def _error(cells: list[NotebookNode]) -> NotebookNode | None:
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    return next((output for output in outputs if output.output_type == "error"), None)


def _score_check(
    cell: NotebookNode, check: Check, replies: list[Response], behind: list[NotebookNode]
) -> tuple[float, Verdict]:
    available = float(cell.metadata.nbgrader.points)
    if stop := next((reply for reply in replies if isinstance(reply, Stopped)), None):
        verdict = Verdict(0.0, f"While it was being checked, your answer {stop.reason}.", "stopped")
    else:
        verdict = check.judge([reply for reply in replies if isinstance(reply, Reply)])
    if verdict.share == 0:
        verdict = _explained(verdict, check, behind)
    if verdict.share and utils.has_failed(cell):
        verdict = Verdict(0.0, "A further test in this cell failed.")
    points = verdict.points(available)
    shown = with_own_numbers(message(verdict, check.name, available), check, replies)
    result = {"data": {"text/plain": repr(points)}, "metadata": {}}
    cell.outputs += from_dict(
        [
            *shown,
            {"output_type": "execute_result", "execution_count": cell.execution_count} | result,
        ]
    )
    return points, verdict


def _explained(verdict: Verdict, check: Check, behind: list[NotebookNode]) -> Verdict:
    """Add what the answer's own cell shows, which the probe could not see."""
    imported = {name for cell in behind for name in inspect_code(cell.source).imports}
    if library := min(imported & set(PRIVATE_PACKAGES), default=None):
        return obstructed(check.name, Reply(obstacle="uses-library", detail=library))
    error = _error(behind)
    if error is None or verdict.mistake not in ("undefined", "not-attempted"):
        return verdict
    if error.ename == "Stopped":
        return Verdict(0.0, f"{error.evalue} It was left out.", "stopped")
    if error.ename == "NotImplementedError":
        return verdict
    problem = f"Your cell stopped with {error.ename[:60]}: {error.evalue[:300]}"
    return dataclasses.replace(obstructed(check.name, Reply()), problem=problem)


def _score_plain(cell: NotebookNode, behind: list[NotebookNode]) -> tuple[float | None, Verdict]:
    """By nbgrader's rules. Only the kind of an error is passed on: its text may quote the test."""
    try:
        points, available = utils.determine_grade(cell)
    except (ValueError, KeyError):
        return None, Verdict(
            0.0, "The test gave a result that is not a score, so a person must look."
        )
    if points is None or points == available:
        return points, Verdict(1.0)
    error, own = _error([cell]), _error(behind)
    if stop := next((e for e in (own, error) if e and e.ename == "Stopped"), None):
        return points, Verdict(0.0, stop.evalue, "stopped")
    if any(e and e.ename == "NotImplementedError" for e in (own, error)):
        return points, Verdict(0.0, mistake="not-attempted")
    if error and error.ename in vars(builtins):
        return points, Verdict(0.0, f"A test failed with {error.ename}.")
    return points, Verdict(0.0, "Not every test passed, or one gave a warning.")
