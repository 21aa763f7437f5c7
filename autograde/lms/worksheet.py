"""The columns of Moodle's grading worksheet, whose headers are in its user's language."""

import re
from collections.abc import Sequence

from autograde.lms.identity import letters

# What Moodle calls a participant, as `letters` gives it, and their number.
PARTICIPANT = r"(?:participante?|teilnehmer(?:in)?|partecipante|deelnemer|deltag[ae]re?)\d*"
GRADE = ("grade", "note", "bewertung", "calificacion", "valutazione", "nota", "cijfer", "betyg")
STATUS = ("status", "statut", "estado", "stato")
LATE = r"(?i)\blate\b|retard|spät|retraso|\btarde\b|ritardo|atras|te laat"  # in a status


def are_participants(column: Sequence[str]) -> bool:
    numbered = bool(column) and all(re.fullmatch(r"\D+\d+", value) for value in column)
    return numbered and all(re.fullmatch(PARTICIPANT, letters(value)) for value in column)


def time_column(header: Sequence[str]) -> str:
    """Of "Last modified (submission)" and "Last modified (grade)", the former."""
    found = [m for name in header if (m := re.fullmatch(r"(.+?)\s*[(（](\D+)[)）]", name))]
    stems = [match[1] for match in found]
    for match in found:
        is_paired = stems.count(match[1]) == 2 and letters(match[2]) not in GRADE
        if is_paired or letters(match[0]) == "lastmodifiedsubmission":
            return match[0]
    return ""


def grade_columns(header: Sequence[str]) -> tuple[str, str]:
    """The column for the grade and the one for its maximum, each empty if it is not found."""
    for name, following in zip(header, [*header[1:], ""], strict=True):
        if letters(name) in GRADE:
            return name, following if re.search(r"(?i)m[aá]x|best|massim", following) else ""
    return "", ""


def status(cells: dict[str, str]) -> str:
    return next((cell for name, cell in cells.items() if letters(name) in STATUS), "")
