import pytest

from autograde.course.cells import GradedCell
from autograde.errors import UserError
from autograde.gradebook.status import Status
from autograde.gradebook.students import Student
from autograde.grading.standing import CellScore
from autograde.lms import canvas
from autograde.lms.enrolment import Enrolment, Listing
from autograde.lms.grades import Grades
from autograde.lms.standings import ClassStanding
from autograde.lms.totals import Rule, add_totals, count_missing_as_zero, read_weights
from coursekit.checks.verdict import Verdict

MAXIMA = {"ps1": 10.0, "ps2": 20.0, "ps3": 50.0}
UNMARKED = "unmarked"


def grades_of(*results, in_the_lms=""):
    """One student's. Each result is a score, a status, or a score that is not final."""

    def standing(result):
        if isinstance(result, Status):
            return ClassStanding(Student("s1"), result, "A cause.")
        cell, waits = GradedCell("ps", "only", 0, True, ()), result == UNMARKED
        score = CellScore(cell, 0 if waits else result, waits, Verdict(1), "")
        return ClassStanding(Student("s1"), Status.GRADED, exercises={"only": score})

    own = {name: {"s1": standing(result)} for name, result in zip(MAXIMA, results, strict=True)}
    return Grades(own, dict(MAXIMA), Enrolment({"s1": Listing(cells={"PS2 (7)": in_the_lms})}))


@pytest.mark.parametrize(
    ("rule", "percent", "dropped"),
    [
        (Rule(), 68.75, []),  # 55 of 80
        (Rule({"ps1": 1, "ps2": 1, "ps3": 2}), 71.25, []),  # (100 + 25 + 160) / 4
        (Rule({"ps1": 1, "ps2": 1, "ps3": 0}), 62.5, []),
        (Rule(drop_lowest=1), 83.33, ["ps2"]),  # 50 of 60
        (Rule({"ps1": 3, "ps2": 1, "ps3": 1}, 1), 95, ["ps2"]),
        (Rule(drop_lowest=2), 100, ["ps2", "ps3"]),
    ],
)
def test_weights_and_dropping(rule, percent, dropped):
    total = add_totals(grades_of(10, 5, 40), rule)["s1"]
    assert (total.percent, total.dropped) == (percent, dropped)


@pytest.mark.parametrize("result", [UNMARKED, *sorted(set(Status) - {Status.GRADED})])
def test_only_missing_work_can_become_a_zero_and_only_when_asked(result):
    grades = grades_of(10, result, 40)
    assert add_totals(grades, Rule(drop_lowest=1))["s1"].percent is None
    assert any(line.startswith("No total, with ps2") for line in grades.warnings)

    count_missing_as_zero(grades := grades_of(10, result, 40))
    assert add_totals(grades, Rule())["s1"].percent == (62.5 if result == "missing" else None)


@pytest.mark.parametrize(("theirs", "total"), [("EX", 83.33), ("15", "")])
def test_a_zero_never_replaces_what_the_lms_has(theirs, total):
    count_missing_as_zero(grades := grades_of(10, Status.MISSING, 40, in_the_lms=theirs))
    add_totals(grades, Rule())
    assert [row[5:] for row in canvas.write(grades)] == [
        ("ps1", "PS2 (7)", "ps3", "Term total"),
        (10, 20, 50, 100),
        (10, theirs, 40, total),
    ]


def test_an_excuse_stays_in_its_cell_as_it_does_in_the_total():
    add_totals(grades := grades_of(10, 5, 40, in_the_lms="EX"), Rule())
    assert list(canvas.write(grades))[-1][5:] == (10, "EX", 40, 83.33)
    assert any("excuse is kept" in line and "s1 (5)" in line for line in grades.warnings)


@pytest.mark.parametrize(
    ("typed", "drop", "remedy"),
    [
        (["ps1=1", "ps2=1"], 0, "--weight ps3=N"),
        (["ps1=1", "ps1=2"], 0, "give each one once"),
        *(([text], 0, "is no weight") for text in ("ps1", "ps1=nan", "ps1=-1", "=1", "ps1=1,5")),
        (["ps1=50%", "ps2=50%", "ps3=0"], 2, "drop fewer"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(typed, drop, remedy):
    with pytest.raises(UserError, match=remedy):
        add_totals(grades_of(10, 5, 40), Rule(read_weights(typed), drop))
