"""Keep every attempt under attempts/, and the one that counts under submitted/."""

import json
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograde.course.directory import Course
from autograde.errors import UserError
from autograde.files import TIMESTAMP, digest_of, files_in, is_notebook, write_whole
from autograde.lms.receipt import FILE as RECEIPT
from autograde.lms.receipt import Receipt, is_later, rank, read_receipt, write_receipt
from autograde.lms.unpack import Files

STORE = "attempts/v1"
CHOICE, FORMAT = "choice.json", 1


@dataclass(frozen=True)
class Attempt:
    files: Files
    receipt: Receipt
    timestamp: bytes | None  # for timestamp.txt, which is no part of the work


@dataclass
class Choice:
    """Which attempt counts, and any doubts about that, by their kind."""

    attempt: str = ""
    doubts: dict[str, str] = field(default_factory=dict)


class History:
    """One holder's attempts at one assignment."""

    def __init__(self, course: Course, assignment: str, holder: str) -> None:
        self.store = course.root / STORE / holder / assignment
        self.submitted = course.folder("submitted", assignment, holder)
        self.choice = self._read_choice()
        self._by_work: dict[str, Path] = {}  # the stored attempts, by digest

    @property
    def current(self) -> Path | None:
        return self.store / self.choice.attempt if self.choice.attempt else None

    @property
    def receipt(self) -> Receipt:
        return read_receipt(self.current) if self.current else Receipt()

    @property
    def copy_receipt(self) -> Receipt:
        """Of files that were not kept, being the same as a team-mate's."""
        return read_receipt(self.store) if (self.store / RECEIPT).exists() else Receipt()

    def keep_copy_receipt(self, receipt: Receipt) -> None:
        write_receipt(self.store, receipt)

    def latest_receipts(self) -> list[Receipt]:
        """The likeliest to be the LMS's present submission first, which may not be what counts."""
        receipts = [read_receipt(folder) for folder in self._folders()]
        receipts.sort(key=lambda one: (one.as_of, one.clock, one.file_id), reverse=True)
        return receipts if "notebook" in self.choice.doubts else [self.receipt, *receipts]

    def doubts(self) -> list[str]:
        """None is left once a person has put other work, or another time, in submitted/."""
        doubts = [*self.receipt.doubts, *self.choice.doubts.values()]
        is_ours = doubts and self.current and digest_of(self.current) == digest_of(self.submitted)
        return doubts if is_ours else []

    def keep(self, attempts: Iterable[Attempt]) -> bool:
        """Returns whether submitted/ has changed."""
        self.store.mkdir(parents=True, exist_ok=True)
        stored = sorted(self._folders(), key=lambda f: (f == self.current, read_receipt(f).clock))
        self._by_work = {work_digest(folder): folder for folder in stored}
        before, chosen = digest_of(self.submitted), self.current
        time = _timestamp(chosen) if chosen else None
        for attempt in attempts:
            self._offer(attempt)
        if self.current:
            self._publish(self.current, is_new=self.current != chosen, time_before=time)
        contents = {"format": FORMAT} | vars(self.choice)
        write_whole(self.store / CHOICE, json.dumps(contents, indent=1).encode())
        return digest_of(self.submitted) != before

    def _offer(self, attempt: Attempt) -> None:
        with tempfile.TemporaryDirectory(dir=self.store, prefix=".") as scratch:
            (draft := Path(scratch, "attempt")).mkdir()
            for path, data in attempt.files.items():
                write_whole(draft.joinpath(*path), data)
            known = self._by_work.get(digest := work_digest(draft))
            attempt = self._without_stale_time(attempt, known)
            if known:
                receipt = _update(known, attempt)
            else:
                _describe(draft, attempt)
                self._by_work[digest], receipt = draft.rename(self._next_folder()), attempt.receipt
        folder = self._by_work[digest]
        if folder == self.current:
            self.choice.doubts.pop("order", None)  # collecting it again confirms it
        else:
            self._choose(folder, receipt, known)

    def _without_stale_time(self, attempt: Attempt, known: Path | None) -> Attempt:
        """A worksheet's time cannot be that of two different attempts."""
        receipt, folders = attempt.receipt, self._by_work.values()
        if not (receipt.as_of and receipt.clock):
            return attempt
        timed = [folder for folder in folders if read_receipt(folder).clock == receipt.clock]
        if not timed or known in timed:
            return attempt
        doubt = "The worksheet's time is another attempt's; collect with a new one as --roster."
        receipt = replace(receipt, clock="", doubts=[*receipt.doubts, doubt])
        return Attempt(attempt.files, receipt, None)

    def _choose(self, folder: Path, receipt: Receipt, known: Path | None) -> None:
        if not (current := self.current):
            self.choice = Choice(folder.name)
            return
        later, is_sure = rank(receipt, self.receipt, known, current)
        winner, loser = (folder, current) if later else (current, folder)
        doubts = {} if later else self.choice.doubts
        if _has_notebook(loser) and not _has_notebook(winner):
            held = ", ".join(p.name for p in files_in(winner)[:5] if p.name != TIMESTAMP)
            doubts["notebook"] = (
                f"The latest attempt has no notebook ({held or 'no files'}), so an earlier one "
                "counts, with its own time."
            )
            winner = loser
        elif not is_sure and _has_notebook(loser):
            doubts["order"] = (
                f"It is not certain that {winner.name} is later than {loser.name}, in {STORE}. "
                "Collect the newest download again, or copy the right one to submitted/."
            )
        self.choice = Choice(winner.name, doubts)

    def _publish(self, attempt: Path, is_new: bool, time_before: bytes | None) -> None:
        """What a person has put in submitted/ stays until there is a later attempt."""
        submitted, time = self.submitted, _timestamp(attempt)
        digest = work_digest(submitted)
        if submitted.exists() and (not is_new or digest == work_digest(attempt)):
            if time and _timestamp(submitted) == time_before and digest == work_digest(attempt):
                write_whole(submitted / TIMESTAMP, time)
                self.choice.doubts.pop("time", None)
            return
        if submitted.exists() and digest not in self._by_work:
            shutil.copytree(submitted, self._next_folder(), symlinks=True)
        if _timestamp(submitted) and not time:
            self.choice.doubts["time"] = f"This replaced work that had a {TIMESTAMP}, and has none."
        with tempfile.TemporaryDirectory(dir=self.store, prefix=".") as scratch:
            hidden = shutil.ignore_patterns(".*")
            fresh = shutil.copytree(attempt, Path(scratch, "fresh"), ignore=hidden)
            shutil.rmtree(submitted, ignore_errors=True)
            submitted.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(fresh, submitted)

    def _folders(self) -> list[Path]:
        return sorted(self.store.glob("[0-9]*"))

    def _next_folder(self) -> Path:
        numbers = [int(folder.name.partition("_")[0]) for folder in self._folders()]
        return self.store / f"{max(numbers, default=0) + 1:03}"

    def _read_choice(self) -> Choice:
        path = self.store / CHOICE
        if not path.exists():
            return Choice(_chosen_by_version_1([f.name for f in self._folders() if "_" in f.name]))
        try:
            contents = json.loads(path.read_bytes())
            if contents.pop("format") != FORMAT:
                raise UserError(f"{path} was written by a newer mlcourse; upgrade this one.")
            choice = Choice(**contents)
            return choice if (self.store / choice.attempt).exists() else Choice()
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UserError(f"{path} is damaged; delete it and collect again.") from None


