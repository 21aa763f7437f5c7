"""Put the errors that beginners meet most in Python and NumPy into plain words."""

import re

from coursekit.checks.records import Outcome
from coursekit.checks.verdict import Diagnosis

# Each mistake's id, a pattern of the error as it is shown, and the hint. An error has many causes,
# and edits find the usual ones first, so a hint here must not suggest one cure.
_EXPLANATIONS = [
    (
        "undefined-name",
        r"^NameError: name '(exp|log|log1p|sqrt|tanh|mean|zeros|ones|eye|dot|where|argm..)'",
        "The function uses a name that does not exist in a fresh kernel. NumPy's functions need "
        "`np.` in front.",
    ),
    (
        "undefined-name",
        r"^(NameError|UnboundLocalError)",
        "The function uses a name that does not exist in a fresh kernel. Check its spelling, and "
        "that it is an argument, or is set or imported before it is used.",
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
        "overflow",
        r"^OverflowError: math range error",
        "An exponential is too large for a float. Arrange for its exponent never to be large.",
    ),
    (
        "caret-for-power",
        r"bitwise_xor|for \^:",
        "In Python `^` is not a power. A power is written `**`, and eˣ is `np.exp(x)`.",
    ),
    (
        "function-not-called",
        r"^TypeError.*'(numpy\.ufunc|function|builtin_function_or_method)'",
        "A function or a method is used as if it were its result. It needs round brackets to be "
        "called.",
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
        "Something needs one yes or no, and an array gives one for each entry. That happens with "
        "`if`, `and`, `or`, a chain such as `a < b < c`, and Python's own `max` and `min`.",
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
        "Two arrays that are combined entry by entry have shapes that do not fit. Print both, and "
        "ask of each whether it holds what this step needs. Lesson 0 says which shapes fit.",
    ),
    (
        "shapes-do-not-multiply",
        r"mismatch in its core dimension|not aligned",
        "In a matrix product, the last axis on the left must be as long as the first on the "
        "right. Print both shapes, and ask of each whether it is what this step needs.",
    ),
    (
        "no-such-axis",
        r"^AxisError|too many indices for array|tuple index out of range|invalid index to scalar",
        "An array has fewer dimensions than the code takes it to have. The function must work "
        "for every shape that the statement allows.",
    ),
    (
        "wrong-number-of-dimensions",
        r"values to unpack",
        "The names on the left of an `=` or in a `for` are not as many as the values that they "
        "are given. If those are a shape, does every input have that many dimensions?",
    ),
    (
        "index-out-of-range",
        r"^IndexError.*out of (bounds|range)",
        "An index is past the end of its axis. Print the index and the array's shape, since "
        "either may be what is wrong.",
    ),
    (
        "index-not-whole",
        r"only integers, slices|indices must be|must be of integer|interpreted as an integer",
        "An index or a count must be an integer, and this one is not. Even 2.0 is a float.",
    ),
    (
        "whole-numbers",
        r"Cannot cast ufunc .* output from dtype\('float",
        "An array of integers, or of True and False, is being changed in place, and cannot hold "
        "the fractions.",
    ),
    (
        "array-into-one-entry",
        r"setting an array element with a sequence",
        "Several numbers are put where there is room for one. Does the input have more "
        "dimensions than the code takes it to have?",
    ),
    (
        "arrays-do-not-join",
        r"all the input array",
        "Arrays that are joined need the same number of dimensions, and the same lengths on "
        "every axis but the one along which they are joined.",
    ),
    (
        "no-such-attribute",
        r"^AttributeError",
        "A function or a method is asked of something that does not have it. Check its "
        "spelling, and whether that thing is a list, a number, an array or a module.",
    ),
    (
        "wrong-arguments",
        r"unexpected keyword|positional argument|takes (no keyword|the arguments)|missing required",
        "A function is called with arguments that it does not take. Compare the call with its "
        "definition, and your `def` line with the statement.",
    ),
    (
        "wrong-arguments",
        r"both or neither of x and y",
        "`np.where` needs a condition and two values: one for where it holds, one for elsewhere.",
    ),
    (
        "none-as-a-value",
        r"'NoneType'",
        "A value is None. That is what a function with no `return` gives, and so does a method "
        "that works in place, such as `sort`, `shuffle` or `append`.",
    ),
    (
        "sequence-times-number",
        r"can't multiply sequence",
        "A list, or the several results of a function, is multiplied as if it were one array.",
    ),
    (
        "cannot-reshape",
        r"cannot reshape array",
        "An array has more or fewer entries than the shape that it is given needs. Is its length "
        "the same for every input?",
    ),
    (
        "list-for-array",
        r"(operand type|can only concatenate|not supported between).*"
        r"(list|sequence)",
        "A list is being used as an array. Arithmetic works entry by entry only on arrays.",
    ),
    (
        "endless-recursion",
        r"^RecursionError",
        "The function calls itself without end.",
    ),
]


def explain(got: Outcome) -> Diagnosis | None:
    for mistake, pattern, hint in _EXPLANATIONS:
        if got.error and re.search(pattern, f"{got.error}: {got.text}"):
            return Diagnosis(mistake, hint)
    return None
