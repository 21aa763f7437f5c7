"""Lend each worker a user id that nobody else has. It needs root, and makes no account."""

import contextlib
import os
import shlex
import shutil
import socket
import stat
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograde.errors import NoSandbox
from autograde.sandbox.limits import ENTRY_SIZE, disk_used

# Debian and systemd leave these unused, and they exist even in a container with 16-bit ids.
IDS = range(60706, 61184)
READ_BY_ALL = stat.S_IROTH | stat.S_IXOTH
OPEN_TO_ALL = ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock")


@contextlib.contextmanager
def owning(folder: Path) -> Iterator[int]:
    """An id that alone may enter `folder`. What it leaves elsewhere goes when the block ends."""
    with _free_id() as user:
        try:
            for path in [folder, *folder.rglob("*")]:
                os.chown(path, user, user)
        except OSError as error:
            raise NoSandbox(
                f"This system has no Landlock, and root cannot act as the user {user} in "
                f"{folder.parents[1]} ({error.strerror}); give the container its usual "
                "capabilities and user ids, or set TMPDIR to a local disk."
            ) from None
        folder.parent.chmod(0o711)
        try:
            yield user
        finally:
            _sweep(user)


@contextlib.contextmanager
def _free_id() -> Iterator[int]:
    """A socket's name reserves it against other runs, and is given up even if this one dies."""
    with socket.socket(socket.AF_UNIX) as reservation:
        for user in filter(_is_unused, IDS):
            try:
                reservation.bind(f"\0mlcourse-user-{user}")
            except OSError:
                continue
            yield user
            return
    raise NoSandbox(f"No user id from {IDS[0]} to {IDS[-1]} is free; grade with fewer --jobs.")


def _is_unused(user: int) -> bool:
    import grp  # Windows has neither
    import pwd

    for look_up in (pwd.getpwuid, grp.getgrgid):  # a campus directory may not list its accounts
        with contextlib.suppress(KeyError):
            look_up(user)
            return False
    return not any(_strays(user))


def disk_used_elsewhere(user: int) -> int:
    size = 0
    for path, status in _strays(user):
        size += ENTRY_SIZE + (disk_used(path) if stat.S_ISDIR(status.st_mode) else status.st_size)
    return size


def _sweep(user: int) -> None:
    for path, status in _strays(user):
        if stat.S_ISDIR(status.st_mode):
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


def _strays(user: int) -> Iterator[tuple[Path, os.stat_result]]:
    """What a user has put in the folders where anyone may write."""
    for folder in {*OPEN_TO_ALL, tempfile.gettempdir()}:
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                with contextlib.suppress(OSError):  # files come and go
                    if (status := entry.stat(follow_symlinks=False)).st_uid == user:
                        yield Path(entry.path), status


def refusal(exposed: Sequence[str], blocked: Sequence[str]) -> NoSandbox:
    """For what a worker could get at and must not, and for what it needs and could not."""
    closable = [path for path in exposed if Path(path).stat().st_mode & stat.S_IRWXO]
    above = {folder for path in blocked for folder in Path(path).parents}
    shut = sorted(str(folder) for folder in above if not folder.stat().st_mode & stat.S_IXOTH)
    # A worker's own folder is the only one that belongs to it, and stays closed to others.
    libraries = [path for path in blocked if Path(path).stat().st_uid not in IDS]
    unreadable = [path for path in libraries if ~Path(path).stat().st_mode & READ_BY_ALL]
    changes = [
        f"{why}: {command} {shlex.join(paths)}"
        for why, command, paths in (
            ("Student code could get at these, so run", "chmod o-rwx", closable),
            ("It could not reach Python or its own folder, so run", "chmod o+x", shut),
            ("It could not read Python's libraries, so run", "chmod -R o+rX", unreadable),
        )
        if paths
    ]
    changes += (
        f"Student code could get at {path} whatever its permissions say, so move or mount it "
        "below a folder that only root may enter."
        for path in exposed
        if path not in closable
    )
    changes = changes or [f"Let every user read {shlex.join(blocked)}."]
    return NoSandbox(
        "This system has no Landlock, so file permissions must confine students' code, and they "
        "do not yet; change this, and grade again.\n  " + "\n  ".join(changes)
    )
