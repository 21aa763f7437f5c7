"""The check of an exercise whose numbers differ from student to student."""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from coursekit.checks.derivation_check import DerivationCheck
from coursekit.checks.login import MASTER_VARIANT, PLACEHOLDER, STUDENT, as_login, variant_of
from coursekit.checks.number_check import NumberCheck
from coursekit.checks.records import Reply, Request, decode, encode, record
from coursekit.checks.verdict import Verdict, obstructed

NO_LOGIN = Verdict(
    0.0,
    "Each student has numbers of their own for this exercise, and there is no login to pick yours.",
    "no-login",
    f'In the cell `{STUDENT} = "{PLACEHOLDER}"` at the top, put your login between the quotes. '
    "Run that cell, and then this check.",
)


@record
@dataclass(frozen=True)
class Variant:
    givens: str  # as Markdown. They are never variables, or one expression would serve everyone.
    check: NumberCheck | DerivationCheck


@record
@dataclass(frozen=True)
class Packed(Sequence[Variant]):
    """Variants as a file holds them. They have much in common, and only one is needed at a time."""

    data: str

    @classmethod
    def of(cls, variants: Sequence[Variant]) -> "Packed":
        text = json.dumps(encode(list(variants)))
        return cls(base64.b64encode(zlib.compress(text.encode())).decode())

    @cached_property
    def _encoded(self) -> list[Any]:
        try:
            return json.loads(zlib.decompress(base64.b64decode(self.data)))
        except zlib.error:
            raise ValueError("the variants are damaged") from None

    def __len__(self) -> int:
        return len(self._encoded)

    def __getitem__(self, number: int) -> Variant:  # type: ignore[override]
        return decode(self._encoded[number])


@record
@dataclass(frozen=True)
class VariedCheck:
    name: str
    variants: Sequence[Variant]  # the master's comes first

    def number(self, login: object) -> int | None:
        """Which variant a login has, if it is one."""
        tidy = as_login(login)
        return variant_of(tidy, self.name, len(self.variants) - 1) if tidy else None

    def variant(self, login: object) -> Variant | None:
        number = self.number(login)
        return None if number is None else self.variants[number]

    def requests(self) -> list[Request]:
        return [
            replace(r, wants_login=True) for r in self.variants[MASTER_VARIANT].check.requests()
        ]

    def judge(self, replies: Sequence[Reply]) -> Verdict:
        (reply,) = replies
        if variant := self.variant(reply.login):
            return variant.check.judge(replies)
        return obstructed(self.name, reply) if reply.obstacle == "not-attempted" else NO_LOGIN


def givens_shown(variant: Variant, login: object) -> dict[str, str]:
    """As a notebook output's data."""
    name = as_login(login).replace("`", "'")
    text = f"**Your numbers**, for the login `{name}`:\n\n{variant.givens}"
    return {"text/plain": text, "text/markdown": text}
