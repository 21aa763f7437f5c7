"""Read a class list, as an LMS or a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import UnicodeDammit

from autograde.errors import UserError
from autograde.lms.identity import Identity, letters
from autograde.lms.worksheet import are_participants, time_column

LARGEST = 20 * 2**20
# Headers, as `letters` gives them. The first id that a row has becomes its own.
USERNAMES = (
    *("username", "sisloginid", "loginid", "login", "netid", "nomdutilisateur", "anmeldename"),
    *("benutzername", "nombredeusuario"),
)
IDS = (
    *(*USERNAMES, "studentid", "id", "identifiant", "idnumber", "studentnumber", "sisuserid"),
    *("orgdefinedid", "sid", "numerodidentification", "matrikelnummer"),
)
LMS_IDS = ("lmsuserid", "canvasid", "canvasuserid", "userid")
EMAILS = (
    *("email", "emailaddress", "adressedecourriel", "courriel", "emailadresse"),
    *("direcciondecorreo", "indirizzoemail", "enderecodeemail", "emailadres"),
)
FIRST = ("firstname", "givenname", "first", "prenom", "vorname", "nombre")
LAST = ("lastname", "surname", "familyname", "last", "nomdefamille", "nom", "nachname", "apellidos")
WHOLE = (
    *("student", "name", "fullname", "studentname", "nomcomplet", "vollstandigername"),
    *("nombrecompleto", "nomecompleto", "volledigenaam"),
)
TEAMS = ("team", "teamname", "pair", "group", "groupname", "groupe", "equipe", "gruppe", "grupo")
PARTICIPANT = "identifier"
KEYS = {*IDS, *LMS_IDS, *EMAILS, PARTICIPANT}
KNOWN = {*KEYS, *FIRST, *LAST, *WHOLE}
CANVAS_TEST_STUDENT = ("studenttest", "teststudent")


@dataclass(frozen=True)
class RosterRow:
    who: Identity
    team: str = ""
    section: str = ""
    cells: dict[str, str] = field(default_factory=dict, compare=False)  # as they were, by header


@dataclass(frozen=True)
class Roster:
    rows: list[RosterRow]
    maxima: dict[str, str]  # Canvas's Points Possible, by header
    is_worksheet: bool  # of one assignment, and perhaps of a part of the class


def read_roster(path: Path) -> Roster:
    if path.stat().st_size > LARGEST:
        raise UserError(f"{path} is over {LARGEST // 2**20} MB; is it the roster?")
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    header, lines = _table(path, unicodedata.normalize("NFC", text or ""))
    keys = _keys(header, [cells for _, cells in lines])
    if repeated := sorted(key for key in KNOWN if keys.count(key) > 1):
        raise UserError(f"{path} has the column {repeated[0]!r} twice; remove one.")
    rows: dict[str, RosterRow] = {}
    maxima = {}
    for line, cells in lines:
        where = f"{path}, line {line}"
        if any(cells[len(header) :]):
            raise UserError(f"{where} has more fields than the header; quote its commas.")
        fields = {key: " ".join(cell.split()) for key, cell in zip(keys, cells, strict=False)}
        own = {name: cell for name, cell in zip(header, cells, strict=False) if name}
        if "Points Possible" in cells:
            maxima = own
        elif _is_student(fields):
            who = _identity(fields, where)
            section = _first(fields, ("section", "sections"))
            row = RosterRow(who, _first(fields, TEAMS).strip("-"), section, own)
            key = (*who.ids, who.lms_user_id or who.email or who.participant)[0]
            if rows.setdefault(key.casefold(), row) != row:
                raise UserError(f"{where} repeats the id {key!r}; give each student one row.")
    if not rows:
        raise UserError(f"{path} lists nobody; check that it is the roster.")
    return Roster(list(rows.values()), maxima, PARTICIPANT in keys)


def _table(path: Path, text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header is the row, and the delimiter is the one, that give most names that we know."""
    options = []
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error:
            continue
        for place, (_, header) in enumerate(lines[:20]):
            keys = set(map(letters, header))
            if KEYS & keys or time_column(header):
                below = [line for line in lines[place + 1 :] if any(line[1]) and line[1] != header]
                options.append((len(KNOWN & keys), len(header), header, below))
    if not options:
        raise UserError(
            f"{path} has no column of ids; save it as CSV with a header such as id or email."
        )
    return max(options, key=lambda option: option[:2])[2:]


