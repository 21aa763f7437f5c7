"""The login that a student types in an assignment's first cell, and the variant that it picks.

A released assignment depends on every rule here: change one, and students get other numbers.
"""

import hashlib
import numbers
import unicodedata

STUDENT = "student"  # the variable, and its cell's grade id
PLACEHOLDER = "your login"
MASTER_LOGIN = "(master)"
MASTER_VARIANT = 0
LONGEST = 200  # characters


def as_login(typed: object) -> str:
    """What is left once case, spaces and Unicode's forms are set aside. Empty if it is no login."""
    if isinstance(typed, bool) or not isinstance(typed, str | numbers.Integral):
        return ""
    if not isinstance(typed, str) and abs(int(typed)) >= 10**LONGEST:
        return ""
    text = unicodedata.normalize("NFKC", str(typed)[:LONGEST]).casefold()
    # Spaces, and the invisible marks that come along when text is pasted.
    kept = (c for c in text if unicodedata.category(c) not in ("Zs", "Zl", "Zp", "Cc", "Cf", "Cs"))
    login = unicodedata.normalize("NFKC", "".join(kept))
    return "" if login == PLACEHOLDER.replace(" ", "") else login


def variant_of(login: str, exercise: str, count: int) -> int:
    """From 1 to `count`. Two students who meet in one exercise are unlikely to in the next."""
    if login == MASTER_LOGIN:
        return MASTER_VARIANT
    digest = hashlib.sha256(f"{exercise}\n{login}".encode()).digest()
    return 1 + int.from_bytes(digest) % count
