"""The grades to export, and the care that every LMS's import needs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from autograde.gradebook.students import Student
from autograde.lms.enrolment import Enrolment, Listing, Place
from autograde.lms.identity import letters
from autograde.lms.standings import ClassStanding

Row = Sequence[object]
EXCUSED = ("ex", "exempt", "excused")
MOST_NAMED = 20  # students in one warning


def named(text: str, names: Sequence[str]) -> str:
    more = ", ..." if len(names) > MOST_NAMED else "."
    return f"{text} ({len(names)}): {', '.join(names[:MOST_NAMED])}{more}"


@dataclass
class Grades:
    results: dict[str, dict[str, ClassStanding]]  # by assignment, and by student
    maxima: dict[str, float]  # by assignment
    enrolment: Enrolment
    warnings: list[str] = field(default_factory=list)
    is_roster_given: bool = False  # for this export, and not only remembered

    @cached_property
    def scores(self) -> dict[str, dict[str, float | None]]:
        """What is written, by column and by student. Zeros and totals are put in when asked for."""
        return {
            name: {id: one.score for id, one in own.items()} for name, own in self.results.items()
        }

    @cached_property
    def headers(self) -> list[str]:
        """Of the rosters, the latest last."""
        listings = self.enrolment.students.values()
        return list(dict.fromkeys(name for listing in listings for name in listing.cells))

    def listing(self, student: Student) -> Listing:
        return self.enrolment.students.get(student.id, Listing())

    def warn(self, text: str, names: Sequence[str]) -> None:
        if names:
            self.warnings.append(named(text, names))

    def identified(self) -> list[Student]:
        """Those whom an LMS could know."""
        everyone = {id: one.student for own in self.results.values() for id, one in own.items()}
        students = [everyone[id] for id in sorted(everyone)]
        nobody = {s.id for s in students if self.listing(s).place in (Place.ANONYMOUS, Place.TEAM)}
        self.warn("Left out, as it is not known whose work this is", sorted(nobody))
        return [student for student in students if student.id not in nobody]

    def with_usernames(self) -> list[Student]:
        students = self.identified()
        unknown = [student.id for student in students if not self.listing(student).username]
        self.warn("Left out for want of a username, which --roster supplies", unknown)
        return [student for student in students if self.listing(student).username]

    def column(self, assignment: str, pattern: str) -> str | None:
        """The roster's own column for an assignment. `pattern` finds the title in a header."""
        titles = {h: match[1] for h in self.headers if (match := re.fullmatch(pattern, h))}
        titles |= {header: header for header in self.headers if header == assignment}
        if same := [h for h, title in titles.items() if letters(title) == letters(assignment)]:
            return same[-1]
        word = rf"(?i)(?<![\w.]){re.escape(assignment)}(?!\w|\.\d)"
        if len(alike := [h for h, title in titles.items() if re.search(word, title)]) == 1:
            self.warnings.append(f"{assignment} goes to the roster's column {alike[0]!r}.")
            return alike[0]
        return None

    def maximum(self, assignment: str, theirs: str | None) -> object:
        """The LMS's own if it has one, which is not ours to change."""
        ours = self.maxima[assignment]
        if theirs and _number(theirs) != ours:
            self.warnings.append(
                f"{assignment} is out of {ours:g} here and {theirs} in the LMS; scores are not "
                "scaled, so change one of them."
            )
        return theirs or ours

    def cells(
        self, assignment: str, column: str | None, students: Sequence[Student]
    ) -> dict[str, object]:
        """Each student's score or, for want of one, what the roster had. An excuse stays."""
        cells: dict[str, object] = {}
        kept, blank, replaced, excused = [], [], [], []
        for student in students:
            score = self.scores[assignment].get(student.id)
            theirs = self.listing(student).cells.get(column or "", "")
            theirs = "" if theirs == "-" else theirs
            cells[student.id] = theirs if score is None else score
            if score is not None and theirs.lower() in EXCUSED:
                cells[student.id] = theirs
                excused.append(f"{student.id} ({score:g})")
            elif score is None and theirs:
                kept.append(f"{student.id} ({theirs})")
            elif score is None:
                blank.append(student.id)
            elif self.overwrites(theirs, score):
                replaced.append(f"{student.id} ({theirs})")
        self.warn(f"{assignment}: no score here, so the roster's value is kept", kept)
        self.warn(f"{assignment}: importing replaces what the roster has", replaced)
        self.warn(
            f"{assignment}: the roster's excuse is kept in place of a score; to give the score, "
            "lift the excuse in the LMS and export with its new gradebook",
            excused,
        )
        which = (
            "that the roster does not show"
            if self.is_roster_given
            else "in the LMS, unless you pass its latest gradebook as --roster"
        )
        self.warn(f"{assignment}: a blank will clear any grade or excuse {which}", blank)
        return cells

    @staticmethod
    def overwrites(theirs: str, score: float | None) -> bool:
        """An LMS shows two decimal places."""
        return score is not None and theirs not in ("", "-") and _number(theirs) != round(score, 2)


def _number(text: str) -> float | None:
    is_number = re.fullmatch(r"-?\d+([.,]\d+)?", text)
    return round(float(text.replace(",", ".")), 2) if is_number else None
