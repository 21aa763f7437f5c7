"""Choose a wrong function's hint, and an input to show. No hint is better than a false one."""

from collections.abc import Sequence

from coursekit.checks.cases import Fingerprint, Trial, clearest
from coursekit.checks.edits.wording import KINDS, place, told
from coursekit.checks.records import Lead, Slip
from coursekit.checks.symptoms import VAGUE, general_mistake, is_finite
from coursekit.checks.value_changes import scaled_mistake
from coursekit.checks.verdict import Diagnosis

# These symptoms say more about their cause than the kind of an edit would.
_TELLING = {
    *("undefined-name", "caret-for-power", "function-not-called", "missing-operator"),
    *("returns-none", "prints-instead-of-returning", "modifies-argument", "swapped-results"),
    *("transposed", "rounded", "array-as-number"),
}
_MAY_BE_MORE = "That may not be all. Run the check again once it is mended."
_RAISES = Diagnosis("raises-error", "The function stops with the error that is shown.")
_BAD_ARGUMENT = Diagnosis(
    "bad-argument",
    "The error arises inside an earlier exercise's function, which is handed something that it "
    "cannot use. Print each argument and its shape, and find where the odd one was made.",
)


def diagnose(
    trials: Sequence[Trial], catalogue: Sequence[Fingerprint], lead: Lead
) -> tuple[Diagnosis, Trial]:
    """A listed mistake, or else a slip that edits found, or else a pattern in the values."""
    failures = [(case, got) for case, got in trials if not case.passes(got)]
    if entry := known_mistake(trials, catalogue):
        pairs = zip(trials, entry.outcomes, strict=False)
        alike = [
            (c, got) for (c, got), theirs in pairs if c.agree(got, theirs) and not c.passes(got)
        ]
        return Diagnosis(entry.mistake, entry.hint), clearest(alike or failures)
    symptom = general_mistake(trials)
    is_mended = lead.slips and lead.is_complete
    if not (is_mended or lead.known or symptom.mistake not in VAGUE) and (
        both := scaled_mistake(trials, catalogue)
    ):
        return both, clearest(failures)
    return _located(symptom, lead, catalogue), clearest(failures)


def known_mistake(trials: Sequence[Trial], catalogue: Sequence[Fingerprint]) -> Fingerprint | None:
    """The mistake that behaves as the answer does on every trial, or else the only near match."""
    near: dict[str, Fingerprint] = {}
    for entry in catalogue:
        support, excused, raised = 0, 0, 0
        for (case, got), theirs in zip(trials, entry.outcomes, strict=False):
            if case.agree(got, theirs):
                support += not case.extreme and is_finite(got) and not case.passes(got)
            elif case.extreme or not (is_finite(got) and is_finite(theirs)):
                # Two spellings of one wrong formula overflow or raise in different places.
                excused += 1
                raised += bool(got.error) and not (case.extreme or theirs.error)
            else:
                break
        else:
            if not excused:
                return entry
            if support >= 2 and support > raised:
                near.setdefault(entry.mistake, entry)
    return next(iter(near.values())) if len(near) == 1 else None


def _located(symptom: Diagnosis, lead: Lead, catalogue: Sequence[Fingerprint]) -> Diagnosis:
    """The first line of a hint never quotes code, so the class report can show it for everyone."""
    if lead.slips and lead.slips[0].kind == "raises":
        mistake, hint = symptom if symptom.mistake else _RAISES
        return Diagnosis(mistake, f"{hint}\nThe error comes from {place(lead.slips[0])}")
    if lead.slips and lead.slips[0].kind == "bad-argument":
        mistake, hint = symptom if symptom.mistake == "wrong-arguments" else _BAD_ARGUMENT
        return Diagnosis(mistake, f"{hint}\nThe call is on {place(lead.slips[0])}")
    if not lead.slips or any(slip.kind not in KINDS for slip in lead.slips):
        return symptom
    first, *others = sorted(lead.slips, key=_has_rivals if lead.known else _is_doubtful)
    is_idle = first.kind in ("unused-argument", "unused-value")
    if is_idle and symptom.mistake not in VAGUE:
        return symptom
    mistake, hint = Diagnosis(f"slip-{first.kind}", KINDS[first.kind])
    # To remove an `if` that chokes on an array is one cure, and the error is the cause.
    is_choked = (first.kind, symptom.mistake) == ("extra-step", "array-as-condition")
    if (symptom.mistake in _TELLING or is_choked) and lead.is_complete and not others:
        mistake, hint = symptom
    lines = told(first, hint)
    left = lead.known if first is lead.slips[0] else None
    known = next((entry.hint for entry in catalogue if entry.mistake == left), "")
    if known or others:
        lines += _what_is_left(first, others[0] if others else None, known)
    elif not lead.is_complete and not is_idle:
        lines.append(_MAY_BE_MORE)
    return Diagnosis(mistake, "\n".join(lines))


def _what_is_left(first: Slip, second: Slip | None, known: str) -> list[str]:
    """A doubtful second place is kept back: the next check, with one slip to find, does better."""
    still = "With that mended, something is still wrong."
    if second is None or _is_doubtful(second):
        return [f"{still} {known}" if known else _MAY_BE_MORE]
    cause = known or (
        "It is of the same kind." if first.kind == second.kind else KINDS[second.kind]
    )
    where = (
        "It is in the same place." if place(first) == place(second) else f"Look at {place(second)}"
    )
    return [f"{still} {cause}", where]


def _has_rivals(slip: Slip) -> bool:
    return bool(slip.rivals)


def _is_doubtful(slip: Slip) -> bool:
    return _has_rivals(slip) or slip.may_be_elsewhere
