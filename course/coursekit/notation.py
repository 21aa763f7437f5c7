"""SymPy pieces for writing a derivation as you would on paper.

SymPy tidies an expression as soon as it is built: `exp(z) / exp(z)` is 1 before anyone has seen
it. Everything here keeps the shape it was written in, and `unfold` gives its ordinary meaning.
"""

from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter


class Notation(sp.Function):
    """Something that is printed as written and stands for `meaning()`."""

    def meaning(self) -> sp.Expr:
        raise NotImplementedError

    def _eval_derivative(self, variable: sp.Symbol) -> sp.Expr:
        return self.meaning().diff(variable)

    def _eval_evalf(self, precision: int) -> sp.Expr:
        return self.meaning()._eval_evalf(precision)


class sigma(Notation):
    """The sigmoid, σ(z) = 1 / (1 + exp(−z))."""

    nargs = 1

    def meaning(self) -> sp.Expr:
        return 1 / (1 + sp.exp(-self.args[0]))

    def _latex(self, printer: LatexPrinter, exp: str | None = None) -> str:
        text = rf"\sigma\!\left({printer._print(self.args[0])}\right)"
        return text if exp is None else f"{text}^{{{exp}}}"


class Arithmetic(Notation):
    reaches_right = False  # as a Σ does, which would seem to cover the next factor too

    def written(self, printer: LatexPrinter) -> str:
        raise NotImplementedError

    def _latex(self, printer: LatexPrinter, exp: str | None = None) -> str:
        text = self.written(printer)
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"


class frac(Arithmetic):
    """A fraction that is not cancelled: `frac(top, bottom)`."""

    nargs = 2

    def meaning(self) -> sp.Expr:
        return self.args[0] / self.args[1]

    def written(self, printer: LatexPrinter) -> str:
        top, bottom = map(printer._print, self.args)
        return rf"\frac{{{top}}}{{{bottom}}}"


class times(Arithmetic):
    """A product whose factors stay apart and in order: `times(a, b, ...)`."""

    sign = r" \cdot "

    def meaning(self) -> sp.Expr:
        return sp.Mul(*self.args)

    def written(self, printer: LatexPrinter) -> str:
        factors = []
        for place, factor in enumerate(self.args):
            text = printer._print(factor)
            bracket = _is_sum(factor) or (place > 0 and text.startswith("-"))
            bracket |= place < len(self.args) - 1 and _reaches_right(factor)
            factors.append(rf"\left({text}\right)" if bracket else text)
        return self.sign.join(factors)


class plus(Arithmetic):
    """A sum whose terms stay apart and in order: `plus(a, -b, ...)`."""

    def meaning(self) -> sp.Expr:
        return sp.Add(*self.args)

    def written(self, printer: LatexPrinter) -> str:
        first, *rest = (
            rf"\left({printer._print(term)}\right)" if _is_sum(term) else printer._print(term)
            for term in self.args
        )
        return first + "".join(f" {t}" if t.startswith("-") else f" + {t}" for t in rest)


class Named(Notation):
    """A quantity with a name of its own; made by `named`."""

    _diff_wrt = True
    variables: tuple[sp.Symbol, ...]
    definition: sp.Expr
    label: str

    @property
    def is_plain(self) -> bool:
        """False once something has been substituted for one of its variables."""
        return self.args == self.variables

    def meaning(self) -> sp.Expr:
        if self.is_plain:
            return self.definition
        return self.definition.subs(zip(self.variables, self.args, strict=True), simultaneous=True)

    def _latex(self, printer: LatexPrinter, exp: str | None = None) -> str:
        text = self.label
        if not self.is_plain:
            text += rf"\!\left({', '.join(map(printer._print, self.args))}\right)"
        return text if exp is None else f"{{{text}}}^{{{exp}}}"

    def _sympystr(self, printer: Any) -> str:
        return type(self).__name__ if self.is_plain else f"({printer._print(self.meaning())})"


def named(name: str, definition: sp.Expr, latex: str | None = None) -> Named:
    """An abbreviation that remembers what it stands for: `p = named("p", sigma(z))`."""
    variables = tuple(sorted(definition.free_symbols, key=str))
    label = latex or sp.latex(sp.Symbol(name))
    attributes = {"variables": variables, "definition": definition, "label": label}
    return type(name, (Named,), attributes)(*variables)


