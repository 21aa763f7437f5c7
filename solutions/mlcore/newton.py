"""Newton's method for the penalised negative log-likelihood of a softmax model."""

from dataclasses import dataclass

import numpy as np

from mlcore.identifiability import require_overlap, require_some_error
from mlcore.losses import cross_entropy, cross_entropy_gradient
from mlcore.multiclass import log_softmax

MAX_STEPS = 200
SETTLED = 1e-8  # a step that changes no score by more is the last, and squares the error
FLAT = 1e-8  # curvature below this is a sign of separation; the design keeps it under ½


class ConvergenceError(ValueError):
    """Newton's method did not reach the maximum."""


@dataclass(frozen=True)
class Objective:
    """−ℓ(w) + ½ wᵀ·penalty·w. `w` holds one row for each class but the reference, end to end."""

    design: np.ndarray  # (n, 1 + d)
    y: np.ndarray
    reference: int
    penalty: np.ndarray

    def scores(self, w: np.ndarray) -> np.ndarray:
        free = self.design @ w.reshape(-1, self.design.shape[1]).T
        return np.insert(free, self.reference, 0, axis=1)

    def value(self, w: np.ndarray) -> float:
        return float(cross_entropy(self.scores(w), self.y, "sum") + w @ self.penalty @ w / 2)

    def gradient(self, w: np.ndarray) -> np.ndarray:
        """(p − y)ᵀX, plus the penalty's."""
        residuals = cross_entropy_gradient(self.scores(w), self.y, "sum")
        return (self._free(residuals).T @ self.design).ravel() + self.penalty @ w

    def hessian(self, w: np.ndarray) -> np.ndarray:
        """Block (j, k) is Xᵀ diag(pⱼ(δⱼₖ − pₖ)) X, plus the penalty's."""
        X, log_p = self.design, self._free(log_softmax(self.scores(w)))
        scaled = (np.exp(log_p)[:, :, np.newaxis] * X[:, np.newaxis, :]).reshape(len(X), -1)
        hessian = -scaled.T @ scaled
        for k, log_pk in enumerate(log_p.T):
            block = slice(k * X.shape[1], (k + 1) * X.shape[1])
            hessian[block, block] = (X.T * -np.expm1(log_pk)) @ scaled[:, block]
        return hessian + self.penalty

    def _free(self, by_class: np.ndarray) -> np.ndarray:
        return np.delete(by_class, self.reference, axis=1)


def minimise(objective: Objective, penalised: bool) -> tuple[np.ndarray, np.ndarray]:
    """The best parameters, and a square root of their covariance: the inverse Hessian is RRᵀ."""
    w = np.zeros(len(objective.penalty))
    may_separate, settled = not penalised, False
    for _ in range(MAX_STEPS):
        z = objective.scores(w)
        curvatures, axes = np.linalg.eigh(objective.hessian(w))
        if may_separate:
            require_some_error(z, objective.y)
            if curvatures[0] < FLAT:
                require_overlap(objective.design, objective.y, z.shape[1])
                may_separate = False
        if not curvatures[0] > np.finfo(float).eps * curvatures[-1]:
            break
        root = axes / np.sqrt(curvatures)
        if settled:
            return w, root
        step = -root @ (root.T @ objective.gradient(w))
        # Small gradients prove nothing, as separation has them too. Small steps do.
        settled = bool((abs(objective.scores(step)) <= SETTLED * (1 + abs(z))).all())
        w = w + (step if settled else _shortened(objective, w, step))
    raise ConvergenceError(
        "the fit did not converge, because the likelihood is too flat for float64: the classes "
        "are nearly separable, or an input has extreme outliers; pass a larger l2"
    )


def _shortened(objective: Objective, w: np.ndarray, step: np.ndarray) -> np.ndarray:
    """Halve the step until it goes downhill. Far from the minimum, a whole one can overshoot."""
    ceiling = objective.value(w) * (1 + 1e-12)  # near it, the gain is lost in rounding
    while step.any() and objective.value(w + step) > ceiling:
        step = step / 2
    return step
