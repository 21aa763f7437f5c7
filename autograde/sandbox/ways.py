"""The two ways of keeping student code from files, and the choice between them.

Each makes ready for a worker, and gives the orders by which that worker then confines itself.
"""

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograde.errors import NoSandbox
from autograde.sandbox import access, users

Orders = dict[str, Any]


@dataclass(frozen=True)
class Landlock:
    """The kernel refuses every file that is not listed."""

    abi: int
    readable: list[str]
    listable: list[str]

    def __str__(self) -> str:
        return f"Landlock (ABI {self.abi}) and seccomp"

    @contextlib.contextmanager
    def lodging(self, folder: Path) -> Iterator[Orders]:
        yield {"landlock": vars(self)}


@dataclass(frozen=True)
class OwnUser:
    """File permissions decide, so each worker first tries them."""

    private: list[str]
    needed: list[str]

    def __str__(self) -> str:
        return "a user id for each notebook, file permissions and seccomp"

    @contextlib.contextmanager
    def lodging(self, folder: Path) -> Iterator[Orders]:
        with users.owning(folder) as user:
            yield {"user": user, "private": self.private, "needed": [*self.needed, str(folder)]}


Way = Landlock | OwnUser


def choose_way(course_paths: Iterable[Path]) -> Way:
    if sys.platform != "linux":
        raise cannot_confine("it is not Linux")
    try:
        abi = landlock_abi()
    except Exception as error:  # a container may refuse the call with any error
        if os.geteuid() != 0:
            raise cannot_confine(f"it has no Landlock, and you are not root: {error}") from None
        return OwnUser(access.private_paths(course_paths), access.needed_paths())
    return Landlock(abi, *access.readable_paths(course_paths))


def landlock_abi() -> int:
    from py_landlock import get_abi_version  # only Linux has it

    return get_abi_version()


def cannot_confine(cause: str) -> NoSandbox:
    return NoSandbox(
        f"This system cannot confine students' code ({cause}); grade on Linux with libseccomp and "
        "either Landlock or root's rights, as in mlcourse's Docker image, or pass --no-sandbox if "
        "you trust every submission."
    )
