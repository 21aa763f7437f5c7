"""What logins and number answers show: a shared login, another's numbers, an odd value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from autograde.alike.work import Likeness, Work, groups_of, holders_of, rare_in_common
from autograde.repair.note import listed

MASTER = ""  # in place of a student, as the holder of variant 0


def shared_logins(works: Mapping[str, Work]) -> Iterator[Likeness]:
    logins = {s: [own.login for own in work.own_numbers.values()] for s, work in works.items()}
    for login, students in sorted(holders_of(logins).items()):
        if login and len(students) > 1:
            evidence = f"They gave the same login, “{login[:60]}”."
            yield Likeness(evidence, dict.fromkeys(students, login[:60]))


def others_numbers(works: Mapping[str, Work], master: Work) -> Iterator[Likeness]:
    """A wrong value may be right for some variant by chance, so one alone needs the same text."""
    variants = {s: [(n, own.variant) for n, own in w.own_numbers.items()] for s, w in works.items()}
    holders = holders_of(variants)
    for student, work in works.items():
        fits = defaultdict(list)  # for each other student, the answers that are right for them
        for name, own in work.own_numbers.items():
            for variant in own.right_for:
                for other in holders.get((name, variant), []) if variant else [MASTER]:
                    fits[other].append(name)

        def text_of(other: str, names: list[str]) -> str:
            return "\n".join(works.get(other, master).code.get(name, "") for name in names)

        same = {
            o
            for o, names in fits.items()
            if _bare(text_of(o, names)) == _bare(text_of(student, names))
        }
        ranks = {other: len(names) + (other in same) for other, names in fits.items()}
        best = [other for other in ranks if ranks[other] == max(2, *ranks.values())]
        if MASTER in best:
            names = fits[MASTER]
            evidence = (
                f"The answers fit the master's numbers, and not their own, in {listed(names)}."
            )
            yield Likeness(evidence, {student: text_of(student, names)}, text_of(MASTER, names))
        elif len(best) == 1:
            names = fits[other := best[0]]
            evidence = (
                f"{student}'s answers fit {other}'s numbers, not their own, in {listed(names)}."
            )
            yield Likeness(evidence, {s: text_of(s, names) for s in sorted([student, other])})


def odd_values(works: Mapping[str, Work]) -> Iterator[Likeness]:
    holders = holders_of({student: work.odd_values.items() for student, work in works.items()})
    shared = {
        pair: sorted(values)
        for pair, values in rare_in_common(holders, len(works)).items()
        if len(values) > 1 or _is_telling(*values[0], *(works[student] for student in pair))
    }
    for group in groups_of(shared):
        name, value = min(values[0] for pair, values in shared.items() if pair[0] in group)
        evidence = f"They give the same rare wrong value for `{name}`: {value[:60]}."
        yield Likeness(evidence, {student: works[student].code[name] for student in group})


def _is_telling(name: str, value: str, *pair: Work) -> bool:
    """With the same givens, two may make one slip alone, but seldom type the same digits."""
    givens = {own.givens if (own := work.own_numbers.get(name)) else "" for work in pair}
    digits = len(re.sub(r"\D", "", value).strip("0"))
    is_typed = all(value in work.code[name] for work in pair)
    return digits >= 3 and (len(givens) > 1 or (is_typed and digits >= 4))


def _bare(code: str) -> str:
    return re.sub(r"#.*|\s", "", code)
