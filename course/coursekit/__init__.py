"""What a student's notebook uses: checks, verified derivations, figures and data."""

from coursekit.checks.notebook import check, summary
from coursekit.derivation import derive
from coursekit.errors import FalseLine
from coursekit.notation import frac, named, plus, sigma, times

__all__ = ["FalseLine", "check", "derive", "frac", "named", "plus", "sigma", "summary", "times"]
