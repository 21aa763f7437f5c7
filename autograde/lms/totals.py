"""A term's total for each student: the weighted mean of their shares, as a percentage.

There is none unless every score in it is final.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from autograde.errors import UserError
from autograde.gradebook.status import Status
from autograde.lms.grades import EXCUSED, Grades, Row

COLUMN, MOST = "Term total", 100.0
# The title in any LMS's header for an assignment.
_TITLE = r"(?:[^:\[<]+: )?(.*?)(?: \(\w+\)| Points Grade.*| \[Total Pts.*)?"


@dataclass(frozen=True)
class Rule:
    weights: Mapping[str, float] = field(default_factory=dict)  # or else each assignment's points
    drop_lowest: int = 0


@dataclass(frozen=True)
class Total:
    percent: float | None
    dropped: list[str] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)  # why there is none, such as "ps2 missing"


def read_weights(typed: Sequence[str]) -> dict[str, float]:
    """Each is such as `ps1=20`."""
    weights: dict[str, float] = {}
    for one in typed:
        name, _, figure = (part.strip() for part in one.rpartition("="))
        try:
            weight = float(figure.removesuffix("%"))
        except ValueError:
            weight = math.nan
        if not (name and "=" not in name and 0 <= weight < 1e9) or name in weights:
            raise UserError(f"{one!r} is no weight; give each one once, as in --weight ps1=20.")
        weights[name] = weight
    return weights


def total_of(shares: Mapping[str, float], weights: Mapping[str, float], drop_lowest: int) -> Total:
    """Of two equal shares the heavier goes first. One is always kept."""
    ranked = sorted(shares, key=lambda name: (round(shares[name], 9), -weights[name]))
    cut = min(drop_lowest, len(ranked) - 1)
    kept = ranked[cut:]
    mean = sum(shares[name] * weights[name] for name in kept) / sum(weights[n] for n in kept)
    return Total(round(MOST * mean, 2), sorted(ranked[:cut]))


def count_missing_as_zero(grades: Grades) -> None:
    """Also work without a score that the instructor has settled. What the LMS has is left."""
    now = datetime.now(UTC).replace(tzinfo=None)
    for name, results in grades.results.items():
        theirs = _in_the_lms(grades, name)
        zeros = [
            id
            for id, one in results.items()
            if (one.status == Status.MISSING or one.cause in one.settled) and not theirs[id]
        ]
        grades.scores[name] |= dict.fromkeys(zeros, 0.0)
        grades.warn(f"{name}: counted as 0", zeros)
        early = [id for id in zeros if (results[id].deadline or now) > now]
        grades.warn(f"{name}: of those, the deadline has not passed for", early)


def add_totals(grades: Grades, rule: Rule) -> dict[str, Total]:
    """By student. They also become a column of the grades."""
    weights = _weights(grades.maxima, rule)
    theirs = {name: _in_the_lms(grades, name) for name in weights}
    totals = {}
    for id in sorted({id for results in grades.results.values() for id in results}):
        counted = [name for name in weights if theirs[name].get(id, "").lower() not in EXCUSED]
        obstacles = [f"{name} {why}" for name in counted if (why := _obstacle(grades, name, id))]
        if obstacles or not counted:
            totals[id] = Total(None, obstacles=obstacles or ["all excused"])
            continue
        shares = {name: (grades.scores[name][id] or 0) / grades.maxima[name] for name in counted}
        totals[id] = total_of(shares, weights, rule.drop_lowest)
    _explain(grades, totals, weights, rule)
    for name, cells in theirs.items():
        excused = [id for id, cell in cells.items() if cell.lower() in EXCUSED]
        grades.warn(f"{name}: excused in the LMS, so left out of the total", excused)
    grades.scores[COLUMN] = {id: total.percent for id, total in totals.items()}
    grades.maxima[COLUMN] = MOST
    return totals


def write_totals(grades: Grades, totals: Mapping[str, Total]) -> Iterator[Row]:
    """One row for each student."""
    about = ("student_id", "last_name", "first_name", "email")
    yield *about, *grades.results, "total", "dropped", "no_total_because", "flagged"
    for id, total in totals.items():
        own = {name: results[id] for name, results in grades.results.items() if id in results}
        who = next(iter(own.values())).student
        flagged = [name for name, one in own.items() if any(n.doubtful for n in one.notes)]
        yield (
            *(id, who.last_name, who.first_name, who.email),
            *(grades.scores[name].get(id) for name in grades.results),
            *(total.percent, *map(", ".join, (total.dropped, total.obstacles, flagged))),
        )


def _weights(maxima: Mapping[str, float], rule: Rule) -> dict[str, float]:
    if rule.weights and (lacking := [name for name in maxima if name not in rule.weights]):
        raise UserError(f"{lacking[0]} has no weight; add --weight {lacking[0]}=N, which may be 0.")
    given = rule.weights or maxima
    weights = {name: given[name] for name, most in maxima.items() if most and given[name]}
    if rule.drop_lowest >= len(weights):
        raise UserError("No assignment would be left in the total; drop fewer, or weight more.")
    return weights


def _obstacle(grades: Grades, name: str, id: str) -> str:
    if (standing := grades.results[name].get(id)) is None:
        return "not enrolled"
    if standing.unmarked:
        return "not fully marked"
    return standing.status if grades.scores[name][id] is None else ""


def _in_the_lms(grades: Grades, name: str) -> dict[str, str]:
    """What the roster has in an assignment's column, by student."""
    column = grades.column(name, _TITLE) or ""
    own = {id: grades.listing(one.student).cells for id, one in grades.results[name].items()}
    return {id: cells.get(column, "").strip("-") for id, cells in own.items()}


def _explain(
    grades: Grades, totals: Mapping[str, Total], weights: Mapping[str, float], rule: Rule
) -> None:
    parts = ", ".join(f"{name} {w / sum(weights.values()):.1%}" for name, w in weights.items())
    dropping = f", without each student's lowest {rule.drop_lowest}" * bool(rule.drop_lowest)
    grades.warnings.append(f"The total is of {parts}{dropping}.")
    for obstacle in sorted({one for total in totals.values() for one in total.obstacles}):
        remedy = " (--missing-as-zero counts it as 0)" * obstacle.endswith(Status.MISSING)
        whose = [id for id, total in totals.items() if obstacle in total.obstacles]
        grades.warn(f"No total, with {obstacle}{remedy}", whose)
