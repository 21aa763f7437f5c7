"""Errors that a notebook shows as one sentence, with no traceback."""

USE_DIFF = "write `diff(…, …)`, with the expression and then the variable."


class Brief(BaseException):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of a traceback.


class FalseLine(Brief, ValueError):
    """A line of a derivation does not follow from the line before it."""


class Unreadable(Brief, ValueError):
    """A derivation cannot be read, or is past a limit."""


class NotInstalled(Brief, ImportError):
    """An optional lesson's library is missing. As an error, this also stops "Run All"."""


class Interrupted(Brief, KeyboardInterrupt):
    """The user stopped a check."""
