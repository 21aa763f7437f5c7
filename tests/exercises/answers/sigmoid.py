"""Model-written right answers that differ from the master's."""

import numpy as np
import sympy as sp

from coursekit import sigma

z = sp.Symbol("z", real=True)

CORRECT = {
    "sigmoid": [
        lambda z: (1 + np.tanh(z / 2)) / 2,
        lambda z: np.exp(-np.logaddexp(0, -z)),
        lambda z: np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z))),
    ],
    "tanh_steps": [[sp.tanh(z), (1 - 2 * sigma(-2 * z), "divide by the larger term")]],
}

# {exercise: {the mutated line: why the mutant is still right}}
EQUIVALENT_MUTANTS = {}
