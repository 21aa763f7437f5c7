import ast
import copy
import dataclasses

import numpy as np
import pytest

from autograde.declare import DerivationExercise, FunctionExercise, NumberExercise
from autograde.simulate.answers import mistaken_answer
from coursekit.checks import frozen
from coursekit.checks.notebook import run
from tests.classroom import DECLARED


def each(*kinds):
    chosen = [e for e in DECLARED.exercises.values() if not kinds or isinstance(e, kinds)]
    chosen = [e.variant() if DECLARED.varied(e.id) else e for e in chosen]  # the master's
    return pytest.mark.parametrize("exercise", chosen, ids=lambda exercise: exercise.id)


@each()
def test_model_answer_gets_full_marks_without_any_other_answer(bench):
    for verdict in bench.verdicts(bench.namespace(bench.model)):
        assert verdict.passed, verdict


@each()
def test_model_answer_passes_the_checks_file(bench, exercise, tmp_path):
    (tmp_path / f"ps{frozen.SUFFIX}").write_bytes(frozen.dump([(bench.frozen(), 1)]))
    check, _ = frozen.load(tmp_path)[exercise.id]
    assert run(check, bench.namespace(bench.model)).passed


@each()
def test_every_mistake_loses_points_and_gets_its_own_hint(bench, exercise):
    assert len({mistake.id for mistake in exercise.mistakes}) == len(exercise.mistakes) > 0
    assert len({mistake.hint for mistake in exercise.mistakes}) == len(exercise.mistakes)
    for mistake in exercise.mistakes:
        namespace = bench.namespace(mistaken_answer(exercise, mistake))
        for verdict in bench.verdicts(namespace):
            assert (verdict.mistake, verdict.hint) == (mistake.id, mistake.hint), verdict
            assert verdict.share < 1


@each(FunctionExercise)
def test_variants_of_a_mistake_get_its_hint(bench, exercise):
    for mistake in exercise.mistakes:
        for variant in mistake.also:
            for secret in (None, "one", "two"):
                # The variant lives in `autograde`, which an answer may not call.
                check = dataclasses.replace(bench.frozen(secret), forbidden=())
                verdict = run(check, {exercise.id: variant})
                assert verdict.mistake == mistake.id, verdict


@each(FunctionExercise)
def test_other_correct_answers_get_full_marks(bench, exercise):
    assert len(bench.correct) >= 3
    for answer in bench.correct:
        for verdict in bench.verdicts({exercise.id: answer}):
            assert verdict.passed, (answer, verdict)


@each(FunctionExercise)
def test_hard_coding_the_visible_cases_earns_nothing(bench, exercise):
    def key(inputs):
        return repr([x if callable(x) else np.asarray(x).tolist() for x in inputs])

    cases = bench.frozen().cases
    table = {key(c.inputs): c.expected if len(c.expected) > 1 else c.expected[0] for c in cases}
    visible, *graded = bench.verdicts({exercise.id: lambda *inputs: table.get(key(inputs), 0.0)})
    assert visible.passed
    assert [verdict.share for verdict in graded] == [0] * len(graded)


@each(FunctionExercise)
def test_a_constant_of_the_right_shape_earns_nothing(bench, exercise):
    for constant in (0, 0.5, 1):

        def answer(*inputs, constant=constant):
            right = exercise.reference(*inputs)
            if isinstance(right, tuple):
                return [np.full(np.shape(part), constant) for part in right]
            return np.full(np.shape(right), constant)

        check = dataclasses.replace(bench.frozen("one"), forbidden=())
        assert run(check, {exercise.id: answer}).share == 0


@each(DerivationExercise)
def test_copying_the_start_earns_nothing(bench, exercise):
    copied = f"{exercise.start}\n= {exercise.start}  # the same"
    assert {(v.share, v.mistake) for v in bench.verdicts({exercise.id: copied})} == {
        (0, "unfinished")
    }


@each(NumberExercise)
def test_an_answer_rounded_to_the_stated_places_passes(bench, exercise):
    rounded = np.round(exercise.reference(), exercise.places).tolist()
    assert all(verdict.passed for verdict in bench.verdicts({exercise.id: rounded}))


OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.MatMult: ast.Mult,
    ast.Pow: ast.Mult,
    ast.USub: ast.UAdd,
    ast.BitAnd: ast.BitOr,
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}
NAMES = {"sum": "mean", "mean": "sum", "max": "min", "argmax": "argmin", "argmin": "argmax"}


def changes(node):
    """Each (attribute, new value) that makes a mutant of this node."""
    if type(getattr(node, "op", None)) in OPERATORS:
        yield "op", OPERATORS[type(node.op)]()
    if isinstance(node, ast.Compare) and type(node.ops[0]) in OPERATORS:
        yield "ops", [OPERATORS[type(node.ops[0])](), *node.ops[1:]]
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield "value", (not node.value) if isinstance(node.value, bool) else node.value + 1
    if isinstance(node, ast.keyword) and node.arg == "axis":
        yield "value", ast.Constant(-1 if ast.unparse(node.value) == "0" else 0)
    if isinstance(node, ast.Attribute) and node.attr in NAMES:
        yield "attr", NAMES[node.attr]


def mutants(source):
    """Each mutant's source, under the first line that it changes."""
    tree = ast.parse(source)
    original = ast.unparse(tree).splitlines()
    for place, node in enumerate(ast.walk(tree)):
        for attribute, value in changes(node):
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[place], attribute, value)
            text = ast.unparse(mutant)
            changed = (
                new for old, new in zip(original, text.splitlines(), strict=True) if old != new
            )
            yield next(changed).strip(), text


@each(FunctionExercise)
def test_mutants_of_the_model_answer_lose_points(bench):
    all_mutants = list(mutants(bench.model))
    assert all_mutants
    survivors = {
        line
        for line, source in all_mutants
        if any(verdict.passed for verdict in bench.graded(bench.namespace(source)))
    }
    assert survivors == set(bench.equivalent)


@pytest.mark.parametrize("secret", [None, *map(str, range(12))])
def test_a_calibration_error_without_the_top_bin_earns_nothing(secret):
    def answer(p, y, bins):
        gap, place = (p.argmax(axis=1) == y) - p.max(axis=1), (p.max(axis=1) * bins).astype(int)
        return sum(abs(gap[place == k].sum()) for k in range(bins - 1)) / len(y)

    assert (
        run(DECLARED.freeze("calibration_error", secret), {"calibration_error": answer}).share == 0
    )
