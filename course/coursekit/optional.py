"""Stop an optional lesson, in plain words, where its library is not installed."""

import importlib.util

from coursekit.errors import NotInstalled

TORCH = "torch==2.13.0"  # as in the extra mlcourse[torch]


def require_torch() -> None:
    if importlib.util.find_spec("torch") is None:
        raise NotInstalled(
            "This lesson needs PyTorch, which is not installed.\n"
            "No other lesson needs it, and no assignment.\n"
            "To install it, run this line in a new cell, and then restart the kernel:\n\n"
            f"    %pip install {TORCH}\n\n"
            "It is a large download: on Linux, several GB. pytorch.org offers a smaller build,\n"
            "for the CPU alone, which is enough. In the course's own package, PyTorch is the\n"
            "extra mlcourse[torch]."
        )
