"""The guides' examples, run as they are printed."""

import csv
import doctest
import re
import shlex
import zipfile

import pytest

from autograde.simulate.canvas import write_class
from autograde.simulate.marker import write_marks
from tests.classroom import REPOSITORY, blocks

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_example_of_mlcore():
    failed, tried = doctest.testfile(str(REPOSITORY / "docs/mlcore.md"), module_relative=False)
    assert (failed, tried) == (0, 3)


def test_the_instructors_week(room):
    _set_up, *week = blocks("instructor.md", "sh")
    write_class(room.course, "ps1", 8, room.root / "download.zip", room.root / "roster.csv")
    for line in "".join(week).splitlines():
        program, *arguments = shlex.split(line)
        room.mlcourse(*arguments) if program == "mlcourse" else room.run(program, *arguments)
        if "--markers" in line:
            for page in room.root.glob("marking/ps1/*.html"):
                write_marks(page).rename(room.root / f"{page.stem}.csv")
    assert (room.root / "reports/ps1.html").exists()
    assert (room.root / "feedback/student-001/ps1/ps1.html").exists()
    assert len(zipfile.ZipFile(room.root / "feedback.zip").namelist()) == 8

    def first_score():
        table = room.mlcourse("export", "--format", "canvas")
        _points_possible, first, *_ = csv.DictReader(table.splitlines())
        return float(first["ps1"])

    on_time = first_score()
    room.configure("c.PerDayPenalty.share = 0.1")
    # Three days late, of which the guide's extension covers two.
    (room.root / "submitted/student-001/ps1/timestamp.txt").write_text("2027-01-18 09:00 UTC")
    room.grade()
    assert first_score() == pytest.approx(0.9 * on_time)
    assert on_time > 0
