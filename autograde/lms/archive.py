"""List the files of a zip or a folder, without trusting their names or sizes."""

import io
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from autograde.errors import UserError
from autograde.files import is_clutter

MB = 2**20
LARGEST_FILE = 200 * MB  # also for all that a student's own zip unpacks to
LARGEST_DOWNLOAD = 10_000 * MB
MOST_ENTRIES = 100_000
UTF8_NAMES = 0x800
UNDATED = datetime(1980, 1, 1)  # the earliest that a zip can say


class Refused(Exception):
    """One file is left out. The message completes its name."""


@dataclass(frozen=True)
class Entry:
    name: str  # as it is in the archive, for messages
    parts: tuple[str, ...]
    size: int
    fetch: Callable[[], bytes]
    date: datetime  # in a download, usually of when that was made
    fault: str = ""  # why it cannot be placed anywhere

    def read(self) -> bytes:
        if self.size > LARGEST_FILE:
            raise Refused(f"is refused, as it unpacks to over {LARGEST_FILE // MB} MB")
        try:
            return self.fetch()
        except Exception as error:  # each kind of compression has errors of its own
            raise Refused(f"is damaged or encrypted ({error})") from None


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        yield [
            _file_entry(p, path)
            for p in sorted(path.rglob("*"))
            if (p.is_file() or p.is_symlink()) and not is_clutter(p.relative_to(path).parts)
        ]
        return
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, FileNotFoundError, UnicodeDecodeError):
        raise UserError(
            f"{path} is not a folder or a whole zip; check it, or download it again."
        ) from None
    with archive:
        entries = _entries(archive)
        total = sum(entry.size for entry in entries if entry.size <= LARGEST_FILE)
        if len(entries) > MOST_ENTRIES or total > LARGEST_DOWNLOAD:
            raise UserError(
                f"{path} is refused, as it unpacks to over {LARGEST_DOWNLOAD // MB} MB or "
                f"{MOST_ENTRIES} files; download the class in parts."
            )
        yield entries


def inner_entries(data: bytes) -> list[Entry]:
    """The files of a student's own zip."""
    try:
        return _entries(zipfile.ZipFile(io.BytesIO(data)))
    except (zipfile.BadZipFile, UnicodeDecodeError):
        raise Refused("is not a whole zip archive") from None


def _file_entry(path: Path, folder: Path) -> Entry:
    name, status = path.relative_to(folder).as_posix(), path.lstat()
    date = datetime.fromtimestamp(status.st_mtime)
    return _entry(name, status.st_size, path.read_bytes, date, path.is_symlink())


def _entries(archive: zipfile.ZipFile) -> list[Entry]:
    entries = [
        _entry(
            _name(info),
            info.file_size,
            partial(_unpack, archive, info),
            _date(info),
            stat.S_ISLNK(info.external_attr >> 16),
        )
        for info in archive.infolist()
        if not info.filename.endswith(("/", "\\"))
    ]
    return [entry for entry in entries if entry.fault or not is_clutter(entry.parts)]


def _name(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & UTF8_NAMES:
        return info.filename
    from bs4 import UnicodeDammit  # slow to import

    raw = info.filename.encode("cp437")  # macOS writes UTF-8 and does not say so
    return UnicodeDammit(raw, user_encodings=["utf-8", "cp437"]).unicode_markup or ""


def _date(info: zipfile.ZipInfo) -> datetime:
    with suppress(ValueError):
        return datetime(*info.date_time)
    return UNDATED


def _unpack(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its compression cannot be held to a size")
    with archive.open(info) as file:
        return file.read(info.file_size + 1)  # no further, whatever the data holds


def _entry(
    name: str, size: int, fetch: Callable[[], bytes], date: datetime, is_link: bool
) -> Entry:
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    escapes = is_link or ".." in parts or not parts or re.match(r"/|[A-Za-z]:", name)
    return Entry(
        name, parts, size, fetch, date, "is refused, as it points outside" if escapes else ""
    )
