"""A course directory to try things in."""

import contextlib
import itertools
import json
import re
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbgrader.apps import NbGraderAPI
from typer.testing import CliRunner

from autograde.cli.app import app
from autograde.course.declarations import stock_declarations
from autograde.course.directory import open_course
from autograde.errors import UserError
from autograde.grading.batch import grade
from autograde.pages.report import make_report
from autograde.sandbox.launcher import Launcher
from autograde.simulate.notebooks import filled_in, model_answers, own_answers
from coursekit.checks.login import MASTER_LOGIN

REPOSITORY = Path(__file__).parents[1]
PROGRAMS = Path(sys.executable).parent
PS1_AUTOMATIC = 30
DECLARED = stock_declarations()


def run(*command, cwd, fails=False, **options):
    """Run a program of this environment, and hold it to succeeding or to failing."""
    done = subprocess.run(
        [PROGRAMS / command[0], *command[1:]], cwd=cwd, capture_output=True, text=True, **options
    )
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done


@dataclass
class Classroom:
    root: Path
    launcher: Launcher

    @property
    def course(self):
        return open_course(self.root)

    def configure(self, *lines):
        with (self.root / "nbgrader_config.py").open("a") as file:
            print("", *lines, sep="\n", file=file)

    def solved(self, assignment="ps1", **answers):
        """The released notebook with the model answers, apart from those given."""
        course = self.course
        return filled_in(course, assignment, model_answers(course, assignment) | answers)

    def submit(self, student, work, name=None, assignment="ps1", as_it_is=False):
        path = self.root / "submitted" / student / assignment / (name or f"{assignment}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        data = work if isinstance(work, bytes) else json.dumps(work).encode()
        path.write_bytes(data if as_it_is else self.made_their_own(data, student, assignment))
        return path

    def made_their_own(self, data, student, assignment="ps1"):
        """With the student's login in place of the master's, and answers for their numbers."""
        if MASTER_LOGIN.encode() not in data:
            return data
        course = self.course
        models, own = model_answers(course, assignment), own_answers(course, assignment, student)
        for name, end in itertools.product(models, ("\n", "\r\n")):
            texts = (answers[name].strip().replace("\n", end) for answers in (models, own))
            data = data.replace(*(json.dumps(text)[1:-1].encode() for text in texts))
        return data

    def grade(self, assignment="ps1", **options):
        return grade(self.course, assignment, self.launcher, **options)

    def results(self, assignment="ps1"):
        return make_report(self.course, assignment).as_json()["students"]

    def run(self, *command, **options):
        return run(*command, cwd=self.root, **options)

    def mlcourse(self, *arguments, fails=False):
        """What a command prints. It runs in this process, which saves a second or two."""
        with contextlib.chdir(self.root):
            done = CliRunner().invoke(app, list(map(str, arguments)))
        if done.exception and not isinstance(done.exception, UserError):
            raise done.exception
        assert bool(done.exit_code) == fails, f"{done.output}{done.exception}"
        return f"{done.stdout}{done.exception or ''}"

    def autograde(self, student, assignment="ps1"):
        """Press formgrader's Autograde button."""
        course = self.course
        return NbGraderAPI(course.directory, config=course.config).autograde(assignment, student)

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new))

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.root.rglob("*")}

    def graded_notebook(self, student, assignment="ps1"):
        path = self.root / "autograded" / student / assignment / f"{assignment}.ipynb"
        return nbformat.read(path, as_version=4)

    def cell_scores(self, assignment="ps1"):
        """Read through nbgrader's own objects, and not through our queries."""
        with self.course.gradebook() as gradebook:
            return {
                (work.student_id, grade.name): (grade.auto_score, grade.needs_manual_grade)
                for work in gradebook.assignment_submissions(assignment)
                for notebook in work.notebooks
                for grade in notebook.grades
            }

    def mark(self, student, points, comment=None, cell="headline"):
        """As formgrader does."""
        with self.course.gradebook() as gradebook:
            grade = gradebook.find_grade(cell, "ps1", "ps1", student)
            grade.manual_score, grade.needs_manual_grade = points, False
            if comment:
                gradebook.find_comment(cell, "ps1", "ps1", student).manual_comment = comment
            gradebook.db.commit()

    def edit_master(self, change, assignment="ps1"):
        path = self.root / "source" / assignment / f"{assignment}.ipynb"
        notebook = nbformat.read(path, as_version=4)
        change(notebook)
        nbformat.write(notebook, path)


def stored_by_version_1(folder, launcher):
    """A graded course that release 1.0 made. Its hand-out and its reports lie beside it."""
    with tarfile.open(REPOSITORY / "tests/version_1/stored.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return Classroom(folder / "course", launcher)


def blocks(page, language):
    """The examples on one of the docs' pages."""
    text = (REPOSITORY / "docs" / page).read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def lost(result):
    """The exercises on which a student lost automatic points, each with its diagnosis."""
    assert result["status"] == "graded", result["cause"]
    return {
        name: exercise["mistake"]
        for name, exercise in result["exercises"].items()
        if exercise["points"] < exercise["max_points"] and not exercise["needs_marking"]
    }


def graded_cell(source, grade_id, points=None, solution=False, kind="code"):
    """A cell with nbgrader's tags."""
    tags = {"grade_id": grade_id, "grade": points is not None, "solution": solution}
    tags |= {"locked": not solution, "task": False, "schema_version": 3}
    tags |= {} if points is None else {"points": points}
    make = nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell
    return make(source, metadata={"nbgrader": tags})
