"""What happens on the second run: nothing is lost, and nothing stale stays."""

import os
import signal
import sqlite3
import subprocess
import time
from datetime import datetime, timedelta

import psutil
import pytest

from autograde.errors import UserError
from autograde.simulate.notebooks import filled_in, find, new_cell
from coursekit.checks.number_check import NumberCheck
from tests.classroom import PROGRAMS, PS1_AUTOMATIC, graded_cell, lost


@pytest.fixture
def marked(room):
    """Two students, graded, with their written answers marked."""
    for student in ("student-001", "student-002"):
        room.submit(student, room.solved())
    room.grade()
    room.mark("student-001", 2, "Nearly.")
    room.mark("student-002", 3)
    return room


def written(room, student):
    answer = room.results()[student]["exercises"]["headline"]
    return answer["points"], answer["needs_marking"]


def test_only_a_changed_submission_is_graded_again(marked):
    assert marked.grade().unchanged == 2
    marked.submit("student-002", marked.solved(odds_ratio="odds_ratio = 1"))
    assert list(marked.grade().results) == ["student-002"]
    assert list(lost(marked.results()["student-002"])) == ["odds_ratio"]
    assert len(marked.grade(force=True).results) == 2


def test_marks_stay_and_only_a_changed_written_answer_is_flagged(marked):
    marked.submit("student-002", marked.solved(headline="Another answer."))
    marked.grade(force=True)
    assert written(marked, "student-001") == (2, False)
    assert written(marked, "student-002") == (3, True)


def test_a_blank_resubmission_does_not_keep_its_mark_unseen(marked):
    marked.submit("student-002", filled_in(marked.course, "ps1", {}))
    marked.grade()
    assert written(marked, "student-002")[1]


def test_a_resubmission_has_no_score_until_it_is_graded(marked):
    marked.submit("student-002", marked.solved(logit=""))
    assert marked.results()["student-002"]["status"] == "ungraded"


def test_an_unreadable_resubmission_loses_the_old_score_but_not_the_marks(marked):
    marked.submit("student-001", b'{"cells": [')
    marked.grade()
    assert marked.results()["student-001"]["score"] is None
    with marked.course.gradebook() as gradebook:
        kept = gradebook.find_submission_notebook("ps1", "ps1", "student-001")
        assert {(g.auto_score, g.manual_score) for g in kept.grades} == {(None, None), (None, 2)}
    marked.submit("student-001", marked.solved())
    marked.grade()
    assert written(marked, "student-001") == (2, False)
    with marked.course.gradebook() as gradebook:
        assert gradebook.find_comment("headline", "ps1", "ps1", "student-001").comment == "Nearly."


def test_a_test_can_be_added_fixed_and_removed_after_grading(marked):
    def score():
        assert len(marked.grade().results) == 2
        assert written(marked, "student-001") == (2, False)
        return marked.results()["student-001"]["score"] - 2

    added = graded_cell("assert logit(np.array(0.5)) == 1", "half", points=5)
    marked.edit_master(lambda master: master.cells.append(added))
    assert score() == PS1_AUTOMATIC
    assert marked.grade(force=True).suspect_tests == ["ps1/half"]
    marked.edit_master(lambda m: m.cells[-1].update(source="assert logit(np.array(0.5)) == 0"))
    assert score() == PS1_AUTOMATIC + 5
    marked.edit_master(lambda master: master.cells.pop())
    assert score() == PS1_AUTOMATIC


def test_points_can_be_changed_after_grading(marked):
    marked.edit_master(lambda m: find(m, "logit-test").metadata.nbgrader.update(points=10))
    marked.grade()
    assert marked.results()["student-001"]["score"] == PS1_AUTOMATIC + 7 + 2


