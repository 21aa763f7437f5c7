"""What a result's shape shows by itself, when its values may be wrong for another reason too."""

from collections.abc import Callable

from coursekit.checks.cases import Case, shapes
from coursekit.checks.records import Outcome

Shape = tuple[int, ...]
Holds = Callable[[Case, Outcome], bool]


def _of_each_misfit(relation: Callable[[Shape, Shape], bool]) -> Holds:
    """Some part has the wrong shape, and each such shape has this relation to the right one."""

    def holds(case: Case, got: Outcome) -> bool:
        pairs = zip(shapes(got.values), shapes(case.expected), strict=False)
        misfits = [(mine, wanted) for mine, wanted in pairs if mine != wanted]
        return bool(misfits) and all(relation(*pair) for pair in misfits)

    return holds


def _without_one_axis(shape: Shape) -> list[Shape]:
    return [shape[:axis] + shape[axis + 1 :] for axis in range(len(shape))]


def _has_spare_axis(mine: Shape, wanted: Shape) -> bool:
    return (1, wanted) in zip(mine, _without_one_axis(mine), strict=True)


def _is_one_short(mine: Shape, wanted: Shape) -> bool:
    return len(mine) == len(wanted) and (
        [w - m for m, w in zip(mine, wanted, strict=True) if m != w] == [1]
    )


def _are_swapped(case: Case, got: Outcome) -> bool:
    return shapes(got.values) != shapes(case.expected) == shapes(got.values)[::-1]


SHAPE_PATTERNS: list[tuple[str, str, Holds]] = [
    (
        "shapes-swapped",
        "Each result has the shape that the other should have. Check their order.",
        _are_swapped,
    ),
    (
        "spare-axis",
        "A result has an axis of length 1 that it should not have. Which step keeps or adds it?",
        _of_each_misfit(_has_spare_axis),
    ),
    (
        "not-combined",
        "An array is returned where one number is wanted. Its entries have yet to be combined.",
        _of_each_misfit(lambda mine, wanted: wanted == ()),
    ),
    (
        "axis-lost",
        "A result has one axis too few. Which step sums, averages or indexes it away?",
        _of_each_misfit(lambda mine, wanted: mine in _without_one_axis(wanted)),
    ),
    (
        "axis-gained",
        "A result has one axis too many: it holds several values where the statement asks for one.",
        _of_each_misfit(lambda mine, wanted: wanted in _without_one_axis(mine)),
    ),
    (
        "one-short",
        "A result is one entry short along an axis. Which step loses it?",
        _of_each_misfit(_is_one_short),
    ),
]
