"""Gather a class's work, and run every finder on it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from autograde.alike import code, numbers, prose
from autograde.alike.work import Likeness, Work
from autograde.course.directory import Course
from autograde.grading.standing import Standing
from autograde.pages.defuse import as_words
from coursekit.checks.login import STUDENT

Alike = dict[tuple[str, ...], list[Likeness]]  # by the students that they name

LONGEST = 10_000  # characters of one answer that are compared
_WRONG_NUMBER = re.compile(r"`\w+` is (.*), which is not the answer", re.DOTALL)


def find_alike(course: Course, assignment: str, graded: Mapping[str, Standing]) -> Alike:
    """`graded` is by the id that each submission is kept under, so a team is there once."""
    works = {}
    for holder, one in graded.items():
        paths = course.notebooks("autograded", assignment, holder)
        scores = one.exercises.items()
        works[holder] = Work(
            *_answers(paths),
            own_numbers={name: score.own_numbers for name, score in scores if score.own_numbers},
            odd_values={
                name: found[1]
                for name, score in scores
                if not score.verdict.mistake
                and (found := _WRONG_NUMBER.search(score.verdict.problem))
            },
        )
    paths = [*course.released(assignment), *(course.root / "lessons").glob("[!.]*.ipynb")]
    given = "\n".join("".join(cell["source"]) for path in paths for cell in _cells(path))
    return compare(works, Work(*_answers(course.masters(assignment))), given)


def compare(works: Mapping[str, Work], master: Work, given: str) -> Alike:
    """Those with most evidence come first."""
    found = defaultdict(list)
    for likeness in (
        *numbers.shared_logins(works),
        *numbers.others_numbers(works, master),
        *numbers.odd_values(works),
        *prose.alike_prose(works, master, given),
        *code.with_markers(works, master),
        *code.alike_comments(works, master, given),
        *code.alike_builds(works),
    ):
        found[tuple(sorted(likeness.excerpts))].append(likeness)
    return dict(sorted(found.items(), key=lambda item: (-len(item[1]), item[0])))


def _answers(notebooks: Iterable[Path]) -> tuple[dict[str, str], dict[str, str]]:
    """The code and the prose. Cells that a student added count with the answer above them."""
    found: dict[str, dict[str, str]] = {"code": {}, "markdown": {}}
    for path in notebooks:
        above = "added cells"
        for cell in _cells(path):
            tags, text = cell["metadata"].get("nbgrader", {}), "".join(cell["source"])[:LONGEST]
            if tags.get("solution") and tags["grade_id"] != STUDENT:
                is_code = cell["cell_type"] == "code"
                above = tags["grade_id"] if is_code else above
                found["code" if is_code else "markdown"][tags["grade_id"]] = as_words(text)
            elif not tags and cell["cell_type"] == "code":
                found["code"][above] = f"{found['code'].get(above, '')}\n\n{text}".strip()[:LONGEST]
    return found["code"], found["markdown"]


def _cells(notebook: Path) -> list[dict[str, Any]]:
    """nbformat's validation would take ten times as long. A damaged lesson is `verify`'s matter."""
    try:
        return json.loads(notebook.read_bytes())["cells"]
    except (ValueError, LookupError):
        return []
