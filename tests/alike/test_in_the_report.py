from bs4 import BeautifulSoup

from autograde.pages.report import make_report, write_report
from autograde.simulate.headlines import INDEPENDENT, REWORDED

COMMENTED = "def logit(p):\n    return np.log(p / (1 - p))  # <b>teh</b> logarithim"


def test_alike_work_is_shown_side_by_side_and_keeps_its_score(room):
    room.submit("student-001", room.solved(headline=INDEPENDENT[0], logit=COMMENTED))
    room.submit("student-002", room.solved(headline=REWORDED[0], logit=COMMENTED))
    room.submit("student-003", room.solved(headline=INDEPENDENT[1]))
    room.grade()
    report = make_report(room.course, "ps1")
    (alike,) = report.as_json()["alike"]
    assert alike["students"] == ["student-001", "student-002"]
    assert "`headline` are nearly identical" in alike["evidence"]
    assert "rare comment" in alike["evidence"]
    assert report.scores == [30, 30, 30]
    page = BeautifulSoup(write_report(room.course, report).read_text(), "html.parser")
    shown = [pre.text for pre in page.select(".beside pre")]
    assert shown == [INDEPENDENT[0], REWORDED[0], COMMENTED, COMMENTED]
