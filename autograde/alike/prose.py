"""Written answers that are nearly the same, as one another or as the model answer."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from autograde.alike.work import Likeness, Pair, Work, groups_of, holders_of, rare_in_common

Phrase = tuple[str, ...]

LENGTH = 3  # words in a phrase. Changing one word in ten leaves about 70% of the phrases.
LEAST_PHRASES = 10  # in common, and rare
# The share of two answers' phrases, each weighed by its rarity, that must be in common. It is the
# least in a class that writes freely, and rises where everyone's answer is close to another's.
LEAST_SHARE, MOST_SHARE, ABOVE_THE_USUAL = 0.3, 0.7, 1.5


def words_of(text: str) -> list[str]:
    return re.findall(r"\d+\.\d+|[^\W_]+", text.casefold())


def alike_prose(works: Mapping[str, Work], master: Work, given: str) -> Iterator[Likeness]:
    """`given` is the assignment's own text, which anybody may quote."""
    quoted = _phrases(given)
    for name, model in master.prose.items():
        texts = {student: work.prose.get(name, "") for student, work in works.items()}
        phrases = {student: _phrases(text) - quoted for student, text in texts.items()}
        models = _phrases(model) - quoted
        for student in texts:
            shared = len(phrases[student] & models)
            if shared >= max(LEAST_PHRASES, min(len(models), len(phrases[student])) / 2):
                evidence = f"The written answer `{name}` is nearly the model answer's own text."
                yield Likeness(evidence, {student: texts[student]}, model)
                del phrases[student]
        for group in groups_of(_alike_pairs(phrases)):
            evidence = f"Their written answers to `{name}` are nearly identical."
            yield Likeness(evidence, {student: texts[student] for student in group})


def _alike_pairs(phrases: Mapping[str, set[Phrase]]) -> list[Pair]:
    holders = holders_of(phrases)
    rarity = {phrase: math.log(1 + len(phrases) / len(own)) for phrase, own in holders.items()}
    weights = {student: sum(map(rarity.__getitem__, own)) for student, own in phrases.items()}
    shares: dict[Pair, float] = {}
    nearest: dict[str, float] = defaultdict(float)
    for (first, second), rare in rare_in_common(holders, len(phrases)).items():
        if len(rare) >= LEAST_PHRASES:
            shared = sum(rarity[phrase] for phrase in phrases[first] & phrases[second])
            share = shares[first, second] = shared / math.sqrt(weights[first] * weights[second])
            nearest |= {student: max(nearest[student], share) for student in (first, second)}
    ranked = sorted(nearest[student] for student in phrases if phrases[student]) or [0]
    usual = ranked[len(ranked) * 2 // 3]
    enough = min(max(LEAST_SHARE, ABOVE_THE_USUAL * usual), MOST_SHARE)
    return [pair for pair, share in shares.items() if share >= enough]


def _phrases(text: str) -> set[Phrase]:
    words = words_of(text)
    return {tuple(words[start : start + LENGTH]) for start in range(len(words) - LENGTH + 1)}
