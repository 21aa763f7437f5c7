"""Show the numbers that an answer was judged by, and leave the facts in that output's metadata."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from autograde.course.variants import Variants
from autograde.gradebook.own_numbers import OwnNumbers
from coursekit.checks.frozen import Check
from coursekit.checks.login import as_login
from coursekit.checks.records import Reply
from coursekit.checks.varied_check import VariedCheck, givens_shown

KEY = "mlcourse_own_numbers"
MOST_VALUES = 100


def with_own_numbers(
    shown: dict[str, str], check: Check, replies: Sequence[object]
) -> list[dict[str, Any]]:
    """A test cell's displays: any givens, for the marker, and then the verdict with the facts."""
    if not (isinstance(check, VariedCheck) and replies and isinstance(reply := replies[0], Reply)):
        return [_display(shown, {})]
    variant = check.variant(reply.login)
    value = next((got.values[0] for got in reply.outcomes if got.values), None)
    if value is not None and not (value.size <= MOST_VALUES and np.isfinite(value).all()):
        value = None
    assert isinstance(check.variants, Variants)
    is_wrong = value is not None and not check.judge([reply]).passed
    own = OwnNumbers(
        check.name,
        as_login(reply.login),
        check.number(reply.login),
        len(check.variants) - 1,
        variant.givens if variant else "",
        None if value is None else value.tolist(),
        check.variants.right_for(value) if is_wrong and value is not None else [],
    )
    givens = [_display(givens_shown(variant, reply.login), {})] if variant else []
    return [*givens, _display(shown, {KEY: asdict(own)})]


def _display(data: dict[str, str], metadata: dict[str, Any]) -> dict[str, Any]:
    return {"output_type": "display_data", "data": data, "metadata": metadata}
