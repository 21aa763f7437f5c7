"""Find where a test lost points to this machine, and not to the student's answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from autograde.grading.run import Run
from autograde.repair.code import ANYTHING, BUILT_IN, Code, inspect_code, needed_for
from autograde.repair.template import Slot
from autograde.sandbox.limits import NO_COMMANDS
from autograde.sandbox.session import Response, Stopped
from coursekit.checks.records import Reply

DISK = "a file could not be written"
_FILLS_IN = re.compile(
    r"^\s*(\w+)(?:[.\[].* \S?= |\.(?:append|extend|add|update|fit)\()", re.MULTILINE
)

# Each cause, and a pattern of the errors that show it. A group catches what the error is about.
_SIGNS = {
    DISK: r"No space left on|quota exceeded|disk is full|disk I/O error|^OSError: \d+ requested",
    "a module is missing here": r"^ModuleNotFoundError: (?:No module named '(.+?)')?",
    "an import does not work with the libraries here": r"^ImportError: (.*)",
    "a file is missing": r"^FileNotFoundError: (?:.*: '(.+)'|(.+) not found)?"
    r"|File `'?(.+?)'?` not found|no such table|unable to open database",
    "the sandbox has no network": r"^(?:URLError|gaierror|Connect\w*Error)",
    "the sandbox refused a file, a process or a connection": r"^PermissionError: (?:.*: '(.+)')?"
    r"|Operation not permitted|Too many open files|can't start new thread|Invalid cross-device",
    "the sandbox runs no shell commands": rf"^{re.escape(NO_COMMANDS)}(.*)\]",
    "nobody is there to answer `input()`": r"^StdinNotImplementedError",
}


@dataclass(frozen=True)
class Cause:
    what: str
    subject: str = ""  # a module's or a file's name, say

    def __str__(self) -> str:
        return f"{self.what} (`{self.subject[:100]}`)" if self.subject else self.what


def causes(run: Run, number: int, wanted: frozenset[str]) -> Iterator[Cause]:
    """For the test at `number`, whose answers are there to define the `wanted` names."""
    test = run.slot(number)
    assert test
    own = [(run.outputs(number), _has_hidden_part(test))]
    for response, is_hidden in [*own, *zip(run.replies(number), (False, True), strict=False)]:
        yield from (_as_told(cause, run, is_hidden) for cause in _shown_by(response))

    above = [n for n in range(number) if run.cells[n].is_live]
    failures = [(n, cause) for n in above for cause in _shown_by(run.outputs(n))]
    if not failures:
        return
    statements = {n: _statements(run.cells[n].code) for n in above}
    everything = [statement for n in above for statement in statements[n]]
    asked = wanted if test.check else wanted | run.cells[number].code.uses
    needed = needed_for(asked, everything) - BUILT_IN
    if needed.difference(*(statement.defines for statement in everything)):
        needed |= {ANYTHING}
    for n, cause in failures:
        slot = run.slot(n)
        is_unfinished_answer = slot and (slot.wanted & wanted) - run.cells[n].code.defines
        if is_unfinished_answer or any(needed & s.defines for s in _cut_off(statements[n], cause)):
            yield _as_told(cause, run, _has_hidden_part(slot))


def _has_hidden_part(slot: Slot | None) -> bool:
    return slot is not None and slot.source != slot.released.source


def _as_told(cause: Cause, run: Run, is_hidden: bool) -> Cause:
    """An error in a hidden case may quote it, so only a name that the student has seen is given."""
    if not is_hidden:
        return cause
    own = (c.source for n, c in enumerate(run.cells) if not _has_hidden_part(run.slot(n)))
    seen = [*own, *(slot.released.source for slot in run.template.slots)]
    return cause if any(cause.subject in text for text in seen) else Cause(cause.what)


def _statements(code: Code) -> list[Code]:
    """Each on its own. One that fills in an object counts as defining it."""
    parts = [(text, inspect_code(text)) for text, _ in code.statements]
    return [
        part
        if text.startswith(("def ", "class "))
        else replace(part, defines=part.defines | set(_FILLS_IN.findall(text)))
        for text, part in parts
    ] or [code]


def _cut_off(statements: list[Code], cause: Cause) -> list[Code]:
    """A failed cell's statements from its first mention of the culprit on, or else all of them."""
    culprit = cause.subject.partition(".")[0]
    mentions = (n for n, s in enumerate(statements) if any(culprit in t for t, _ in s.statements))
    return statements[next(mentions, 0) :]


def _shown_by(response: Response) -> Iterator[Cause]:
    if isinstance(response, Stopped):
        yield Cause(f"a cell or a check {response.reason}")
    printed = [o.get("text", "") for o in response] if isinstance(response, list) else []
    refusals = [line for text in printed if NO_COMMANDS in text for line in text.splitlines()]
    for error in [*_errors(response), *refusals]:
        for what, sign in _SIGNS.items():
            if found := re.search(sign, error[:1000]):
                yield Cause(what, next(filter(None, found.groups()), ""))
                break


def _errors(response: Response) -> list[str]:
    if isinstance(response, Reply):
        return [f"{o.error}: {o.text}" for o in response.outcomes if o.error]
    outputs = response if isinstance(response, list) else []
    return [f"{o['ename']}: {o['evalue']}" for o in outputs if o["output_type"] == "error"]
