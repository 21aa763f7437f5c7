"""Feedback as a notebook, for an LMS that gives it the name of the student's own file."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import nbformat

from autograde.pages.defuse import defuse
from autograde.pages.letter import REPAIRED, Cell, Letter, Part, Remark
from autograde.pages.typeset import picture_beside

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
NOT_THE_WORK = "This file is feedback. Do not save it over your own notebook, or hand it in."


def as_notebook(letter: Letter) -> bytes:
    """It is all text cells, so that it reads the same anywhere and there is nothing to run."""
    cells = [_text(*_opening(letter))]
    for part in letter.parts:
        cells += _about(part, letter.folder)
    numbered = [cell | {"id": f"feedback-{n}", "metadata": {}} for n, cell in enumerate(cells)]
    notebook = nbformat.v4.new_notebook(metadata={"kernelspec": KERNEL})
    notebook.cells = nbformat.from_dict(numbered)
    defuse(notebook)
    return nbformat.v4.writes(notebook).encode(errors="replace")


def _opening(letter: Letter) -> Iterator[str]:
    yield f"# Feedback on {_words(letter.assignment)}"
    yield _words(letter.addressed_to)
    yield f"**{letter.headline}**"
    yield from map(_words, letter.news)
    if repairs := letter.standing.repairs:
        yield REPAIRED
        yield "\n".join(f"- {_words(repair)}" for repair in repairs)
    yield f"*{NOT_THE_WORK}*"


def _about(part: Part, folder: Path) -> Iterator[Cell]:
    above = [f"## {part.heading.title}: {part.points}"]
    if (own := part.score.own_numbers) and own.givens:
        above += [f"Your numbers, for the login {_words(own.login)}:", own.givens]
    yield _text(*above, "Not attempted." * part.is_blank)
    for cell in part.cells:
        if cell["cell_type"] == "markdown":
            yield cell | {"source": _with_pictures(cell["source"], folder)}
        else:
            yield _text(_fenced(cell["source"], "python"))
    below = list(map(_remark, part.remarks))
    if lesson := part.heading.lesson:
        link = quote(part.lesson_link, safe="%/:?#=&@~+")
        below.append(f"Taught in [lesson {lesson.number}]({link}) ({_words(lesson.file)}).")
    if below:
        yield _text(*below)


def _remark(remark: Remark) -> str:
    if remark.form == "problem":
        return f"**{remark.label}**\n\n{_fenced(remark.text)}"
    text = _words(remark.text) if remark.form == "hint" else remark.text
    return "> " + f"**{remark.label}**\n\n{text}".replace("\n", "  \n> ")


def _text(*paragraphs: str) -> Cell:
    return {"cell_type": "markdown", "source": "\n\n".join(filter(None, paragraphs))}


def _words(text: str) -> str:
    """Text in which only `code` means anything."""
    return re.sub(r"(`[^`\n]+`)|[\\`*_$<>\[\]&#|~]", lambda m: m[1] or f"&#{ord(m[0])};", text)


def _fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def _with_pictures(markdown: str, folder: Path) -> str:
    """The notebook travels alone, so a picture that lay beside the work goes inside it."""
    named = r'(\]\(|src=")([\w./-]+\.(?:png|jpe?g|gif))\b'
    return re.sub(named, lambda m: m[1] + (picture_beside(folder, m[2]) or m[2]), markdown)
