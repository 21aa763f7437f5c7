"""Tell a student which of a rubric's items their answer earned."""

from autograde.course.directory import Course
from autograde.gradebook.marks import Item, read_given
from autograde.grading.standing import CellScore
from autograde.marking.answers import Answers


class Earned:
    """On one assignment."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._answers = Answers(course, assignment)
        with course.reading() as db:
            self._given = read_given(db, assignment)

    def in_words(self, holder: str, score: CellScore) -> str:
        """As Markdown. Empty unless the items were ticked for this mark and this answer."""
        for given in sorted(self._given[holder, score.cell.key], key=lambda one: one.marker):
            is_this_mark = given.points == score.mark and not score.needs_marking
            if given.rubric and is_this_mark and given.answer == self._digest(holder, score):
                return _listed(given.rubric, score)
        return ""

    def _digest(self, holder: str, score: CellScore) -> str:
        return self._answers.of(holder, score.cell).digest


def _listed(items: tuple[Item, ...], score: CellScore) -> str:
    lines = [_line(item) for item in items if item.applies or item.points > 0]
    start = 0 if any(item.points > 0 for item in items) else score.cell.max_points
    if round(start + sum(item.points for item in items if item.applies), 4) != score.mark:
        lines.append(f"\nThe marker set the total to {score.mark:g}.")
    return "\n".join(lines)


def _line(item: Item) -> str:
    if item.points < 0:
        return f"- ✗ **Lost {-item.points:g}:** {item.text}"
    if item.applies:
        return f"- ✓ **Earned {item.points:g}:** {item.text}"
    return f"- ✗ **Not earned:** {item.text}"
