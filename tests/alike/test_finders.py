import pytest

from autograde.alike.find import compare
from autograde.alike.work import Work
from autograde.gradebook.own_numbers import OwnNumbers
from autograde.simulate.headlines import INDEPENDENT, REWORDED

SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
MODEL_TEXT = (
    "The factor multiplies the odds of being male and not the probability, which at 4 kg is 0.45."
)
MASTER = Work({"f": f"### BEGIN SOLUTION\n{SIGMOID}", "n": "n = 1.363"}, {"why": MODEL_TEXT})
GIVEN = "Do not forget to calculate the sigmoid of each score. Subtract the maximum of each row."


def found(*works, others=0):
    everyone = [*works, *[Work({"f": SIGMOID})] * others]
    alike = compare({f"s{number}": work for number, work in enumerate(everyone)}, MASTER, GIVEN)
    return {" ".join(ids): " ".join(x.evidence for x in why) for ids, why in alike.items()}


def commented(comment):
    return Work({"f": f"{SIGMOID}  # {comment}"})


@pytest.mark.parametrize("others", [0, 300])
@pytest.mark.parametrize("comment", ["calcualte the sigmoid", "dont forgt teh minus"])
def test_a_misspelt_comment_in_common_is_shown(comment, others):
    alike = found(commented(comment), commented(comment.upper()), others=others)
    assert alike == {"s0 s1": f"They have a rare comment in common: “{comment}”."}


@pytest.mark.parametrize(
    "comment",
    ["numerically stable", "calculates the sigmoids", "subtract the max of each row first", GIVEN],
)
def test_an_ordinary_comment_in_common_is_not(comment):
    assert found(commented(comment), commented(comment), others=30) == {}


def test_what_many_have_is_not_rare():
    assert found(*[commented("calcualte the sigmoid")] * 12, others=30) == {}


def test_renaming_does_not_hide_unusual_code_and_usual_code_is_not_shown():
    def work(name, twist):
        return Work({f"f{n}": f"def f({name}):\n    return {name} * {n}{twist}" for n in range(8)})

    usual = [work("z", "")] * 40
    assert list(found(work("z", " + 0"), work("score", "+0  # mine"), *usual)) == ["s0 s1"]
    assert found(work("z", " + 0"), work("z", " - 0"), *usual) == {}


@pytest.mark.parametrize("size", [20, 280])
def test_reworded_answers_are_found_among_independent_ones(size):
    texts = [*INDEPENDENT[:size], *REWORDED]
    pairs = {frozenset(ids.split()) for ids in found(*(Work(prose={"why": t}) for t in texts))}
    planted = {frozenset([f"s{n}", f"s{size + n}"]) for n in range(len(REWORDED))}
    assert pairs <= planted
    # Where half of a class has copied, less stands out.
    assert len(pairs) >= (18 if size == 280 else 5)


def test_the_models_own_text_is_shown_for_each_student_alone():
    works = [
        Work(prose={"why": MODEL_TEXT}),
        Work(prose={"why": f"I say: {MODEL_TEXT}"}),
        Work(MASTER.code),
    ]
    alike = found(*works)
    assert sorted(alike) == ["s0", "s1", "s2"]
    assert "model answer's own text" in alike["s1"]
    assert "BEGIN SOLUTION" in alike["s2"]


def numbers(login, variant, right_for=(), names="nm", text="1.5"):
    own = {n: OwnNumbers(n, login, variant, 64, str(variant), 1.5, list(right_for)) for n in names}
    return Work({name: f"{name} = {text}" for name in names}, own_numbers=own)


def test_a_shared_login_and_anothers_numbers():
    assert found(numbers("a", 1), numbers("a", 1)) == {"s0 s1": "They gave the same login, “a”."}
    assert found(numbers("", None), numbers("", None)) == {}
    assert (
        "s1's answers fit s0's numbers"
        in found(numbers("a", 1), numbers("b", 2, [1], text="3 / 2"))["s0 s1"]
    )
    assert "master's numbers" in found(numbers("b", 2, [0]))["s0"]


def test_one_value_that_is_right_for_another_may_be_chance_unless_its_text_is_the_same():
    assert found(numbers("a", 1, names="n"), numbers("b", 2, [1], "n", "3 / 2")) == {}
    assert list(found(numbers("a", 1, names="n"), numbers("b", 2, [1], "n"))) == ["s0 s1"]


def test_a_rare_wrong_value_counts_if_it_has_enough_digits():
    def wrong(value):
        return Work({"n": f"n = {value}"}, odd_values={"n": value})

    assert "rare wrong value for `n`: 1.7734" in found(wrong("1.7734"), wrong("1.7734"))["s0 s1"]
    assert found(wrong("0.5"), wrong("0.5")) == {}
