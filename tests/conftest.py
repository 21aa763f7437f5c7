import os
import shutil
import tempfile
from pathlib import Path

import pytest

from autograde.course.create import init_course
from autograde.course.directory import open_course
from autograde.course.release import release
from autograde.sandbox.launcher import Launcher
from tests.classroom import Classroom
from tests.small_course import small_course


@pytest.fixture(scope="session")
def launcher():
    with Launcher() as launcher:
        yield launcher


@pytest.fixture(scope="session")
def new_classroom(tmp_path_factory, launcher):
    """Makes copies of one course, in which every assignment is released."""
    original = tmp_path_factory.mktemp("released")
    init_course(original)
    course = open_course(original)
    for assignment in course.assignments():
        release(course, assignment)

    def new():
        root = tmp_path_factory.mktemp("class") / "course"
        return Classroom(shutil.copytree(original, root), launcher)

    return new


@pytest.fixture(scope="session")
def public():
    """A folder that every user may enter, as pytest's own are not."""
    if os.geteuid() != 0:
        pytest.skip("only root can give a worker a user id")
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture
def room(new_classroom):
    return new_classroom()


@pytest.fixture
def small(tmp_path, launcher):
    """A course with one short assignment, released."""
    room = small_course(tmp_path / "course", launcher)
    release(room.course, "ps1")
    return room
