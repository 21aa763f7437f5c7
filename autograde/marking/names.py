"""Who a row of marks is about, and the names that keep a student unknown to a marker."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from autograde.files import short_digest
from autograde.lms.standings import ClassStanding
from autograde.marking.sheet import Refused

PREFIX = "hidden-"
SHORTEST_LOGIN = 5  # a shorter one could be a part of the answer


def pseudonym(assignment: str, holder: str) -> str:
    return PREFIX + short_digest([assignment, holder])[:10]


def without_names(text: str, owners: Iterable[ClassStanding]) -> str:
    """For an answer that is signed. What could be a word or a number of the answer stays."""
    names = []
    for one in owners:
        student = one.student
        first, last = student.first_name, student.last_name
        names += [f"{first} {last}", f"{last}, {first}"] if first and last else []
        logins = sorted({student.id, *one.logins})
        names += [id for id in logins if len(id) >= SHORTEST_LOGIN and not id.isalpha()]
    text = re.sub(r"(?<![\w.+-])[\w.+-]+@[\w-]+(\.[\w-]+)+", "(name hidden)", text)
    for name in (*names, *map(_unaccented, names)):
        text = re.sub(rf"(?i)(?<![\w.]){re.escape(name)}(?!\w|\.\d)", "(name hidden)", text)
    return text


def _unaccented(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))


class Names:
    """Finds a student's work by a pseudonym, an id or an email, even after a spreadsheet."""

    def __init__(self, assignment: str, standings: Sequence[ClassStanding]) -> None:
        by_id = {one.student.id: one for one in standings}
        by_holder = {one.holder: one for one in reversed(standings)}
        self._exact = by_holder | by_id
        self._exact |= {pseudonym(assignment, id): one for id, one in (by_id | by_holder).items()}
        self._alike: dict[str, list[str]] = defaultdict(list)
        for name in self._exact:
            self._alike[_loosely(name)].append(name)
        for id, one in by_id.items():
            if one.student.email and one.student.email.casefold() != id.casefold():
                self._alike[_loosely(one.student.email)].append(id)

    def find(self, written: str) -> ClassStanding:
        name = re.sub(r"^[#']|^=\"(.*)\"$", r"\1", written)  # the ways to keep a number as text
        may_have_lost_zeros = written.isdecimal() and not written.startswith("0")
        if name in self._exact and not may_have_lost_zeros:
            return self._exact[name]
        match self._alike.get(_loosely(name), []):
            case [id]:
                return self._exact[id]
            case [*ids] if ids:
                raise Refused(f"this could be {' or '.join(ids)}; write it as #{ids[0]}")
        if re.fullmatch(r"(?i)\d([.,]\d+)?E\+?\d+", name):
            raise Refused("a spreadsheet has rounded this id; format its column as text")
        if name.startswith(PREFIX):
            raise Refused("this is from another assignment's page, or its student has left")
        raise Refused("nobody in the class has this id; correct it")


def _loosely(name: str) -> str:
    """The same for 0012345, 12345.0 and 12,345, and for capitals and small letters."""
    if number := re.fullmatch(r"(\d{1,3}(?:[,.\s]\d{3})+|\d+)(?:[.,]00?)?", name):
        return re.sub(r"\D", "", number[1]).lstrip("0")
    return unicodedata.normalize("NFKC", name).casefold()
