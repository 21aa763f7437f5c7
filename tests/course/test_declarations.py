import pytest

from autograde.course.declarations import declarations
from autograde.course.release import release
from autograde.errors import UserError
from autograde.simulate.notebooks import find, new_cell
from coursekit import check
from tests.classroom import lost
from tests.small_course import MODULE, SQUARES, small_course


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lesson=1,", "lesson=1", "cubes.py, line 8: it stops with SyntaxError"),
        ("import numpy as np", "import numpie", "line 1: it stops with ModuleNotFoundError"),
        ("tolerance=(1e-12", "tolerence=(1e-12", "line 6: it stops with TypeError.*tolerence"),
        ("lambda z: z**3,", "lambda z: z**cubed,", "line 10: the exercise 'cube' fails with Name"),
        ("1, arrays(3, 4)", "1, lambda rng: []", "line 7: the exercise 'cube' fails"),
        ("import numpy as np", "raise SystemExit", "line 1: it stops with SystemExit"),
        ('lends=("cube",)', 'lends=("cub",)', "line 17: .*lends 'cub', which is no function"),
        ("tolerance=(1e-12, 0)", "tolerance=1e-6", "line 7: .*a tolerance is a pair"),
        ("1, arrays(3, 4)", "1, lambda rng: [rng.random(3)]", "'rows' must give a list of tuples"),
        ('lends=("cube",)', 'lends=("cube")', "needs its comma"),
        ('id="two_cubes"', 'id="cube"', "line 7 and exercises/cubes.py both declare 'cube'"),
    ],
)
def test_an_error_is_one_sentence_with_its_file_and_line(tmp_path, old, new, message):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises/cubes.py").write_text(MODULE.replace(old, new, 1))
    with pytest.raises(UserError, match=message) as error:
        declared = declarations(tmp_path)
        declared.freeze("cube"), declared.freeze("two_cubes")
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("name", ["week 3.py", "week-3.v2.py", "numpy.py", "émile.py"])
def test_a_module_is_found_however_it_is_named_and_saved(tmp_path, name, capsys):
    (folder := tmp_path / "exercises").mkdir()
    (folder / "shared.py").write_text("POWER = 3")
    text = f"from .shared import POWER\nprint('σ')\n{MODULE.replace('z**3,', 'z**POWER,')}"
    (folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    (folder / "unrelated.py").write_text("")
    declared = declarations(tmp_path)
    assert declared.call("cube", (2,)) == 8
    assert declared.files_behind(["cube"]) == {folder / name, folder / "shared.py"}
    assert capsys.readouterr().out == ""
    assert not list(tmp_path.rglob("__pycache__"))


@pytest.mark.parametrize("between", ["\n", "; ", "\nif True:\n    "])
def test_two_checks_in_one_cell_are_an_error(small, between):
    def add(master):
        find(master, "cube-test").source += f'{between}check("two_cubes")'

    small.edit_master(add)
    assert "checks both 'cube' and 'two_cubes'" in small.mlcourse("release", fails=True)


def test_nbgrader_does_not_give_zeros_for_a_broken_declaration(small):
    small.submit("student-001", small.solved())
    small.edit("exercises/cubes.py", "lesson=1,", "lesson=1")
    outcome = small.autograde("student-001")
    assert not outcome["success"]
    assert "cubes.py, line 8" in outcome["log"]
    assert small.cell_scores() == {}


@pytest.fixture
def lending(tmp_path, launcher):
    room = small_course(tmp_path / "course", launcher, ("cube", "two_cubes"))
    release(room.course, "ps1")
    return room


def test_any_exercise_can_be_lent_by_both_graders(lending):
    one_by_one = "def two_cubes(z):\n    return [cube(x) + cube(z=x + 1) for x in z]"
    lending.submit("student-001", lending.solved(cube=SQUARES))
    lending.submit("student-002", lending.solved(cube="def cube(z)", two_cubes=one_by_one))
    assert lending.autograde("student-001")["success"]
    assert lending.cell_scores()["student-001", "two_cubes-test"][0] == 2
    lending.grade()
    assert [list(lost(result)) for result in lending.results().values()] == [["cube"], ["cube"]]


def test_a_loan_cannot_be_kept_or_made_to_hang_the_grader(lending):
    lending.configure("c.Limits.cell_seconds = 2")
    endless = "lambda z: z**3 if np.size(z) < 9 else __import__('time').sleep(999),"
    lending.edit("exercises/cubes.py", "lambda z: z**3,", endless)
    hangs = "def two_cubes(z):\n    return cube(np.ones(9))"
    keeps = lending.solved(
        cube=SQUARES, two_cubes="def two_cubes(z):\n    globals()['kept'] = cube"
    )
    keeps["cells"].append(new_cell("kept(2.0)"))
    lending.submit("student-001", lending.solved(two_cubes=hangs))
    lending.submit("student-002", keeps)
    lending.submit("student-003", lending.solved(cube=SQUARES))
    lending.grade(jobs=1)
    results = lending.results()
    assert list(lost(results["student-001"])) == ["two_cubes"]
    assert "not lent here" in str(lending.graded_notebook("student-002").cells)
    assert list(lost(results["student-003"])) == ["cube"]


def test_the_notebook_says_when_only_the_grader_can_lend(lending, monkeypatch, capsys):
    monkeypatch.chdir(lending.root / "release/ps1")
    answers = f"{SQUARES}\ndef two_cubes(z):\n    return cube(z) + cube(z + 1)"
    exec(f"{answers}\ncheck('two_cubes')", {"check": check, "__name__": "__main__"})
    assert "If this calls your cube, mend that first" in capsys.readouterr().out
