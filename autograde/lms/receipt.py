"""What the LMS said about an attempt, and what that shows about which of two is the later."""

import json
import re
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from autograde.errors import UserError
from autograde.files import write_whole
from autograde.lms.archive import UNDATED

FILE, FORMAT = ".receipt.json", 1  # hidden, so that it is no part of the work
CLOCK = "%Y-%m-%d-%H-%M-%S"
SAME_DOWNLOAD = timedelta(minutes=5)  # a zip takes a while to make, and servers' clocks differ


@dataclass(frozen=True)
class SentFile:
    in_download: str  # its whole path there, by which the LMS knows it
    name: str  # as the student sent it
    file_id: int | None = None


@dataclass(frozen=True)
class Receipt:
    lms: str = ""  # empty for what release 1.0 or a person stored
    senders: list[dict[str, object]] = field(default_factory=list)  # each an `Identity`
    files: list[SentFile] = field(default_factory=list)
    clock: str = ""  # when it was handed in, on the LMS's clock
    as_of: str = ""  # the date of the download, if that shows only the current attempt
    late: bool = False  # by the LMS's word
    zone_assumed: bool = False
    doubts: list[str] = field(default_factory=list)

    @property
    def file_id(self) -> int:
        return max((file.file_id or 0 for file in self.files), default=0)


def is_later(one: Receipt, other: Receipt) -> bool | None:
    """None if their dates do not show it."""
    if one.as_of and other.as_of:
        dates = [datetime.strptime(receipt.as_of, CLOCK) for receipt in (one, other)]
        if abs(dates[0] - dates[1]) > SAME_DOWNLOAD and min(dates).year > UNDATED.year:
            return dates[0] > dates[1]
    if one.clock and other.clock and one.clock != other.clock:
        return one.clock > other.clock
    return None


def rank(new: Receipt, old: Receipt, known: Path | None, current: Path) -> tuple[bool, bool]:
    """Whether to take the new for the later, and whether that needs no person to confirm it.

    `known` is where the new one's work was stored already, if it was.
    """
    if (later := is_later(new, old)) is not None:
        return later, later or bool(known) or not new.as_of
    # File ids usually rise, but an old file can be handed in again.
    by_id = new.file_id >= old.file_id if new.file_id and old.file_id else None
    if not old.lms:  # it has no date, so the benefit of the doubt goes to what is there
        stored = f"{datetime.fromtimestamp(current.stat().st_mtime):{CLOCK}}"
        is_older = known or (new.as_of and is_later(new, Receipt(as_of=stored)) is False)
        later = not is_older if by_id is None else by_id
        return later, later
    if known:
        passed_over = "_" in known.name  # by release 1.0, whose folders have such names
        return by_id is not False and not passed_over, by_id is False
    return True, by_id is not False


def read_receipt(attempt: Path) -> Receipt:
    path = attempt / FILE
    if not path.exists():  # release 1.0 put a time or Canvas's file id in the folder's name
        order = attempt.name.partition("_")[2]
        if order.isdigit():
            return Receipt(files=[SentFile("", "", int(order))])
        return Receipt(clock=order if re.fullmatch(r"[\d-]{19}", order) else "")
    try:
        contents = json.loads(path.read_bytes())
        if contents.pop("format") != FORMAT:
            raise UserError(f"{path} was written by a newer mlcourse; upgrade this one.")
        return Receipt(**contents | {"files": [SentFile(**file) for file in contents["files"]]})
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UserError(f"{path} is damaged; delete it and collect again.") from None


def write_receipt(attempt: Path, receipt: Receipt) -> None:
    write_whole(attempt / FILE, json.dumps({"format": FORMAT} | asdict(receipt), indent=1).encode())
