"""Honest routes earn everything, and the start with the result earns nothing however padded."""

import dataclasses
import random

import pytest
import sympy as sp

from autograde.declare import DerivationExercise, Form, Mistake
from autograde.grading.doubts import unseen_stages
from autograde.simulate.answers import mistaken_answer
from coursekit import frac, named, sigma
from coursekit.checks.notebook import run
from tests.classroom import DECLARED
from tests.exercises.conftest import frozen, masters
from tests.exercises.routes import CLOSE_ROUTES, RESPELLINGS, ROUTES

DERIVATIONS = [
    e.variant() for e in DECLARED.exercises.values() if isinstance(e, DerivationExercise)
]
each = pytest.mark.parametrize("exercise", DERIVATIONS, ids=lambda exercise: exercise.id)

PADDINGS = [
    *("{x} + 0", "1 * {x}", "-(-{x})", "{x}^1", "{y} + {x} - {y}", "{x} * {y} / {y}"),
    *("({x} {y})/{y}", "({x} + {x})/2", "2 {x} - {x}", "log(exp({x}))", "{x} + 0 * {y}"),
    *("exp(log({x} + 99)) - 99", "{x} e^{y} e^-{y}", "{x} (sigma({y}) + sigma(-{y}))"),
    *("{x}/2 + {y} + {x}/2 - {y}", "{x} + log(1)", "{x} + sigma({y}) - 1/(1 + e^-{y})"),
]


def judged(exercise, steps, secret="one"):
    stub = masters()[exercise.id][0].split('"""')[1].partition("###")[0]
    stub += exercise.start * bool(DECLARED.varied(exercise.id))
    text = stub + "".join(f"\n= {step}  # a reason" for step in steps)
    return run(frozen(exercise.id, secret), {exercise.id: text})


def routes(exercise):
    return [route.split("=") for route in ROUTES[exercise.id]]


@each
def test_every_honest_route_earns_everything(exercise):
    assert len(routes(exercise)) >= 4
    for route in routes(exercise):
        for secret in (None, "one"):
            assert (verdict := judged(exercise, route, secret)).passed, (route, verdict)


@each
def test_work_counts_even_if_it_is_only_algebra(exercise):
    for secret in (None, "one"):
        routes = CLOSE_ROUTES[exercise.id]
        assert [r for r in routes if not judged(exercise, r.split("="), secret).passed] == []


@pytest.mark.parametrize(
    ("line", "share"),
    [
        ("sigma(1.35z/T - (-1.35z/T))", 1),
        ("sigma((1.35z - (-1.35z))/T)", 1),
        ("sigma((1.35z + 1.35z)/T)", 1),
        ("1 - e^(-1.35z/T)/(e^(-1.35z/T) + e^(1.35z/T))", 1),
        ("sigma(2 * 1.35z/T)", 0),
    ],
)
def test_work_counts_with_a_students_own_numbers(line, share):
    exercise = DECLARED.exercises["opposite_steps"].variant({"c": 1.35})
    text = f"{exercise.start}\n= {line} # why\n= {exercise.result} # why"
    assert run(exercise.freeze("one"), {exercise.id: text}).share == share


def test_true_working_that_misses_a_stage_is_explained_and_flagged():
    exercise = DECLARED.exercises["cutoff_steps"]
    steps = ["log(t) - log(1 - t)", "log(a) - log(b)", "log(a/b)"]
    verdict = judged(exercise, steps)
    assert verdict.problem.splitlines()[1:] == [
        "Line 2 is not, as it has no `a` or `b`.",
        "Line 3 is too close to the result to count as a step.",
        "Line 4 is the result itself.",
    ]
    (note,) = unseen_stages({exercise.id: verdict})
    assert note.doubtful
    for others in (
        steps[2:],
        [exercise.start, *steps[2:] * 2],
        ["a", *steps],
        ["log(t b/(b - t b))"],
    ):
        assert not list(unseen_stages({exercise.id: judged(exercise, others)}))


@pytest.mark.parametrize(
    ("name", "route"),
    [
        ("curvature_steps", "p - p^2 - 2p^2 + 2p^3 = p - 3p^2 + 2p^3"),
        ("entropy_steps", "sigma(-z) log(e^z) - log(sigma(z)) = z sigma(-z) - log(sigma(z))"),
        ("evidence_steps", "sigma(log(e^a e^b)) = sigma(a + b)"),
        ("opposite_steps", "1/((e^(-z/T) + e^(z/T))/e^(z/T)) = sigma(2z/T)"),
        ("jacobian_steps", "-(-p_2 p_1/T) = p_1 p_2/T"),
    ],
)
def test_a_lone_step_that_looks_like_padding_is_put_to_a_person(name, route):
    verdict = judged(DECLARED.exercises[name].variant(), route.split("="))
    assert [note.doubtful for note in unseen_stages({name: verdict})] == [True]


@each
def test_the_result_is_no_stage_when_a_false_line_follows_it(exercise):
    assert judged(exercise, [exercise.result, "17"]).share == 0


