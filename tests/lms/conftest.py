import shutil

import pytest

from autograde.course.release import release
from autograde.lms.collect import collect
from tests.classroom import Classroom
from tests.lms.downloads import zipped
from tests.small_course import small_course


@pytest.fixture(scope="package")
def small_released(tmp_path_factory, launcher):
    room = small_course(tmp_path_factory.mktemp("small") / "course", launcher)
    release(room.course, "ps1")
    return room


@pytest.fixture
def small_copy(small_released, tmp_path, launcher):
    return Classroom(shutil.copytree(small_released.root, tmp_path / "course"), launcher)


@pytest.fixture
def take(room, tmp_path):
    """Collect a zip of these files."""

    def saved(name, text):
        (tmp_path / name).write_text(text or "", encoding="utf-8")
        return text and tmp_path / name

    def take(files, roster=None, zone=None, teams=None, day=1):
        (tmp_path / "download.zip").write_bytes(zipped(files, day))
        roster, teams = saved("roster.csv", roster), saved("teams.csv", teams)
        return collect(room.course, "ps1", tmp_path / "download.zip", roster, zone, teams)

    return take
