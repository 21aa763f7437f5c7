"""Read a student's derivation, in their process, and report its lines as trees."""

from typing import Any

from coursekit.checks.probe import silence
from coursekit.checks.records import Reply, Request
from coursekit.derivation import Derivation
from coursekit.reader.steps import STUB, Steps, read_list, read_text
from coursekit.reader.to_tree import as_written, to_tree


def read_answer(request: Request, answer: Any) -> Steps:
    if isinstance(answer, str):
        return read_text(answer, request.symbols, request.definitions)
    if isinstance(answer, list | tuple):
        return read_list(answer)
    if isinstance(answer, Derivation):
        return answer.steps
    raise ValueError(f"`{request.name}` should be text between triple quotes, or a list of lines.")


def probe_derivation(request: Request, answer: Any) -> Reply:
    try:
        steps = read_answer(request, answer)
    except Exception as error:
        return Reply(obstacle="unreadable", detail=str(error))
    if STUB in steps.text and len(steps.lines) < 2:
        return Reply(obstacle="not-attempted")
    convert = as_written if steps.text or request.kind == "route" else to_tree
    trees, faults = [], list(steps.faults)
    with silence():
        for number, line in enumerate(steps.lines, start=1):
            try:
                trees.append(() if line is None else convert(line, request.symbols))
            except Exception as error:
                trees.append(())
                faults.append(f"Line {number}: {error}")
    return Reply(lines=tuple(trees), detail=next(iter(faults), ""))
