"""The file of visible cases that lies beside a released notebook."""

import json
from collections.abc import Iterable
from pathlib import Path

from coursekit.checks.derivation_check import DerivationCheck
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.number_check import NumberCheck
from coursekit.checks.records import decode, encode

Check = FunctionCheck | NumberCheck | DerivationCheck

FORMAT = 1
SUFFIX = ".checks.json"


def dump(checks: Iterable[tuple[Check, float]]) -> bytes:
    """The file's contents, from each check and its points."""
    return json.dumps({"format": FORMAT, "checks": encode(list(checks))}).encode()


def load(folder: Path) -> dict[str, tuple[Check, float]]:
    """Every check that is frozen in a folder, with its points, by name."""
    checks: dict[str, tuple[Check, float]] = {}
    for path in sorted(folder.glob(f"[!.]*{SUFFIX}")):
        try:
            contents = json.loads(path.read_bytes())
            if contents["format"] != FORMAT:
                raise ValueError("another format")
            checks |= {check.name: (check, points) for check, points in decode(contents["checks"])}
        except (ValueError, LookupError, TypeError):
            raise ValueError(
                f"{path.name} is damaged, or is from a newer version of the course. "
                "Take it and the coursekit folder from a fresh copy of the hand-out."
            ) from None
    return checks
