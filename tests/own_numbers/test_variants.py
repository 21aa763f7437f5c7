"""Each student's numbers are sound, and stay theirs."""

import json
import math
import re
import shutil
from collections import Counter

import nbformat
import numpy as np
import pytest
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from autograde.course.create import init_course
from autograde.course.declarations import declarations
from autograde.course.edition import current_edition, edition
from autograde.course.release import release, release_if_stale
from autograde.course.secret import ensure_secret
from autograde.course.verify import verify
from autograde.declare import NumberExercise
from autograde.errors import UserError
from autograde.grading.assignment import graded_check
from coursekit.checks import frozen
from coursekit.checks.login import as_login, variant_of
from coursekit.checks.notebook import run
from coursekit.data import load_digits, load_penguins
from tests.classroom import DECLARED, blocks, graded_cell

NUMBERS = [name for name, one in DECLARED.exercises.items() if isinstance(one, NumberExercise)]


@pytest.fixture(scope="module")
def released(new_classroom):
    folders = (new_classroom().root / "release").iterdir()
    return {name: check for f in folders for name, (check, _) in frozen.load(f).items()}


def numbers(text):
    return [float(x) for x in re.findall(r"(?<![_\d])-?\d+(?:\.\d+)?", text)]


def _boosted(text):
    *p, k = numbers(text)
    return np.array([p[0], p[1], k * p[2]]) / (p[0] + p[1] + k * p[2])


def _triple_point(text):
    scores = [re.sub(r"(\d)x", r"\1*x", s) for s in re.findall(r"= (.*?)\$", text)]
    origin, along_1, along_2 = (
        np.array([eval(s, {"x_1": a, "x_2": b}) for s in scores])
        for a, b in [(0, 0), (1, 0), (0, 1)]
    )
    return np.linalg.solve(np.c_[along_1 - origin, along_2 - origin, -np.ones(3)], -origin)[:2]


def _four_birds(text):
    sexes = re.findall(r"\| (male|female)", text)
    pairs = zip(numbers(text), sexes, strict=True)
    return math.log(math.prod(p if sex == "male" else 1 - p for p, sex in pairs))


def _baseline_loss(text):
    counts = numbers(text)
    return sum(n * math.log(sum(counts) / n) for n in counts) / sum(counts)


def _mass_coefficient(text, birds=load_penguins()):  # noqa: B008
    rows = np.flatnonzero(birds.species == "Adelie")[slice(*map(int, numbers(text)))]
    X = np.c_[birds.body_mass_kg, getattr(birds, re.search(r"\w+_mm", text)[0])][rows]
    return LogisticRegression(C=np.inf, tol=1e-10).fit(X, birds.sex[rows] == "male").coef_[0, 0]


def _digits_result():
    X, y = load_digits()
    X, y = X[np.isin(y, [3, 5, 8, 9])], y[np.isin(y, [3, 5, 8, 9])]
    model = LogisticRegression(C=100, solver="newton-cholesky", tol=1e-8).fit(X[:300], y[:300])

    def solve(text):
        X_own, y_own = (a[500:][slice(*map(int, numbers(text)[-2:]))] for a in (X, y))
        return model.score(X_own, y_own), log_loss(y_own, model.predict_proba(X_own))

    return solve


def _digits_losses():
    """With every row in each batch, which no shuffle can affect, and as far in all."""
    X, y = load_digits()
    A, labels = np.c_[np.ones(len(X)), X], y[:100].copy()
    labels[::3] = y[1000:1034]
    tables = []
    for l2 in (0.001, 0.02, 0.3):
        beta = np.zeros((65, 10))
        for rate in np.linspace(0.25, 0, 400).repeat(2):
            errors = softmax(A[:100] @ beta, axis=1) - np.eye(10)[labels]
            beta = beta - rate * (A[:100].T @ errors / 100 + l2 * np.r_[0 * beta[:1], beta[1:]])
        tables.append(-log_softmax(A @ beta, axis=1)[np.arange(len(y)), y])

    def solve(text):
        a, b, c, d = map(int, numbers(text))
        return min((losses[a:b].mean(), losses[c:d].mean()) for losses in tables)

    return solve


