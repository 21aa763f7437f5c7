"""`mlcourse report`: what the class found hard, and which submissions need a person."""

import re
import statistics
from collections import Counter
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from autograde.alike.find import Alike, find_alike
from autograde.course.directory import Course
from autograde.files import write_whole
from autograde.gradebook.status import Status
from autograde.lms.standings import ClassStanding, class_standings
from autograde.pages.linked import write_linked_pages
from autograde.pages.rendering import Heading, headings, render

FORMAT = 1
BINS = 10


@dataclass(frozen=True)
class Success:
    heading: Heading
    judged: int  # students whose points on it are settled
    full: int
    not_attempted: int
    mean_share: float


@dataclass(frozen=True)
class CommonMistake:
    heading: Heading
    mistake: str
    hint: str
    count: int

    @property
    def in_words(self) -> str:
        """The first sentence of the hint."""
        first = re.split(r"(?<=[.?!]) (?=[A-Z`])", self.hint.partition("\n")[0])[0]
        return first or self.mistake.replace("-", " ")


@dataclass(frozen=True)
class Report:
    assignment: str
    exercises: dict[str, Heading]
    everyone: list[ClassStanding]
    alike: Alike

    @property
    def most(self) -> float:
        return sum(heading.cell.max_points for heading in self.exercises.values())

    @property
    def scores(self) -> list[float]:
        return [one.score for one in self.everyone if one.score is not None]

    @property
    def median(self) -> float:
        return statistics.median(self.scores or [0])

    @property
    def failed(self) -> list[ClassStanding]:
        lacking = [one for one in self.everyone if one.status not in ("graded", "missing")]
        return [one for one in lacking if one.cause not in one.settled]

    @property
    def settled(self) -> list[ClassStanding]:
        return [one for one in self.everyone if one.settled]

    @property
    def missing(self) -> list[ClassStanding]:
        return [one for one in self.everyone if one.status == Status.MISSING]

    @property
    def doubtful(self) -> list[ClassStanding]:
        return [one for one in self.everyone if any(repair.doubtful for repair in one.notes)]

    @property
    def unmarked(self) -> list[ClassStanding]:
        return [one for one in self.everyone if one.unmarked]

    @property
    def late(self) -> list[ClassStanding]:
        return [one for one in self.everyone if one.late]

    def histogram(self) -> list[int]:
        places = Counter(min(int(BINS * s / (self.most or 1)), BINS - 1) for s in self.scores)
        return [places[place] for place in range(BINS)]

    def success(self) -> list[Success]:
        found = []
        for name, heading in self.exercises.items():
            own = [one.exercises[name] for one in self.everyone if name in one.exercises]
            own = [score for score in own if not score.needs_marking]
            most = heading.cell.max_points
            found.append(
                Success(
                    heading,
                    judged=len(own),
                    full=sum(score.points >= most for score in own),
                    not_attempted=sum(score.verdict.mistake == "not-attempted" for score in own),
                    mean_share=statistics.fmean([s.points / (most or 1) for s in own] or [0]),
                )
            )
        return found

    def mistakes(self) -> list[CommonMistake]:
        """The commonest first."""
        counts: Counter[tuple[str, str]] = Counter()
        hints = {}
        for one in self.everyone:
            for name, score in one.exercises.items():
                if (mistake := score.verdict.mistake) and mistake != "not-attempted":
                    counts[name, mistake] += 1
                    # A hint's later lines quote one student's code.
                    general = score.verdict.hint.partition("\n")[0]
                    hints[name, mistake] = general or score.verdict.problem
        return [
            CommonMistake(self.exercises[name], mistake, hints[name, mistake], count)
            for (name, mistake), count in counts.most_common()
        ]

    def as_json(self) -> dict[str, Any]:
        students = {one.student.id: _student_json(one) for one in self.everyone}
        about = {"format": FORMAT, "assignment": self.assignment, "max_score": self.most}
        alike = [
            {"students": list(ids), "evidence": " ".join(one.evidence for one in found)}
            for ids, found in self.alike.items()
        ]
        return about | {"students": students, "alike": alike}


def _student_json(one: ClassStanding) -> dict[str, Any]:
    return {
        "status": one.status,
        "cause": one.cause,
        "score": one.score,
        "late_penalty": one.penalty,
        "repairs": list(map(asdict, one.notes)),
        "exercises": {
            name: {
                "points": score.points,
                "max_points": score.cell.max_points,
                "needs_marking": score.needs_marking,
                "problem": score.verdict.problem,
                "mistake": score.verdict.mistake,
                "hint": score.verdict.hint,
            }
            for name, score in one.exercises.items()
        },
        "late": one.late,
        "submitted_as": one.holder,
        "extension_days": one.extension / timedelta(days=1),
        "settled": one.settled,
    }


def make_report(course: Course, assignment: str) -> Report:
    everyone = class_standings(course, assignment)
    graded = {one.holder: one for one in everyone if one.score is not None}
    alike = find_alike(course, assignment, graded)
    return Report(assignment, headings(course, assignment), everyone, alike)


def write_report(course: Course, report: Report) -> Path:
    path = course.root / "reports" / f"{report.assignment}.html"
    links = write_linked_pages(course, report.assignment, report.everyone, report.exercises)
    write_whole(path, render("report.html", report=report, links=links))
    return path
