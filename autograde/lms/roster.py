"""Read a class list, as an LMS or a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from autograde.errors import UserError

LARGEST = 20 * 2**20
# Headers, in lower case and without spaces or marks. The first id that a row has becomes its own.
IDS = (
    *("username", "sisloginid", "loginid", "login", "studentid", "id", "idnumber"),
    *("studentnumber", "sisuserid", "orgdefinedid"),
)
LMS_IDS = ("lmsuserid", "canvasid", "canvasuserid", "userid")
EMAILS = ("email", "emailaddress")
FIRST, LAST = ("firstname", "givenname", "first"), ("lastname", "surname", "familyname", "last")
WHOLE = ("student", "name", "fullname", "studentname")
PARTICIPANT = "identifier"  # in Moodle's grading worksheet
KEYS = {*IDS, *LMS_IDS, *EMAILS, PARTICIPANT}


@dataclass(frozen=True)
class RosterRow:
    ids: tuple[str, ...] = ()
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""
    participant: str = ""  # Moodle's number, which holds for one assignment only


def read_roster(path: Path) -> list[RosterRow]:
    if path.stat().st_size > LARGEST:
        raise UserError(f"{path} is over {LARGEST // 2**20} MB; is it the roster?")
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    header, rows = _table(path, unicodedata.normalize("NFC", text or ""))
    if "student" in header and {"section", "sisloginid", "sisuserid"} & set(header):
        header = ["canvasid" if name == "id" else name for name in header]
    people: dict[str, RosterRow] = {}
    for line, row in rows:
        if not any(row) or "Points Possible" in row or list(map(_key, row)) == header:
            continue
        if any(row[len(header) :]):
            raise UserError(
                f"{path}, line {line} has more fields than the header; quote its commas."
            )
        fields = dict(zip(header, row, strict=False))
        if not any(fields.get(name) for name in {*KEYS, *FIRST, *LAST, *WHOLE}):
            continue  # Canvas puts notes on its assignments under the header
        person = _person(fields, f"{path}, line {line}")
        key = (person.ids or (person.lms_user_id or person.email or person.participant,))[0]
        if people.setdefault(key.casefold(), person) != person:
            raise UserError(
                f"{path}, line {line} repeats the id {key!r}; give each student one row."
            )
    if not people:
        raise UserError(f"{path} lists nobody; check that it is the roster.")
    return list(people.values())


def _key(header: str) -> str:
    return re.sub(r"[^a-z]", "", header.lower())


def _table(path: Path, text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header is the row, and the delimiter is the one, that give most names that we know."""
    known = {*KEYS, *FIRST, *LAST, *WHOLE}
    options = []
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            rows = [(reader.line_num, [" ".join(field.split()) for field in row]) for row in reader]
        except csv.Error:
            continue
        for place, (_, row) in enumerate(rows[:20]):
            if KEYS & set(header := list(map(_key, row))):
                options.append((len(known & set(header)), header, rows[place + 1 :]))
    if not options:
        raise UserError(
            f"{path} has no column of ids; save it as CSV with a header such as id or email."
        )
    _, header, rows = max(options, key=lambda option: option[0])
    if repeated := [name for name in known if header.count(name) > 1]:
        raise UserError(f"{path} has the column {repeated[0]!r} twice; remove one.")
    return header, rows


def _person(fields: dict[str, str], where: str) -> RosterRow:
    def values(names: tuple[str, ...]) -> list[str]:
        return [fields[name] for name in names if fields.get(name)] + [""]

    def ids(names: tuple[str, ...]) -> list[str]:
        found = [re.sub(r"^[#']|^=\"(.*)\"$", r"\1", value) for value in values(names)]
        for value in found:
            if re.fullmatch(
                r"\d[.,]\d+E\+?\d+|\d+[.,]0+|\d{1,3}([, ]\d{3})+", value, re.IGNORECASE
            ):
                raise UserError(
                    f"{where} has the id {value}, which a spreadsheet has reformatted; export the "
                    "roster again, or format that column as text."
                )
        return found

    first, last = values(FIRST)[0], values(LAST)[0]
    if not (first or last):
        last, _, first = (part.strip() for part in values(WHOLE)[0].partition(","))
    participant = re.sub(r"\D", "", fields.get(PARTICIPANT, ""))
    person = RosterRow(
        tuple(filter(None, ids(IDS))), first, last, values(EMAILS)[0], ids(LMS_IDS)[0], participant
    )
    if not (person.ids or person.email or person.lms_user_id or participant):
        raise UserError(f"{where} has no id or email; add one, or delete the row.")
    return person