def _blank_weight(text):
    weight, n, size, epochs, rate, l2 = numbers(text)
    for _ in [*range(0, int(n), int(size))] * int(epochs):
        weight -= rate * l2 * weight
    return weight


def _curve_bugs(text):
    """By the signs that the hints name, each of which exactly one bug may show."""

    def bug(losses):
        starts_well, changes = losses[0] == 2.3, np.diff(losses)
        signs = [
            losses[0] > 3,
            starts_well and (changes > 0).all(),
            starts_well and max(losses) > 10 and losses[-1] < 2.3,
            starts_well and (changes <= 0).all() and 2.2 < losses[-1] < 2.25,
            starts_well and (changes > 0).any() and np.ptp(losses) < 0.15,
            starts_well and losses[1] < 2.1 and 1.5 < losses[-1] < 2 and np.ptp(losses[4:]) < 0.1,
        ]
        (found,) = np.flatnonzero(signs)
        return found + 1

    return [bug(numbers(line)) for line in re.findall(r'"[A-D]": (.*)', text)]


def solver(name):
    """Works from the text that the student reads, and from nothing in the declaration."""
    if name == "digits_result":
        return _digits_result()
    if name == "digits_losses":
        return _digits_losses()
    return {
        "blank_weight": _blank_weight,
        "curve_bugs": _curve_bugs,
        "odds_ratio": lambda t: math.exp(numbers(t)[1] * numbers(t)[2] / 1000),
        "mass_at_90": lambda t: (math.log(9) - numbers(t)[0]) / numbers(t)[1],
        "boosted": _boosted,
        "triple_point": _triple_point,
        "four_birds": _four_birds,
        "baseline_loss": _baseline_loss,
        "mass_coefficient": _mass_coefficient,
        "inspect_above": lambda t: (c := numbers(t))[1] / (c[1] + c[2] - c[3]),
    }[name]


@pytest.mark.parametrize("name", NUMBERS)
def test_what_a_student_works_out_from_their_givens_passes_and_seldom_for_another(released, name):
    variants, solve = released[name].variants, solver(name)
    assert len(variants) == 65
    for number, variant in enumerate(variants):
        answer = np.round(solve(variant.givens), DECLARED.exercises[name].places)
        assert run(variant.check, {name: answer}).passed, variant.givens
        fits = [n for n, other in enumerate(variants) if other.check.answer.matches(answer)]
        assert len(fits) <= (3 if number else 1)


def _softplus_routes(start):
    u = re.search(r"e\^\((.*?)\)", start)[1]
    k = u.partition("z")[0] or 1
    yield f"diff(1 + e^({u}), z) / (1 + e^({u}))", f"{k} sigma({u})"
    if u != "z":  # where the inner slope is 1, this would be the result with padding
        yield f"sigma({u}) diff({u}, z)", f"{k} sigma({u})"
    yield f"{k} / (1 + e^-({u}))", f"{k} - {k} sigma(-({u}))"


def _tanh_routes(start):
    a, u = re.fullmatch(r"(\d*) ?tanh\((.*)\)", start).groups()
    yield f"{a} (e^({u}) - e^(-{u})) / (e^({u}) + e^(-{u}))", f"{a} (2 sigma(2 * {u}) - 1)"
    yield f"{a} (1 - 2 / (e^(2 * {u}) + 1))", f"{a} (1 - 2 sigma(-2 * {u}))"


def _opposite_routes(start):
    u = re.search(r"e\^\((.*?)\)", start)[1]
    yield f"e^(2 * {u}) / (1 + e^(2 * {u}))", f"sigma(2 * {u})"
    yield f"1 / (e^(-{u}) / e^({u}) + 1)", f"1 - sigma(-2 * {u})"


