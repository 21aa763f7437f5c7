"""A Python that every user may read, which this one need not be, with mlcourse installed in it."""

import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import pytest

from autograde.sandbox.access import readable_paths
from autograde.sandbox.launcher import Launcher
from autograde.sandbox.ways import Landlock, OwnUser, choose_way
from tests.classroom import REPOSITORY
from tests.sandbox.kernels import without_landlock

UNUSED = ("test", "tests", "site-packages", "*.pth", "mlcourse-*", "mypy*", "playwright", "jedi")
ONLY_OURS = ("autograde", "mlcore")


@dataclass(frozen=True)
class Installed:
    prefix: Path
    packages: Path

    @property
    def python(self):
        return self.prefix / "bin/python"

    @property
    def mlcourse(self):
        return without_landlock(self.python, "-c", "from autograde.cli import main; main()")


def link(source, target):
    try:
        os.link(source, target)
    except OSError:  # they are on different disks
        shutil.copy2(source, target)


@pytest.fixture(scope="session")
def installed(public):
    prefix, stdlib = public / "python", Path(sysconfig.get_path("stdlib"))
    packages = prefix / "lib" / stdlib.name / "site-packages"
    ignore = shutil.ignore_patterns(*UNUSED, *ONLY_OURS, "coursekit")
    for source, target in ((stdlib, packages.parent), (sysconfig.get_path("purelib"), packages)):
        shutil.copytree(source, target, ignore=ignore, copy_function=link)
    for library in stdlib.parent.glob("*.so*"):
        link(library.resolve(), prefix / "lib" / library.name)
    for folder in ("autograde", "course/coursekit", "solutions/mlcore"):
        shutil.copytree(REPOSITORY / folder, packages / Path(folder).name)
    shutil.copytree(REPOSITORY / "course/exercises", packages / "autograde/material/exercises")
    for name in ONLY_OURS:
        (packages / name).chmod(0o700)
    (prefix / "bin").mkdir()
    shutil.copy(sys.executable, prefix / "bin/python")
    return Installed(prefix, packages)


@pytest.fixture(scope="session")
def as_own_user(installed):
    """A launcher, and the way that needs no Landlock."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "executable", str(installed.python))
        patch.setattr(sys, "path", [])
        launcher = Launcher()
    with launcher:
        yield launcher, OwnUser([], [str(installed.packages)])


@pytest.fixture(scope="module", params=["landlock", "first-landlock", "own-user"])
def confined(request, launcher):
    """A launcher, and each way in turn."""
    if request.param == "own-user":
        return request.getfixturevalue("as_own_user")
    is_first = request.param == "first-landlock"
    return launcher, Landlock(1, *readable_paths([])) if is_first else choose_way([])
