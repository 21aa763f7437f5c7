"""The numbers in a lesson's text are the ones that its cells compute.

A cell tagged `quotes` prints each phrase that holds a number, with the number filled in from the
lesson's variables. Every phrase must be in the text, and every number of the text in a phrase.
Only stored outputs are read, so nothing is run.
"""

import ast
import re
from collections.abc import Iterator, Sequence

from nbformat import NotebookNode

TAG = "quotes"
SOURCE = " <- "  # parts a phrase with typed numbers from the code that holds them, or from GIVEN
GIVEN = "given"
CONTEXT = 3  # characters besides its numbers, or a phrase would vouch for the same digits anywhere

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
_TENS = "thirty forty fifty sixty seventy eighty ninety hundred thousand million"
_VALUES = map(str, [*range(21), *range(30, 101, 10), 10**3, 10**6])
_WORDS = dict(zip(_VALUES, f"{_SMALL} {_TEENS} {_TENS}".split(), strict=True))
_DIGITS = r"(?:(?<![\w)}])-)?(?<![\w.])\.?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:e[-+]?\d+)?%?"
_FRACTION = r"(?<=frac)(?!12)\d\d|[⅓⅔¼¾]"
_NUMBER = re.compile(rf"{_DIGITS}|{_FRACTION}|\b(?:{'|'.join(_WORDS.values())})\b", re.IGNORECASE)
_TOO_COMMON = {"0", "1", "zero", "one", "two", "three"}
_NAMES = re.compile(
    r"""
      \b(?:lesson|class|label|line|row|column|step|exercise)(?:e?s)?
        \ \d\d?(?:(?:,|\ and|\ to|\ or)\ \d\d?)*(?![.,]?\d|%)   # "lessons 3 and 4"
    | ^[\#\ ]*\d+\.\ | \[\d+\.\                                 # a numbered heading, item or link
    | \]\([^)\s]*\) | </?[a-z][^<>$\n]*>                        # a link's address; a tag
    | _\{[^{}]*\} | \^2(?![.]?\d) | (?<!10)\^\{-1\}             # a subscript, square or inverse
    | ^\*\*Time\.\*\*.*
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def quoting_cells(lesson: NotebookNode) -> list[NotebookNode]:
    return [c for c in lesson.cells if c.cell_type == "code" and TAG in c.metadata.get("tags", [])]


def misquotations(lesson: NotebookNode) -> Iterator[str]:
    """Nothing, for a lesson that has no cell tagged `quotes`."""
    quoting = quoting_cells(lesson)
    if not quoting:
        return
    if not all(_is_up_to_date(cell, lesson) for cell in quoting):
        yield f"a `{TAG}` cell has failed, or has not run since the cells above it; run them all."
        return
    code = "\n".join(c.source for c in lesson.cells if c.cell_type == "code" and c not in quoting)
    texts = list(texts_of(lesson))
    phrases = []
    for cell in quoting:
        yield from _typed_numbers(cell.source)
        for line in _printed(cell):
            phrase, _, source = (part.strip() for part in line.partition(SOURCE))
            phrases.append(_pattern(phrase))
            if len("".join(_NUMBER.sub("", phrase).split())) < CONTEXT:
                yield f"“{phrase}” could stand anywhere; quote more of the words around it."
            elif not any(phrases[-1].search(text) for _, text in texts):
                yield f"the cells give “{phrase}”, which the text does not say."
            if source not in ("", GIVEN) and not _pattern(source).search(code):
                yield f"“{phrase}” rests on `{source}`, which no cell holds."
    for place, text in texts:
        yield from (f"cell {place}: {cause}" for cause in _unquoted(text, phrases))


def texts_of(lesson: NotebookNode) -> Iterator[tuple[int, str]]:
    """The Markdown and the figures' descriptions, each with its cell's place, from 1."""
    for place, cell in enumerate(lesson.cells, start=1):
        if cell.cell_type == "markdown":
            yield place, cell.source.replace("−", "-")
        for output in cell.get("outputs", []):
            if description := output.get("metadata", {}).get("image/png", {}).get("alt"):
                yield place, description.replace("−", "-")


def numbers_in(text: str) -> list[re.Match[str]]:
    """Those that must be quoted: not one that only names something, or that every formula has."""
    names = list(_NAMES.finditer(text))
    found = _NUMBER.finditer(text)
    return [n for n in found if n[0].lower() not in _TOO_COMMON and not _is_within(n, names)]


def _unquoted(text: str, phrases: Sequence[re.Pattern[str]]) -> Iterator[str]:
    quoted = [match for phrase in phrases for match in phrase.finditer(text)]
    for number in numbers_in(text):
        if not _is_within(number, quoted):
            around = " ".join(text[max(0, number.start() - 25) : number.end() + 25].split())
            yield (
                f"nothing computes the {number[0]} in “{around}”; correct it, or print its phrase "
                f"in the `{TAG}` cell."
            )


def _typed_numbers(source: str) -> Iterator[str]:
    """A number that is typed into its phrase agrees with the text whatever the cells compute."""
    try:
        calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    except SyntaxError:
        yield f"a `{TAG}` cell must be plain Python."
        return
    for text in (arg for call in calls if ast.unparse(call.func) == "print" for arg in call.args):
        parts = text.values if isinstance(text, ast.JoinedStr) else [text]
        typed = "".join(str(p.value) if isinstance(p, ast.Constant) else "{…}" for p in parts)
        for line in typed.splitlines():
            if SOURCE not in line and (numbers := numbers_in(line)):
                yield (
                    f"the {numbers[0][0]} in “{line.strip()}” is typed; compute it, or end the "
                    f"line with “{SOURCE.lstrip()}” and the code that holds it, or “{GIVEN}”."
                )


def _is_up_to_date(cell: NotebookNode, lesson: NotebookNode) -> bool:
    above = lesson.cells[: lesson.cells.index(cell)]
    latest = max((other.get("execution_count") or 0 for other in above), default=0)
    has_failed = any(output.output_type == "error" for output in cell.outputs)
    return (cell.execution_count or 0) > latest and not has_failed


def _printed(cell: NotebookNode) -> list[str]:
    text = "".join(output.text for output in cell.outputs if output.get("name") == "stdout")
    return [line for line in text.splitlines() if line.strip()]


def _pattern(phrase: str) -> re.Pattern[str]:
    """The phrase, however it is spaced, and with "six" for 6. It ends where a number ends."""

    def either(number: re.Match[str]) -> str:
        return rf"(?:{number[0]}|\b{_WORDS[number[0]]}\b)" if number[0] in _WORDS else number[0]

    spaced = r"\s+".join(map(re.escape, phrase.replace("−", "-").split()))
    before = r"(?<![\d.])" if phrase[:1].isdigit() else ""
    after = r"(?!\.?\d)" if phrase[-1:].isdigit() else ""
    return re.compile(before + re.sub(r"\d+", either, spaced) + after, re.IGNORECASE)


def _is_within(number: re.Match[str], spans: Sequence[re.Match[str]]) -> bool:
    return any(span.start() <= number.start() and number.end() <= span.end() for span in spans)