def work_digest(folder: Path) -> str:
    return digest_of(folder, without=TIMESTAMP)


def _update(folder: Path, attempt: Attempt) -> Receipt:
    """The same work has come again. What the later download says about it holds."""
    old, new = read_receipt(folder), attempt.receipt
    later = is_later(new, old)
    if later is False or (later is None and new.file_id < old.file_id):
        return old
    if old.clock and not new.clock:
        new = replace(new, clock=old.clock, zone_assumed=old.zone_assumed, doubts=old.doubts)
    elif new.as_of and old.clock and new.clock > old.clock:
        doubt = "The worksheet has a later time than before, but the files are the same."
        new = replace(new, doubts=[*new.doubts, doubt])
    _describe(folder, replace(attempt, receipt=new))
    return new


def _describe(folder: Path, attempt: Attempt) -> None:
    if attempt.timestamp:
        write_whole(folder / TIMESTAMP, attempt.timestamp)
    write_receipt(folder, attempt.receipt)


def _chosen_by_version_1(names: list[str]) -> str:
    """Its folders are `number_order`. It took each attempt, unless one before had a later order."""
    chosen, orders = "", [name.partition("_")[2] for name in names]
    for place, order in enumerate(orders):
        if not any(len(other) == len(order) and other > order for other in orders[:place]):
            chosen = names[place]
    return chosen


def _has_notebook(folder: Path) -> bool:
    return any(is_notebook(path.name) for path in files_in(folder))


def _timestamp(folder: Path) -> bytes | None:
    return (folder / TIMESTAMP).read_bytes() if (folder / TIMESTAMP).is_file() else None
