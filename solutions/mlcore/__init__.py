"""The course's reference: from scores to probabilities, right to the last digits.

Conventions, which hold for every function:

- Arguments are array-likes, and are never modified. No valid input raises a warning.
- float32 stays float32; every other real type becomes float64.
- Classes lie on the last axis, unless `axis` says otherwise.
- Losses take scores, not probabilities, and logarithms are natural.
- An infinite score means its limit. NaN, or a row with no limit, gives NaN in that place alone.

`mlcore.symbolic` derives the formulas with SymPy. It is imported only when it is first used.
"""

import importlib
from types import ModuleType

from mlcore.binary import log_sigmoid, logit, odds, sigmoid, sigmoid_derivative
from mlcore.decisions import (
    calibration_error,
    confusion_matrix,
    decision_threshold,
    fit_temperature,
    min_cost_decision,
    roc_auc,
)
from mlcore.identifiability import CollinearityError, SeparationError
from mlcore.information import distribution_cross_entropy, entropy, kl_divergence
from mlcore.losses import (
    binary_cross_entropy,
    binary_cross_entropy_gradient,
    cross_entropy,
    cross_entropy_gradient,
    log_likelihood,
    soft_cross_entropy,
)
from mlcore.model import Model, fit
from mlcore.multiclass import log_softmax, logsumexp, softmax, softmax_jacobian
from mlcore.newton import ConvergenceError
from mlcore.reduction import pin_class, sigmoid_to_softmax, softmax_to_sigmoid
from mlcore.training import loss_and_gradient, sgd_epoch

__all__ = [
    "CollinearityError",
    "ConvergenceError",
    "Model",
    "SeparationError",
    "binary_cross_entropy",
    "binary_cross_entropy_gradient",
    "calibration_error",
    "confusion_matrix",
    "cross_entropy",
    "cross_entropy_gradient",
    "decision_threshold",
    "distribution_cross_entropy",
    "entropy",
    "fit",
    "fit_temperature",
    "kl_divergence",
    "log_likelihood",
    "log_sigmoid",
    "log_softmax",
    "logit",
    "logsumexp",
    "loss_and_gradient",
    "min_cost_decision",
    "odds",
    "pin_class",
    "roc_auc",
    "sgd_epoch",
    "sigmoid",
    "sigmoid_derivative",
    "sigmoid_to_softmax",
    "soft_cross_entropy",
    "softmax",
    "softmax_jacobian",
    "softmax_to_sigmoid",
]


def __getattr__(name: str) -> ModuleType:
    if name == "symbolic":
        return importlib.import_module("mlcore.symbolic")
    raise AttributeError(f"module 'mlcore' has no attribute {name!r}")
