import pytest
from bs4 import BeautifulSoup

from autograde.errors import UserError
from autograde.pages.feedback import write_feedback
from autograde.pages.report import make_report, write_report

BASE_TEN = "def logit(p):\n    return np.log10(p / (1 - p))"
SCRIPT = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def room(new_classroom):
    room = new_classroom()
    with room.course.gradebook() as gradebook:
        gradebook.add_student("s3", last_name=SCRIPT)
        gradebook.add_student("s5")
    room.submit("s1", room.solved(logit=BASE_TEN, sigmoid=""))
    room.submit("s2", room.solved(logit=BASE_TEN))
    raises = f"def decide(z, threshold):\n    raise ValueError({SCRIPT!r})"
    room.submit("s3", room.solved(decide=raises, headline=SCRIPT))
    room.submit("s4", b"", "<script>.pdf")
    room.grade()
    room.mark("s1", 2, "Say <b>which</b> masses.")
    write_feedback(room.course, "ps1", "https://example.org/lessons/")
    return room


def feedback(room, student):
    return BeautifulSoup(
        (room.root / f"feedback/{student}/ps1/ps1.html").read_text(), "html.parser"
    )


def report(room):
    path = write_report(room.course, make_report(room.course, "ps1"))
    return BeautifulSoup(path.read_text(), "html.parser")


def test_feedback_has_the_score_code_mistake_lesson_and_comment(room):
    page = feedback(room, "s1")
    assert page.select_one(".lead").text == "26 of 33 points"
    sigmoid, _, logit, *_, written = page.select("section")
    assert "Not attempted" in sigmoid.text
    for part in ("0 of 3", BASE_TEN, "smallest failing input", "base"):
        assert part in logit.text
    assert logit.a["href"] == "https://example.org/lessons/02_odds_and_logit.ipynb"
    assert "Say <b>which</b> masses." in written.text


def test_links_lead_to_the_site_once_its_address_is_set(room):
    def link(course, *lessons_url):
        write_feedback(course, "ps1", *lessons_url)
        return feedback(room, "s1").select("section")[2].a["href"]

    course = room.course.with_settings()
    assert link(course) == "http://localhost:8888/lab/tree/lessons/02_odds_and_logit.ipynb"
    course.config.Course.site_url = "https://example.org/ml/"
    page = "https://example.org/ml/lessons/02_odds_and_logit.html"
    assert link(course) == page
    assert f'href="{page}"' in write_report(course, make_report(course, "ps1")).read_text()
    named = link(course, "https://example.org/lessons/")
    assert named == "https://example.org/lessons/02_odds_and_logit.ipynb"
    course.config.Course.site_url = "example.org/ml"
    with pytest.raises(UserError, match="give the whole address"):
        link(course)


def test_feedback_has_no_model_answer_or_rubric(room):
    text = feedback(room, "s1").text
    assert "np.log(p / (1 - p))" not in text
    assert "1 point:" not in text


def test_work_without_a_score_gets_the_cause_and_missing_work_no_page(room):
    assert "There is no .ipynb file" in feedback(room, "s4").text
    assert not (room.root / "feedback/s5").exists()


def test_students_text_stays_text_and_a_page_loads_nothing(room):
    for page in (feedback(room, "s3"), feedback(room, "s4"), report(room)):
        assert "<script>" in page.text
        assert page.select("script, link, [src]") == []


def test_the_report_counts_mistakes_and_names_who_needs_a_person(room):
    page = report(room)
    mistakes, success, people, *_ = page.select("table")
    count, exercise, mistake, lesson = mistakes.select("tr")[1].select("td")
    assert (count.text, mistake.b.text, lesson.text) == ("2", "Wrong base", "lesson 2")
    assert exercise.text == "3. The logit"
    assert "1 of 3" in success.select("tr")[3].text
    assert "s4" in people.text
    assert "Answers to mark (2). s2, s3" in page.text
    assert "Not submitted (1). s5" in page.text
    assert make_report(room.course, "ps1").histogram() == [0, 0, 0, 0, 0, 0, 0, 1, 2, 0]
