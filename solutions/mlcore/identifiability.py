"""The two ways in which data can fail to determine one best set of parameters."""

import numpy as np

ROUNDING_ALLOWANCE = 4  # units in the last place that each input may have lost in being computed


class CollinearityError(ValueError):
    """One input is a linear function of others, so many sets of parameters fit equally well."""


class SeparationError(ValueError):
    """Some classes can be told apart without error, so the likelihood has no maximum."""


def require_independent(X: np.ndarray) -> None:
    """Raise if a combination of X's columns is constant, to within their own rounding error."""
    n, d = X.shape
    advice = "drop a column, or pass l2 > 0"
    if n <= d:
        raise CollinearityError(f"{n} rows cannot determine {d + 1} parameters a class; {advice}")
    sizes = abs(X).max(axis=0, initial=np.finfo(X.dtype).tiny).astype(float)
    centred = (X - X[0].astype(float)) / sizes  # a constant column becomes exactly zero
    _, spreads, directions = np.linalg.svd(centred - centred.mean(axis=0), full_matrices=False)
    noise = ROUNDING_ALLOWANCE * np.finfo(X.dtype).eps * np.sqrt(n * d)
    if d and spreads[-1] <= noise:
        columns = np.flatnonzero(abs(directions[-1]) > 1e-6).tolist()
        fault = "is constant" if len(columns) == 1 else "depend linearly on one another"
        raise CollinearityError(f"X is collinear: its column(s) {columns} {fault}; {advice}")


def require_some_error(z: np.ndarray, y: np.ndarray) -> None:
    """Raise if these scores put every observation's own class first: doubling them fits better."""
    own = np.take_along_axis(z, y[:, np.newaxis], axis=1)
    if ((z >= own - 1e-6 * (1 + abs(own))).sum(axis=1) == 1).all():
        raise _separated("completely")


def require_overlap(design: np.ndarray, y: np.ndarray, classes: int) -> None:
    """Raise if some change of parameters helps an observation and harms none.

    An observation's margins are its own class's score less each other class's. A linear programme
    seeks the parameters that maximise their sum, while keeping every one at zero or above.
    """
    from scipy import optimize, sparse  # slow to import, and only doubtful fits get here

    rows, rivals = np.nonzero(y[:, np.newaxis] != np.arange(classes))
    contrasts = np.eye(classes)[y[rows]] - np.eye(classes)[rivals]
    inputs = design[rows] / np.linalg.norm(design[rows], axis=1, keepdims=True)
    margins = sparse.hstack([sparse.csr_array(inputs * c[:, np.newaxis]) for c in contrasts.T[1:]])
    best = optimize.linprog(-margins.sum(axis=0), -margins, np.zeros(len(rows)), bounds=(-1, 1))
    if best.success:
        found = margins @ best.x
        if found.max() > 1e-6 and found.min() > -1e-10 * found.max():
            raise _separated("in part")


def _separated(how: str) -> SeparationError:
    return SeparationError(
        f"the classes are separable {how}, so the likelihood rises without end as the "
        "coefficients grow; pass l2 > 0 to keep them finite"
    )
