"""Split a formula into known tokens, in an order that makes sense. Nothing else gets further."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from coursekit.errors import USE_DIFF
from coursekit.reader.shapes import APPLIED

MAX_CHARACTERS = 500
MAX_DIGITS = 20
MAX_BRACKETS = 20

FUNCTIONS = frozenset({*APPLIED, "sigma", "diff", "lim", "sum"})
CONSTANTS = frozenset({"e", "pi", "oo"})
_GREEK = {
    **{"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "η": "eta"},
    **{"θ": "theta", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ρ": "rho", "τ": "tau"},
    **{"φ": "phi", "χ": "chi", "ψ": "psi", "ω": "omega", "ξ": "xi", "ζ": "zeta", "ℓ": "ell"},
}
_SPELLINGS = _GREEK | {"σ": "sigma", "π": "pi", "∞": "oo", "inf": "oo", "limit": "lim"}
_SIGNS = {"**": "^", "−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*", "÷": "/"}
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789", "_{} ")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_INSTEAD = {
    **{"sigmoid": "sigma", "expit": "sigma", "Derivative": "diff", "Limit": "lim", "Sum": "sum"},
    **{"frac": "/", "cdot": "*", "times": "*", "plus": "+"},
    **{"log1p": "log(1 + …)", "expm1": "(exp(…) - 1)", "softplus": "log(1 + exp(…))"},
}
_TOKEN = re.compile(
    r"(?P<library>(?:np|numpy|sp|sympy|math)\.(?P<member>\w+))"
    r"|(?P<number>[0-9]*\.[0-9]+|[0-9]+)(?P<scientific>[eE][-+]?[0-9]+)?"
    rf"|(?P<word>log1p|expm1|[A-Za-z]+|[{''.join(s for s in _SPELLINGS if len(s) == 1)}])"
    r"(?P<tail>_?[0-9]+|[₀-₉]+|_[A-Za-z]|_\{[A-Za-z0-9, ]+\}|'+)?"
    r"|\*\*|\S"
)
# dp/dz, d/dz, ∂, and a prime after a bracket or a function.
_DERIVATIVE = re.compile(
    rf"\bd[^/]*/\s*\(?d[A-Za-z](?![A-Za-z])|∂|(?:[)\]σ]|\b(?:{'|'.join(sorted(FUNCTIONS))}))['′’]"
)


class Token(NamedTuple):
    kind: str  # "number", "name", "function" or "sign"
    text: str
    place: int


class Misread(Exception):
    """What is wrong with a formula, and at which character."""

    def __init__(self, place: int, problem: str) -> None:
        self.place, self.problem = place, problem


def tokens(formula: str, known: Collection[str]) -> list[Token]:
    """Brackets come out round, and a product with no sign gets the sign `@`."""
    if len(formula) > MAX_CHARACTERS:
        raise Misread(MAX_CHARACTERS, f"a line may have at most {MAX_CHARACTERS} characters.")
    if derivative := _DERIVATIVE.search(formula):
        raise Misread(derivative.start(), f"for a derivative, {USE_DIFF}")
    found: list[Token] = []
    opened: list[tuple[Token, bool]] = []  # each open bracket, and whether a function's
    for token in _scan(formula, known):
        kind, text, place = token
        after_function = bool(found) and found[-1].kind == "function"
        if after_function and text in ("^", "**"):
            raise Misread(place, f"a power goes after the brackets, as in `{found[-1].text}(z)^2`.")
        if after_function and text not in ("(", "[", "{"):
            raise _needs_brackets(found[-1])
        if _ends_value(found) and opened and text == _CLOSERS[opened[-1][0].text]:
            opened.pop()
            found.append(Token("sign", ")", place))
        elif kind != "sign" or text in _CLOSERS:
            if _ends_value(found):
                _allow_product(found, token, formula)
                found.append(Token("sign", "@", place))
            if text in _CLOSERS:
                opened.append((token, after_function))
                if len(opened) > MAX_BRACKETS:
                    raise Misread(place, f"brackets may go at most {MAX_BRACKETS} deep.")
                found += [Token("function", "abs", place)] * (text == "|")
                token = Token("sign", "(", place)
            found.append(token)
        elif text not in "+-*/^,)]}":
            advice = "write it as plain text, not LaTeX" if text == "\\" else "remove it"
            raise Misread(place, f"`{text}` has no meaning here; {advice}.")
        elif not _ends_value(found) and text not in "+-":
            raise Misread(place, f"something is missing before `{text}`.")
        elif text in ")]}":
            raise Misread(place, f"this `{text}` closes no bracket of its kind.")
        elif text == "," and not (opened and opened[-1][1]):
            raise Misread(place, "a comma belongs between a function's arguments.")
        else:
            found.append(token)
    if found and found[-1].kind == "function":
        raise _needs_brackets(found[-1])
    if not _ends_value(found):
        raise Misread(len(formula), "something is missing.")
    if opened:
        raise Misread(opened[-1][0].place, "this bracket is never closed.")
    return found


def lone_letters(text: str) -> set[str]:
    """The letters that stand by themselves somewhere, and so are surely symbols."""
    words = {m["word"] for m in _TOKEN.finditer(text) if len(m["word"] or "") == 1}
    return words - _SPELLINGS.keys()  # σ is a function, and π a constant


def _scan(formula: str, known: Collection[str]) -> Iterator[Token]:
    for match in _TOKEN.finditer(formula):
        text, place = match[0], match.start()
        if match["library"]:
            member = _INSTEAD.get(match["member"], match["member"])
            advice = f"write `{member}`" if member in FUNCTIONS | CONSTANTS else "write mathematics"
            raise Misread(place, f"`{text}` is Python; {advice} instead.")
        if match["scientific"]:
            as_power = f"{match['number']} * 10^({match['scientific'][1:]})"
            raise Misread(place, f"do you mean `{as_power}`, or a product with e?")
        if match["number"]:
            if len(text) > MAX_DIGITS:
                raise Misread(place, f"a number may have at most {MAX_DIGITS} digits.")
            yield Token("number", text, place)
        elif match["word"]:
            yield from _words(match["word"], match["tail"] or "", place, known)
        elif text in "²³":
            yield from (Token("sign", "^", place), Token("number", "23"[text == "³"], place))
        else:
            yield Token("sign", _SIGNS.get(text, text), place)


def _words(word: str, tail: str, place: int, known: Collection[str]) -> Iterator[Token]:
    typed, word = word + tail, _SPELLINGS.get(word, word)
    suffix = tail if tail[:1] in ("", "'") else "_" + tail.translate(_SUBSCRIPTS)
    is_letter = re.fullmatch(".(bar|hat)?", word) or word in {*_GREEK.values(), *CONSTANTS}
    if typed in known:
        yield Token("name", typed, place)
    elif word in FUNCTIONS and not tail:
        yield Token("function", word, place)
    elif is_letter or word + suffix in known:
        yield Token("name", word + suffix, place)
    elif word in _INSTEAD:
        raise Misread(place, f"write `{_INSTEAD[word]}` in place of `{word}`.")
    elif word not in FUNCTIONS and all(
        letter in known or letter == "e" for letter in [*word[:-1], word[-1] + suffix]
    ):
        yield from (Token("name", letter, place + at) for at, letter in enumerate(word[:-1]))
        yield Token("name", word[-1] + suffix, place + len(word) - 1)
    elif len(word) == 2 and word not in FUNCTIONS:
        raise Misread(place, f"do you mean the product `{word[0]} {typed[1:]}`?")
    else:
        raise Misread(
            place,
            f"`{typed[:30]}` is neither a letter nor one of {', '.join(sorted(FUNCTIONS))} "
            "(a reason goes after `#`).",
        )


def _ends_value(found: list[Token]) -> bool:
    return bool(found) and (found[-1].kind in ("number", "name") or found[-1].text == ")")


def _needs_brackets(function: Token) -> Misread:
    return Misread(function.place, f"`{function.text}` needs brackets, as in `{function.text}(z)`.")


def _allow_product(found: list[Token], token: Token, formula: str) -> None:
    if token.kind == "number":
        raise Misread(token.place, f"is a sign, such as `*` or `^`, missing before {token.text}?")
    before = [t.text for t in found[-3:-1]]
    in_exponent = before[-1:] == ["^"] or before in (["^", "-"], ["^", "+"])
    touches = token.kind != "sign" and formula[token.place - 1] not in " \t²³"
    if in_exponent and touches:
        first, second = "-" * (before[-1] == "-") + found[-1].text, token.text
        raise Misread(
            found[-2].place, f"do you mean `^({first} {second})`, or `^{first} * {second}`?"
        )
