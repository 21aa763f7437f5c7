"""Accuracy, time and memory of mlcore beside its peers: `python benchmarks/numerics.py`."""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import mpmath
import numpy as np
import statsmodels.api as sm
from scipy import special
from sklearn.metrics import log_loss

import mlcore

RNG = np.random.default_rng(0)
ELEMENTS = 10**6
mpmath.mp.dps = 400


def best_times(*calls: Callable[[], Any]) -> list[float]:
    """Milliseconds. The calls take turns, so that a busy moment falls on all alike."""
    rounds = []
    for _ in range(25):
        marks = [time.perf_counter()]
        for call in calls:
            call()
            marks.append(time.perf_counter())
        rounds.append(np.diff(marks))
    return (1000 * np.min(rounds, axis=0)).tolist()


def worst_ulps(got: Any, exact: list[Any]) -> float:
    return max(
        float(abs(mpmath.mpf(float(a)) - b) / float(np.spacing(abs(float(b)))))
        for a, b in zip(np.ravel(got), exact, strict=True)
    )


def peak_memory(function: Callable[[np.ndarray], Any], values: np.ndarray) -> float:
    tracemalloc.start()
    function(values)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / values.nbytes


def compare(name: str, label: str, peer: Any, timed: Any, hard: Any, exact: list[Any]) -> float:
    ours = getattr(mlcore, name)
    mine, theirs = best_times(partial(ours, timed), partial(peer, timed))
    errors = " | ".join(f"{worst_ulps(f(hard), exact):.2g}" for f in (ours, peer))
    print(
        f"| `{name}`{label} | {errors} | {mine:.1f} | {theirs:.1f} | {theirs / mine:.2f}× "
        f"| {peak_memory(ours, timed):.1f}× |"
    )
    return theirs / mine


def against_scipy() -> None:
    print("| Function | Worst ulp | SciPy's | ms | SciPy's | Speed | Extra memory |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    z = np.concatenate([RNG.uniform(-745, 745, 3000), RNG.normal(0, 3, 3000)])
    p = np.concatenate([RNG.random(3000), 10.0 ** RNG.uniform(-323, 0, 3000)])
    sigmoids = [1 / (1 + mpmath.exp(-x)) for x in z.tolist()]
    logits = [mpmath.log(x / (1 - mpmath.mpf(x))) for x in p.tolist()]
    ratios = [
        compare("sigmoid", "", special.expit, RNG.normal(0, 3, ELEMENTS), z, sigmoids),
        compare("logit", "", special.logit, RNG.random(ELEMENTS), p, logits),
    ]
    for classes in (10, 1000):
        timed = RNG.normal(0, 3, (ELEMENTS // classes, classes))
        hard = timed[: 6000 // classes].copy()
        hard[::2, 0] += 50  # one class dominates
        totals = [mpmath.log(mpmath.fsum(map(mpmath.exp, row))) for row in hard.tolist()]
        logs = [x - total for row, total in zip(hard.tolist(), totals, strict=True) for x in row]
        exact = {"softmax": list(map(mpmath.exp, logs)), "log_softmax": logs, "logsumexp": totals}
        for name, values in exact.items():
            peer = partial(getattr(special, name), axis=-1)
            ratios.append(compare(name, f", {classes} classes", peer, timed, hard, values))
    mean = statistics.geometric_mean(ratios)
    print(f"\nGeometric mean {mean:.2f}× SciPy's speed; the least is {min(ratios):.2f}×.\n")


def against_others() -> None:
    print("| Job | Peer | Error | Peer's | ms | Peer's | Speed |\n|---|---|--:|--:|--:|--:|--:|")
    z, y = RNG.normal(0, 12, (ELEMENTS // 10, 10)), RNG.integers(0, 10, ELEMENTS // 10)
    p = special.softmax(z, axis=1)
    wide = z.astype(np.longdouble)
    loss = float(np.mean(np.log(np.exp(wide).sum(axis=1)) - wide[np.arange(len(y)), y]))
    data = sm.datasets.anes96.load_pandas()
    X, party = data.exog.to_numpy(), data.endog.to_numpy()

    def statsmodels_fit() -> float:
        fitted = sm.MNLogit(party, sm.add_constant(X)).fit(disp=False)
        return fitted.llf + 0 * fitted.bse.sum()  # it finds standard errors only when asked

    jobs = {
        "`cross_entropy` | scikit-learn's `log_loss`": (
            loss,
            lambda: mlcore.cross_entropy(z, y),
            lambda: log_loss(y, p),
        ),
        "`fit` on anes96 | statsmodels' `MNLogit`": (
            -1461.922747312,
            lambda: mlcore.fit(X, party).log_likelihood,
            statsmodels_fit,
        ),
    }
    for label, (exact, *calls) in jobs.items():
        mine, theirs = best_times(*calls)
        errors = " | ".join(f"{abs(call() - exact):.0e}" for call in calls)
        print(f"| {label} | {errors} | {mine:.1f} | {theirs:.1f} | {theirs / mine:.2f}× |")


if __name__ == "__main__":
    against_scipy()
    against_others()
