"""How `stored.tar.xz` was made: by release 1.0 (commit ec3bb01), in an empty folder.

The archive holds a graded course (less most lessons, for size), its hand-out, and what that release
reported and exported. Never make it again with a later release.
"""

import json
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

ASSIGNMENTS = ["ps1", "ps2", "ps3", "ps4", "ps5"]
ROSTER = "Student,ID,SIS User ID,SIS Login ID,Section\n" + "".join(
    f'"{n:03}, Student",{5000 + n},,student-{n:03},A\n' for n in range(1, 10)
)
# A derivation cut down to its ends earned full marks in 1.0, and one with a false step half.
SHORTENED = {5: "{0} = [{0}[0], {0}[-1]]", 6: "{0} = [{0}[0], (sp.Integer(7), 'so'), {0}[-1]]"}


def run(*command):
    program = Path(sys.executable).with_name(command[0])
    done = subprocess.run([program, *command[1:]], cwd="course", check=True, capture_output=True)
    return done.stdout


def notebook(course, assignment, number):
    from autograde.simulate.notebooks import filled_in, model_answers, simulated_notebook

    if number not in SHORTENED:
        return simulated_notebook(course, assignment, number)
    answers = model_answers(course, assignment)
    for name in answers:
        if name.endswith("_steps"):
            answers[name] += "\n" + SHORTENED[number].format(name)
    return filled_in(course, assignment, answers)


def collect(assignment, files):
    with zipfile.ZipFile("download.zip", "w") as download:
        for (number, attachment), text in files.items():
            name = f"student{number:03}_{5000 + number}_{attachment}_{assignment}.ipynb"
            download.writestr(name, text)
    run("mlcourse", "collect", assignment, "../download.zip", "--roster", "roster.csv")


def main():
    from autograde.course import open_course

    Path("course").mkdir()
    run("mlcourse", "init", ".")
    for lesson in Path("course/lessons").glob("0[1-9]*"):
        lesson.unlink()
    Path("course/roster.csv").write_text(ROSTER)
    with Path("course/nbgrader_config.py").open("a") as settings:
        settings.write("c.PerDayPenalty.share = 0.1\n")
    run("mlcourse", "release")
    run("mlcourse", "handout", "../handout")
    run("nbgrader", "db", "assignment", "add", "ps1", "--duedate=2027-01-15 23:59 UTC")
    course = open_course(Path("course"))
    for name in ASSIGNMENTS:
        numbers = range(1, 8 if name == "ps1" else 7)
        collect(name, {(n, 900 + n): json.dumps(notebook(course, name, n)) for n in numbers})
    for late in ("student-003", "student-004"):
        Path(f"course/submitted/{late}/ps1/timestamp.txt").write_text("2027-01-17 09:00 UTC")
    for name in ASSIGNMENTS:
        run("mlcourse", "grade", name)

    with course.gradebook() as gradebook:
        for student, points in (("student-001", 3), ("student-003", 1.5), ("student-007", 2)):
            grade = gradebook.find_grade("headline", "ps1", "ps1", student)
            grade.manual_score, grade.needs_manual_grade = points, False
            comment = gradebook.find_comment("headline", "ps1", "ps1", student)
            comment.manual_comment = f"A comment for {student}."
        gradebook.db.commit()
        gradebook.grant_extension("ps1", "student-004", days=2)
        gradebook.grant_extension("ps1", "student-007", days=1)
    # 7's resubmission is cut short, which parks their marks. Only stock nbgrader grades 8.
    collect("ps1", {(7, 999): '{"cells": ['})
    run("mlcourse", "grade", "ps1")
    collect("ps1", {(8, 908): json.dumps(notebook(course, "ps1", 1))})
    run("nbgrader", "autograde", "ps1", "--student", "student-008")

    reports = {name: json.loads(run("mlcourse", "report", name, "--json")) for name in ASSIGNMENTS}
    Path("reports.json").write_text(json.dumps(reports))
    Path("grades.csv").write_bytes(run("mlcourse", "export"))
    with tarfile.open("stored.tar.xz", "w:xz") as archive:
        for name in ("course", "handout", "reports.json", "grades.csv"):
            archive.add(name)


if __name__ == "__main__":
    main()
