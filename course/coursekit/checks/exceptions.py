"""Put the errors that beginners meet most in Python and NumPy into plain words."""

import re

from coursekit.checks.records import Outcome
from coursekit.checks.verdict import Diagnosis

# Each mistake's id, a pattern of the error as it is shown, and the hint.
_EXPLANATIONS = [
    (
        "undefined-name",
        r"^(NameError|UnboundLocalError)",
        "The function uses a name that does not exist in a fresh kernel. Check its spelling, and "
        "that the cell that defines or imports it is still there and has run.",
    ),
    (
        "waits-for-input",
        r"^StdinNotImplementedError",
        "Nobody is at the keyboard during a check. Use the function's arguments, not `input()`.",
    ),
    (
        "out-of-memory",
        r"^\w*MemoryError",
        "The function ran out of memory. Look for a huge array, or a list that keeps growing.",
    ),
    (
        "caret-for-power",
        r"bitwise_xor|for \^:",
        "In Python `^` is not a power. A power is written `**`, and eˣ is `np.exp(x)`.",
    ),
    (
        "function-not-called",
        r"unsupported operand.*'(numpy\.ufunc|function|builtin_function_or_method)'",
        "A function is being used as a number. Call it, with its argument in round brackets.",
    ),
    (
        "missing-operator",
        r"'(numpy\.\w+|int|float|tuple)' object is not callable",
        "A value is followed by round brackets, which Python reads as a call. A product needs "
        "its `*`, and an index needs square brackets.",
    ),
    (
        "sympy-on-arrays",
        r"ImmutableDenseNDimArray",
        "`sigma` and the functions of `sp` are for derivations. Arrays of numbers need NumPy's.",
    ),
    (
        "numpy-on-symbols",
        r"loop of ufunc does not support argument 0 of type (?!float|int|list|str|None)",
        "NumPy's functions need numbers. In a derivation write `exp`, `log` and `sigma`, or in a "
        "list `sp.exp`, `sp.log` and `sigma`: not `np.exp`, `np.log` or your own `sigmoid`.",
    ),
    (
        "array-as-condition",
        r"truth value of an array",
        "`if`, `and`, `or` and Python's own `max` and `min` need one yes or no, and an array "
        "gives one for each entry. `np.where` and `np.maximum` work entry by entry.",
    ),
    (
        "array-as-number",
        r"arrays can be converted to Python scalars",
        "Something wants one number and was given an array. `float` and the functions of `math` "
        "do; NumPy's work on every entry at once.",
    ),
    (
        "shapes-do-not-broadcast",
        r"could not be broadcast",
        "Two shapes do not fit. NumPy lines them up from the right, so one value for each row of "
        "a table needs the shape (n, 1), and not (n,). Lesson 0 shows how.",
    ),
    (
        "shapes-do-not-multiply",
        r"mismatch in its core dimension|not aligned",
        "In a matrix product, the last axis on the left must be as long as the first on the "
        "right. Write down both shapes, and check their order and which is transposed.",
    ),
]


def explain(got: Outcome) -> Diagnosis | None:
    for mistake, pattern, hint in _EXPLANATIONS:
        if got.error and re.search(pattern, f"{got.error}: {got.text}"):
            return Diagnosis(mistake, hint)
    return None
