"""Logistic regression for two classes or many, by maximum likelihood."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlcore._arrays import as_inputs, quiet, require_rows, require_shape
from mlcore.identifiability import require_independent
from mlcore.losses import log_likelihood
from mlcore.multiclass import softmax
from mlcore.newton import Objective, minimise
from mlcore.reduction import class_index


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted model, in float64. Row k belongs to `classes[k]`; the reference's row is zero."""

    classes: np.ndarray  # (C,), sorted
    intercept: np.ndarray  # (C,)
    coef: np.ndarray  # (C, d)
    intercept_se: np.ndarray
    coef_se: np.ndarray
    log_likelihood: float  # without the penalty

    @quiet
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Shape (n, C), with columns in the order of `classes`."""
        X = as_inputs(X)
        return softmax(self._scores(X)).astype(X.dtype, copy=False)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable label for each row."""
        return self.classes[self._scores(as_inputs(X)).argmax(axis=1)]

    def _scores(self, X: np.ndarray) -> np.ndarray:
        require_shape(X, (len(X), self.coef.shape[1]), "X")
        return self.intercept + X @ self.coef.T


@quiet
def fit(X: ArrayLike, y: ArrayLike, *, l2: float = 0.0, reference: int = 0) -> Model:
    """Minimise −ℓ + (l2 / 2) Σ coef², for inputs X of shape (n, d) and any n labels.

    The penalty is scikit-learn's, with l2 = 1 / C. It spares the intercepts. With three classes or
    more it is taken on coefficients that sum to zero over the classes, so that no probability
    depends on `reference`, the index in `classes` of the class that is pinned afterwards.
    Standard errors come from the inverse Hessian of what is minimised.

    >>> model = fit([[0], [0], [0], [1], [1], [1]], ["no", "no", "yes", "no", "yes", "yes"])
    >>> print(np.exp(model.coef[1]).round(6))  # the odds go from 1/2 to 2
    [4.]
    """
    X = as_inputs(X)
    require_rows(np.asarray(y))
    require_shape(np.asarray(y), X.shape[:1], "y")
    classes, indices = _encode(y)
    reference = class_index(reference, len(classes))
    if not 0 <= l2 < np.inf:
        raise ValueError(f"l2 must be zero or positive, and finite, not {l2}")
    if not l2:
        require_independent(X)

    design, ridge, to_units = _orthonormalise(X.astype(float), l2)
    free = len(classes) - 1
    coupling = np.eye(free) - (1 / len(classes) if free > 1 else 0)
    objective = Objective(design, indices, reference, np.kron(coupling, ridge))
    w, covariance_root = minimise(objective, penalised=l2 > 0)

    estimates = w.reshape(free, -1) @ to_units.T
    # hypot, since squaring would overflow for inputs in very small units.
    errors = np.hypot.reduce(
        to_units @ covariance_root.reshape(free, -1, w.size), axis=-1, initial=0
    )
    beta, se = (np.insert(table, reference, 0, axis=0) for table in (estimates, errors))
    best = float(log_likelihood(objective.scores(w), indices))
    return Model(classes, beta[:, 0], beta[:, 1:], se[:, 0], se[:, 1:], best)


def _encode(y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The distinct labels, and each observation's index among them."""
    # As objects, because NumPy would turn a NaN among strings into the class "nan".
    if any(label is None or label != label for label in np.asarray(y, dtype=object)):
        raise ValueError("y holds a missing label (NaN or None); leave that row out")
    try:
        classes, indices = np.unique(np.asarray(y), return_inverse=True)
    except TypeError:
        raise ValueError("y mixes kinds of label that cannot be sorted; use one kind") from None
    if len(classes) < 2:
        raise ValueError(f"y holds only one class, {classes[0]}; at least two classes are needed")
    return classes, indices


def _orthonormalise(X: np.ndarray, l2: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The same problem in coordinates where units, offsets and correlations cost no digits.

    Returns the new inputs, with the intercept's among them; the penalty's matrix for one class;
    and the matrix that takes new parameters back to an intercept and coefficients.
    """
    n, d = X.shape
    centre = X.mean(axis=0)
    # A penalty is d more observations, each of which pulls one coefficient towards zero.
    stacked = np.block([[np.ones((n, 1)), X - centre], [np.zeros((d, 1)), np.sqrt(l2) * np.eye(d)]])
    to_units = np.linalg.inv(np.linalg.qr(stacked, mode="r"))
    design, pulls = np.split(stacked @ to_units, [n])
    to_units[0] -= centre @ to_units[1:]
    return design, pulls.T @ pulls, to_units
