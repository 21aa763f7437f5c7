"""Read a CSV of marks, as a marking page saves it or as a spreadsheet does."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from autograde.errors import UserError
from autograde.gradebook.marks import Given, Item
from autograde.lms.identity import letters

LARGEST = 20 * 2**20
CLEAR = "clear"  # in place of points
# Each column, by its headers as `letters` gives them. A page writes those after the comment.
COLUMNS = {
    **dict.fromkeys(("studentid", "student", "id"), "student_id"),
    **dict.fromkeys(("exercise", "question"), "exercise"),
    **dict.fromkeys(("points", "score", "mark"), "points"),
    **dict.fromkeys(("comment", "comments", "feedback"), "comment"),
    **{letters(name): name for name in ("out_of", "rubric", "marker", "revision", "answer_digest")},
}
REQUIRED = ("student_id", "exercise", "points")

_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)")
_ITEM = re.compile(r"\[([x ])\] (-?\d+(?:\.\d+)?): (.*)")
_FORMULA_GUARD = re.compile(r"^'(?='*\s*[-=+@])")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[?!]|#N/A|Err:\d+")


class Refused(Exception):
    """Why one row is not applied, with the remedy. The other rows go on."""


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    fields: dict[str, str]  # every one of `COLUMNS`
    is_split: bool  # a comma that was not quoted seems to have cut a field, such as 2,5

    @property
    def where(self) -> str:
        return f"{self.path}, line {self.line}"


def read_rows(path: Path) -> list[Row]:
    """Those that have points or a comment."""
    delimiter, header, lines = _table(path, _text(path))
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise UserError(f"{path} has two columns for {repeated[0]}; remove one.")
    rows = []
    for line, cells in lines:
        fields = dict.fromkeys(COLUMNS.values(), "") | dict(zip(header, cells, strict=False))
        is_typed = delimiter == "," and not fields["answer_digest"]
        is_decimal = is_typed and re.fullmatch(r"\d+,\d+", "{points},{comment}".format_map(fields))
        if (fields["points"] or fields["comment"]) and _header(cells) != header:
            rows.append(Row(path, line, fields, bool(is_decimal or any(cells[len(header) :]))))
    return rows


def given_in(row: Row, most: float, typist: str) -> Given:
    """`typist` stands for the marker where the row names none."""
    fields = row.fields
    if row.is_split:
        raise Refused("a comma seems to have split a field; put the field in quotes")
    if _SPREADSHEET_ERROR.fullmatch(fields["comment"]):
        raise Refused("a spreadsheet took the comment for a formula; begin it with '")
    if fields["out_of"] and _number(fields["out_of"]) != most:
        raise Refused(
            f"it was marked out of {fields['out_of']}, and is now worth {most:g}; mark it again"
        )
    clears = fields["points"].casefold() == CLEAR
    points = _number(fields["points"]) if fields["points"] and not clears else None
    if points is not None and not 0 <= points <= most:
        raise Refused(f"{points:g} is outside its 0 to {most:g} points; correct it")
    items = _ITEM.findall(fields["rubric"])
    return Given(
        fields["marker"] or typist,
        points,
        _FORMULA_GUARD.sub("", fields["comment"]),
        clears,
        tuple(Item(float(worth), text, tick == "x") for tick, worth, text in items),
        fields["answer_digest"],
        int(_number(fields["revision"] or "0")),
    )


def _number(text: str) -> float:
    if text.startswith("="):
        raise Refused(f"{text[:40]!r} is a formula; save the sheet's values as CSV")
    if not _NUMBER.fullmatch(text) or len(text) > 40:
        raise Refused(f"{text[:40]!r} is not a number; write one such as 2.5, or `{CLEAR}`")
    return round(float(text.replace(",", ".")), 4) + 0.0  # which turns -0 into 0


def _text(path: Path) -> str:
    if not path.is_file():
        raise UserError(f"{path} is not a file; name the CSV files of marks.")
    if path.stat().st_size > LARGEST:
        raise UserError(f"{path} is over {LARGEST // 2**20} MB; is it a file of marks?")
    if not (data := path.read_bytes()):
        raise UserError(f"{path} is empty; save it again.")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise UserError(f"{path} is a workbook or a zip; save the sheet as CSV.")
    if data.lower().startswith(b"<!doctype html"):
        raise UserError(f"{path} is a page; open it, press S, and give the CSV that it saves.")
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def _table(path: Path, text: str) -> tuple[str, list[str], list[tuple[int, list[str]]]]:
    """The delimiter, the header, and each row below it with the line on which it begins."""
    for delimiter in ",;\t|":
        stream = io.StringIO(text, newline=None)
        for above, line in zip(range(1, 21), stream, strict=False):
            header = _header(line.split(delimiter))
            if {*REQUIRED} <= {*header}:
                return delimiter, header, _lines(path, stream, delimiter, above)
    raise UserError(
        f"{path} has no header of marks; begin it with student_id,exercise,points,comment."
    )


def _header(cells: list[str]) -> list[str]:
    return [COLUMNS.get(letters(cell), "") for cell in cells]


def _lines(
    path: Path, stream: io.StringIO, delimiter: str, above: int
) -> list[tuple[int, list[str]]]:
    # Unless it is strict, a quotation mark that is left open swallows the rows below it.
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    lines, line = [], above + 1
    try:
        for cells in reader:
            lines.append((line, [cell.strip() for cell in cells]))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path}, line {line}, cannot be read ({error}); check its quotation marks."
        ) from None
    return lines
