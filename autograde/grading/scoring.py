"""Turn a rebuilt notebook into steps to run, and the answers into a scored notebook."""

import builtins
import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode, from_dict
from nbgrader import utils

from autograde.course.cells import graded_cells, without_check
from autograde.repair.code import inspect_code
from autograde.repair.places import Place, Rebuilt
from autograde.repair.recognise import Cell
from autograde.sandbox.session import Response, Step, Stopped
from coursekit.checks.frozen import Check
from coursekit.checks.notebook import message
from coursekit.checks.records import Reply
from coursekit.checks.verdict import Verdict, obstructed

Responses = Mapping[Step, Response]


@dataclass(frozen=True)
class Scored:
    """The dictionaries' keys are grade ids."""

    name: str
    notebook: NotebookNode
    points: dict[str, float | None] = field(default_factory=dict)  # None: for a person to mark
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # where points were lost
    blank: set[str] = field(default_factory=set)


def steps_of(work: Rebuilt) -> list[Step]:
    steps = []
    for number, (cell, place) in enumerate(_in_order(work)):
        slot = place.slot if place else None
        if cell.kind != "code":
            continue
        source = without_check(cell.source) if slot and slot.check else cell.source
        if inspect_code(source).statements or not (slot and slot.check):
            steps.append(Step(number, "run", {"source": source}))
        if slot:
            probes = zip(("probe", "hidden probe"), slot.probes, strict=False)
            steps += (Step(number, kind, {"request": r}, slot.borrows) for kind, r in probes)
    return steps


def score(work: Rebuilt, responses: Responses) -> Scored:
    metadata = dict(work.template.metadata)
    notebook = from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": []})
    scored = Scored(work.template.name, notebook)
    own: dict[str, tuple[int, Place]] = {}  # the template's cells, by grade id
    run_count = 0
    for number, (cell, place) in enumerate(_in_order(work)):
        run_count += cell.kind == "code"
        ran = responses.get(Step(number, "run", {}), [])
        notebook.cells.append(_node(cell, place, number, run_count, ran))
        if place and place.slot.grade_id:
            own[place.slot.grade_id] = number, place
            if place.slot.is_answer and place.cell is None and not place.needs_reading:
                scored.blank.add(place.slot.grade_id)

    points: float | None
    for graded in graded_cells(scored.name, notebook.cells):
        name, (number, place) = graded.grade_id, own[graded.grade_id]
        answers = [notebook.cells[own[id][0]] for id in graded.answers]
        if graded.by_hand:
            points, verdict = 0.0 if name in scored.blank else None, Verdict(1.0)
        elif place.slot.check:
            replies = [responses[step] for step in _probes(number) if step in responses]
            points, verdict = _score_check(
                notebook.cells[number], place.slot.check, replies, answers
            )
        else:
            points, verdict = _score_plain(notebook.cells[number], answers)
        scored.points[name] = points
        if not verdict.passed:
            scored.verdicts[name] = verdict
    return scored


def _probes(number: int) -> list[Step]:
    return [Step(number, kind, {}) for kind in ("probe", "hidden probe")]


def _in_order(work: Rebuilt) -> Iterator[tuple[Cell, Place | None]]:
    """Every cell of the rebuilt notebook, with its place if it is one of the template's."""
    for place in work.places:
        yield from ((cell, None) for cell in place.before)
        attachments = place.cell.attachments if place.cell else None
        attachments = attachments or place.slot.released.get("attachments")
        yield Cell(place.slot.released.cell_type, place.source, attachments=attachments), place
        yield from ((cell, None) for cell in place.behind)


def _node(cell: Cell, place: Place | None, number: int, count: int, ran: Response) -> NotebookNode:
    node: dict[str, Any] = {"cell_type": cell.kind, "source": cell.source, "metadata": {}}
    node["id"] = f"added-{number}"
    if place:
        node["id"] = place.slot.released.get("id", node["id"])
        node["metadata"] = place.slot.released.metadata
    if cell.kind == "code":
        outputs = [_stopped(f"This cell {ran.reason}.")] if isinstance(ran, Stopped) else ran
        assert isinstance(outputs, list)
        counted = {"execution_count": count}
        node |= counted | {
            "outputs": [o | counted if o["output_type"] == "execute_result" else o for o in outputs]
        }
    elif cell.attachments:
        node["attachments"] = cell.attachments
    result = from_dict(node)
    if place and place.slot.checksum:
        result.metadata.nbgrader.checksum = place.slot.checksum
    return result


def _stopped(text: str) -> dict[str, object]:
    return {"output_type": "error", "ename": "Stopped", "evalue": text, "traceback": [text]}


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
    shown = {"data": message(verdict, check.name, available), "metadata": {}}
    result = {"data": {"text/plain": repr(points)}, "metadata": {}}
    cell.outputs += from_dict(
        [
            {"output_type": "display_data"} | shown,
            {"output_type": "execute_result", "execution_count": cell.execution_count} | result,
        ]
    )
    return points, verdict


def _explained(verdict: Verdict, check: Check, behind: list[NotebookNode]) -> Verdict:
    """Add what the answer's own cell shows, which the probe could not see."""
    imported = {name for cell in behind for name in inspect_code(cell.source).imports}
    if library := min(imported & {"autograde", "mlcore"}, default=None):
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
