"""The plain data that passes between probe and judge, and its form as JSON."""

import base64
import dataclasses
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

MOST_RIVALS = 5  # of a slip

_RECORDS: dict[str, type] = {}
_DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}


def record(cls: type[T]) -> type[T]:
    """Let a dataclass travel as JSON. `decode` builds these classes and no others."""
    _RECORDS[cls.__name__] = cls
    return cls


def encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        dtype = _DTYPES[value.dtype.kind]
        data = base64.b64encode(value.astype(dtype).tobytes()).decode()
        return {"type": "array", "kind": value.dtype.kind, "shape": value.shape, "data": data}
    if dataclasses.is_dataclass(value):
        fields = {f.name: encode(getattr(value, f.name)) for f in dataclasses.fields(value)}
        return {"type": type(value).__name__, "fields": fields}
    if isinstance(value, dict):
        return {"type": "dict", "fields": {key: encode(item) for key, item in value.items()}}
    if isinstance(value, tuple | list):
        return [encode(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def decode(data: Any) -> Any:
    """The inverse of `encode`, except that every list comes back as a tuple."""
    if isinstance(data, list):
        return tuple(map(decode, data))
    if not isinstance(data, dict):
        return data
    if data["type"] == "array":
        flat = np.frombuffer(base64.b64decode(data["data"]), _DTYPES[data["kind"]])
        return flat.reshape(data["shape"]).copy()
    fields = {key: decode(item) for key, item in data["fields"].items()}
    return fields if data["type"] == "dict" else _RECORDS[data["type"]](**fields)


@record
@dataclass(frozen=True)
class Landscape:
    """A smooth function of an array, for exercises whose input is itself a function."""

    cubic: np.ndarray
    wave: np.ndarray

    def __call__(self, w: np.ndarray) -> float:
        return float(np.sum(self.cubic * w**3) + np.sin(np.sum(self.wave * w)))

    def __repr__(self) -> str:
        cubic, wave = (f"np.array({a.tolist()})" for a in (self.cubic, self.wave))
        return f"lambda w: np.sum({cubic} * w**3) + np.sin(np.sum({wave} * w))"


@record
@dataclass(frozen=True)
class StandIn:
    """A library's function that does an exercise's job. Naming it gives no answer away."""

    function: str  # such as "scipy.special.softmax"
    options: dict[str, Any] = dataclasses.field(default_factory=dict)  # such as {"axis": -1}


@record
@dataclass(frozen=True)
class Loan:
    """An earlier answer, in whose place a correct one is put while a later one is checked."""

    name: str
    parameters: tuple[str, ...]
    stand_in: StandIn | None


@record
@dataclass(frozen=True)
class Request:
    """What the probe is to do. It holds inputs, and never an expected value."""

    kind: str  # "function", "number", "derivation", or "route" for one that has stages
    name: str
    inputs: tuple[tuple[Any, ...], ...] = ()
    parts: int = 1  # how many values the function returns
    forbidden: tuple[str, ...] = ()  # libraries that may not do the job
    loans: tuple[Loan, ...] = ()
    symbols: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()  # of those symbols that have one: "p := sigma(z)"
    wants_login: bool = False


@record
@dataclass(frozen=True)
class Outcome:
    """What one call gave."""

    values: tuple[np.ndarray, ...] = ()  # empty if the call raised or gave no numbers
    error: str = ""  # the exception's class
    text: str = ""  # the exception's message, or what came back in place of numbers
    modified: bool = False
    printed: bool = False

    def __post_init__(self) -> None:
        # Outcomes arrive from the student's process, so nothing about them is taken on trust.
        arrays = all(isinstance(v, np.ndarray) and v.dtype == float for v in self.values)
        if not (arrays and _has_types(self, tuple, str, str, bool, bool)):
            raise ValueError("not an outcome")


@record
@dataclass(frozen=True)
class Slip:
    """A place in the student's code where a small edit helps, or from which an error comes."""

    kind: str  # a key of `edits.wording.KINDS`, "raises" or "bad-argument"
    function: str
    numbers: tuple[int, ...]  # of its lines, counted from `def`
    texts: tuple[str, ...]
    rivals: tuple["Slip", ...] = ()  # other places at which an edit helps just as much
    may_be_elsewhere: bool = False  # the edit may make up for a line that no edit mends

    def __post_init__(self) -> None:
        lines = zip(self.numbers, self.texts, strict=True)
        is_plain = all(type(n) is int and 0 < n < 10**6 and type(t) is str for n, t in lines)
        rivals = all(isinstance(rival, Slip) and not rival.rivals for rival in self.rivals)
        is_typed = _has_types(self, str, str, tuple, tuple, tuple, bool)
        if not (is_plain and self.numbers and is_typed and rivals):
            raise ValueError("not a slip")


@record
@dataclass(frozen=True)
class Lead:
    """What trying edits found. It can change a hint, and nothing else."""

    slips: tuple[Slip, ...] = ()
    known: str = ""  # the listed mistake that is left once the first slip is mended
    is_complete: bool = True  # whether mending the slips passes every visible case

    def __post_init__(self) -> None:
        slips = all(isinstance(slip, Slip) for slip in self.slips)
        if not (slips and _has_types(self, tuple, str, bool)):
            raise ValueError("not a lead")


@record
@dataclass(frozen=True)
class Reply:
    """What the probe found."""

    outcomes: tuple[Outcome, ...] = ()
    lines: tuple[Any, ...] = ()  # a derivation's lines, as trees
    obstacle: str = ""  # why there is nothing to judge: a key of `verdict.OBSTACLES`
    detail: str = ""  # of the obstacle, or of a derivation's first unreadable line
    lead: Lead = dataclasses.field(default_factory=Lead)
    login: str = ""

    def __post_init__(self) -> None:
        outcomes = all(isinstance(outcome, Outcome) for outcome in self.outcomes)
        if not (outcomes and _has_types(self, tuple, tuple, str, str, Lead, str)):
            raise ValueError("not a reply")


def _has_types(instance: Any, *types: type) -> bool:
    return all(map(isinstance, vars(instance).values(), types))
