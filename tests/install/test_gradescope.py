"""The bundle on a machine like Gradescope's: root, no Landlock, and 768 MB."""

import contextlib
import json
import shutil
import subprocess
import time

import psutil
import pytest

from autograde.simulate.notebooks import new_cell, reverse_cells, simulated_notebook, strip_metadata
from tests.classroom import PS1_AUTOMATIC
from tests.sandbox.kernels import in_a_container

pytestmark = pytest.mark.install

MOST_MEMORY = 768 * 2**20
GREEDY = "def logit(p):\n    return [np.ones(10**6) for _ in range(10**4)]"


def submit(root, data):
    """Gradescope makes these afresh for each run, and open to all."""
    for name in ("submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
        (root / name).mkdir()
    (root / "submission/my work.ipynb").write_bytes(data)
    (metadata := root / "submission_metadata.json").write_text('{"previous_submissions": []}')
    metadata.chmod(0o644)
    command, peak = in_a_container(root / "run_autograder"), 0
    with psutil.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as harness:
        while harness.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = harness.children(recursive=True)
                peak = max(peak, sum(process.memory_full_info().pss for process in family))
            time.sleep(0.1)
        assert "confined by a user id" in harness.stdout.read()
    print(f"At most {peak / 2**20:.0f} MB.")
    assert harness.returncode == 0
    assert 0 < peak < MOST_MEMORY
    return json.loads((root / "results/results.json").read_text())


def scores(page):
    return [test["score"] for test in page["tests"] if test["max_score"]]


def test_it_gives_the_scores_and_hints_of_grade(autograder):
    room, root = autograder
    damaged = simulated_notebook(room.course, "ps1", 3)
    reverse_cells(damaged)
    strip_metadata(damaged)
    work = {"student-003": damaged, "student-004": room.solved(logit=GREEDY)}
    paths = {student: room.submit(student, notebook) for student, notebook in work.items()}
    room.configure("c.Limits.memory_mb = 300")
    room.grade()
    for student, result in room.results().items():
        page = submit(root, paths[student].read_bytes())
        automatic = [one for name, one in result["exercises"].items() if name != "headline"]
        assert scores(page) == [one["points"] for one in automatic]
        assert 0 < sum(scores(page)) < PS1_AUTOMATIC
        later = [test["output"] for test in page["tests"] if test["max_score"]]
        assert all(one["hint"] in text for one, text in zip(automatic, later, strict=True))


def test_student_code_is_kept_from_the_answers_and_the_results(autograder):
    room, root = autograder
    (packages,) = root.glob("python/lib/python3.??/site-packages")
    private = [
        *(root / "source" / name for name in ("course/secret.json", "bundle.json")),
        *(root / name for name in ("results/results.json", "submission_metadata.json")),
        *(packages / name / "__init__.py" for name in ("mlcore", "autograde")),
    ]
    source = f"""import os
if any(os.access(path, os.R_OK) for path in {list(map(str, private))}) or not os.getuid():
    logit = None"""
    notebook = room.solved()
    place = next(n for n, cell in enumerate(notebook["cells"]) if "def logit" in cell["source"])
    notebook["cells"].insert(place + 1, new_cell(source))
    page = submit(root, room.made_their_own(json.dumps(notebook).encode(), "student-001"))
    assert all(path.exists() for path in private)
    assert sum(scores(page)) == PS1_AUTOMATIC
    assert {test["status"] for test in page["tests"]} == {"passed"}


def test_a_broken_submission_gets_a_plain_message(autograder):
    page = submit(autograder[1], b"%PDF-1.7")
    assert page["score"] == 0
    assert page["output"].endswith("my work.ipynb is a PDF, not a notebook.")
