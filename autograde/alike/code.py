"""Code that is alike: in its comments, or in its build whatever the variables are called."""

import builtins
import difflib
import functools
import keyword
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from autograde.alike.prose import words_of
from autograde.alike.work import Likeness, Work, groups_of, holders_of, rare_in_common

# What a word in a shared comment is worth. "Subtract the maximum" occurs to many by themselves.
PLAIN_WORD, STRANGE_WORD, MISSPELT_WORD, ENOUGH = 0.5, 2, 7, 8
# A shared build must be this much less likely than one that some pair of the class has by chance.
MARGIN = math.log(10_000)
_MARKER = re.compile(r"#+ *(BEGIN|END) SOLUTION")
_REMARK = re.compile(r'''#(.*)|(?s:"""([^#=]*?)""")|"([^"\n]* [^"\n]*)"''')
_TOKEN = re.compile(r"#.*|\.?[^\W\d]\w*|\S")
_RESERVED = {*keyword.kwlist, *dir(builtins)}


def with_markers(works: Mapping[str, Work], master: Work) -> Iterator[Likeness]:
    for student, work in works.items():
        if name := next((n for n, code in work.code.items() if _MARKER.search(code)), None):
            evidence = "The code has the BEGIN SOLUTION markers, which only the model answers have."
            yield Likeness(evidence, {student: work.code[name]}, master.code.get(name, ""))


def alike_comments(works: Mapping[str, Work], master: Work, given: str) -> Iterator[Likeness]:
    """`given` is the text of the assignment and the lessons, which anybody may quote."""
    remarks = {student: _remarks(work) for student, work in works.items()}
    given_words = words_of("\n".join([given, *master.code.values()]))
    quotable, vocabulary = f" {' '.join(given_words)} ", set(given_words)
    users = Counter(
        word
        for student, work in works.items()
        for word in set(words_of(" ".join([*remarks[student], *work.prose.values()])))
    )
    known = vocabulary | {word for word, count in users.items() if count > 5}

    @functools.cache
    def worth(remark: str) -> float:
        return 0 if f" {remark} " in quotable else sum(map(weight, remark.split()))

    @functools.cache
    def weight(word: str) -> float:
        if word in known or not word.isalpha():
            return PLAIN_WORD
        return MISSPELT_WORD if _is_misspelt(word, known) else STRANGE_WORD

    shared = rare_in_common(holders_of(remarks), len(works))
    shared = {pair: common for pair, common in shared.items() if sum(map(worth, common)) >= ENOUGH}
    for group in groups_of(shared):
        common = {remark for pair in shared if pair[0] in group for remark in shared[pair]}
        best = max(sorted(common), key=worth)
        places = {
            s: remarks[s].get(best) or remarks[s][min(common & remarks[s].keys())] for s in group
        }
        evidence = f"They have a rare comment in common: “{best[:120]}”."
        yield Likeness(evidence, {s: works[s].code[name] for s, name in places.items()})


def alike_builds(works: Mapping[str, Work]) -> Iterator[Likeness]:
    builds = {s: {(name, _build(code)) for name, code in w.code.items()} for s, w in works.items()}
    holders, others = holders_of(builds), len(works) - 1
    by_chance = math.log(max(1, math.comb(len(works), 2))) + MARGIN
    shared = {
        pair: sorted(name for name, _ in rare)
        for pair, rare in rare_in_common(holders, len(works)).items()
        if sum(math.log(others / (len(holders[build]) - 1)) for build in rare) >= by_chance
    }
    for group in groups_of(shared):
        names = sorted({name for pair in shared if pair[0] in group for name in shared[pair]})
        listed = ", ".join(f"`{name}`" for name in names)
        evidence = f"Apart from names, their code is the same, and unlike the class's, in {listed}."
        shown = {s: "\n\n".join(works[s].code.get(name, "") for name in names) for s in group}
        yield Likeness(evidence, shown)


def _remarks(work: Work) -> dict[str, str]:
    """The words of each comment, docstring and reason, with the exercise that has it."""
    found = ((name, groups) for name, code in work.code.items() for groups in _REMARK.findall(code))
    return {" ".join(words_of("".join(groups))): name for name, groups in found}


def _is_misspelt(word: str, known: set[str]) -> bool:
    """Near a known word, and not just by its ending, as a plural or a past tense is."""
    near = difflib.get_close_matches(word, known, cutoff=0.82) if len(word) > 4 else []
    near += [
        other for other in known if len(other) == len(word) > 2 and sorted(other) == sorted(word)
    ]
    return bool(near) and not any(
        word.startswith(other[:-1]) or other.startswith(word) for other in near
    )


@functools.lru_cache(maxsize=4096)
def _build(code: str) -> str:
    """Without comments or spaces, and with each name as the number of its first appearance."""
    numbers: dict[str, str] = {}
    return " ".join(
        numbers.setdefault(token, f"v{len(numbers)}")
        if token.isidentifier() and token not in _RESERVED
        else token
        for token in _TOKEN.findall(code)
        if not token.startswith("#")
    )
