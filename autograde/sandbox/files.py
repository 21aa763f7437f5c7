"""A worker's half of each of `ways`: give up the right to other people's files."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path

from py_landlock import (
    AccessFs,
    PathBeneathAttr,
    RulesetAttr,
    add_rule,
    create_ruleset,
    restrict_self,
)
from py_landlock.abi import ABIVersion, get_supported_fs, get_supported_net, get_supported_scope
from py_landlock.prctl import set_no_new_privs

ABOUT_ITSELF = ("maps", "stat", "statm", "status")  # scikit-learn looks for its libraries there
READ = AccessFs.READ_FILE | AccessFs.READ_DIR
WRITE = (
    (AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.REFER)
    | (AccessFs.MAKE_REG | AccessFs.MAKE_DIR)
    | (AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR)
)


def restrict_files(
    folder: Path, abi: ABIVersion, readable: Sequence[str], listable: Sequence[str]
) -> None:
    """The library's builder resolves each of some 350 paths again, a fifth of a worker's time."""
    own = [f"/proc/{os.getpid()}/{name}" for name in ABOUT_ITSELF]
    rules = [
        *((path, READ) for path in [*readable, *own]),
        *((path, AccessFs.READ_DIR) for path in listable),
        (os.devnull, AccessFs.READ_FILE | AccessFs.WRITE_FILE),
        (str(folder), (READ | WRITE) & get_supported_fs(abi)),
    ]
    set_no_new_privs()
    handled = RulesetAttr(handled_access_fs=get_supported_fs(abi))
    handled.handled_access_net, handled.scoped = get_supported_net(abi), get_supported_scope(abi)
    ruleset = create_ruleset(handled)
    for path, access in rules:
        descriptor = os.open(path, os.O_PATH | os.O_CLOEXEC)
        if access is READ and not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            access = AccessFs.READ_FILE
        add_rule(ruleset, PathBeneathAttr(allowed_access=access, parent_fd=descriptor))
        os.close(descriptor)
    restrict_self(ruleset, None)
    os.close(ruleset)


def become(user: int) -> None:
    """With root's id go all of its capabilities."""
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


def try_permissions(private: Sequence[str], needed: Sequence[str]) -> dict[str, list[str]]:
    """Only trying tells, since a mounted folder may ignore the permissions that it shows."""
    return {
        "exposed": [path for path in private if _can_get_at(path)],
        "blocked": [path for path in needed if not _opens(f"{path}/.", os.O_RDONLY)],
    }


def _can_get_at(path: str) -> bool:
    """A folder that can be entered gives away any file whose name can be guessed."""
    return _opens(f"{path}/.", os.O_PATH) or _opens(path, os.O_RDONLY) or _opens(path, os.O_WRONLY)


def _opens(path: str, mode: int) -> bool:
    try:
        os.close(os.open(path, mode | os.O_NONBLOCK))
    except OSError:
        return False
    return True
