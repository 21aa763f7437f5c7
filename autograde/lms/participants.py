"""Moodle numbers a class afresh for each assignment. That shows which one a worksheet is for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograde.errors import UserError
from autograde.lms.identity import Identity, letters, spellings, without_group
from autograde.lms.roster import Roster

Match = tuple[Identity, list[str]]  # someone with a number, and those that a worksheet gives them


def require_own_worksheet(
    path: Path, roster: Roster, known: Iterable[Identity], sent: Iterable[Identity] = ()
) -> None:
    """`sent` are those of a download, which outweigh what was `known` before it."""
    if wrong := _contradicted(roster, _matches(roster, sent) or _matches(roster, known)):
        who, numbers = wrong[0]
        raise UserError(
            f"{path} seems to be another assignment's worksheet: {who.name} is participant "
            f"{' or '.join(numbers)} there, and {who.participant} in what was collected; "
            "download this assignment's grading worksheet."
        )


def _matches(roster: Roster, people: Iterable[Identity]) -> list[Match]:
    """By email, else by name. The number on a team's work is no participant's."""
    numbers, teams = defaultdict(list), {letters(row.team) for row in roster.rows if row.team}
    for who in (row.who for row in roster.rows if row.who.participant):
        for key in filter(None, (who.email.casefold(), *spellings(who.name))):
            numbers[key].append(who.participant)
    found = []
    for who in people:
        keys = who.email.casefold(), *map(letters, (who.name, *without_group(who.name)))
        own = next(filter(None, map(numbers.get, keys)), None)
        if own and who.participant and letters(who.name) not in teams:
            found.append((who, own))
    return found


def _contradicted(roster: Roster, matches: Sequence[Match]) -> list[Match]:
    """Where others agree, a number that the worksheet lacks is a namesake's in another group."""
    wrong = [(who, own) for who, own in matches if who.participant not in own]
    listed = {row.who.participant for row in roster.rows}
    swapped = [(who, own) for who, own in wrong if who.participant in listed]
    return wrong if len(wrong) == len(matches) else swapped
