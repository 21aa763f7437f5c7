"""The pieces of a typed formula, beyond those of `notation`. Each is typeset as it was typed."""

from collections.abc import Callable
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter

from coursekit.notation import Arithmetic, Notation, frac, plus, times


class bracket(Arithmetic):
    def meaning(self) -> sp.Expr:
        return self.args[0]

    def written(self, printer: LatexPrinter) -> str:
        return rf"\left({printer._print(self.args[0])}\right)"


def bare(part: sp.Expr) -> sp.Expr:
    """Without the brackets that a fraction's bar, or a raised exponent, makes needless."""
    return part.args[0] if isinstance(part, bracket) else part


class minus(Arithmetic):
    def meaning(self) -> sp.Expr:
        return -self.args[0]

    def written(self, printer: LatexPrinter) -> str:
        return f"- {printer._print(self.args[0])}"


class beside(times):
    """A product with no sign: 2z."""

    sign = r" \, "


class over(frac):
    def written(self, printer: LatexPrinter) -> str:
        return frac(*map(bare, self.args)).written(printer)


class slash(frac):
    def written(self, printer: LatexPrinter) -> str:
        return "/".join(map(printer._print, self.args))


class power(Arithmetic):
    def meaning(self) -> sp.Expr:
        return self.args[0] ** self.args[1]

    def written(self, printer: LatexPrinter) -> str:
        base, exponent = self.args
        small = bare(exponent).replace(over, slash)  # a stacked fraction is illegible up there
        return f"{{{printer._print(base)}}}^{{{printer._print(small)}}}"


class decimal(Arithmetic):
    """An exact number, and how many decimal places it was given."""

    def meaning(self) -> sp.Expr:
        return self.args[0]

    def written(self, printer: LatexPrinter) -> str:
        value, places = self.args
        digits = str(value * 10**places).zfill(places + 1)
        return f"{digits[:-places]}.{digits[-places:]}"


class total(Arithmetic):
    """A sum over an index: its terms written out, and then its body, index and two ends."""

    reaches_right = True

    @property
    def free_symbols(self) -> set[sp.Symbol]:
        return self.args[0].free_symbols

    def meaning(self) -> sp.Expr:
        return self.args[0]

    def written(self, printer: LatexPrinter) -> str:
        body, *rest = self.args[1:]
        index, low, high = map(printer._print, rest)
        text = printer._print(bracket(body) if isinstance(body, plus | minus) else body)
        return rf"\sum_{{{index}={low}}}^{{{high}}} {text}"


class Applied(Notation):
    """A function that waits to be applied, so that log(1) is not yet 0."""

    function: Callable[..., sp.Expr]
    template: str

    def meaning(self) -> sp.Expr:
        return type(self).function(*self.args)

    def _latex(self, printer: LatexPrinter, exp: str | None = None) -> str:
        text = self.template % ", ".join(map(printer._print, self.args))
        return text if exp is None else f"{{{text}}}^{{{exp}}}"


def _applied(name: str, function: Any, template: str = "") -> type[Applied]:
    template = template or rf"\operatorname{{{name}}}\left(%s\right)"
    return type(name, (Applied,), {"function": function, "template": template})


APPLIED = {
    shape.__name__: shape
    for shape in [
        *(_applied(f, getattr(sp, f)) for f in ("exp", "log", "sinh", "cosh", "tanh", "sech")),
        _applied("atanh", sp.atanh),
        _applied("ln", sp.log),
        _applied("logit", lambda p: sp.log(p / (1 - p))),
        _applied("sqrt", sp.sqrt, r"\sqrt{%s}"),
        _applied("abs", sp.Abs, r"\left\lvert %s \right\rvert"),
        _applied("max", sp.Max),
        _applied("min", sp.Min),
    ]
}
