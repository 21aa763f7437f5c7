import math
import random
import re

import pytest
import sympy as sp

from coursekit import FalseLine, derive
from coursekit.errors import Unreadable
from coursekit.notation import latex, unfold
from coursekit.reader.steps import read_expression


def read(text):
    return read_expression(text, (), ())


@pytest.mark.parametrize(
    ("text", "typeset"),
    [
        ("z + 1 - z", "z+1-z"),
        ("e^z/e^z", r"\frac{{e}^{z}}{{e}^{z}}"),
        ("-(a + b)", r"-\left(a+b\right)"),
        ("2/4 * 0.50", r"\frac{2}{4}\cdot0.50"),
        ("e^{−2z₀/T}", r"{e}^{-2\,z_{0}/T}"),
        ("beta_{1,0} x1", r"\beta_{1,0}\,x_{1}"),
    ],
)
def test_a_line_is_typeset_as_it_was_typed(text, typeset):
    assert latex(read(text)).replace(" ", "") == typeset


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1/2z", r"at `z`: is this under the bar.*\?"),
        ("e^2z", r"do you mean `\^\(2 z\)`"),
        ("e^-2z", r"do you mean `\^\(-2 z\)`, or `\^-2 \* z`"),
        *((typed, "write `diff") for typed in ("dp/dz", "d/dz(z)", "(1+e^z)'", "sigma'(z)", "∂z")),
        ("z + p_2", "`p_2` is not defined"),
        ("1e-3", "do you mean"),
        ("np.exp(z)", "write `exp`"),
        ("sigmoid(z)", "write `sigma`"),
        ("log1p(e^z)", r"write `log\(1 \+ …\)` in place of `log1p`"),
        ("log z", "needs brackets"),
        ("tanh^2(z)", "goes after the brackets"),
        ("(z + 1", "never closed"),
        ("z +", "at its end"),
        ("__import__('os')", "no meaning"),
        ("diff(z, 2)", "a variable belongs"),
        ("9^9^9^9", "too large"),
        ("9^(z - z + 999999999)", "too large"),
        ("((1 + z)^30)^30", "too large"),
        ("e^e^e^e^-z", "too large"),
        ("-" * 400 + "z", "too large"),
        ("z+" * 300 + "z", "500 characters"),
        ("lim(1/z, z, 0)", "cannot be worked out|false"),
    ],
)
def test_what_cannot_be_read_gets_one_sentence_with_its_line(line, message):
    with pytest.raises((Unreadable, FalseLine), match=f"^Line 2.*({message})") as caught:
        derive(f"z\n= {line}  # why")
    assert caught.value._render_traceback_() == [str(caught.value)]


def test_greek_letters_mean_what_their_names_do():
    assert derive("σ(z) + β + π\n= 1/(1 + e^-z) + beta + pi  # why").unproved == ()


@pytest.mark.parametrize("ending", ["", " #", " #  "])
def test_a_missing_reason_names_its_line(ending):
    with pytest.raises(Unreadable, match="Line 2 has no reason"):
        derive(f"z\n= z{ending}")


def test_a_third_is_exact_in_text_and_in_a_list():
    assert derive("1/(1 + 1 + 1)\r\n=\u00a01/3  # why").unproved == ()
    assert derive(sp.Rational(1, 3), (1 / 3, "why")).unproved == ()
    with pytest.raises(FalseLine):
        derive("1/3\n= 0.333333333333  # why")


def test_conditions_definitions_and_sums():
    steps = "log(sum(a_k, k, 0, 1)^2)\n= 2 log(total)  # why"
    assert derive(f"a_0, a_1 > 0\ntotal := a_0 + a_1\n{steps}").unproved == ()
    with pytest.raises(FalseLine, match="not a real number"):
        derive(f"total := a_0 + a_1\n{steps}")


def formula(rng, depth):
    """The same formula as typed mathematics and as Python, whose value is the oracle."""
    if depth == 0:
        return rng.choice([("z", "z"), ("a_0", "a"), ("2z", "2*z"), ("0.5", "0.5"), ("3", "3")])
    (x, px), (y, py) = formula(rng, depth - 1), formula(rng, rng.randrange(depth))
    return rng.choice(
        [
            (f"{x} + {y}", f"{px} + {py}"),
            (f"{x} - {y}", f"{px} - {py}"),
            (f"-{x} * {y}", f"-{px} * {py}"),
            (f"({x})({y})", f"({px}) * ({py})"),
            (f"{x} / [1 + ({y})^2] * 2", f"{px} / (1 + ({py})**2) * 2"),
            (f"e^-z * |{x}|", f"math.exp(-z) * abs({px})"),
        ]
    )


def test_random_formulas_mean_what_python_says():
    rng = random.Random(0)
    for _ in range(150):
        text, python = formula(rng, 3)
        meaning = unfold(read(text))
        value = meaning.subs({s: {"z": 0.7, "a_0": -1.3}[s.name] for s in meaning.free_symbols})
        expected = eval(python, {"z": 0.7, "a": -1.3, "math": math})
        assert float(value) == pytest.approx(expected, abs=1e-9), text


def test_random_tokens_are_read_or_refused_in_a_sentence():
    rng = random.Random(0)
    signs = "z z e 2 0 .5 oo + - * / ^ ( ( ) ) , | = := > ' _ . \\ diff( lim( sum( log( ²"
    outcomes = set()
    for _ in range(4000):
        text = rng.choice(["", " "]).join(rng.choices(signs.split(), k=rng.randint(1, 7)))
        try:
            outcomes.add(bool(latex(read(text))))
        except Unreadable as error:
            outcomes.add(False)
            assert re.fullmatch(r".+[.?]", str(error)), text
    assert outcomes == {True, False}
