"""What a derivation's line is made of."""

import pytest

from coursekit.checks.trees import ingredients

Z, TWO = ("symbol", "z"), ("number", 2.0)


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (("add", ("sigma", Z), ("mul", TWO, ("sigma", Z))), {"sigma": 2, "z": 2}),
        (("pow", Z, TWO), {"z": 1}),
        (("pow", ("number", 2.718281828), Z), {"exp": 1, "z": 1}),
        (("diff", TWO, ("log", Z), 1), {"diff": 1, "log": 1, "z": 1}),
        (("diff", TWO, ("diff", TWO, Z, 1), 1), {"diff": 2, "diff2": 1, "z": 1}),
    ],
    ids=["arithmetic", "a square", "e typed as a number", "a derivative", "one of another"],
)
def test_symbols_and_functions_are_counted(tree, expected):
    assert ingredients(tree) == expected