@each
def test_progress_earns_credit(exercise):
    for route in routes(exercise):
        shares = [judged(exercise, route[:length]).share for length in range(len(route))]
        assert shares == sorted(shares)
        assert (shares[0], shares[-1]) == (0, 0.5), route


@each
def test_the_start_and_the_result_earn_nothing_however_they_are_padded(exercise):
    rng = random.Random(exercise.id)
    letters = [*exercise.ranges, *(name.split()[0] for name in exercise.names)]
    lines = [exercise.start, exercise.result, *RESPELLINGS[exercise.id]]
    middles = list(lines)
    for padding in PADDINGS:
        for line in (rng.choice(lines[:2]), rng.choice(lines)):
            for layer in [padding, *rng.sample(PADDINGS, rng.randrange(2))]:
                other = rng.choice(["({})", "(2 {})", "(1 + {}^2/9)"]).format(rng.choice(letters))
                line = layer.format(x=f"({line})", y=other)
            middles += [line] * (len(line) < 400)
    verdicts = {middle: judged(exercise, [middle, exercise.result]) for middle in middles}
    assert [middle for middle, verdict in verdicts.items() if verdict.share] == []
    # A line that is past a limit would prove nothing.
    assert sum(v.mistake.startswith("stage-") for v in verdicts.values()) > 0.8 * len(verdicts)


@each
def test_a_slip_costs_something_and_keeps_the_work_before_it(exercise):
    for route in routes(exercise)[1:2]:
        wrong = [f"({step}) + 1" for step in route]
        for n in range(len(route)):
            before = judged(exercise, route[:n]).share
            for attempt in (route[:n] + wrong[n:], [*route[:n], wrong[n], *route[n + 1 :]]):
                verdict = judged(exercise, attempt)
                assert before <= verdict.share < 1
                assert verdict.problem.startswith(f"Line {n + 2} is false")


@each
def test_the_statement_lists_the_stages_and_the_stub_is_not_attempted(exercise):
    master = next(p.read_text() for p in masters_holding(exercise.id)).replace("`", "")
    for stage in exercise.stages:
        assert stage.description.replace("σ", "sigma") in master
    stub = f"{exercise.start}\n# YOUR CODE HERE\nraise NotImplementedError()"
    assert not run(frozen(exercise.id, None), {exercise.id: stub}).attempted


def masters_holding(name):
    source = DECLARED.folder.parent / "source"
    return (path for path in source.glob("*/*.ipynb") if name in path.read_text())


def test_a_known_slip_that_is_carried_on_earns_half_of_its_stage():
    verdict = judged(DECLARED.exercises["softplus_steps"].variant(), ["1/(1 + e^z)", "sigma(-z)"])
    assert (verdict.share, verdict.mistake) == (0.25, "chain-rule-missing")


def test_an_unreadable_line_is_named_and_costs_what_a_false_one_does():
    steps = ["e^z/(1 + e^z)", "np.exp(z)", "sigma(z)"]
    verdict = judged(DECLARED.exercises["softplus_steps"].variant(), steps)
    assert (verdict.share, verdict.problem[:22]) == (0.75, "Line 3, at `np.exp(z)`")


def test_a_list_meets_stages_too_and_without_stages_only_its_last_line_counts():
    a, b = sp.symbols("a b", positive=True)
    t = named("t", a / (a + b))
    start, last = sp.log(t / (1 - t)), (sp.log(a / b), "cancel")
    staged = DECLARED.exercises["cutoff_steps"]
    plain = dataclasses.replace(staged, stages=())
    for middle, shares in [
        ([(sp.log(t / (b / (a + b))), "why")], [1, 1]),
        ([(sp.log(frac(a / (a + b), b / (a + b))), "why")], [1, 1]),
        ([], [0, 1]),
        ([(a, "false")], [0, 0.5]),
    ]:
        answer = {staged.id: [start, *middle, last]}
        assert [run(e.freeze("one"), answer).share for e in (staged, plain)] == shares


def test_several_stages_count_in_order_and_may_be_declared_with_sympy():
    z = sp.Symbol("z", real=True)
    exercise = DerivationExercise(
        id="steps",
        lesson=1,
        start=sp.Derivative(p := named("p", sigma(z)), z),
        ranges={z: (-3, 3)},
        names=[p],
        stages=[Form("set up", ("z", "exp", "diff"), {"exp": 1}), Form("done", ("z", "exp"))],
        form=Form("in p", ("p",)),
        result=p * (1 - p),
        mistakes=[Mistake("half", p, "A factor is lost.")],
    )
    first, second = "= diff(1/(1 + e^-z), z) # a", "= e^-z/(1 + e^-z)^2 # b"
    for lines, share in [([first, second], 1), ([first], 2 / 3), ([second, first], 2 / 3)]:
        text = "\n".join(["diff(p, z)", *lines, "= p - p^2 # c"])
        assert run(exercise.freeze(), {"steps": text}).share == share
    exec(mistaken_answer(exercise, exercise.mistakes[0]), namespace := {})
    assert run(exercise.freeze(), namespace).mistake == "half"
    with pytest.raises(ValueError, match="does not equal the start"):
        dataclasses.replace(exercise, result="p").freeze()
