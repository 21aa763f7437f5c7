"""Try edits of the wrong answers that no listed mistake explains, as the notebook's check does.

That takes a worker of its own, from which only the leads are kept. So nothing that an edit does
can reach a score, and a notebook with no such answer costs nothing more.
"""

from collections.abc import Mapping, Set
from dataclasses import replace
from pathlib import Path

from autograde.errors import Ungradable
from autograde.grading.run import Run, steps_of
from autograde.grading.workers import Workers
from autograde.sandbox.session import Step, Stopped
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.records import Reply, encode


def with_leads(
    run: Run, failed: Set[str], files: Mapping[Path, Path], workers: Workers
) -> Run | None:
    """`failed` holds the tests that lost points. None if there is nothing to add to the run."""
    unforeseen = {
        step: (slot.check, reply)
        for step, reply in run.responses.items()
        if step.kind == "probe" and isinstance(reply, Reply) and (slot := run.slot(step.cell))
        if slot.grade_id in failed and isinstance(slot.check, FunctionCheck)
        if slot.check.is_unforeseen(reply)
    }
    if not unforeseen:
        return None
    last = max(step.cell for step in unforeseen)
    steps: list[Step] = []
    for step in steps_of(run.cells, run.template):
        if step in unforeseen:
            check = encode(unforeseen[step][0].visible())
            steps.append(replace(step, order=step.order | {"check": check}))
        elif step.cell <= last and step.kind != "hidden probe":
            steps += [] if isinstance(run.responses.get(step), Stopped) else [step]
    try:
        found = workers.run(steps, files)
    except Ungradable:  # too slow this time, which costs only the sharper hint
        return None
    replies = {
        step: replace(reply, lead=again.lead)
        for step, (_, reply) in unforeseen.items()
        if isinstance(again := found.get(step), Reply)
    }
    return replace(run, responses={**run.responses, **replies})
