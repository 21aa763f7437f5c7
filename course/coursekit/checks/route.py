"""The stages of a derivation, and which of its lines reach them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coursekit.checks.disguise import Part, Points, alike, bent, core, guises, is_among
from coursekit.checks.form import Form
from coursekit.checks.records import record
from coursekit.checks.trees import Tree


@record
@dataclass(frozen=True)
class Route:
    """It knows the result only as numbers, since a hand-out may hold no answer."""

    stages: tuple[Form, ...]
    names: tuple[str, ...]  # of the named quantities
    start: Tree
    bent_start: np.ndarray
    bent_result: np.ndarray
    pieces: np.ndarray  # the guises of the start's pieces
    bent_pieces: np.ndarray  # and of the start's and the result's, when bent

    @classmethod
    def between(
        cls, start: Tree, result: Tree, stages: Sequence[Form], points: Points, names: Sequence[str]
    ) -> "Route":
        with np.errstate(all="ignore"):
            first, last = core(start, points), core(result, points)
            whole = guises([first.value])
            return cls(
                tuple(stages),
                tuple(names),
                first.tree,
                bent(first.tree, points, names, logs=True),
                bent(last.tree, points, names),
                guises([p.value for p in first.inside if not is_among(p.value, whole)]),
                guises([bent(p.tree, points, names) for p in (*first.inside, *last.inside)]),
            )

    def reached(
        self, lines: Sequence[Tree], last: Tree | None, final: Form, points: Points
    ) -> list[bool]:
        """For each stage, whether one of these lines reaches it, no sooner than the stage before.

        `last` is the student's own last line, if it has the final form.
        """
        found, place = [], 0
        with np.errstate(all="ignore"):
            for stage in self.stages:
                later = (n for n in range(place, len(lines)) if lines[n] not in (self.start, last))
                hits = (n for n in later if self._reaches(stage, lines[n], last, final, points))
                hit = next(hits, None)
                found.append(hit is not None)
                place = place if hit is None else hit
        return found

    def _reaches(
        self, stage: Form, tree: Tree, last: Tree | None, final: Form, points: Points
    ) -> bool:
        line = core(tree, points)
        if stage.fault(line.tree) or not final.fault(line.tree):
            return False
        # Padding only adds, so it cannot bring the start into a form that the start is not in.
        could_be_start = not stage.fault(self.start)
        if could_be_start and alike(
            abs(bent(line.tree, points, self.names, logs=True)), abs(self.bent_start)
        ):
            return False
        results = [self.bent_result, *([bent(last, points, self.names)] if last else [])]
        if not alike(abs(bent(line.tree, points, self.names)), abs(np.array(results))).any():
            return True
        return self._rewrites_a_piece(line, last, points)

    def _rewrites_a_piece(self, line: Part, last: Tree | None, points: Points) -> bool:
        """After a substitution, only arithmetic may be left to do. That line is still work."""
        own = [bent(p.tree, points, self.names) for p in core(last, points).inside] if last else []
        seen = (self.bent_pieces, guises(own))
        return any(
            not any(is_among(bent(piece.tree, points, self.names), known) for known in seen)
            for piece in line.inside
            if is_among(piece.value, self.pieces)
        )
