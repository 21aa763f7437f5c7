"""`mlcourse mark`: one page for each marker, with their share of the unmarked answers."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from markupsafe import Markup

from autograde.course.directory import Course
from autograde.files import short_digest, write_whole
from autograde.gradebook.status import Status
from autograde.lms.standings import ClassStanding
from autograde.marking.answers import Answers
from autograde.marking.names import pseudonym, without_names
from autograde.marking.questions import read_question
from autograde.marking.waiting import graded_standings, unmarked
from autograde.pages.rendering import Heading, headings, render
from autograde.pages.typeset import typeset

FOLDER = "marking"
SCRIPTS = ("store.js", "csv.js", "page.js")  # in page/, each using those before it

Data = dict[str, Any]  # for a page's script. What is called html has been made safe.
T = TypeVar("T")


@dataclass(frozen=True)
class Written:
    pages: dict[Path, int]  # with the number of answers on each
    ungraded: int  # submissions


def write_pages(course: Course, assignment: str, markers: int) -> Written:
    """They replace any earlier pages. There are fewer than `markers` if answers run out."""
    standings = graded_standings(course, assignment)
    waiting, titled = unmarked(standings), headings(course, assignment)
    reader = Answers(course, assignment)
    answers = [_answer(reader, name, owners) for (_, name), owners in waiting.items()]
    # One question at a time, in an order that says nothing about whose answer is whose.
    answers.sort(key=lambda one: (list(titled).index(one["exercise"]), one["student"]))
    folder, pages = course.root / FOLDER / assignment, {}
    for number, share in enumerate(shared_out(answers, markers), start=1):
        names = {one["exercise"] for one in share}
        data = {
            "assignment": assignment,
            "course": short_digest(str(course.root)),  # a browser may keep several courses' work
            "marker": f"marker-{number}",
            "questions": {name: _question(course, assignment, titled[name]) for name in names},
            "answers": share,
        }
        path = folder / f"{assignment}-marker-{number}.html"
        write_whole(path, _page(data))
        pages[path] = len(share)
    for path in {*folder.glob("*-marker-*.html")} - pages.keys():
        path.unlink()
    return Written(pages, len({one.holder for one in standings if one.status == Status.UNGRADED}))


def shared_out(answers: Sequence[T], markers: int) -> list[Sequence[T]]:
    """In runs, so that each marker has few questions, and a late answer moves few others."""
    count = min(markers, len(answers))
    return [
        answers[len(answers) * number // count : len(answers) * (number + 1) // count]
        for number in range(count)
    ]


def _question(course: Course, assignment: str, heading: Heading) -> Data:
    question = read_question(course, assignment, heading.cell)
    folder, items = course.folder("source", assignment), question.rubric.items
    return {
        "title": heading.title,
        "most": heading.cell.max_points,
        "items": [asdict(item) | {"html": typeset(item.text)} for item in items],
        "scheme": short_digest([heading.cell.max_points, list(map(asdict, items))]),
        "guidanceHtml": typeset(question.rubric.guidance),
        "html": render("marking_question.html", question=question, folder=folder).decode(),
    }


def _answer(reader: Answers, name: str, owners: list[ClassStanding]) -> Data:
    standing, score = owners[0], owners[0].exercises[name]
    answer = reader.of(standing.holder, score.cell)
    ids = [f"`{id}`" for id in (name, *score.cell.answers)]
    notes = [note.text for note in standing.notes if any(id in note.text for id in ids)]
    html = render("marking_answer.html", answer=answer, score=score, notes=notes).decode()
    is_review = score.mark is not None
    return {
        "student": pseudonym(reader.assignment, standing.holder),
        "exercise": name,
        "digest": answer.digest,
        "html": without_names(html, owners),
        "comment": score.comment if is_review else "",  # to keep or to change
    }


def _page(data: Data) -> bytes:
    folder = Path(__file__).with_name("page")
    script = "\n".join((folder / name).read_text(encoding="utf-8") for name in SCRIPTS)
    return render(
        "marking.html",
        data=data,
        style=Markup((folder / "page.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
