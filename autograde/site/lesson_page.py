"""A lesson as a page of Markdown, with its plotting calls and its answers folded away."""

import ast
import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

from autograde.site.formulas import DISPLAYED, Formula, displayed_formula, formula_in, formula_tags
from autograde.site.outputs import Picture, picture_in, words_in
from autograde.site.running import Lesson
from autograde.site.templating import as_text, fenced, render

PREDICT = "**Predict, then run.**"
FRONT_PAGE = "front-page"  # the tag of a cell that is moved there
PLOTTERS = {"figures", "plt"}
# Such as "(Run the cell to get the sliders.)", which is untrue here.
_FOR_NOTEBOOKS = re.compile(r" \([^()\n]*\b[Rr]un the cell\b[^()\n]*\.\)")
_HEADING = re.compile(r"^(#+) +(.+)$", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


@dataclass
class Page:
    name: str
    title: str  # Markdown, as are `prose`, `lead` and `blocks`
    prose: str
    lead: str = ""  # what it gives to the front page, and leaves out itself
    blocks: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)  # those that answer no prediction
    formulas: list[Formula] = field(default_factory=list)

    @property
    def address(self) -> str:
        return f"lessons/{quote(self.name)}.html"

    @property
    def aims(self) -> str:
        aims = re.search(r"^\*\*Aims\.\*\* (.+)", self.prose, re.MULTILINE)
        return aims[1] if aims else self.opening

    @property
    def opening(self) -> str:
        """Its first plain paragraph."""
        return first_paragraph(self.prose)


def formula_sheet(pages: list[Page]) -> list[tuple[Page, list[Formula]]]:
    """The formulas that the course names or, if it names none, all that it derives."""
    named = [(page, [one for one in page.formulas if one.is_named]) for page in pages]
    everything = [(page, page.formulas) for page in pages]
    return [part for part in named if part[1]] or [part for part in everything if part[1]]


def first_paragraph(prose: str) -> str:
    paragraphs = (paragraph.strip() for paragraph in _HEADING.sub("", prose).split("\n\n"))
    return next((paragraph for paragraph in paragraphs if paragraph[:1].isalpha()), "")


def prose_of(cells: list[NotebookNode]) -> str:
    texts = (cell.source for cell in cells if cell.cell_type == "markdown")
    return "\n\n".join(_FENCED.sub("", text) for text in texts)


def title_in(prose: str) -> str:
    return next((words for level, words in _HEADING.findall(prose) if level == "#"), "")


def lesson_page(lesson: Lesson, site: Path) -> Page:
    """Its pictures are written into `site`."""
    prose = prose_of(lesson.cells)
    page = Page(lesson.name, title_in(prose) or as_text(lesson.name), prose)
    heading, is_asked = page.title, False
    for cell in lesson.cells:
        if cell.cell_type == "markdown" and FRONT_PAGE in cell.metadata.get("tags", []):
            page.lead += f"{_text(cell)}\n\n"
        elif cell.cell_type == "markdown":
            _add_text(page, cell)
            heading = [heading, *(words for _, words in _HEADING.findall(prose_of([cell])))][-1]
            is_asked = PREDICT in cell.source
        elif cell.cell_type == "code":
            _add_code(page, cell, site, heading, is_asked)
            is_asked = False
    return page


def markdown_of(page: Page) -> str:
    """The title comes first and once, since Sphinx lists every top heading as a page."""
    title = re.compile(rf"^# +{re.escape(page.title)}$", re.MULTILINE)
    body = title.sub("", "\n\n".join(page.blocks), count=1)
    return render("lesson.md", page=page, body=body, file=quote(f"{page.name}.ipynb"))


def _text(cell: NotebookNode) -> str:
    text = _FOR_NOTEBOOKS.sub("", cell.source)
    for name, attachment in cell.get("attachments", {}).items():
        for (kind, data), spelling in itertools.product(attachment.items(), (name, quote(name))):
            inline = f"data:{kind};base64,{''.join(data.split())}"
            text = text.replace(f"attachment:{spelling}", inline)
    # Markdown and maths inside a fold are read only after a blank line.
    return re.sub(r"</summary>(?!\n\n)\s*", "</summary>\n\n", text)


def _add_text(page: Page, cell: NotebookNode) -> None:
    tags = formula_tags(cell)

    def anchored(maths: re.Match[str]) -> str:
        if not tags:
            return maths[0]
        anchor = f"formula-{len(page.formulas) + 1}"
        page.formulas.append(displayed_formula(maths[1], tags.pop(0), anchor))
        return f'\n<div id="{anchor}"></div>\n\n{maths[0]}'

    page.blocks.append(DISPLAYED.sub(anchored, _text(cell)))


def _add_code(page: Page, cell: NotebookNode, site: Path, heading: str, is_asked: bool) -> None:
    results, pictures, tags = [], [], formula_tags(cell)
    for output in cell.outputs:
        if picture := picture_in(output, site, cell.metadata.get("alt", "")):
            pictures.append(picture)
            results.append(picture.html(root="../"))
        elif formula := formula_in(output, heading, f"derivation-{len(page.formulas) + 1}"):
            page.formulas.append(formula.named(tags.pop(0)) if tags else formula)
            box = f'<div class="derivation" id="{formula.anchor}">'
            results.append(f"{box}\n\n{words_in(output)}\n\n</div>")
        elif words := words_in(output):
            results.append(words)
    shown = cell.source
    if pictures:
        shown, plotting = split_plotting(shown)
        if plotting:
            results.append(_fold("code", "Plotting code", [fenced("ipython3", plotting)]))
    elif shown.startswith("derive(") and results:  # the table says the same, typeset
        results.append(_fold("code", "The derivation as typed", [fenced("ipython3", shown)]))
        shown = ""
    if shown.strip():
        page.blocks.append(fenced("ipython3", shown))
    if is_asked and results:
        page.blocks.append(_fold("result", _invitation(pictures), results))
    else:
        page.blocks += results
        page.pictures += pictures


def _invitation(pictures: list[Picture]) -> str:
    """The text below a fold may speak of a figure in it."""
    if any(picture.controls for picture in pictures):
        return "Run it, to see the figure and its controls"
    return "Run it, to see the figure" if pictures else "Run it"


def split_plotting(source: str) -> tuple[str, str]:
    """The code of a cell that draws: what comes before the drawing, and the rest."""
    try:
        statements = ast.parse(re.sub(r"(?m)^[%!]", "#", source)).body
    except SyntaxError:  # more of IPython's own syntax
        return source, ""
    drawing = [
        statement
        for statement in statements
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef)
        and PLOTTERS & {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    ] or [last for last in statements[-1:] if isinstance(last, ast.Expr)]
    if not drawing:
        return source, ""
    lines = source.split("\n")
    first = drawing[0].lineno - 1
    return "\n".join(lines[:first]).rstrip(), "\n".join(lines[first:])


def _fold(kind: str, summary: str, blocks: list[str]) -> str:
    opening = f'<details class="{kind}"><summary>{summary}</summary>'
    return "\n\n".join([opening, *blocks, "</details>"])
