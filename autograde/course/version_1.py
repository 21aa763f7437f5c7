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
    if exercise.id == "roc_points":  # its thresholds were always in order
        first, *rest = exercise.groups
        return replace(exercise, groups=[replace(first, examples=first.examples[:1]), *rest])
    return exercise
