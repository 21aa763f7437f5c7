"""Answers that are in no catalogue still get a general diagnosis, and never a false one."""

import dataclasses
import math

import numpy as np
import pytest
import sympy as sp

from coursekit import sigma
from coursekit.checks.notebook import run
from tests.classroom import DECLARED


def judged(name, answer, catalogue=False):
    check = DECLARED.exercises[name].freeze("secret")
    return run(check if catalogue else dataclasses.replace(check, catalogue=()), {name: answer})


def softmax(z):
    e = np.exp(z - z.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def in_place(z):
    z *= -1
    return 1 / (1 + np.exp(z))


def model(X, intercept, coef):
    return sigmoid(intercept + X @ coef)


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("sigmoid", lambda z: -sigmoid(z), "negated"),
        ("sigmoid", lambda z: 1 - sigmoid(z), "one-minus"),
        ("sigmoid", lambda z: 3 * sigmoid(z), "constant-factor"),
        ("sigmoid", lambda z: sigmoid(z) / np.log(2), "factor-ln-2"),
        ("predict_probability", lambda X, *beta: model(X, *beta) / len(X), "factor-n"),
        ("softmax", lambda z: softmax(z) * z.shape[-1], "factor-c"),
        ("softmax", lambda z: softmax(z).T, "transposed"),
        ("predict_probability", lambda *inputs: model(*inputs)[:, None], "axis-of-length-1"),
        ("predict_probability", lambda *inputs: np.cos(model(*inputs))[:, None], "spare-axis"),
        ("cross_entropy", lambda z, y: np.cos(z[:, 0]), "not-combined"),
        ("cross_entropy_gradient", lambda z, y: np.cos(z).sum(axis=0), "axis-lost"),
        ("predict_class", lambda X, b, w: np.cos(X @ w.T), "axis-gained"),
        ("gradient_descent", lambda X, y, rate, steps: np.cos(X[0]), "one-short"),
        ("to_logistic", lambda b, w: (np.cos(w[1]), b[0]), "shapes-swapped"),
        ("sigmoid", lambda z: sigmoid(z).round(4), "rounded"),
        ("sigmoid", lambda z: sigmoid(z).clip(0.1, 0.9), "clipped"),
        ("sigmoid", lambda z: 1 / (1 + 2.718**-z), "imprecise"),
        ("sigmoid", lambda z: np.where(abs(z) > 100, 0.5, sigmoid(z)), "fails-on-extremes"),
        ("softmax", lambda z: softmax(z.ravel()).reshape(z.shape), "fails-on-batches"),
        ("sigmoid", lambda z: z * np.nan, "not-finite"),
        ("sigmoid", lambda z: None, "returns-none"),
        ("sigmoid", lambda z: 1 / z.copy().sort(), "none-as-a-value"),
        ("sigmoid", lambda z: 0.5 * (z, z), "sequence-times-number"),
        ("sigmoid", lambda z: z.reshape(5, 5), "cannot-reshape"),
        ("sigmoid", lambda z: print(sigmoid(z)), "prints-instead-of-returning"),
        ("sigmoid", in_place, "modifies-argument"),
        ("sigmoid", lambda z: 1 / (1 + eval("e") ** -z), "undefined-name"),
        ("sigmoid", lambda z: 1 / (1 + np.e ^ -z), "caret-for-power"),
        ("sigmoid", lambda z: 1 / (1 + np.exp**-z), "function-not-called"),
        ("sigmoid_derivative", lambda z: sigmoid(z)(1 - sigmoid(z)), "missing-operator"),
        ("sigmoid", lambda z: 1 / (1 + sp.exp(-z)), "sympy-on-arrays"),
        ("sigmoid", lambda z: max(z, 0), "array-as-condition"),
        ("logit", lambda p: math.log(p / (1 - p)), "array-as-number"),
        ("scores_from_probabilities", lambda p: np.log(p / p[:, -1]), "shapes-do-not-broadcast"),
        ("predict_probability", lambda X, b, w: sigmoid(b + w @ X), "shapes-do-not-multiply"),
        ("odds_ratio", -1.3634, "negated"),
        ("odds_ratio", 1.36, "rounded"),
        ("odds_ratio", [1.3634, 1], "wrong-shape"),
        ("odds_ratio", "1.363", "not-a-number"),
    ],
)
def test_general_diagnosis(name, answer, mistake):
    verdict = judged(name, answer)
    assert verdict.mistake == mistake
    assert verdict.share < 1


@pytest.mark.parametrize("answer", [np.sin, np.square, lambda z: sigmoid(z**3)])
def test_an_unknown_mistake_gets_no_hint(answer):
    verdict = judged("sigmoid", answer, catalogue=True)
    assert (verdict.mistake, verdict.hint) == (None, "")
    assert "The smallest failing input" in verdict.problem


@pytest.mark.parametrize("number", [1.363, np.float32(1.3634), np.array(1.3634), sp.exp(0.31)])
def test_any_kind_of_number_is_as_good_as_another(number):
    assert judged("odds_ratio", number).passed


def test_groups_give_partial_credit():
    assert 0 < judged("sigmoid", lambda z: np.exp(z) / (1 + np.exp(z))).share < 1


def test_a_false_step_is_pointed_out_and_a_right_end_counts_half():
    z = sp.Symbol("z", real=True)
    stage = 2 / (1 + sp.exp(-2 * z)) - 1
    steps = [sp.tanh(z), (stage, "true"), (sigma(z), "false"), (2 * sigma(2 * z) - 1, "true")]
    verdict = judged("tanh_steps", steps)
    assert verdict.share == 0.75
    assert verdict.problem.startswith("Line 3 is false. At z = ")


def test_axes_of_length_one_do_not_matter_in_a_number():
    x, y = DECLARED.exercises["triple_point"].variant().reference()
    assert judged("triple_point", sp.Matrix([x, y])).passed
    assert judged("triple_point", [[x, y]]).passed
    assert judged("odds_ratio", [1.3634]).passed
    assert not judged("triple_point", sp.Matrix([y, x])).passed