def test_removing_a_marked_cell_is_refused_and_the_release_stays(marked):
    before = (marked.root / "release/ps1/ps1.ipynb").read_bytes()
    whole = (marked.root / "source/ps1/ps1.ipynb").read_bytes()
    marked.edit_master(lambda master: master.cells.remove(find(master, "headline")))
    with pytest.raises(UserError, match="has marks"):
        marked.grade()
    assert (marked.root / "release/ps1/ps1.ipynb").read_bytes() == before
    (marked.root / "source/ps1/ps1.ipynb").write_bytes(whole)
    assert written(marked, "student-001") == (2, False)


def test_a_fault_in_our_checker_is_not_the_students_zero(room, monkeypatch):
    judge = NumberCheck.judge

    def faulty(check, replies):
        if replies[0].outcomes[0].values[0] == 7:
            raise ZeroDivisionError
        return judge(check, replies)

    room.submit("student-001", room.solved(odds_ratio="odds_ratio = 7"))
    room.submit("student-002", room.solved())
    with monkeypatch.context() as patch:
        patch.setattr(NumberCheck, "judge", faulty)
        room.grade()
    first, second = room.results().values()
    assert (first["status"], first["score"]) == ("checker-fault", None)
    assert second["score"] == PS1_AUTOMATIC
    assert list(room.grade().results) == ["student-001"]


def test_the_late_penalty_follows_the_present_deadline_and_total(room):
    def change(record, **fields):
        with room.course.gradebook() as gradebook:
            for name, value in fields.items():
                setattr(record(gradebook), name, value)
            gradebook.db.commit()
        return room.results()["student-001"]["score"]

    def assignment(gradebook):
        return gradebook.find_assignment("ps1")

    def submission(gradebook):
        return gradebook.find_submission("ps1", "student-001")

    room.configure("c.PerDayPenalty.share = 0.1")
    room.submit("student-001", room.solved())
    room.submit("student-001", b"2030-01-12 13:00:00 UTC", "timestamp.txt")
    room.grade()
    assert change(assignment, duedate=datetime(2030, 1, 10, 12)) == 21  # into a third day
    assert change(assignment, duedate=datetime(2030, 1, 11, 13)) == 27
    room.mark("student-001", 3)
    assert room.results()["student-001"]["score"] == 29.7
    room.grade()
    with room.course.gradebook() as gradebook:
        assert submission(gradebook).score - submission(gradebook).late_submission_penalty == 29.7
    assert change(submission, extension=timedelta(days=1)) == 33
    assert change(assignment, duedate=datetime(2029, 1, 1)) == 0


def test_a_killed_run_leaves_a_sound_gradebook_and_the_next_goes_on(room):
    notebook = room.solved()
    notebook["cells"].append(new_cell("__import__('time').sleep(0.2)"))
    for number in range(20):
        room.submit(f"student-{number:03}", notebook)
    grader = subprocess.Popen([PROGRAMS / "mlcourse", "grade", "ps1"], cwd=room.root)
    while len(list(room.root.glob("autograded/*/ps1/ps1.ipynb"))) < 5:
        assert grader.poll() is None
        time.sleep(0.005)
    children = psutil.Process(grader.pid).children(recursive=True)
    os.kill(grader.pid, signal.SIGKILL)
    grader.wait()
    _, alive = psutil.wait_procs(children, timeout=5)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []

    scores = [result["score"] for result in room.results().values()]
    assert set(scores) == {PS1_AUTOMATIC, None}
    assert room.grade().unchanged == scores.count(PS1_AUTOMATIC)
    assert {result["score"] for result in room.results().values()} == {PS1_AUTOMATIC}


def test_a_locked_gradebook_gets_one_sentence(room):
    room.submit("student-001", room.solved())
    other = sqlite3.connect(room.root / "gradebook.db")
    other.execute("BEGIN EXCLUSIVE")
    error = room.run("mlcourse", "grade", "ps1", fails=True).stderr
    other.close()
    assert "locked by another program" in error
    assert "Traceback" not in error


def test_two_runs_cannot_write_at_once(room):
    with room.course.exclusively():
        assert "Another mlcourse" in room.run("mlcourse", "grade", "ps1", fails=True).stderr
