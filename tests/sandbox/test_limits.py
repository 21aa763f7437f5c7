"""A cell that goes past a limit costs its own exercise, and nothing else."""

import pytest

from autograde.errors import UserError
from autograde.simulate.notebooks import new_cell
from tests.classroom import PS1_AUTOMATIC, lost

# Each is the body of a function, with what the student is then told.
RUNAWAYS = {
    "loop": ("while True: pass", "more than 1 seconds"),
    "bare-except": (
        "while True:\n        try:\n            while True: pass\n        except: pass",
        "more than 1 seconds",
    ),
    "sleep": ("__import__('time').sleep(1000)", "more than 1 seconds"),
    "exit": ("__import__('os')._exit(0)", "exit or crash"),
    "crash": ("__import__('ctypes').string_at(0)", "exit or crash"),
    "memory": ("return [np.ones(10**6) for _ in range(10**4)]", "100 MB of memory"),
    "disk": (
        "for n in range(10**4): open(f'{n}.bin', 'wb').write(bytes(10**6))",
        "2 MB of files",
    ),
    "input": ("input()", "input()"),
    "recursion": ("return logit(p)", "RecursionError"),
}


@pytest.fixture(scope="module")
def results(new_classroom):
    room = new_classroom()
    room.configure(
        "c.Limits.cell_seconds = 1",
        "c.Limits.memory_mb = 100",
        "c.Limits.disk_mb = 2",
        "c.Limits.notebook_mb = 1",
    )
    for student, (body, _) in RUNAWAYS.items():
        answer = f"def logit(p):\n    {body}"
        room.submit(f"checked-{student}", room.solved(logit=answer))
        notebook = room.solved()
        notebook["cells"].insert(2, new_cell(f"{answer}\nlogit(0.5)"))
        room.submit(f"experiment-{student}", notebook)
    room.submit("own-cell", room.solved(odds_ratio="while True: pass"))
    room.submit("large", room.solved(headline="x" * 2_000_000))
    room.grade()
    return room.results()


@pytest.mark.parametrize("kind", RUNAWAYS)
def test_a_runaway_answer_loses_its_exercise_with_the_reason(results, kind):
    result = results[f"checked-{kind}"]
    assert list(lost(result)) == ["logit"]
    assert RUNAWAYS[kind][1] in result["exercises"]["logit"]["problem"]


@pytest.mark.parametrize("kind", RUNAWAYS)
def test_a_runaway_experiment_costs_nothing(results, kind):
    assert results[f"experiment-{kind}"]["score"] == PS1_AUTOMATIC


def test_an_answer_cell_that_hangs_is_left_out(results):
    assert lost(results["own-cell"]) == {"odds_ratio": "stopped"}
    (note,) = results["own-cell"]["repairs"]
    assert note["doubtful"]
    assert "more than 1 seconds" in note["text"]


def test_a_notebook_past_the_size_limit_is_refused(results):
    assert results["large"]["status"] == "too-large"


def test_a_notebook_that_is_slow_in_all_has_no_score(room):
    room.configure("c.Limits.notebook_seconds = 3")
    notebook = room.solved()
    notebook["cells"] += [new_cell("__import__('time').sleep(1)") for _ in range(30)]
    room.submit("student-001", notebook)
    assert room.grade().results["student-001"].status == "too-slow"


def test_a_senseless_limit_is_named(room):
    room.configure("c.Limits.cell_seconds = -1")
    room.submit("student-001", room.solved())
    with pytest.raises(UserError, match="cell_seconds"):
        room.grade()
