"""What a student sees, in a released assignment's folder."""

from types import SimpleNamespace

import numpy as np
import pytest

from coursekit import check, summary
from coursekit.checks import notebook


@pytest.fixture
def shown(room, monkeypatch):
    monkeypatch.chdir(room.root / "release" / "ps1")
    shown = []
    monkeypatch.setattr(notebook, "display", lambda item, **_: shown.append(item))
    return shown


def in_notebook(code, **answers):
    return eval(code, {"check": check, "summary": summary, **answers})


def test_an_untouched_exercise_is_not_attempted_and_reads_as_no_points(shown):
    assert repr(in_notebook("check('logit')")) == "0.0"
    assert [item["text/plain"] for item in shown] == ["○ logit: not attempted"]


def test_a_pass_is_one_line(shown):
    assert repr(in_notebook("check('logit')", logit=lambda p: np.log(p / (1 - p)))) == "3.0"
    assert [item["text/plain"] for item in shown] == ["✓ logit: passed, 3 of 3 points"]


@pytest.mark.parametrize(("seconds", "is_warned"), [(1, False), (8, True)])
def test_a_pass_that_the_grader_may_not_wait_for_is_warned_of(
    seconds, is_warned, shown, monkeypatch, capsys
):
    clock = SimpleNamespace(process_time=iter([50, 50 + seconds]).__next__)
    monkeypatch.setattr(notebook, "time", clock)
    assert repr(in_notebook("check('logit')", logit=lambda p: np.log(p / (1 - p)))) == "3.0"
    assert (f"That took {seconds} seconds" in capsys.readouterr().out) == is_warned


def test_a_failure_has_the_input_both_values_a_hint_and_a_picture(shown):
    in_notebook("check('sigmoid')", sigmoid=lambda z: 1 / (1 + np.exp(z)))
    message, picture = shown
    for part in ("z =", "returned", "expected", "Hint:"):
        assert part in message["text/plain"]
    assert len(message["text/plain"].splitlines()) < 10
    curves = {line.get_label(): line.get_xydata() for line in picture.figure.axes[0].lines}
    target, yours = sorted(curves.values(), key=lambda curve: curve[0, 1])
    np.testing.assert_allclose(target[:, 1] + yours[:, 1], 1)


def test_the_summary_adds_up(shown, capsys):
    in_notebook("summary()", student="(master)", odds_ratio=1.363, mass_at_90=0)
    assert "2 of 30 points" in capsys.readouterr().out


@pytest.mark.parametrize("contents", [None, "{", '{"format": 2}'])
def test_a_missing_or_unusable_checks_file_is_explained(contents, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    if contents:
        (tmp_path / "ps1.checks.json").write_text(contents)
    assert repr(in_notebook("check('logit')")) == "0.0"
    assert "hand-out" in capsys.readouterr().out


@pytest.mark.parametrize("earlier", ["", "sigmoid = 0.5", "def sigmoid(z): return -z"])
@pytest.mark.parametrize("call", ["sigmoid(z)", "sigmoid(z=z)"])
def test_an_earlier_answer_that_is_wrong_or_missing_costs_nothing_later(earlier, call, shown):
    namespace = {"check": check}
    exec(f"{earlier}\ndef sigmoid_derivative(z): return {call} * (1 - {call})", namespace)
    before = dict(namespace)
    assert eval("check('sigmoid_derivative')", namespace).points == 3
    assert namespace == before
