import pytest
import sympy as sp

from coursekit import FalseLine, derive, frac, named, plus, sigma, times
from coursekit.notation import latex, unfold

z, p = sp.symbols("z p", real=True)


def test_true_lines_are_proved_and_typeset_with_their_reasons():
    steps = derive(
        1 - sigma(z),
        (frac(sp.exp(-z), 1 + sp.exp(-z)), "one denominator"),
        (sigma(-z), "divide by $e^{-z}$"),
    )
    assert steps.unproved == ()
    assert steps.result == 1 / (1 + sp.exp(z))
    page = steps._repr_markdown_()
    assert r"= \frac{e^{- z}}{1 + e^{- z}}$ | one denominator |" in page
    assert "| divide by $e^{-z}$ |" in page


@pytest.mark.parametrize(
    "false", [sigma(z), sigma(-z) + sp.Rational(1, 10**20), sigma(-sp.Abs(z)), sp.nan]
)
def test_the_first_false_line_is_named_with_a_counterexample(false):
    with pytest.raises(FalseLine, match=r"Line 3 is false at z = -?\d"):
        derive(1 - sigma(z), (sigma(-z), "true"), (false, "false"), (z, "also false"))


def test_equations_hold_under_their_premise():
    premise = sp.Eq(p, sigma(z))
    assert derive(premise, (sp.Eq(z, sp.log(p / (1 - p))), "solve")).unproved == ()
    with pytest.raises(FalseLine, match="Line 2"):
        derive(premise, (sp.Eq(z, sp.log((1 - p) / p)), "solve"))


def test_a_line_is_true_only_on_its_range():
    step = (p, "a root undoes a square")
    assert derive(sp.sqrt(p**2), step, ranges={p: (0, 1)}).result == p
    with pytest.raises(FalseLine):
        derive(sp.sqrt(p**2), step)


def test_matrices_are_compared_entry_by_entry():
    with pytest.raises(FalseLine, match="Line 2"):
        derive(sp.Matrix([z, z]), (sp.Matrix([z, -z]), "no"))


@pytest.mark.parametrize("step", [z, (z, ""), ("z", "as text")])
def test_a_line_needs_an_expression_and_a_reason(step):
    with pytest.raises(ValueError, match="Line 2"):
        derive(z, step)


def test_notation_keeps_its_shape_and_its_meaning():
    written = frac(times(z, plus(z, -1)), z)
    assert latex(written) == r"\frac{z \cdot \left(z -1\right)}{z}"
    assert unfold(written) == z - 1


def test_a_named_quantity_can_be_differentiated_and_differentiated_by():
    q = named("q", z**2)
    assert unfold(sp.Derivative(q, z)) == 2 * z
    assert unfold(sp.Derivative(sp.log(q), q)) == z**-2
