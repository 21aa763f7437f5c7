"""`mlcourse grade` beside `nbgrader autograde`: `python benchmarks/grading.py`, on an idle machine.

It takes about a quarter of an hour, most of it nbgrader's. Any assignments named are added to ps1.
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograde.course.create import init_course
from autograde.course.directory import Course, open_course
from autograde.course.release import release
from autograde.simulate.notebooks import simulated_notebook

REPOSITORY = Path(__file__).parents[1]
GIGABYTE = 10**9
RUNS = 8


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_bytes: int


def new_class(folder: Path, assignment: str, size: int) -> Course:
    """No two of its submissions are the same."""
    init_course(root := Path(tempfile.mkdtemp(dir=folder)))
    (root / "secret.json").write_text(json.dumps({"format": 1, "secret": "one for every run"}))
    release(course := open_course(root), assignment)
    for number in range(1, size + 1):
        (own := course.folder("submitted", assignment, f"student-{number:04}")).mkdir(parents=True)
        notebook = simulated_notebook(course, assignment, number)
        (own / f"{assignment}.ipynb").write_text(json.dumps(notebook))
    return course


def measure(course: Course, command: str, one_core: bool = False, sampled: bool = False) -> Usage:
    """From the command's start to its end. Sampling its memory takes time from a busy machine."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(command.split(), cwd=course.root, stdout=log, stderr=log)
        if one_core:
            process.cpu_affinity(process.cpu_affinity()[:1])
        while True:
            try:
                failed = process.wait(timeout=0.5 if sampled else None)
                break
            except psutil.TimeoutExpired:
                peak = max(peak, memory(process))
        log.seek(0)
        if failed:
            raise subprocess.SubprocessError(f"{command} failed:\n{log.read().decode()}")
    return Usage(time.perf_counter() - start, peak)


def memory(parent: psutil.Process) -> int:
    """Proportional set size, which counts a page that forks share only once."""
    total = 0
    for process in [parent, *parent.children(recursive=True)]:
        try:
            total += process.memory_full_info().pss
        except psutil.Error:
            continue  # it has just ended
    return total


def scores(course: Course, assignment: str) -> dict[tuple[str, str], float | None]:
    with course.gradebook() as gradebook:
        return {
            (work.student_id, grade.name): grade.auto_score
            for work in gradebook.assignment_submissions(assignment)
            for notebook in work.notebooks
            for grade in notebook.grades
        }


def against_stock(folder: Path, assignment: str, size: int) -> None:
    """Each run gets a course of its own, with the same submissions and the same secret.

    A virtual machine's speed wanders, which nbgrader's long run averages out and one of ours does
    not. So ours is run several times, half of them before nbgrader's and half after.
    """
    stock, alone, *ours = (new_class(folder, assignment, size) for _ in range(2 + RUNS))
    command = f"mlcourse grade {assignment}"
    times = [measure(course, command).seconds for course in ours[: RUNS // 2]]
    theirs = measure(stock, f"nbgrader autograde {assignment}").seconds
    times += [measure(course, command).seconds for course in ours[RUNS // 2 :]]
    one_core = measure(alone, f"{command} --jobs 1", one_core=True).seconds
    expected = scores(stock, assignment)
    for label, courses, seconds in (
        ("all cores", ours, times),
        ("one job on one core", [alone], [one_core]),
    ):
        same = all(scores(course, assignment) == expected for course in courses)
        mine = statistics.median(seconds)
        spread = f" ({min(seconds):.1f} to {max(seconds):.1f})" if seconds[1:] else ""
        print(
            f"| {assignment}, {size} submissions, {label} | {mine:.1f}{spread} | {theirs:.0f} "
            f"| {theirs / mine:.1f}× | {'yes' if same else 'NO'} |",
            flush=True,
        )


def at_scale(folder: Path) -> None:
    print("\n| Job | Seconds | ms each | Peak GB |\n|---|--:|--:|--:|")
    classes = {size: new_class(folder, "ps1", size) for size in (100, 1000)}
    for label, size, command in (
        ("Grade", 100, "grade"),
        ("Grade", 1000, "grade"),
        ("Grade again, with nothing changed,", 1000, "grade"),
        ("Write the report, alike work included, on", 1000, "report"),
        ("Write feedback on", 1000, "feedback"),
    ):
        usage = measure(classes[size], f"mlcourse {command} ps1", sampled=True)
        print(
            f"| {label} {size:,} | {usage.seconds:.1f} | {1000 * usage.seconds / size:.0f} "
            f"| {usage.peak_bytes / GIGABYTE:.2f} |"
        )


def main() -> None:
    # Without bytecode each of nbgrader's kernels starts slowly, which would flatter us.
    ours = (REPOSITORY / name for name in ("autograde", "course", "solutions"))
    for code in (sysconfig.get_path("purelib"), *ours):
        compileall.compile_dir(code, quiet=2, workers=os.cpu_count() or 1)
    with tempfile.TemporaryDirectory() as scratch:
        print("| Class | Seconds | nbgrader's | Speed | Same scores |\n|---|--:|--:|--:|---|")
        for assignment in ("ps1", *sys.argv[1:]):
            against_stock(Path(scratch), assignment, 100)
        at_scale(Path(scratch))


if __name__ == "__main__":
    main()
