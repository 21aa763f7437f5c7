"""What students read is true: its numbers, points and names, and its links."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from autograde.course.cells import STATEMENT, grade_id, graded_cells, read_notebook
from autograde.course.directory import Course
from autograde.course.wording import FIELD, statements, total

_NUMBER = r"(\d+(?:\.\d+)?)"
# Where a text gives one of these by hand, and the field that would keep it true.
_IN_A_STATEMENT = {
    "number": r"\A\s*#+ (?:Exercise |Question |Problem )?(\d+)[.:] ",
    "points": rf"\A\s*#+ .*\({_NUMBER} points?\b",
}
_ANYWHERE = {
    "total": rf"(?i)(?:there are|a total of|total:) {_NUMBER} points",
    "automatic": rf"{_NUMBER} from the checks",
    "by_hand": rf"{_NUMBER} for written answers",
    "file": r"[Uu]pload [^`\n]*`([^`]+\.ipynb)`",
    "assignment": r"\A# ([A-Za-z]+\d+)\. ",
}
_CODE_OR_MATHS = re.compile(r"```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]*\$", re.DOTALL)
_LINK = re.compile(r"""\]\(<?([^)\s>#]+)|(?:href|src)=["']([^"'#]+)""")


def false_statements(trial: Course, assignment: str) -> Iterator[str]:
    for path in trial.released(assignment):
        cells = read_notebook(path).cells
        graded = graded_cells(path.stem, cells)
        truth = {
            "total": f"{total(graded):g}",
            "automatic": f"{total([cell for cell in graded if not cell.by_hand]):g}",
            "by_hand": f"{total([cell for cell in graded if cell.by_hand]):g}",
            "file": path.name,
            "assignment": assignment,
        }
        tests_of = statements(cells)
        own = {
            place: {"number": str(number), "points": f"{total(tests):g}"}
            for number, (place, tests) in enumerate(tests_of.items(), start=1)
        }
        for place, cell in enumerate(cells):
            if cell.cell_type == "markdown":
                name = grade_id(cell).removesuffix(STATEMENT) or f"cell {place + 1}"
                causes = _false_in(cell.source, truth | own.get(place, {}))
                yield from (f"{name}: {cause}" for cause in causes)
                if tests_of.get(place) == []:
                    yield f"{name}: no cell with points follows this statement."


def _false_in(text: str, truth: Mapping[str, str]) -> Iterator[str]:
    for field, pattern in (_IN_A_STATEMENT | _ANYWHERE).items():
        said = re.search(pattern, text)
        if said and field in truth and said[1] != truth[field]:
            yield (
                f"the text says “{said[0].strip()}”, where {truth[field]} is right; correct it, "
                f"or write {{{{{field}}}}}."
            )
    for unknown in FIELD.finditer(_CODE_OR_MATHS.sub("", text)):
        yield f"{unknown[0]} is no field that can be filled in there."


def dead_links(trial: Course, contents: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """A link to an assignment is sound if this hand-out has it, or a later one will."""
    later = [
        f"assignments/{name}/{path.name}"
        for name in trial.assignments()
        for path in trial.masters(name)
    ]
    for file, notebook in notebooks_in(contents):
        for cell in notebook.cells:
            text = _CODE_OR_MATHS.sub("", cell.source) if cell.cell_type == "markdown" else ""
            for link in ("".join(groups) for groups in _LINK.findall(text)):
                target = posixpath.normpath(posixpath.join(posixpath.dirname(file), unquote(link)))
                is_there = any(f"{x}/".startswith(f"{target}/") for x in [*contents, *later])
                if not (is_there or re.match(r"[a-zA-Z][\w+.-]*:|//", link)):
                    yield file, f"the link to {link} leads nowhere in the hand-out."


def notebooks_in(contents: Mapping[str, bytes]) -> Iterator[tuple[str, NotebookNode]]:
    for file, data in contents.items():
        if file.endswith(".ipynb"):
            yield file, nbformat.reads(data.decode(), as_version=4)
