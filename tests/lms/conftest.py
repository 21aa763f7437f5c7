import pytest

from autograde.lms.collect import collect
from tests.lms.downloads import zipped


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
