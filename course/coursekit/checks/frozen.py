"""The file of visible cases that lies beside a released notebook."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from coursekit.checks.derivation_check import DerivationCheck
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.number_check import NumberCheck
from coursekit.checks.records import Loan, StandIn, decode, encode
from coursekit.checks.varied_check import Packed, VariedCheck

Check = FunctionCheck | NumberCheck | DerivationCheck | VariedCheck

FORMAT = 2
SUFFIX = ".checks.json"
CARRIED = Path(__file__).with_name("carried")  # where a standalone notebook unpacks its own


def dump(checks: Iterable[tuple[Check, float]]) -> bytes:
    """The file's contents, from each check and its points."""
    packed = [(_packed(check), points) for check, points in checks]
    return json.dumps({"format": FORMAT, "checks": encode(packed)}).encode()


def _packed(check: Check) -> Check:
    if isinstance(check, VariedCheck):
        return VariedCheck(check.name, Packed.of(check.variants))
    return check


def load(folder: Path) -> dict[str, tuple[Check, float]]:
    """Every check that is frozen in a folder, with its points, by name."""
    checks: dict[str, tuple[Check, float]] = {}
    for path in sorted(folder.glob(f"[!.]*{SUFFIX}")):
        try:
            contents = json.loads(path.read_bytes())
            if contents["format"] == 1:
                _from_format_1(contents["checks"])
            elif contents["format"] != FORMAT:
                raise ValueError("another format")
            checks |= {check.name: (check, points) for check, points in decode(contents["checks"])}
            if not all(c.variants for c, _ in checks.values() if isinstance(c, VariedCheck)):
                raise ValueError("no variants")  # or they raise it themselves, if damaged
        except (ValueError, LookupError, TypeError):
            raise ValueError(
                f"{path.name} is damaged, or is from a newer version of the course. "
                "Take it and the coursekit folder from a fresh copy of the hand-out."
            ) from None
    return checks


def _from_format_1(checks: list[Any]) -> None:
    """It gave only the names of what is lent, and each was one of five functions of SciPy's."""
    for check, _ in checks:
        if (names := check["fields"].pop("lends", None)) is not None:
            check["fields"]["loans"] = encode([Loan(n, ("x",), _in_scipy(n)) for n in names])


def _in_scipy(name: str) -> StandIn:
    function = {"sigmoid": "special.expit", "entropy": "stats.entropy"}.get(name, f"special.{name}")
    return StandIn(f"scipy.{function}", {} if name in ("sigmoid", "logit") else {"axis": -1})