def _keys(header: list[str], rows: list[list[str]]) -> list[str]:
    """What each column means. "ID" is one thing in Canvas's gradebook, and another in Moodle's."""
    keys = list(map(letters, header))
    columns = [[cells[place] for cells in rows if cells[place:]] for place in range(len(keys))]
    numbered = [
        place
        for place, key in enumerate(keys)
        if key not in (*USERNAMES, *WHOLE, *FIRST, *LAST) and are_participants(columns[place])
    ]
    if numbered or (time_column(header) and keys[0] not in KNOWN and PARTICIPANT not in keys):
        keys[numbered[0] if numbered else 0] = PARTICIPANT
        _guess_name_and_email(keys, rows[0] if rows else [])
    elif {"sisloginid", "sisuserid"} & {*keys} or {"student", "section"} <= {*keys}:
        keys = ["canvasid" if key == "id" else key for key in keys]
    return keys


def _guess_name_and_email(keys: list[str], cells: list[str]) -> None:
    """For a worksheet in a language that is not above. Under blind marking it has neither."""
    emails = [n for n, cell in enumerate(cells[: len(keys)]) if re.fullmatch(r"\S+@\S+", cell)]
    if emails and not {*EMAILS} & {*keys}:
        keys[emails[0]] = "email"
    if emails and keys[1] not in KNOWN and not {*WHOLE, *LAST} & {*keys}:
        keys[1] = "fullname"


def _is_student(fields: dict[str, str]) -> bool:
    """Canvas has notes on its assignments under the header, and a student of its own."""
    name = fields.get("student") or fields.get("lastname", "") + fields.get("firstname", "")
    is_test = "canvasid" in fields and letters(name) in CANVAS_TEST_STUDENT
    return not is_test and any(fields.get(key) for key in KNOWN)


def _first(fields: dict[str, str], keys: tuple[str, ...]) -> str:
    return next((fields[key] for key in keys if fields.get(key)), "")


def _identity(fields: dict[str, str], where: str) -> Identity:
    ids = {key: _id(fields[key], where) for key in (*IDS, *LMS_IDS) if fields.get(key)}
    first, last = _first(fields, FIRST), _first(fields, LAST)
    if not last:
        last, _, given = (part.strip() for part in _first(fields, WHOLE).partition(","))
        first = first or given
    participant = re.sub(r"\D", "", fields.get(PARTICIPANT, ""))
    own = tuple(ids[key] for key in IDS if ids.get(key))
    email, lms_id = _first(fields, EMAILS), _first(ids, LMS_IDS)
    if not (own or email or lms_id or participant):
        raise UserError(f"{where} has no id or email; add one, or delete the row.")
    is_blind = not (own or email) and letters(last) in ("", letters(fields.get(PARTICIPANT, "")))
    if participant and is_blind:
        return Identity(participant=participant, alias=f"participant-{participant}")
    return Identity(own, first, last, email, lms_id, participant, _first(ids, USERNAMES))


def _id(cell: str, where: str) -> str:
    value = re.sub(r"^[#']|^=\"(.*)\"$", r"\1", cell)
    if re.fullmatch(r"\d[.,]\d+E\+?\d+|\d+[.,]0+|\d{1,3}([, ]\d{3})+", value, re.IGNORECASE):
        raise UserError(
            f"{where} has the id {value}, which a spreadsheet has reformatted; export the "
            "roster again, or format that column as text."
        )
    return value
