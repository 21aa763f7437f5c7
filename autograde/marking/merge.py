"""Decide what markers' rows do to one answer's mark. Nothing here reads or writes anything."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from autograde.gradebook.marks import Given
from autograde.marking.sheet import Refused

REPLACE = "take the right one alone, with --replace"


@dataclass(frozen=True)
class Held:
    """What the gradebook holds for one answer."""

    mark: float | None = None
    waits: bool = False  # for a mark or, as the answer or its worth has changed, for a new one
    comment: str = ""
    given: list[Given] = field(default_factory=list)  # the last that was taken from each marker

    def markers(self, answer: str = "") -> set[str]:
        """Those whose mark it is. There are none if it was made in formgrader."""
        same = (one for one in self.given if not answer or one.answer in ("", answer))
        return {one.marker for one in same if one.points == self.mark}


def merged(held: Held, rows: Sequence[Given], overrule: bool = False) -> Held:
    """With the rows applied, whatever their order. If it is refused, none of them is."""
    rows = _latest(rows, () if overrule else held.given)
    marks = [row for row in rows if row.points is not None or row.clears]
    if len({row.points for row in marks}) > 1:
        said = ", ".join(f"{row.marker} gives {_in_words(row.points)}" for row in marks)
        raise Refused(f"markers disagree: {said}; {REPLACE}")
    if not overrule and any(_is_edited(row, one) for row in rows for one in held.given):
        raise Refused(f"this row or a copy of it that was taken before has been edited; {REPLACE}")
    if marks and not overrule:
        _require_right_to_change(held, marks)
    after = replace(held, comment=_comment(held, rows, overrule), given=_remembered(held, rows))
    return replace(after, mark=marks[0].points, waits=False) if marks else after


def _latest(rows: Sequence[Given], taken: Sequence[Given]) -> list[Given]:
    """Without those that their own marker has corrected since."""
    newest: dict[tuple[str, str], int] = {}
    for one in (*rows, *taken):
        newest[one.marker, one.answer] = max(newest.get((one.marker, one.answer), 0), one.revision)
    latest = {row for row in rows if row.revision == newest[row.marker, row.answer]}
    return sorted(latest, key=lambda row: (row.marker, row.points or 0, row.comment))


def _is_edited(row: Given, taken: Given) -> bool:
    """A page never saves two marks under one revision, and nothing says which is the edit."""
    if not row.answer or any(
        getattr(row, name) != getattr(taken, name) for name in ("marker", "answer", "revision")
    ):
        return False
    return row.points not in (None, taken.points) or row.comment.split() != taken.comment.split()


def _require_right_to_change(held: Held, marks: Sequence[Given]) -> None:
    points, markers = marks[0].points, {row.marker for row in marks}
    is_old = all(_was_taken(row, held) for row in marks)
    if held.waits:
        # A typed row does not say which answer it is for. One that repeats the old mark is old.
        is_typed = not any(row.answer or row.clears for row in marks)
        if is_typed and held.mark is not None and (is_old or points == held.mark):
            raise Refused(
                "the answer or its worth has changed since this mark; if it still holds, "
                "take it with --replace"
            )
    elif points != held.mark:
        if is_old:
            raise Refused(
                f"this was taken before, and has since been changed to {_in_words(held.mark)}; "
                "--replace would put it back"
            )
        owners = held.markers(marks[0].answer)
        is_own = owners and owners <= markers
        if not (held.mark is None or points is None or is_own):
            others = " and ".join(sorted(owners - markers)) or "formgrader"
            raise Refused(
                f"markers disagree: {marks[0].marker} gives {points:g}, and the gradebook has "
                f"{held.mark:g} from {others}; {REPLACE}"
            )


def _was_taken(row: Given, held: Held) -> bool:
    """Whether these are the points that its marker last gave."""
    return any(replace(one, comment=row.comment) == row for one in held.given)


def _comment(held: Held, rows: Sequence[Given], overrule: bool) -> str:
    """A marker's comment takes the place of their own earlier one, and joins anyone else's."""
    is_unmarked = held.waits and held.mark is None and not held.comment
    new = [row for row in rows if overrule or is_unmarked or row not in held.given]
    if not new:
        return held.comment
    is_review = held.waits and held.mark is not None and any(r.points is not None for r in new)
    # A page shows the old comment with an answer under review, so its blank means none.
    if any(row.comment if overrule else is_review and (row.comment or row.answer) for row in new):
        return _joined([row.comment for row in rows])
    withdrawn = {row.marker for row in new if row.comment or row.answer}
    if any(row.clears for row in new):
        withdrawn |= held.markers()
    kept = {one.comment for one in held.given if one.marker not in withdrawn}
    text = f"\n\n{held.comment}\n\n"
    for one in held.given:
        if one.marker in withdrawn and one.comment not in kept:
            text = text.replace(f"\n\n{one.comment}\n\n", "\n\n", 1)
    added = [row.comment for row in rows if row.marker in withdrawn]
    return _joined([text.strip(), *(one for one in added if f"\n\n{one}\n\n" not in text)])


def _joined(comments: Sequence[str]) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, comments)))


def _remembered(held: Held, rows: Sequence[Given]) -> list[Given]:
    """What is left blank in a row stays as its marker last gave it."""
    given = {one.marker: one for one in held.given}
    for marker in dict.fromkeys(row.marker for row in rows):
        own = [row for row in rows if row.marker == marker]
        last = next((row for row in own if row.points is not None or row.clears), own[0])
        last = replace(last, comment=_joined([row.comment for row in own]))
        if (before := given.get(marker)) and before.answer == last.answer and not last.clears:
            if last.points is None:
                last = replace(last, points=before.points, rubric=before.rubric)
            if not (last.comment or last.answer):
                last = replace(last, comment=before.comment)
        given[marker] = last
    return list(given.values())


def _in_words(points: float | None) -> str:
    return "no mark" if points is None else f"{points:g}"
