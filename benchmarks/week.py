"""An instructor's week: `python benchmarks/week.py [STUDENTS]`, on an idle machine.

Each command is run as it is typed, and timed from its start to its end. A keystroke is one of its
characters, or Enter. The markers are simulated, so their keys are counted and not timed.
"""

import compileall
import csv
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
import zipfile
from pathlib import Path

from autograde.course.create import init_course
from autograde.course.directory import open_course
from autograde.course.release import release
from autograde.simulate.canvas import write_class
from autograde.simulate.lateness import give_late_times, with_deadline
from autograde.simulate.marker import write_marks

REPOSITORY = Path(__file__).parents[1]
STUDENTS, MARKERS, LATE_STUDENT = 180, 3, "student-001"


def run(command: str, root: Path) -> tuple[str, float]:
    path = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    start = time.perf_counter()
    done = subprocess.run(
        command, shell=True, cwd=root, env=os.environ | {"PATH": path}, capture_output=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout.decode()}{done.stderr.decode()}")
    return command, time.perf_counter() - start


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def marking_keys(mark: dict[str, str]) -> int:
    """A key for each item that was ticked, or else 0, and then Enter. Comments are not counted."""
    return max(mark["rubric"].count("[x]"), 1) + 1


def week(root: Path, students: int) -> None:
    init_course(root)
    release(open_course(root), "ps1")
    course = with_deadline(root, "ps1")
    write_class(course, "ps1", students, root / "download.zip", root / "roster.csv")

    steps = [run("mlcourse collect ps1 download.zip --roster roster.csv", root)]
    give_late_times(course, "ps1", [LATE_STUDENT])
    steps += [
        run("mlcourse grade ps1", root),
        run("mlcourse report ps1", root),
        run(f"mlcourse mark ps1 --markers {MARKERS}", root),
    ]
    sheets = [write_marks(page) for page in sorted(root.glob("marking/ps1/*.html"))]
    steps += [
        run("mlcourse mark ps1 --from marking/ps1/*.csv", root),
        run(f"mlcourse extend ps1 {LATE_STUDENT} --days 2", root),
        run("mlcourse feedback ps1 --zip feedback.zip", root),
        run("mlcourse export --format canvas --out grades.csv", root),
    ]

    print("| Command | Keystrokes | Seconds |\n|---|--:|--:|")
    for command, seconds in steps:
        print(f"| `{command}` | {len(command) + 1} | {seconds:.1f} |")
    keys, seconds = sum(len(c) + 1 for c, _ in steps), sum(s for _, s in steps)
    print(f"| {len(steps)} commands | {keys} | {seconds:.1f} |\n")
    marks = [mark for sheet in sheets for mark in rows_of(sheet)]
    keys = sum(map(marking_keys, marks)) + len(sheets)  # and S, to save
    print(f"{len(sheets)} markers marked {len(marks)} answers with {keys} keys, besides comments.")
    with zipfile.ZipFile(root / "feedback.zip") as upload:
        files = len(upload.namelist())
    scores = sum(bool(row["ps1"]) for row in rows_of(root / "grades.csv")[1:])
    print(f"Of {students} students, {scores} have a score, and {files} a file in the upload.")


if __name__ == "__main__":
    for package in ("autograde", "course/coursekit", "solutions"):
        compileall.compile_dir(REPOSITORY / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        week(Path(scratch, "course"), int(sys.argv[1]) if sys.argv[1:] else STUDENTS)