def unfold(expression: sp.Basic) -> sp.Basic:
    """The ordinary SymPy expression, with every derivative, sum and limit carried out."""
    if isinstance(expression, Notation):
        return unfold(expression.meaning())
    if isinstance(expression, sp.Derivative):
        result = expression.expr
        for variable, order in expression.variable_count:
            if variable.is_Symbol and variable.is_real:
                result = unfold(result).diff(variable, order)
                continue
            # By a named quantity, that quantity is the variable and must stay whole.
            stand_in = sp.Dummy(real=True)
            result = unfold(_hold(result, variable, stand_in)).diff(stand_in, order)
            result = result.xreplace({stand_in: variable})
        return unfold(result)
    if isinstance(expression, sp.MatrixBase):
        return expression.applyfunc(unfold)
    if not expression.args or isinstance(expression, sp.Indexed):
        return expression
    rebuilt = expression.func(*map(unfold, expression.args))
    if isinstance(rebuilt, sp.Sum | sp.Product | sp.Limit | sp.Subs | sp.MatrixExpr):
        return rebuilt.doit()
    return rebuilt


def _hold(expression: sp.Basic, variable: sp.Basic, stand_in: sp.Dummy) -> sp.Basic:
    """Put the stand-in for the variable, also where that is inside another name's definition."""
    if isinstance(variable, Named):
        others = {name for name in expression.atoms(Named) if name != variable}
        expression = expression.xreplace({variable: stand_in})
        return expression.xreplace({n: _hold(n.meaning(), variable, stand_in) for n in others})
    return unfold(expression).xreplace({variable: stand_in})


def _reaches_right(expression: sp.Basic) -> bool:
    if isinstance(expression, sp.Derivative):
        return not isinstance(expression.expr, Named)
    return isinstance(expression, sp.Limit) or getattr(expression, "reaches_right", False)


def _is_sum(expression: sp.Basic) -> bool:
    return isinstance(expression, sp.Add | plus)


class _Printer(LatexPrinter):
    def _needs_mul_brackets(self, expr: sp.Expr, first: bool = False, last: bool = False) -> bool:
        return isinstance(expr, plus) or super()._needs_mul_brackets(expr, first, last)

    def _print_Add(self, expr: sp.Add, order: str | None = None) -> str:
        """Terms that are added come before terms that are subtracted: z − 1, and 1 − p."""
        terms = sorted(expr.args, key=lambda t: (t.could_extract_minus_sign(), _term_order(t)))
        return plus(*terms).written(self)

    def _print_Mul(self, expr: sp.Mul) -> str:
        if len(expr.args) == 2 and expr.args[0] == -1 and isinstance(expr.args[1], plus):
            return rf"- \left({self._print(expr.args[1])}\right)"
        return super()._print_Mul(expr)

    def _print_Derivative(self, expr: sp.Derivative) -> str:
        d = r"\partial " if len(expr.expr.free_symbols) > 1 else "d"
        order = "" if expr.derivative_count == 1 else f"^{{{expr.derivative_count}}}"
        below = r"\,".join(d + self._print(v**count) for v, count in expr.variable_count)
        body = self._print(expr.expr)
        if isinstance(expr.expr, Named):
            return rf"\frac{{{d}{order}{body}}}{{{below}}}"
        if isinstance(expr.expr, sp.Add | sp.Mul | plus | times) or body.startswith("-"):
            body = rf"\left[{body}\right]"
        return rf"\frac{{{d}{order}}}{{{below}}}\,{body}"

    def _print_Limit(self, expr: sp.Limit) -> str:
        body, variable, target, _ = expr.args
        text = rf"\left({self._print(body)}\right)" if _is_sum(body) else self._print(body)
        return rf"\lim_{{{self._print(variable)} \to {self._print(target)}}} {text}"


def _term_order(term: sp.Expr) -> tuple[bool, list[str]]:
    return not term.is_number, sorted(map(str, term.free_symbols))


def latex(expression: sp.Basic) -> str:
    return _Printer({"inv_trig_style": "full", "mat_delim": "("}).doprint(expression)
