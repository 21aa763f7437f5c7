"""Read a time as a person types it or an LMS prints it, and say when it is in doubt."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from autograde.errors import UserError

LANGUAGES = ("en", "fr", "de", "es", "it", "pt", "nl", "ca", "sv", "da", "nb", "pl", "tr")
FILLERS = ("at", "on", "à", "um", "uhr", "de", "del", "a", "las", "às", "om", "kl", "le", "er")
# The place whose clocks each abbreviation usually means, and its hours ahead of UTC.
PLACES: dict[str, dict[str, float | None]] = {
    "America/Los_Angeles": {"PST": -8, "PDT": -7, "PT": None, "PACIFIC": None},
    "America/Denver": {"MST": -7, "MDT": -6, "MT": None, "MOUNTAIN": None},
    "America/Chicago": {"CST": -6, "CDT": -5, "CT": None, "CENTRAL": None},
    "America/New_York": {"EST": -5, "EDT": -4, "ET": None, "EASTERN": None},
    "America/Anchorage": {"AKST": -9, "AKDT": -8},
    "Europe/London": {"BST": 1},
    "Europe/Paris": {"CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2},
    "Europe/Athens": {"EET": 2, "EEST": 3},
    "Asia/Kolkata": {"IST": 5.5},
    "Asia/Tokyo": {"JST": 9, "KST": 9},
    "Asia/Singapore": {"SGT": 8, "HKT": 8, "AWST": 8},
    "Australia/Sydney": {"AEST": 10, "AEDT": 11},
    "Pacific/Auckland": {"NZST": 12, "NZDT": 13},
    "UTC": {"UTC": 0, "GMT": 0, "Z": 0},
    "Etc/GMT+12": {"AOE": -12},
}
SHARED = ("CST", "IST")  # also China's, and Ireland's and Israel's
CLOCK = r"\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*[ap]m)?|\d\s*[ap]m"
OFFSET = rf"(?i)({CLOCK})\s*\(?(?:UTC|GMT)?\s*([-+])(\d\d?):?(\d\d)?\)?(?![\d-])"
WORD = r"[^\W\d_]+(?:-feira)?"
NAMED = r"[A-Za-z]+(?:/[A-Za-z_-]+)+|(?<![^\W\d])[A-Za-z]+\b"


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UserError(f"{name!r} is no time zone; give one such as Europe/Paris.") from None


def read_timestamp(data: bytes, zone: tzinfo | None = None) -> tuple[datetime | None, str]:
    """`read_time`, for a file."""
    from bs4 import UnicodeDammit  # slow to import

    text = UnicodeDammit(data[:1000], user_encodings=["utf-8", "cp1252"]).unicode_markup
    return read_time(text or "", zone)


def read_time(text: str, zone: tzinfo | None = None) -> tuple[datetime | None, str]:
    """The time in UTC, as nbgrader stores it, and any doubt, which completes "The file ...".

    `zone` is for a text that names none.
    """
    text = " ".join(text[:200].replace("\u2212", "-").strip("\ufeff\"' \r\n\t").split())
    if re.fullmatch(r"1\d{9}(\.\d+)?", text):  # seconds since 1970
        return datetime.fromtimestamp(float(text), UTC).replace(tzinfo=None), ""
    try:
        rest, named, abbreviation = _without_zone(_tidied(text))
        clock = read_clock(rest)
        time = clock.replace(tzinfo=named or zone or UTC).astimezone(UTC)
    except (ValueError, OverflowError, UserError) as error:
        why = error if isinstance(error, Unclear) else "is no date and time"
        return None, f"says {text!r}, which {why}, so lateness is unknown"
    doubt = _doubt_about(abbreviation, clock) if named or zone else "names no time zone"
    read_as = f"says {text!r}, which {doubt}; it was read as {time:%Y-%m-%d %H:%M} UTC"
    return time.replace(tzinfo=None), read_as if doubt else ""


class Unclear(ValueError):
    """The message completes "The text ..."."""


def read_clock(text: str) -> datetime:
    """A date and time with no zone, in any of `LANGUAGES`. Nothing that is left out is guessed."""
    text = _tidied(text)
    if not re.fullmatch(r"[\d\s:.,/T-]+", text):
        text = _in_english(text)
    if not re.search(r"\d{4}", text) and not re.search(r"[A-Za-z]{3}", text):
        raise Unclear("has no year of four digits")
    day_first = not re.match(r"\W*\d{4}", text)
    try:
        one, other, swapped = (
            parser.parse(text, default=default, dayfirst=first)
            for default, first in (
                (datetime(2000, 1, 1, 0), False),
                (datetime(2004, 3, 2, 1), False),
                (datetime(2000, 1, 1, 0), day_first),
            )
        )
    except (ValueError, OverflowError):
        raise Unclear("is no date and time") from None
    if one != other or one.tzinfo:
        raise Unclear("lacks the year, the day or the time of day")
    if one != swapped and not re.search(r"\d\d?\.\d\d?\.\d{4}", text):  # dots put the day first
        raise Unclear("could have the day or the month first")
    return swapped


def _tidied(text: str) -> str:
    text = re.sub(r"(?i)\b([ap])\.\s?m\b\.?", r"\1m", " ".join(text.split()))
    return re.sub(r"(?<=\d) ?h ?(?=\d\d\b)", ":", text)


def _without_zone(text: str) -> tuple[str, tzinfo | None, str]:
    if match := re.search(OFFSET, text):
        offset = timedelta(hours=int(match[3]), minutes=int(match[4] or 0))
        rest = text[: match.end(1)] + re.sub(r"\(.*\)|\b[A-Z]{3,4}\b", "", text[match.end() :])
        return rest, timezone(offset if match[2] == "+" else -offset), ""
    for match in re.finditer(NAMED, text):
        word, rest = match[0].upper(), f"{text[: match.start()]} {text[match.end() :]}"
        rest = re.sub(r"(?i)[()]|\btime\b", "", rest)
        if "/" in word:
            return rest, zone_named(match[0]), ""
        for place, hours in PLACES.items():
            if word in hours:
                ahead = hours[word]
                fixed = None if ahead is None else timezone(timedelta(hours=ahead))
                return rest, fixed or ZoneInfo(place), word
    return text, None, ""


def _doubt_about(abbreviation: str, clock: datetime) -> str:
    if abbreviation in SHARED:
        return f"could be any of the zones that are called {abbreviation}"
    for place, hours in PLACES.items():
        ahead = hours.get(abbreviation)
        if ahead is not None and ZoneInfo(place).utcoffset(clock) != timedelta(hours=ahead):
            return f"may be an hour out, as {place} does not keep {abbreviation} on that day"
    return ""


def _in_english(text: str) -> str:
    """Keep the month, and leave out the day of the week. An unknown word is an error."""
    words = {word.lower() for word in re.findall(WORD, text)}
    words -= {"am", "pm", "t", "st", "nd", "rd", "th", *FILLERS}
    calendar = next((names for names in map(_calendar, LANGUAGES) if words <= names.keys()), None)
    if calendar is None:
        raise Unclear("has a word that is no month, weekday or known time zone")
    english = dict.fromkeys(FILLERS, "") | calendar
    text = re.sub(rf"({WORD})\.?", lambda word: english.get(word[1].lower(), word[1]), text)
    return re.sub(r"(?<=\d)\. ", " ", text).strip(" ,")


@cache
def _calendar(language: str) -> dict[str, str]:
    from babel import Locale  # slow to load, and most times are all digits

    locale, months = Locale(language), Locale("en").months["format"]["abbreviated"]
    names = {"sept": "Sep"}
    for width in ("wide", "abbreviated"):
        for form in ("format", "stand-alone"):
            names = dict.fromkeys(locale.days[form][width].values(), "") | names
            names |= {name: months[n] for n, name in locale.months[form][width].items()}
    # Months come last, so that Spanish "mar" is March and not Tuesday.
    return {re.findall(WORD, name.lower())[-1]: month for name, month in names.items()}