def _backprop_routes(start):
    y, rest = re.findall(r"([\d.]+) log", start)
    yield f"({rest} / (1 - p) - {y} / p) p (1 - p) b (1 - h^2) x", f"-b x ({y} - p) (1 - h^2)"


@pytest.mark.parametrize(
    "routes", [_softplus_routes, _tanh_routes, _backprop_routes, _opposite_routes]
)
def test_a_derivation_from_ones_own_start_passes_and_anothers_does_not(released, routes):
    name = routes.__name__[1:].replace("routes", "steps")
    variants = list(released[name].variants)

    def share(variant, *lines):
        return run(variant.check, {name: " # why\n= ".join(lines) + " # why"}).share

    for variant, other in zip(variants, [*variants[1:], variants[0]], strict=True):
        start = re.search("`(.*)`", variant.givens)[1]
        for middle, last in routes(start):
            assert share(variant, start, middle, last) == 1, (start, middle)
        assert share(variant, start, last) == 0
        # Another's lines may equal a known slip, as when their constant is half of one's own.
        theirs = run(other.check, {name: f"{start}\n= {middle} # why\n= {last} # why"})
        is_slip = theirs.mistake in {mistake.id for mistake in DECLARED.exercises[name].mistakes}
        assert theirs.share <= 0.25 * is_slip


def test_a_released_assignment_is_under_a_megabyte_and_asks_for_a_login(room):
    for folder in (room.root / "release").iterdir():
        assert sum(path.stat().st_size for path in folder.iterdir()) < 1_000_000
        cells = nbformat.read(folder / f"{folder.name}.ipynb", 4).cells
        first = next(cell for cell in cells if cell.metadata.nbgrader.solution)
        assert (first.metadata.nbgrader.grade_id, first.source) == (
            "student",
            'student = "your login"',
        )


@pytest.mark.parametrize(
    ("typed", "login"),
    [
        (" AB\t12 \n", "ab12"),
        ("\uff21\uff22\uff11\uff12", "ab12"),
        ("\ufeffab\u00a012\u200b", "ab12"),
        ("JOSE\u0301", "jos\u00e9"),
        ("STRASSE", as_login("stra\u00dfe")),
        (1234, "1234"),
        (np.int64(1234), "1234"),
        *((nothing, "") for nothing in ("", " ", "Your Login", None, True, 1.5, ["a"], ...)),
    ],
)
def test_a_login_is_tidied(typed, login):
    assert as_login(typed) == login


def test_logins_reach_every_variant_but_the_masters_and_always_the_same():
    counts = Counter(variant_of(f"s{n}", "odds_ratio", 64) for n in range(6400))
    assert set(counts) == set(range(1, 65))
    assert max(counts.values()) < 150
    assert variant_of("(master)", "odds_ratio", 64) == 0
    assert variant_of("ab12", "odds_ratio", 64) == 20  # 1 + sha256("odds_ratio\nab12") % 64


def givens(room, name="odds_ratio", assignment="ps1"):
    check, _ = frozen.load(room.root / "release" / assignment)[name]
    return [variant.givens for variant in check.variants]


def edit(room, old, new, module="odds"):
    path = room.root / f"exercises/{module}.py"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_givens_outlive_a_new_secret_draw_and_tolerance_but_not_the_term(room, tmp_path):
    before = givens(room)
    (room.root / "secret.json").unlink()
    ensure_secret(room.root)
    edit(room, "rng.integers(105, 200)", "rng.integers(50, 300)")
    edit(room, "places=3", "places=2")
    assert release_if_stale(room.course, "ps1")
    assert givens(room) == before
    init_course(tmp_path / "next", room.root)
    assert not (tmp_path / "next/variants").exists()


