"""Which numbers each answer was judged by, and the doubts that a login raises.

Either grader leaves the facts in the metadata of a test cell's output, and they go from there into
the gradebook.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set

from nbformat import NotebookNode

from autograde.course.cells import checked_exercise, grade_id
from autograde.gradebook.own_numbers import OwnNumbers
from autograde.grading.givens import KEY
from autograde.repair.note import Note
from coursekit.checks.login import MASTER_LOGIN, as_login, variant_of

MOST_NAMED = 5

Own = Mapping[str, OwnNumbers]  # by `notebook/grade_id`


def own_numbers_in(name: str, notebook: NotebookNode) -> dict[str, OwnNumbers]:
    """From a notebook that has just been run, before `defuse` drops its outputs' metadata."""
    return {
        f"{name}/{grade_id(cell)}": OwnNumbers(**output["metadata"][KEY])
        for cell in notebook.cells
        # The verdict comes just before the score. What is earlier, a student's code may have shown.
        for output in cell.get("outputs", [])[-2:-1]
        if KEY in output.get("metadata", ()) and checked_exercise(cell)
    }


def login_notes(student: str, own: Own) -> list[Note]:
    """What one submission shows by itself."""
    return [Note(text, doubtful=True) for text in _doubts(student, own)]


def _doubts(student: str, own: Own) -> Iterator[str]:
    logins = sorted({one.login for one in own.values()})
    if without := [one for one in own.values() if not one.login]:
        text = (
            f"There is no login, so {_listed([x.exercise for x in without])} could not be judged."
        )
        id = as_login(student)
        right = [
            x.exercise for x in without if variant_of(id, x.exercise, x.variants) in x.right_for
        ]
        yield text + (f" For the login `{id}`, {_listed(right)} would be right." if right else "")
    if MASTER_LOGIN in logins:
        yield f"The login is the master's, `{MASTER_LOGIN}`, which the model answers are for."
    if len(typed := list(filter(None, logins))) > 1:
        yield f"The login changes within the submission: it is {_listed(typed)}."


def shared_login_notes(logins: Mapping[str, Set[str]]) -> dict[str, list[Note]]:
    """What only the whole class shows, from the logins in each holder's submission."""
    users = defaultdict(list)
    for holder, typed in logins.items():
        for login in sorted(typed - {MASTER_LOGIN}):
            users[login].append(holder)
    notes: dict[str, list[Note]] = {holder: [] for holder in logins}
    for login, holders in users.items():
        for holder in holders if len(holders) > 1 else ():
            others = _listed([other for other in holders if other != holder])
            text = f"The login {_listed([login])} is also in the submission of {others}."
            notes[holder].append(Note(text, doubtful=True))
    return notes


def _listed(names: Sequence[str]) -> str:
    shown = ", ".join("`" + name.replace("`", "'") + "`" for name in names[:MOST_NAMED])
    return shown + (f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else "")
