"""What a student's notebook uses: checks, verified derivations, figures and data.

Each name is imported on first use. The grader imports this package for its judges, and most of its
commands need neither SymPy nor IPython, which take longer to load than they do to run.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coursekit.checks.notebook import check, summary
    from coursekit.derivation import derive
    from coursekit.errors import FalseLine
    from coursekit.notation import frac, named, plus, sigma, times

__all__ = ["FalseLine", "check", "derive", "frac", "named", "plus", "sigma", "summary", "times"]

_HOMES = {
    "FalseLine": "errors",
    "derive": "derivation",
    **dict.fromkeys(("check", "summary"), "checks.notebook"),
    **dict.fromkeys(("frac", "named", "plus", "sigma", "times"), "notation"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
