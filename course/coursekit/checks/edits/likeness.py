"""How near a wrong result is to the right one. It decides only which edits get a partner first."""

import numpy as np

from coursekit.checks.records import Outcome

_MOST_FACTOR = 12  # the smallest cases have no more rows, columns or entries than this


def likeness(got: Outcome, expected: tuple[np.ndarray, ...]) -> int:
    return int(bool(got.values)) + sum(map(_of_a_part, got.values, expected))


def _of_a_part(mine: np.ndarray, wanted: np.ndarray) -> int:
    """One for the right shape, two for being right up to a factor, and one more if that is 1."""
    if not np.isfinite(mine).all():
        return 0
    score = int(mine.shape == wanted.shape)
    mine, wanted = mine.ravel(), wanted.ravel()
    if wanted.size == 1:  # a sum or a mean may be all that is missing
        mine = mine.sum(keepdims=True)
    if mine.size != wanted.size or not (overlap := mine @ wanted):
        return score
    factor = overlap / (wanted @ wanted)
    if wanted.size > 1:
        is_multiple = factor * overlap > (1 - 1e-9) * (mine @ mine)
    else:  # any number is some multiple of another, so the factor must be a count
        count = max(abs(factor), 1 / abs(factor))
        is_multiple = count <= _MOST_FACTOR and abs(count - round(count)) < 1e-9
    return score + is_multiple * (2 + int(abs(factor - 1) < 1e-6))
