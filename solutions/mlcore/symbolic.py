"""The course's closed forms, worked out by SymPy from the definitions.

Only `sigmoid`, `softmax`, `likelihood` and `distribution_cross_entropy` state a formula. Every
other function solves, differentiates or substitutes to find one.
"""

from collections.abc import Sequence

import sympy as sp

z = sp.Symbol("z", real=True)
p = sp.Symbol("p", positive=True)
shift = sp.Symbol("c", real=True)


def scores(classes: int, name: str = "z") -> tuple[sp.Symbol, ...]:
    return sp.symbols(f"{name}_:{classes}", real=True)


def probabilities(classes: int) -> tuple[sp.Symbol, ...]:
    return sp.symbols(f"p_:{classes}", positive=True)


def sigmoid(score: sp.Expr = z) -> sp.Expr:
    return 1 / (1 + sp.exp(-score))


def softmax(row: Sequence[sp.Expr]) -> sp.Matrix:
    weights = sp.Matrix(row).applyfunc(sp.exp)
    return weights / sum(weights)


def likelihood(rows: Sequence[Sequence[sp.Expr]], labels: Sequence[int]) -> sp.Expr:
    """The probability of all the labels, if they are independent."""
    return sp.prod(softmax(row)[label] for row, label in zip(rows, labels, strict=True))


def distribution_cross_entropy(true: Sequence[sp.Expr], model: Sequence[sp.Expr]) -> sp.Expr:
    return -sum(a * sp.log(b) for a, b in zip(true, model, strict=True))


def logit() -> sp.Expr:
    """Solve σ(z) = p for z.

    >>> sp.exp(logit()).equals(p / (1 - p))
    True
    """
    (solution,) = sp.solve(sp.Eq(sigmoid(z), p), z)
    return solution


def sigmoid_derivative() -> sp.Expr:
    """Differentiate σ, and write the result in terms of p = σ(z).

    >>> sigmoid_derivative()
    -p*(p - 1)
    """
    return sp.factor(sigmoid(z).diff(z).subs(z, logit()))


def shifted_softmax(classes: int) -> sp.Matrix:
    """Add one number to every score, and simplify. The number cancels.

    >>> shifted_softmax(3) == softmax(scores(3))
    True
    """
    return softmax([score + shift for score in scores(classes)]).applyfunc(sp.factor)


def two_class_scores() -> tuple[sp.Expr, sp.Expr]:
    """For each of two classes, the one score whose sigmoid is its softmax probability.

    >>> two_class_scores()
    (z_0 - z_1, -z_0 + z_1)
    """
    first, second = (sp.expand(sp.simplify(logit().subs(p, q))) for q in softmax(scores(2)))
    return first, second


def softmax_jacobian(classes: int) -> sp.Matrix:
    """Differentiate softmax, and write the result in terms of the probabilities.

    >>> softmax_jacobian(2)
    Matrix([
    [-p_0**2 + p_0,      -p_0*p_1],
    [     -p_0*p_1, -p_1**2 + p_1]])
    """
    return _in_probabilities(softmax(scores(classes)).jacobian(scores(classes)), classes)


def cross_entropy(rows: Sequence[Sequence[sp.Expr]], labels: Sequence[int]) -> sp.Expr:
    """The mean of H(P, Q), where P puts all its weight on the label and Q is the softmax."""
    certain = sp.eye(len(rows[0]))
    terms = [
        distribution_cross_entropy(certain[label, :], softmax(row))
        for row, label in zip(rows, labels, strict=True)
    ]
    return sp.expand(sum(terms) / len(terms))


def log_likelihood(rows: Sequence[Sequence[sp.Expr]], labels: Sequence[int]) -> sp.Expr:
    """The logarithm of the likelihood, multiplied out. It comes to −n times the cross-entropy.

    >>> rows = [scores(3, "a"), scores(3, "b")]
    >>> cross_entropy(rows, [2, 0]) == -log_likelihood(rows, [2, 0]) / 2
    True
    """
    return sp.expand(sp.log(likelihood(rows, labels)))


def cross_entropy_gradient(classes: int, label: int) -> sp.Matrix:
    """Differentiate one observation's loss, and write the result in terms of the probabilities.

    >>> cross_entropy_gradient(3, label=1)
    Matrix([[p_0, p_1 - 1, p_2]])
    """
    loss = sp.Matrix([cross_entropy([scores(classes)], [label])])
    return _in_probabilities(loss.jacobian(scores(classes)), classes)


def _in_probabilities(formula: sp.Matrix, classes: int) -> sp.Matrix:
    """By softmax's definition, each exponential is its probability times the total."""
    total = sp.Dummy(positive=True)
    row = scores(classes)
    formula = formula.subs(sum(map(sp.exp, row)), total)
    shares = {s: sp.log(q * total) for s, q in zip(row, probabilities(classes), strict=True)}
    return formula.subs(shares).expand()