def test_lost_variants_are_drawn_again_only_by_release_and_that_is_a_new_edition(room):
    before, first = givens(room), edition(room.course, "ps1")
    (room.root / "secret.json").unlink()
    ensure_secret(room.root)
    shutil.rmtree(room.root / "variants")
    assert current_edition(room.course, "ps1") is None
    with pytest.raises(UserError, match=r"variants/odds_ratio.json is missing.*restore it"):
        release_if_stale(room.course, "ps1")
    release(room.course, "ps1")
    assert givens(room)[1:] != before[1:]
    assert current_edition(room.course, "ps1") not in (None, first)


def test_checks_that_were_frozen_ahead_are_not_used_once_the_declaration_changes(room):
    def passes(answer):
        namespace = {"student": "(master)", "odds_ratio": answer}
        return run(graded_check(room.course, "odds_ratio"), namespace).passed

    assert not passes(1.36)
    edit(room, "places=3", "places=2")
    assert passes(1.36)


def test_renaming_a_given_after_release_is_refused(room):
    edit(room, "grams", "gap")
    with pytest.raises(UserError, match="was released with the givens intercept, slope, grams"):
        release(room.course, "ps1")


@pytest.mark.parametrize("contents", ["", "[]", '{"format": 2}', '{"format": 1, "variants": []}'])
def test_damaged_variants_are_explained(room, contents):
    (room.root / "variants/odds_ratio.json").write_text(contents)
    with pytest.raises(UserError, match="damaged or from a newer"):
        release(room.course, "ps1")


def add_the_guides_exercise(room, *changes, login=True):
    declaration, model, student = blocks("own-numbers.md", "python")
    for old, new in changes:
        assert old in declaration
        declaration = declaration.replace(old, new)
    (room.root / "exercises/own.py").write_text(declaration)
    test = blocks("writing-exercises.md", "python")[-1].replace("softplus", "log_odds")
    cells = [
        graded_cell("import numpy as np\nfrom coursekit import check", "setup"),
        *[graded_cell(student, "student", solution=True)] * login,
        graded_cell(*blocks("own-numbers.md", "markdown"), "log_odds-statement", kind="markdown"),
        graded_cell(model, "log_odds", solution=True),
        graded_cell(test, "log_odds-test", points=2),
    ]
    (room.root / "source/hw").mkdir(exist_ok=True)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
    nbformat.write(notebook, room.root / "source/hw/hw.ipynb")


def faults(room):
    return "\n".join(fault.cause for fault in verify(room.course, room.launcher, "hw"))


def test_the_guides_exercise_verifies_and_nothing_is_written(room):
    add_the_guides_exercise(room)
    assert faults(room) == ""
    assert declarations(room.root).varied("log_odds")
    assert not (room.root / "variants/log_odds.json").exists()


def test_verify_wants_the_login_cell(room):
    add_the_guides_exercise(room, login=False)
    assert "first answer cell must have the id student" in faults(room)


def test_a_narrow_draw_is_refused(room):
    add_the_guides_exercise(room, ("(20, 60)", "(20, 23)"))
    assert re.search(r"own\.py, line \d+.*must give 64 variants.*only 4\d", faults(room))


def test_verify_tries_the_variants_that_students_have(room):
    add_the_guides_exercise(room)
    release(room.course, "hw")
    path = room.root / "variants/log_odds.json"
    stored = json.loads(path.read_text())
    stored["variants"][4] = {"wins": 77, "losses": 7.123456}
    path.write_text(json.dumps(stored))
    late = 'mistakes=[Mistake("late", lambda g: np.log(77 / g.losses), "A hint."),'
    add_the_guides_exercise(
        room, ("mistakes=[", late), ("places=3", "places=1"), ("${g.wins}$", "some")
    )
    found = faults(room)
    for part in (
        "in variant 5, the mistake 'late' earns full marks",
        "in variant 5, the given 'losses' has over 4 digits",
        "over one in twenty",
        "read the same but have different answers",
    ):
        assert part in found
