"""From one holder's uploads to their attempts, each with its files and its time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC
from zoneinfo import ZoneInfo

from autograde.files import TIMESTAMP
from autograde.lms import unpack, worksheet
from autograde.lms.archive import Refused
from autograde.lms.attempts import Attempt
from autograde.lms.enrolment import AssignmentRecord
from autograde.lms.receipt import CLOCK, Receipt, SentFile
from autograde.lms.times import Unclear, read_clock, read_timestamp
from autograde.lms.unpack import ORIGINALS, Files
from autograde.lms.upload import Lms, Upload


def with_worksheet(uploads: list[Upload], holder: str, record: AssignmentRecord) -> list[Upload]:
    """With the time that Moodle's worksheet gives, if there is one."""
    header = list(next(iter(record.worksheet.values()), {}))
    column, sent = worksheet.time_column(header), uploads[0].senders[0].participant
    if not (column and sent):
        return uploads
    # A team's number is no participant's, but its time is on each member's row.
    members = record.owners.get(holder, [])
    numbers = [number for number, id in record.participants.items() if id in members]
    if record.participants.get(sent) == holder:
        numbers = [sent]
    numbers = [number for number in numbers if number in record.worksheet]
    cells = record.worksheet[numbers[-1]] if numbers else {}
    printed, time, doubt = cells.get(column, "").strip("-"), None, ""
    try:
        time = read_clock(printed)
    except Unclear as why:
        said = f"says {printed!r}, which {why}" if printed else "has no time for this work"
        doubt = f"The worksheet {said}, so lateness is unknown; collect with a new one as --roster."
    late = bool(re.search(worksheet.LATE, worksheet.status(cells)))
    return [replace(u, time=time, late=late, doubt=u.doubt or doubt) for u in uploads]


def by_attempt(uploads: list[Upload]) -> list[list[Upload]]:
    """The earliest first."""
    found = defaultdict(list)
    for upload in uploads:
        found[upload.attempt].append(upload)
    return sorted(found.values(), key=lambda own: (str(own[0].time), own[0].attempt))


@dataclass
class Assembler:
    lms: Lms
    notebooks: Sequence[str]
    zone: ZoneInfo | None  # if the instructor has named one
    refused: list[str] = field(default_factory=list)

    def attempts(self, groups: list[list[Upload]]) -> Iterator[Attempt]:
        for own in groups:
            others = [u.path[-1] for group in groups if group is not own for u in group if u.path]
            yield self._attempt(own, others)

    def _attempt(self, uploads: list[Upload], elsewhere: list[str]) -> Attempt:
        files: Files = {}
        doubts = list(dict.fromkeys(upload.doubt for upload in uploads if upload.doubt))
        for upload in uploads:
            path = upload.path or (ORIGINALS, "receipt.txt")
            try:
                unpack.add(files, path, upload.entry, self.notebooks)
            except Refused as reason:
                self.refused.append(f"{upload.entry.name} {reason}")
                doubts.append(f"{path[-1]} {reason}.")
        timestamp = self._typed_time(files, uploads)
        unpack.name_notebooks(files, self.notebooks)
        doubts += unpack.restore_names(files, elsewhere)

        if time := uploads[0].time:
            utc = time.replace(tzinfo=time.tzinfo or self.zone or UTC).astimezone(UTC)
            timestamp = f"{utc:%Y-%m-%d %H:%M:%S} UTC".encode()
        made = max(upload.entry.date for upload in uploads)
        receipt = Receipt(
            self.lms.name,
            [asdict(sender) for sender in uploads[0].senders],
            [SentFile(u.entry.name, "/".join(u.path), u.file_id) for u in uploads],
            clock=f"{time:{CLOCK}}" if time else "",
            as_of="" if self.lms.dates_attempts else f"{made:{CLOCK}}",
            late=any(upload.late for upload in uploads),
            zone_assumed=bool(time and not time.tzinfo and not self.zone),
            doubts=doubts,
        )
        return Attempt(files, receipt, timestamp)

    def _typed_time(self, files: Files, uploads: list[Upload]) -> bytes | None:
        """A student may not choose their own time. A plain folder is the instructor's, and may."""
        is_typed = self.lms.is_instructors and any(u.path == (TIMESTAMP,) for u in uploads)
        typed = files.get((TIMESTAMP,)) if is_typed else None
        for path in [path for path in files if path[0].lower() == TIMESTAMP]:
            unpack.put(files, (ORIGINALS, *path), files.pop(path))
        if typed and self.zone:  # grading does not know the zone, so it is written out
            time, doubt = read_timestamp(typed, self.zone)
            if time and not doubt and read_timestamp(typed) != (time, doubt):
                return f"{time} UTC".encode()
        return typed
