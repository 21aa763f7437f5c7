"""What a roster or a download says about who someone is."""

import re
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Identity:
    ids: tuple[str, ...] = ()  # logins and student numbers; the first becomes a newcomer's id
    first_name: str = ""
    last_name: str = ""  # or the whole name
    email: str = ""
    lms_user_id: str = ""
    participant: str = ""  # a number that holds for one assignment only
    username: str = ""  # only where the source says that it is one
    alias: str = ""  # under anonymous marking, all that the work is called

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def key(self) -> str:
        """What tells two people of one name apart, in one LMS."""
        return next(filter(None, (self.lms_user_id, self.participant, *self.ids, self.email)), "")


def differ(one: str | None, other: str | None) -> bool:
    """Whether both are known, and are not the same."""
    return bool(one and other and one.casefold() != other.casefold())


def letters(name: str) -> str:
    """Without case, accents, spaces or punctuation, which each LMS treats in its own way."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()


def words(name: str) -> list[str]:
    return [word for part in re.split(r"[\s,_-]+", name) if (word := letters(part))]


def spellings(name: str) -> set[str]:
    """With the family name first or last."""
    parts = words(name)
    return {"".join(parts[n:] + parts[:n]) for n in range(len(parts))}


def without_group(name: str) -> list[str]:
    """With groups on, Moodle puts the group's name and a dash before the student's."""
    rests = (name[dash.end() :] for dash in re.finditer("-", name))
    return [rest for rest in rests if " " in rest.strip()]


def could_be(one: str, other: str) -> bool:
    """Whether two names agree, though one may have a middle name or a prefix, or be unknown."""
    return any(all(w in letters(b) for w in words(a)) for a, b in ((one, other), (other, one)))


def as_id(text: str) -> str:
    """Fit to be a folder's name, and an nbgrader id."""
    return re.sub(r"[^\w.@-]+", "-", text).strip("-.")[:100] or "unnamed"
