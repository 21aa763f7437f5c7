"""The stages of a derivation, and which of its lines reach them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from coursekit.checks.disguise import Part, Points, alike, bent, core, guises, is_among, layout
from coursekit.checks.form import Form
from coursekit.checks.leftovers import Leftovers
from coursekit.checks.records import record
from coursekit.checks.trees import Tree, evaluate, ingredients


@record
@dataclass(frozen=True)
class Route:
    """It knows the result only as numbers, since a hand-out may hold no answer."""

    stages: tuple[Form, ...]
    names: tuple[str, ...]  # of the named quantities
    start: Tree
    result_layout: np.ndarray
    pieces: np.ndarray  # the guises of the start's pieces
    bent_pieces: np.ndarray  # and of the start's and the result's, when bent
    leftovers: Leftovers

    @classmethod
    def between(
        cls,
        start: Tree,
        written_out: Tree,
        result: Tree,
        stages: Sequence[Form],
        points: Points,
        names: Sequence[str],
    ) -> "Route":
        """`written_out` is the start, with each named quantity replaced by its definition."""
        with np.errstate(all="ignore"):
            first, last = core(start, points), core(result, points)
            whole = guises([first.value])
            return cls(
                tuple(stages),
                tuple(names),
                first.tree,
                layout(last.tree, points, names),
                guises([p.value for p in first.inside if not is_among(p.value, whole)]),
                guises([bent(p.tree, points, names) for p in (*first.inside, *last.inside)]),
                Leftovers.of(
                    written_out, result, points, [n for n in names if n in ingredients(start)]
                ),
            )

    def missed(
        self, lines: Mapping[int, Tree], result: Tree | None, final: Form, points: Points
    ) -> list[list[str] | None]:
        """For each stage: None if a line reaches it, or else a sentence on why each does not.

        `lines` are by their numbers, and `result` is the student's own, if there is one.
        """
        found: list[list[str] | None] = []
        place = 0
        with np.errstate(all="ignore"):
            for stage in self.stages:
                found.append(reasons := [])
                for number, line in lines.items():
                    if number < place:
                        reasons.append(f"Line {number} comes before the previous stage.")
                    elif fault := self._fault(stage, line, result, final, points):
                        reasons.append(f"Line {number} {fault}.")
                    else:
                        found[-1], place = None, number
                        break
        return found

    def _fault(
        self, stage: Form, tree: Tree, result: Tree | None, final: Form, points: Points
    ) -> str:
        if tree == result:
            return "is the result itself"
        line = core(tree, points)
        if fault := stage.fault(line.tree):
            return f"is not, as {fault}"
        # Padding only adds, so it cannot bring the start into a form that the start is not in.
        if not stage.fault(self.start) and alike(
            *(layout(t, points, self.names, logs=True) for t in (line.tree, self.start))
        ):
            return "is too close to the start to count as a step"
        last = core(result, points) if result else None
        if "diff" in ingredients(self.start) and _has_a_link_to_take(tree, points):
            return ""
        if (
            not self._is_result(line, last, points)
            or (final.fault(line.tree) and self._rewrites_a_piece(line, last, points))
            or self.leftovers.count(tree, points)
            > (self.leftovers.count(result, points) if result else 0)
        ):
            return ""
        return "is too close to the result to count as a step"

    def _is_result(self, line: Part, last: Part | None, points: Points) -> bool:
        own = layout(line.tree, points, self.names)
        if last is None:
            return bool(alike(own, self.result_layout))
        if alike(own, layout(last.tree, points, self.names)):
            return True
        # The result, multiplied out and collected, comes after the result and not on the way.
        is_shorter = _is_multiplied_out(line.tree) and _terms(line.tree) < _terms(last.tree)
        return is_shorter and bool(alike(*(bent(p.tree, points, self.names) for p in (line, last))))

    def _rewrites_a_piece(self, line: Part, last: Part | None, points: Points) -> bool:
        """After a substitution, only arithmetic may be left to do. That line is still work."""
        own = [bent(p.tree, points, self.names) for p in last.inside] if last else []
        seen = (self.bent_pieces, guises(own))
        return any(
            not any(is_among(bent(piece.tree, points, self.names), known) for known in seen)
            for piece in line.inside
            if is_among(piece.value, self.pieces)
        )


def _has_a_link_to_take(tree: Tree, points: Points) -> bool:
    """Whether it has a derivative that is more than padding, as `diff(z, z)` would be."""
    if tree[0] == "diff":
        return not any(alike(evaluate(tree[1], points), neutral) for neutral in (0, 1))
    is_leaf = tree[0] in ("number", "symbol")
    return not is_leaf and any(_has_a_link_to_take(part, points) for part in tree[1:])


def _terms(tree: Tree) -> float:
    """How many there are when the brackets are multiplied out, and nothing is collected."""
    if tree[0] not in ("add", "mul"):
        return 1
    counts = np.array([_terms(part) for part in tree[1:]], dtype=float)
    return float(counts.sum() if tree[0] == "add" else counts.prod())


def _is_multiplied_out(tree: Tree) -> bool:
    return all(map(_is_multiplied_out, tree[1:])) if tree[0] == "add" else _terms(tree) == 1
