"""Say which lost points a person should look at, and why. What cost nothing is not mentioned."""

from collections.abc import Iterator, Mapping, Sequence

from autograde.grading.causes import Cause, causes
from autograde.grading.run import Run
from autograde.repair.damage import unrun_answer
from autograde.repair.note import Note, listed
from autograde.repair.rebuild import Rebuilt
from autograde.repair.template import Slot, Template
from coursekit.checks.cases import Case
from coursekit.checks.derivation_check import STAGE_IN_DOUBT
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.records import Reply
from coursekit.checks.verdict import Verdict

MOST_CAUSES = 5  # for a notebook, whose code can raise any number of different errors


def machine_causes(runs: Sequence[Run], lost: Sequence[str]) -> dict[Cause, list[str]]:
    """Each cause, with the tests that it cost points."""
    tests: dict[Cause, list[str]] = {}
    for name in lost:
        wanted = frozenset().union(*(slot.wanted for slot in _answers(runs[0].template, name)))
        found = (c for run in runs for n in run.numbers_of(name) for c in causes(run, n, wanted))
        for cause in dict.fromkeys(found):
            tests.setdefault(cause, []).append(name)
    return tests


def doubts(
    work: Rebuilt, runs: Sequence[Run], lost: Sequence[str], blamed: dict[Cause, list[str]]
) -> Iterator[Note]:
    for cause, names in list(blamed.items())[:MOST_CAUSES]:
        yield Note(f"{listed(names)} lost points, and {cause}.", doubtful=True)
    if passed := [name for name in lost if _passed_for_the_student(work, runs, name)]:
        text = "passed in the notebook's saved outputs, but failed here on what the student saw"
        yield Note(f"{listed(passed)} {text}.", doubtful=True)
    for slot in (slot for name in lost for slot in _answers(work.template, name)):
        if slot.wanted and unrun_answer(work.submitted, slot):
            text = f"`{slot.grade_id}` may be answered in a text cell that cannot be run."
            yield Note(text, doubtful=True)


def unseen_stages(verdicts: Mapping[str, Verdict]) -> Iterator[Note]:
    """No rule knows every honest route through a derivation."""
    for name, verdict in verdicts.items():
        if verdict.mistake == STAGE_IN_DOUBT:
            text = "has true working and the right result, but lost points for a stage"
            yield Note(f"`{name}` {text}.", doubtful=True)


def _answers(template: Template, test: str) -> list[Slot]:
    names = next(cell.answers for cell in template.graded if cell.grade_id == test)
    return [slot for slot in template.slots if slot.grade_id in names]


def _passed_for_the_student(work: Rebuilt, runs: Sequence[Run], name: str) -> bool:
    index, test = next((i, s) for i, s in enumerate(work.template.slots) if s.grade_id == name)
    if test.check:
        claimed = any(test.check.name in cell.shows_passed for cell in work.submitted)
    else:
        copies = [cell for cell in work.submitted if cell.slot == index]
        claimed = bool(test.given.statements) and any(cell.shows_clean_run for cell in copies)
    tries = ((run, number) for run in runs for number in run.numbers_of(name))
    return claimed and all(_fails_visibly(run, number, test) for run, number in tries)


def _fails_visibly(run: Run, number: int, test: Slot) -> bool:
    if (check := test.check) is None:
        outputs = run.outputs(number)
        errors = [o for o in outputs if "ename" in o] if isinstance(outputs, list) else []
        hidden = set(test.source.splitlines()) - set(test.released.source.splitlines())
        quoted = {
            line.strip() for e in errors for part in e["traceback"] for line in part.split("\n")
        }
        return bool(errors) and quoted.isdisjoint(filter(None, map(str.strip, hidden)))
    reply = run.replies(number)[0]
    if not isinstance(reply, Reply) or reply.obstacle:
        return True
    if isinstance(check, FunctionCheck):  # its visible cases come first
        return not all(map(Case.passes, check.cases, reply.outcomes))
    return not check.judge([reply]).passed
