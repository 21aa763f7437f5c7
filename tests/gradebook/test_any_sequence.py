"""No sequence of our commands, nbgrader's and formgrader's buttons loses a mark or a comment, or
exports a stale score. What is right is kept here in a few plain variables."""

import copy
import csv
import io
import json
import random
from dataclasses import dataclass, field

import pytest
from nbgrader.apps import ExportApp, NbGraderAPI

from autograde.lms.nbgrader_export import CurrentScores
from autograde.simulate.notebooks import filled_in, find, new_cell
from tests.small_course import NEARLY

STUDENTS = ["student-001", "student-002"]
RIGHT = "def cube(z):\n    return z**3"
# A moved answer needs a repair, so nbgrader alone scores it 0.
KINDS = ["right", "nearly", "moved", "unreadable"]


@dataclass
class Term:
    room: object
    rng: random.Random
    points: int = 2
    is_lenient: bool = False
    sent: dict = field(default_factory=dict)  # each student's kind of work, and written answer
    marks: dict = field(default_factory=dict)  # each one's points, comment, and the answer marked
    backup: tuple = ()
    serial: int = 0

    def collect(self):
        student, kind = self.rng.choice(STUDENTS), self.rng.choice(KINDS)
        written = self.rng.choice(["One.", "One.", "Two."])
        answers = {"headline": written} | {
            "right": {"cube": RIGHT},
            "nearly": {"cube": NEARLY},
        }.get(kind, {})
        notebook = filled_in(self.room.course, "ps1", answers)
        self.serial += 1
        notebook["cells"].append(new_cell(RIGHT if kind == "moved" else ""))
        notebook["cells"].append(new_cell(f"# attempt {self.serial}"))
        download = self.room.root.parent / f"download-{self.serial}" / student
        download.mkdir(parents=True)
        (download / "ps1.ipynb").write_text(
            json.dumps(notebook)[: -9 if kind == "unreadable" else None]
        )
        self.room.mlcourse("collect", "ps1", download.parent)
        self.sent[student] = kind, written

    def grade(self):
        self.room.grade()
        for student, row in self.exported().items():
            assert (row["score"] == "") == (self.sent[student][0] == "unreadable"), row

    def mark(self):
        for student in (s for s, row in self.exported().items() if row["score"]):
            self.serial += 1
            self.marks[student] = (
                self.rng.choice([1, 2, 3]),
                f"No. {self.serial}",
                self.sent[student][1],
            )
            self.room.mark(student, *self.marks[student][:2])

    def change_points(self):
        self.points = self.points % 4 + 1
        self.room.edit_master(
            lambda m: find(m, "cube-test").metadata.nbgrader.update(points=self.points)
        )

    def change_tolerance(self):
        tolerances = ["1e-12", "1e-03"]
        self.room.edit("exercises/cubes.py", *tolerances[:: -1 if self.is_lenient else 1])
        self.is_lenient = not self.is_lenient

    def release(self):
        if self.rng.random() < 0.5:
            self.room.mlcourse("release")
        else:
            course = self.room.course
            assert NbGraderAPI(course.directory, config=course.config).generate_assignment("ps1")[
                "success"
            ]

    def autograde(self):
        student = self.rng.choice(sorted(self.sent))
        before = self.exported()[student]
        self.room.autograde(student)
        if before["score"] and self.sent[student][0] != "moved":
            assert self.exported()[student] == before

    def back_up(self):
        self.backup = (self.room.root / "gradebook.db").read_bytes(), copy.copy(self.marks)

    def restore(self):
        (self.room.root / "gradebook.db").write_bytes(self.backup[0])
        self.marks = copy.copy(self.backup[1])

    def exported(self):
        rows = csv.DictReader(io.StringIO(self.room.mlcourse("export")))
        return {row["student_id"]: row for row in rows}

    def exported_by_nbgrader(self):
        course, path = self.room.course, self.room.root.parent / "grades.csv"
        app = ExportApp(config=course.config, coursedir=course.directory)
        assert app.plugin_class is CurrentScores
        with course.gradebook() as gradebook:
            app.plugin_class(parent=app, to=str(path)).export(gradebook)
        return {
            row["student_id"]: row["score"] for row in csv.DictReader(path.read_text().splitlines())
        }

    def check(self):
        exported = self.exported()
        assert self.exported_by_nbgrader() == {s: row["score"] for s, row in exported.items()}
        for student, (kind, written) in self.sent.items():
            mark, _, marked = self.marks.get(student, (0, "", None))
            if score := exported[student]["score"]:
                assert kind != "unreadable"
                assert float(score) == mark + self.points * (kind != "nearly" or self.is_lenient)
                assert marked == written or exported[student]["answers_to_mark"] == "1"
        with self.room.course.gradebook() as gradebook:
            for student, (mark, comment, _) in self.marks.items():
                where = ("headline", "ps1", "ps1", student)
                assert gradebook.find_grade(*where).manual_score == mark
                assert gradebook.find_comment(*where).manual_comment == comment


WEIGHTS = {
    **{"collect": 4, "grade": 3, "mark": 3, "autograde": 3, "release": 2},
    **{"change_points": 1, "change_tolerance": 1, "back_up": 1, "restore": 1},
}


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence(small, seed):
    term = Term(small, random.Random(seed))
    term.back_up()
    for step in [
        "collect",
        *term.rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=22),
        "grade",
    ]:
        print(step)
        getattr(term, step)()
        term.check()
