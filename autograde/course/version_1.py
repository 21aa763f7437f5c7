"""The exercises of release 1.0, whose course directories hold masters but no declarations.

Such a course must keep its scores. It is graded by today's stock exercises, with each later change
to what they require undone here. `tests/version_1` fails for a change that is not undone.
"""

from dataclasses import replace

from autograde.declare import DerivationExercise, Exercise, Form, NumberExercise, Values

_FORMS = {
    "entropy_steps": Form("written with log only once", ("z", "sigma", "exp", "log"), {"log": 1}),
    "jacobian_steps": Form("written with p_0, p_1, p_2 and T alone", ("p_0", "p_1", "p_2", "T")),
}
_GIVENS: dict[str, Values] = {
    "mass_coefficient": {"start": 0, "stop": 146, "other": "bill_depth_mm"},
    "digits_result": {"start": 0, "stop": 219, "choices": [0.1, 10, 1000]},
}
# How many of a group's examples it had, and the mistakes that only the later ones show.
_EXAMPLES = {
    ("roc_points", "thresholds between the probabilities"): 1,
    ("tempered_softmax", "very cold"): 0,
    ("calibration_error", "more classes"): 0,
}
_UNSEEN_MISTAKES = {"tempered_softmax": "one-shift-for-all-rows"}


def as_in_version_1(exercise: Exercise) -> Exercise:
    """Everyone had the master's numbers."""
    if isinstance(exercise, DerivationExercise):  # its statements asked only for the last line
        form = _FORMS.get(exercise.id, exercise.form)
        names = exercise.names[:1] if exercise.id == "log_odds_steps" else exercise.names
        return replace(exercise.variant(), stages=(), form=form, names=names)
    if isinstance(exercise, NumberExercise):
        plain = exercise.variant(_GIVENS.get(exercise.id))
        if exercise.id == "digits_result":  # the test rows preferred the right model too
            mistakes = [one for one in plain.mistakes if one.id != "chosen-on-test-data"]
            return replace(plain, places=2, mistakes=mistakes)
        return plain
    groups = [
        replace(group, examples=group.examples[: _EXAMPLES.get((exercise.id, group.name))])
        for group in exercise.groups
    ]
    unseen = _UNSEEN_MISTAKES.get(exercise.id)
    return replace(
        exercise, groups=groups, mistakes=[m for m in exercise.mistakes if m.id != unseen]
    )
