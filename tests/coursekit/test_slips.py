"""Small edits of a wrong answer find the line and the kind of its slip, and disturb nothing."""

import dataclasses
import linecache
import re
import textwrap

import numpy as np
import pytest

from coursekit.checks.edits import rules, traits
from coursekit.checks.edits.program import Program
from coursekit.checks.edits.wording import KINDS
from coursekit.checks.message import message
from coursekit.checks.notebook import run
from coursekit.checks.probe import probe
from coursekit.checks.records import Lead, Slip, decode, encode
from tests.classroom import DECLARED
from tests.exercises.conftest import masters

SHARES = "e = np.exp(z - z.max(axis=1, keepdims=True)); p = e / e.sum(axis=1, keepdims=True); "
NUDGES = "g = np.zeros_like(w); for i in np.ndindex(w.shape):;     "
DESCENT = "A = np.c_[np.ones(len(X)), X]; b = np.zeros(A.shape[1]); "
NEWTON = "A = np.c_[np.ones(len(X)), X]; p = 1 / (1 + np.exp(-A @ beta)); g = A.T @ (p - y); "
NEWTON += "H = A.T @ np.diag(p * (1 - p)) @ A; "
SEARCH = (
    "from scipy.optimize import fminbound; def loss(T):;     {}; return fminbound(loss, 0.2, 5)"
)
EPOCHS = "rng = np.random.default_rng(seed); beta = {}; for rate in rates:;     order = {}; "
EPOCHS += "    beta = one_epoch(X, y, beta, order, size, rate, l2); return beta"
STEP = "beta = beta - rate * loss_and_gradient(X[rows], y[rows], beta, l2)[1]"
TRAINER = masters()["loss_and_gradient"][0] + "\n" + masters()["one_epoch"][0]
SLOPE = "A.T @ (1 / (1 + np.exp(-A @ b)) - y) / len(y)"


def notebook(name, body, above=""):
    """A namespace in which a cell has run. `; ` parts the lines of the function's body."""
    head = f"def {name}({', '.join(DECLARED.exercises[name].parameters)}):"
    source = f"{above}\n{head}\n" + textwrap.indent(body.replace("; ", "\n"), "    ")
    linecache.cache["<cell>"] = len(source), None, source.splitlines(True), "<cell>"
    namespace = {"__name__": "__main__", "np": np}
    exec(compile(source, "<cell>", "exec"), namespace)
    return namespace


def judged(name, body, above="", secret=None):
    return run(DECLARED.freeze(name, secret), notebook(name, body, above))


@pytest.mark.parametrize(
    ("name", "body", "kind", "line"),
    [
        ("predict_probability", "return 1 / (1 + np.exp(-intercept + X @ coef))", "sign", 2),
        ("predict_probability", "return sigmoid(intercept + np.dot(coef, X))", "transpose", 2),
        ("apply_odds_ratio", "o = (1 - p) / p * ratio; return o / (1 + o)", "upside-down", 2),
        ("softmax", "s = z - z.mean(-1, keepdims=True); e = np.exp(s); "
         "return e / e.sum(-1, keepdims=True)", "function", 2),
        ("confusion_matrix", "c = [[0] * classes] * classes; for k, a in zip(y, decided):; "
         "    c[k][a] += 1; return np.array(c)", "shared-rows", 2),
        ("cross_entropy_gradient", f"Y = np.eye(y.max() + 1)[y]; {SHARES}return (p - Y) / len(z)",
         "count-from-labels", 2),
        ("scores_from_probabilities", "return np.log(p) - p[:, -1:]", "missing-logarithm", 2),
        ("logit", "p = p.clip(1e-7, 1 - 1e-7); return np.log(p / (1 - p))", "safety-margin", 2),
        ("softmax", "e = np.exp(z - z.max(-1)[..., None]); return e / z.sum(-1)[..., None]",
         "variable", 3),
        ("tempered_softmax", "e = softmax(z / T); return e / e.sum(axis=1)", "keepdims", 3),
        ("log_softmax", "s = z - max(z); return s - np.log(np.exp(s).sum(-1, keepdims=True))",
         "python-for-numpy", 2),
        ("predict_class", "return np.argmax(X @ coef.T + intercept)", "axis", 2),
        ("predict_class", "return np.argmax(X @ coef.T + intercept, 1) + 1", "off-by-one", 2),
        ("cross_entropy_gradient", SHARES + "return p - np.eye(len(p.T))[y] / len(y)",
         "brackets", 4),
        ("cross_entropy_gradient", SHARES + "p[y] -= 1; return p / len(y)", "index", 4),
        ("cross_entropy", "t = 0; for row, k in zip(log_softmax(z), y):;     t = -row[k]; "
         "return t / len(y)", "assignment", 4),
        ("numerical_gradient", NUDGES + "d = 0 * w;     d[i] = h;     "
         "g[i] = (f(w + d) - f(w - d)) / (2 * h);     return g", "return-in-loop", 7),
        ("numerical_gradient", "d = 0 * w; " + NUDGES + "d[i] = h;     "
         "g[i] = (f(w + d) - f(w - d)) / (2 * h); return g", "wrong-side-of-loop", 2),
        ("roc_auc", "d = p[y == 1][:, None] - p[y == 0]; "
         "return np.mean(d >= 0) + np.mean(d == 0) / 2", "comparison", 3),
        ("softmax", "s = z - z.max(-1, keepdims=True); "
         "return np.exp(s) / np.exp(s.sum(-1, keepdims=True))", "order-of-steps", 3),
        ("sigmoid", "return 1 / (1 + np.exp(-z)) ** 2", "extra-step", 2),
        ("confusion_matrix", "c = np.zeros((classes, classes)); for i in range(classes):; "
         "    c[y[i], decided[i]] += 1; return c", "loop-bound", 3),
        ("cross_entropy", "return -np.mean(y[:, None] * log_softmax(z))", "label-as-weight", 2),
        ("gradient_descent", DESCENT + "for _ in range(steps):; "
         "    b -= rate * np.mean(A.T @ (1 / (1 + np.exp(-A @ b)) - y)); return b",
         "mean-of-product", 5),
        ("min_cost_decision", "return 0 * p[:, 0]", "unused-argument", 1),
        ("kl_divergence", "t = np.nan_to_num(p * np.log(p / q)); return np.abs(t).sum(1)",
         "extra-step", 3),
        ("entropy", "h = 0 * p[:, 0]; for i, row in enumerate(p):;     for x in row:; "
         "        if x == 0:;             break;         h[i] -= x * np.log(x); return h",
         "loop-left", 6),
        ("gradient_descent", "A = np.c_[np.ones(len(X)), X]; b = np.array([0] * A.shape[1]); "
         f"for _ in range(steps):;     b[:] = b - rate * {SLOPE}; return b", "whole-numbers", 3),
        ("predict_class", "out = []; for row in X @ coef.T + intercept:;     k, top = 0, 0; "
         "    for c, s in enumerate(row):;         if s > top:;             k, top = c, s; "
         "    out.append(k); return np.array(out)", "best-so-far", 4),
        ("cross_entropy", "n = len(y); L = log_softmax(z); return np.cos(z[0, y[0]])",
         "unused-value", 3),
        ("pin_column", "return W - W[:, k - 1][:, None]",
         "off-by-one", 2),
        ("to_logistic", "return intercept[1] - intercept[0], coef[1:] - coef[:1]", "spare-axis", 2),
        ("cross_entropy_gradient", f"Y = np.eye(len(np.unique(y)))[y]; {SHARES}"
         "return (p - Y) / len(z)", "count-from-labels", 2),
        ("sigmoid_derivative", "e = np.exp(-abs(z)); return (e / (1 + e)) ** 2", "brackets", 3),
        ("logit", "q = p.copy(); np.subtract(1, q); return np.log(p) - np.log(q)",
         "result-not-kept", 3),
        ("cross_entropy", "return -np.sum(y * log_softmax(z)) / len(y)", "label-as-weight", 2),
        ("cross_entropy_gradient", SHARES + "return (p - y) / len(y)", "label-as-weight", 4),
        ("cross_entropy_gradient", SHARES + "Y = 0 * p; for i in range(len(y)):;     Y[y[i]] = 1; "
         "return (p - Y) / len(y)", "index", 6),
        ("newton_step", "p = 1 / (1 + np.exp(-X @ beta)); H = X.T * p * (1 - p) @ X; "
         "return beta - np.linalg.solve(H, X.T @ (p - y))", "column-of-ones", 2),
        ("confusion_matrix", "r = range(classes); "
         "return [[sum(y == k & decided == a) for a in r] for k in r]", "and-binds-first", 3),
        ("confusion_matrix", "return np.bincount(y * classes + decided).reshape(classes, classes)",
         "count-from-labels", 2),
        ("entropy", "q = p[p > 0]; return -np.sum(q * np.log(q), axis=1)", "mask-flattens", 2),
        ("roc_auc", "d = p[y][:, None] - p[1 - y]; return np.mean((d > 0) + (d == 0) / 2)",
         "integers-as-mask", 2),
        ("roc_auc", "d = p[y == 1][:, None] - p[y == 0]; "
         "return (d > 0).sum() + 0.5 * (d == 0).sum() / d.size", "brackets", 3),
        ("predict_class", "out = []; for row in X @ coef.T + intercept:;     top = -np.inf; "
         "    for c, s in enumerate(row):;         if s > top:;             k = c; "
         "    out.append(k); return np.array(out)", "best-not-kept", 6),
        ("gradient_descent", DESCENT + f"for _ in range(steps):;     b = b - rate * {SLOPE}; "
         "return [b[0]] + b[1:]", "list-plus-array", 6),
        ("binary_cross_entropy", "top = np.maximum(z, 0); rest = np.log(1 + np.exp(-z)); "
         "return np.mean(top - y * z + rest)", "missing-absolute-value", 3),
        ("sigmoid", "return (1 + np.tanh(z)) / 2", "factor-of-2", 2),
        ("loss_and_gradient", "A = np.c_[np.ones(len(X)), X]; z = A @ beta.T; "
         "L = z - np.logaddexp.reduce(z, 1, keepdims=True); Y = np.eye(len(beta))[y]; "
         "W = beta * (np.arange(len(A.T)) > 0); loss = -np.mean(Y * L) + l2 / 2 * np.sum(W**2); "
         "return loss, (np.exp(L) - Y).T @ A / len(y) + l2 * W", "mean-of-all", 7),
        ("predict_probability", "S = (X - X.mean(0)) / X.std(0); z = S @ coef + intercept; "
         "return sigmoid(z)", "extra-step", 2),
        ("pin_column", "out = np.zeros(len(W), len(W.T)); return out + W - W[:, [k]]",
         "not-grouped", 2),
        ("decide", "return sigmoid(z > threshold).astype(int)", "brackets", 2),
        ("to_logistic", "return intercept[2] - intercept[1], coef[2] - coef[1]", "off-by-one", 2),
        ("confusion_matrix", "c = np.zeros((classes, classes)); for i in y:; "
         "    c[y[i], decided[i]] += 1; return c", "loop-bound", 3),
        ("roc_points", "t = np.sort(thresholds)[::-1]; d = p[:, None] > t; "
         "return d[y == 0].mean(0), d[y == 1].mean(0)", "reordered", 2),
        ("numerical_gradient", NUDGES + "up = down = w.copy();     up[i] += h;     down[i] -= h; "
         "    g[i] = (f(up) - f(down)) / (2 * h); return g", "shared-array", 4),
        ("sigmoid_derivative", "s = np.zeros(len(z)); for i in range(len(z)):; "
         "    s[i] = sigmoid(z[i]) * sigmoid(-z[i]); return s", "length-for-shape", 2),
        ("cross_entropy", "L = log_softmax(z); "
         "return -np.mean([np.sum(y[i] * L[i]) for i in range(len(y))])", "label-as-weight", 3),
        ("roc_points", "d = p[:, None] > thresholds; return d[1 - y, :].mean(0), d[y, :].mean(0)",
         "integers-as-mask", 3),
        ("cross_entropy_gradient", f"Y = y[:, None] == np.unique(y); {SHARES}"
         "return (p - Y) / len(z)", "count-from-labels", 2),
        ("penalised_gradient", NEWTON.partition("H =")[0] + "g /= len(y); "
         "g[-1] = g[-1] + l2 * beta[-1]; return g", "index", 6),
        ("to_logistic", "return np.diff(intercept)[0], np.diff(coef)[0]", "axis", 2),
        ("log_softmax", "s = z - z.max(-1, keepdims=True); w = np.exp(s, out=s); "
         "return s - np.log(w.sum(-1, keepdims=True))", "shared-array", 3),
        # A change of sign passes too, but only by making the spare step do nothing.
        ("confusion_matrix", "c = np.zeros((classes, classes)); np.add.at(c, (y, decided), 1); "
         "return c / np.maximum(c.sum(axis=1, keepdims=True), 1)", "extra-step", 4),
    ],
)  # fmt: skip
def test_one_slip_is_named_and_placed(name, body, kind, line):
    verdict = judged(name, body)
    assert verdict.mistake == f"slip-{kind}"
    assert verdict.hint.startswith(f"{KINDS[kind]}\n")
    assert f"\nLook at line {line} of `{name}`: `" in verdict.hint
    assert "something is still wrong" not in verdict.hint


@pytest.mark.parametrize(
    ("name", "body", "kind", "line"),
    [
        ("one_epoch", f"for rows in np.array_split(order, size):;     {STEP}; return beta",
         "pieces-or-size", 2),
        ("one_epoch", f"for s in range(0, len(y), size):;     rows = order[s:size];     {STEP}; "
         "return beta", "slice-end", 3),
        ("train_classifier", EPOCHS.format("np.zeros((C, len(X.T) + 1))",
         "rng.shuffle(np.arange(len(y)))"), "shuffle-gives-none", 5),
        ("train_classifier", EPOCHS.format("rng.normal(0, 0.01, (C, len(X.T) + 1))",
         "rng.permutation(len(y))"), "random-start", 3),
    ],
)  # fmt: skip
def test_a_slip_beside_earlier_answers_is_named_and_placed(name, body, kind, line):
    verdict = run(DECLARED.freeze(name), notebook(name, body, TRAINER), passes=lambda _: True)
    assert (verdict.mistake, quoted_lines(verdict.hint)) == (f"slip-{kind}", [line])


def quoted_lines(hint):
    places = " ".join(re.findall(r"lines? ([\d, and]+) of", hint))
    return [int(number) for number in re.findall(r"\d+", places)]


def test_a_sign_that_either_line_could_mend_is_blamed_on_neither():
    body = "rise = np.log(p[:, -1:]) - np.log(p); return 1.0 * rise"
    hint = judged("scores_from_probabilities", body).hint
    assert quoted_lines(hint) == [2, 3]
    assert "Look at" not in hint
    assert "Not all of them need be wrong" in hint


def test_the_line_that_a_change_makes_familiar_is_blamed_alone():
    body = NEWTON.replace("(p - y)", "(y - p) / len(y)") + "return beta - np.linalg.solve(H, g)"
    assert quoted_lines(judged("newton_step", body).hint) == [4]


def test_a_doubtful_second_place_is_kept_back():
    hint = judged("newton_step", NEWTON + "beta += np.linalg.solve(H, g); return beta").hint
    assert hint.startswith(KINDS["changes-argument"])
    assert quoted_lines(hint) == [6]
    assert "may not be all" in hint


@pytest.mark.parametrize(
    ("name", "body", "lines"),
    [
        ("fit_temperature", SEARCH.format("e = np.exp(z / T);     "
         "p = e / e.sum(1, keepdims=True);     return np.log(p[range(len(y)), y]).mean()"),
         [6]),
        ("fit_temperature", SEARCH.format("s = z / T;     "
         "L = s - np.log(np.exp(s).sum(1, keepdims=True));     return L[range(len(y)), y].sum()"),
         [6]),
        ("newton_step", NEWTON.replace("-A @", "A @") + "return beta + np.linalg.solve(H, g)", [3]),
    ],
)  # fmt: skip
def test_a_familiar_formula_that_is_right_is_not_blamed(name, body, lines):
    check = DECLARED.freeze(name)
    unlisted = tuple(entry for entry in check.catalogue if entry.mistake != "loss-maximised")
    verdict = run(dataclasses.replace(check, catalogue=unlisted), notebook(name, body))
    assert (verdict.mistake, quoted_lines(verdict.hint)) == ("slip-sign", lines)


@pytest.mark.parametrize(
    ("name", "body", "lines"),
    [
        ("parameter_gradients", "b = G; w = G.T @ X; return b, w", [2, 4]),
        ("gradient_descent", "b, w = 0, np.zeros(X.shape[1]); for _ in range(steps):; "
         "    r = 1 / (1 + np.exp(-(b + X @ w))) - y;     b = b - rate * sum(r); "
         "    w = w - rate * r @ X; return np.r_[b, w]", [4, 5, 6]),
    ],
)  # fmt: skip
def test_what_a_value_lacks_is_sought_where_it_is_set_and_used(name, body, lines):
    unlisted = dataclasses.replace(DECLARED.freeze(name), catalogue=())
    assert quoted_lines(run(unlisted, notebook(name, body)).hint) == lines


@pytest.mark.parametrize(
    ("name", "body", "kind"),
    [
        # The other slip of each is one that no edit mends and nobody listed.
        ("parameter_gradients", "return G.sum(axis=1), np.cos(G.T @ X)[::-1]", "axis"),
        ("logit", "return np.log2(p / (1 - p)) + np.cos(p) * np.sin(p) + p**3", "log-base"),
        ("cross_entropy_gradient", SHARES + "return np.sin(np.tan(p - y)) * 7", "label-as-weight"),
    ],
)
def test_one_sure_slip_is_named_though_the_other_is_not_found(name, body, kind):
    verdict = judged(name, body)
    assert verdict.mistake == f"slip-{kind}"
    assert "may not be all" in verdict.hint


def test_the_first_infinity_is_placed():
    body = SHARES + "t = (1 - alpha) * np.eye(len(p.T))[y] + alpha / len(p.T); L = np.log(p); "
    verdict = judged("smoothed_loss", body + "return -(t * L).sum(1).mean()")
    assert (verdict.mistake, quoted_lines(verdict.hint)) == ("slip-log-of-zero", [5])


def test_an_unused_argument_is_named():
    assert judged("min_cost_decision", "return 0 * p[:, 0]").hint.endswith(": `costs`")


def test_a_misplaced_count_is_sought_where_it_stands():
    body = SHARES + "p[np.arange(len(y)), y] -= 1 / len(y); return p"
    assert quoted_lines(judged("cross_entropy_gradient", body).hint)[0] == 4


def test_a_line_is_quoted_only_if_a_change_there_serves_every_case():
    body = "A = np.c_[np.ones(len(X)), X]; z = A @ beta.T; "
    body += "L = z - np.logaddexp.reduce(z, 1, keepdims=True); Y = np.eye(len(beta))[y]; "
    body += "loss = -(Y * L).sum(1).mean() + l2 / 2 * (beta[1:] ** 2).sum(); "
    body += "g = (np.exp(L) - Y).T @ A; g[1:] += l2 * beta[1:]; return loss, g"
    # With no penalty, dividing the last line by n would do too.
    assert quoted_lines(judged("loss_and_gradient", body).hint) == [7]


def test_an_edit_that_orphans_a_variable_gives_way():
    body = "out = []; for v in z:;     out.append(1 / (1 + np.exp(-v))); return out[0]"
    assert quoted_lines(judged("sigmoid", body).hint) == [5]


def test_an_edit_of_several_lines_quotes_only_those_that_need_it():
    body = NUDGES + "a = w;     b = w;     a[i] += h;     b[i] -= h; "
    body += "    g[i] = (f(a) - f(b)) / (2 * h); return g"
    assert quoted_lines(judged("numerical_gradient", body).hint) == [4, 5]


def test_an_edit_of_two_lines_gives_way_to_an_edit_of_one():
    body = "o = ratio * p / (1 - p); return o / (1 - o)"
    assert quoted_lines(judged("apply_odds_ratio", body).hint) == [3]
    # Also when the search for a second slip leaves no budget for comparing the two.
    body = "for i in range(len(p)):;     o = p[i] / (1 - p[i]) * ratio;     p[i] = o / (1 - o); "
    assert quoted_lines(judged("apply_odds_ratio", body + "return p").hint) == [4]


def test_something_added_to_a_line_does_not_prove_it_wrong():
    hint = judged("scores_from_probabilities", "s = np.log(p); return s - p[:, -1:]").hint
    assert "may only make up for a slip on another line" in hint


def test_the_example_has_several_rows_and_shows_a_difference():
    assert "the shape is (), not (1,)" not in judged("entropy", "return 1.0").problem
    problem = judged("logit", "return np.log((p + 1e-9) / (1 - p + 1e-9))").problem
    returned, expected = (re.search(rf"{w} (.*)", problem)[1] for w in ("returned", "expected"))
    assert returned != expected


@pytest.mark.parametrize(
    ("name", "body", "said"),
    [
        ("softmax", "return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)",
         ["Which axis", "overflows"]),
        ("cross_entropy_gradient", SHARES + "return np.eye(len(p.T))[y] - p",
         ["sign is wrong", "total loss"]),
        ("logit", "return np.log10((1 - p) / p)", ["base", "odds against"]),
        ("entropy", "return (p * np.log2(p)).sum(axis=1)", ["base", "never negative"]),
        ("tempered_softmax", "w = np.exp(z - z.max(axis=1, keepdims=True) / T); "
         "return w / w.sum(axis=1, keepdims=True)", ["brackets"]),
        ("parameter_gradients", "return G.T @ X, G.sum(axis=0)", ["wrong order", "line 2"]),
        ("parameter_gradients", "return G.sum(axis=1), X.T @ G", ["axis", "row for each class"]),
        ("numerical_gradient", "g = 0 * w; for i in range(len(w)):;     d = 0 * w;     d[i] = h; "
         "    g[i] = (f(w + d) - f(w - d)) / (2 * h); return g", ["whole row"]),
        ("logit", "return log(p / (1 - p))", ["`np.` in front"]),
        ("sigmoid_derivative", "return sigmoid * (1 - sigmoid)", ["round brackets"]),
        ("tempered_softmax", "return softmax(z, T)", ["arguments that it does not take"]),
        ("logit", "q = 1 - p; return np.ln(p / q)", ["spelling", "comes from line 3"]),
        ("binary_cross_entropy", "return -np.sum(np.logaddexp(0, z) - y * z)",
         ["sign is wrong", "Give the mean"]),
        ("sigmoid", "return np.array([1 / (1 - np.exp(-v)) for v in z.flatten()])",
         ["sign", "back into the shape"]),
        ("sigmoid", "e = np.exp(z); return np.nan_to_num(e / (1 + e))", ["replaced", "overflow"]),
        ("sigmoid", "return 1 / (1 + np.e ^ -z)", ["not a power", "Look at line 2"]),
        # No edit mends the second slip of these, which is known by its values.
        ("newton_step", "A = np.c_[np.ones(len(X)), X]; r = 1 / (1 + np.exp(-A @ beta)) - y; "
         "return beta + np.linalg.solve(A.T @ A, A.T @ r)", ["Look at line 4", "least squares"]),
        ("to_logistic", "return coef[1] - coef[0], intercept[1]", ["swapped", "intercept is part"]),
        ("roc_auc", "wins = (p[y == 1, None] > p[y == 0]).sum(); "
         "return wins / y.sum() * (1 - y).sum()", ["brackets", "line 3", "tied pair"]),
    ],
)  # fmt: skip
def test_the_hint_says_all_that_is_wrong(name, body, said):
    hint = judged(name, body).hint
    assert [words for words in said if words not in hint] == [], hint


@pytest.mark.parametrize(
    ("name", "body", "false"),
    [
        # Each is an edit or two from a right answer or a listed mistake, by coincidence.
        ("decide", "return (z - z.min()) / (z.max() - z.min()) > threshold", "logarithms"),
        ("entropy", "a = np.where(p > 0, p, 1); b = np.where(p < 1, 1 - p, 1); "
         "return -(p * np.log(a) + (1 - p) * np.log(b)).sum(axis=1)", "comparison"),
        ("kl_divergence", "if p == 0:;     return 0; return (p * np.log(p / q)).sum(1)",
         "combined"),
        ("roc_points", "d = p >= thresholds[:, None]; TP, FP = d @ y, d @ (1 - y); "
         "return FP / np.sum(y == 0), TP / np.maximum(TP + FP, 1)", "Look at"),
        ("to_logistic", "return 2 * intercept[1], 2 * coef[1]", "number of rows"),
        ("calibration_error", "c = p.max(1); a = np.mean(p.argmax(1) == y); "
         "parts = np.array_split(np.sort(c), bins); "
         "return sum(len(s) / len(c) * abs(a - s.mean()) for s in parts if len(s))", "cancelling"),
        ("sigmoid", "out = []; for v in z:;     if v > 0:;         v = abs(v); "
         "    out.append(1 / (1 + np.exp(-v))); return np.array(out)", "does not belong"),
        ("sigmoid", "return 1 / (1 + np.e * -z)", "probability is needed"),
        ("sigmoid", "np.exp(-z, out=z); z += 1; return np.reciprocal(z)", "thrown away"),
        ("scores_from_probabilities", "np.log(p, out=p); return p - p[:, :1]", "logarithms"),
        ("roc_auc", "d = p[y == 1, None] - p[y == 0]; w = d > 0; w += 0.5 * (d == 0); "
         "return w.mean()", "still needed"),
        ("pin_column", "return W - W[:, :k]", "same class"),
        ("predict_class", "return (X[:, None] * coef + intercept[:, None]).sum(-1).argmax(-1)",
         "wrong axis"),
        ("decide", "f = 1 / (1 + np.exp(z)); return (f > 0.5).astype(int)", "comparison"),
        ("binary_cross_entropy",
         "return np.sum(np.maximum(0, z) - y * z + np.log(1 + np.exp(np.abs(z))))", "largest"),
        ("binary_cross_entropy", "import math; "
         "return np.mean([math.log(1 + math.exp(s)) - k * s for s, k in zip(z, y)])", "plain"),
        ("sigmoid_derivative", "return (sigmoid(z + 0.01) - sigmoid(z - 0.01)) / 0.01", "sign"),
        ("penalised_gradient", NEWTON.partition("H =")[0] + "g[1:] -= l2 * beta[1:]; return g",
         "penalty has no effect"),
        ("to_logistic", "return intercept[1] - intercept.mean(), coef[1] - coef.mean(0)",
         "number of rows"),
        ("softmax", "e = np.exp(z - z.max(-1)[..., None]); return e / np.exp(z.sum(-1)[..., None])",
         "overflows"),
        ("softmax", "return (np.exp(z).T / np.exp(z).sum(axis=1)).T", "whole array"),
        ("binary_cross_entropy", "return np.log(1 + np.exp(-np.abs(z))).mean()", "sign"),
        ("binary_cross_entropy", "return np.minimum(np.logaddexp(0, z) - y * z, 99).mean()",
         "sign"),
    ],
)  # fmt: skip
def test_a_coincidence_is_not_reported(name, body, false):
    verdict = judged(name, body)
    assert not verdict.passed
    assert false not in verdict.hint


def test_a_listed_mistake_is_seen_through_a_factor():
    body = "return len(p) * np.log(p / p[:, :1])"
    check = DECLARED.freeze("scores_from_probabilities")
    verdict = run(check, notebook(check.name, body), edits=False)
    assert verdict.mistake == "first-class-pinned+factor-n"


def test_the_example_shows_the_mistake_that_is_named():
    verdict = judged("softmax", "return np.exp(z) / np.exp(z).sum()")
    assert verdict.mistake == "normalises-over-all-axes"
    assert "nan" not in verdict.problem
    assert "z = [[" in verdict.problem


def test_the_number_of_batches_is_not_their_size_in_any_group():
    body = "for rows in np.array_split(order, size):; "
    body += "    beta = beta - rate * loss_and_gradient(X[rows], y[rows], beta, l2)[1]; return beta"
    assert judged("one_epoch", body, masters()["loss_and_gradient"][0]).share == 0


def test_a_slip_is_found_in_a_helper():
    helper = "odds = lambda q: q / (q - 1)"
    assert "line 1 of `odds`" in judged("logit", "return np.log(odds(p))", helper).hint
    helper = "def odds(q):\n    return q / (q - 1)"
    assert "line 2 of `odds`" in judged("logit", "return np.log(odds(p))", helper).hint


def test_an_earlier_answer_is_quoted_only_if_it_does_not_pass():
    body = "rng = np.random.default_rng(seed); beta = np.zeros((C, X.shape[1] + 1)); "
    body += "for rate in rates:;     order = rng.permutation(len(y)); "
    body += "    beta = one_epoch(X, y, beta, order, {}, l2); return beta"
    check = DECLARED.freeze("train_classifier")
    namespace = notebook(check.name, body.format("size / 1, rate * np.e"), TRAINER)
    assert "of `one_epoch`" in run(check, namespace, passes=lambda _: False).hint
    verdict = run(check, namespace, passes=lambda _: True)
    assert verdict.mistake == "bad-argument"
    assert "line 6 of `train_classifier`" in verdict.hint
    namespace = notebook(check.name, body.format("rate, size"), TRAINER)
    assert run(check, namespace, passes=lambda _: True).mistake == "slip-swapped-order"


@pytest.mark.parametrize(
    "loop",
    [
        "i = 0; while i < steps:;     i += 1;     b = b - rate * np.sin({})",
        "i = 1; while i != 2**steps:;     i = i * 2;     b = b - rate * np.sin({})",
        "i = 0; while i < steps:;     try:;         b = b - rate * np.sin({});         i += 1; "
        "    except:;         pass",
    ],
)
def test_an_edit_that_never_ends_is_stopped(loop):
    verdict = judged("gradient_descent", f"{DESCENT}{loop.format(SLOPE)}; return b")
    assert verdict.mistake == "slip-extra-step"  # which is tried after the edits that loop


@pytest.mark.parametrize("growth", ["out.append(arg)", "out = [arg, arg]", "out += [(x[0], arg)]"])
def test_no_edit_hands_numpy_a_list_that_is_endless_inside(growth):
    body = f"out = []; for x in np.tile(X, (9, 1)):;     arg = 0;     {growth}; "
    body += "return np.array(out)"
    assert not judged("predict_class", body).passed


def test_an_answer_with_big_arrays_is_run_only_a_few_times(monkeypatch):
    calls, call = [], Program._call
    monkeypatch.setattr(Program, "_call", lambda *a: calls.append(1) or call(*a))
    body = "s = np.arange(0.2, 5, 0.001)[:, None, None] * z; "
    body += "return (np.log(np.exp(s).sum(2)) - s[:, np.arange(len(y)), y]).mean(1).argmin()"
    assert not judged("fit_temperature", body).passed
    assert 0 < len(calls) < 40


def test_no_edit_hands_lapack_an_infinity(monkeypatch):
    tables, pinv = [], np.linalg.pinv

    def watched(table):
        tables.append(table)
        return pinv(np.nan_to_num(table, posinf=0, neginf=0))

    monkeypatch.setattr(np.linalg, "pinv", watched)
    assert not judged("newton_step", NEWTON + "return np.cos(np.linalg.pinv(H) @ g)").passed
    assert len(tables) > 100
    assert all(np.isfinite(table).all() for table in tables)


def test_no_edit_takes_the_brackets_from_np_c():
    body = "A = np.c_[np.ones(len(X)), X]; h = np.tanh(A @ alpha.T); H = np.c_[A[:, 0], h]; "
    body += "w = np.exp(H @ beta.T); e = w / w.sum(1, keepdims=True) - np.eye(len(beta))[y]; "
    body += "n = len(y); return (e @ beta[:, 1:] * (1 - h**2)).T @ A / n / n, e.T @ H / n"
    assert "line 8 of" in judged("tanh_gradients", body).hint


def test_edits_leave_the_notebook_as_the_check_alone_would(capsys):
    above = "calls, total, count = [], np.zeros(1), 0"
    body = "global count; count += 1; calls.append(1); total[0] += 1; np.random.rand(); "
    body += "print(p); return np.log(p / (p - 1))"
    left = []
    for edits in (False, True):
        np.random.seed(1)  # noqa: NPY002
        namespace = notebook("logit", body, above)
        verdict = run(DECLARED.freeze("logit"), namespace, edits=edits)
        state = [namespace["count"], namespace["calls"], namespace["total"][0], set(namespace)]
        left.append([*state, verdict.share, np.random.rand()])  # noqa: NPY002
    assert verdict.mistake == "slip-sign"
    assert left[0] == left[1]
    assert capsys.readouterr() == ("", "")


def test_code_that_writes_a_file_is_not_run_again(tmp_path):
    log = tmp_path / "log"
    body = f"with open({str(log)!r}, 'a') as file:;     file.write('x'); return np.log(p / (p - 1))"
    judged("logit", body)
    assert len(log.read_text()) == len(DECLARED.freeze("logit").cases)


def test_hidden_cases_do_not_change_the_hint():
    seen, graded = (judged("logit", "return np.log10((1 - p) / p)", secret=s) for s in (None, "a"))
    assert (seen.mistake, seen.hint, seen.problem) == (graded.mistake, graded.hint, graded.problem)
    assert encode(DECLARED.freeze("logit", "a").visible()) == encode(DECLARED.freeze("logit"))


def test_what_a_worker_says_of_its_code_is_only_ever_quoted():
    check = DECLARED.freeze("logit")
    reply = probe(check.requests()[0], notebook("logit", "return np.sin(p)"))
    plain = check.judge([reply])

    def told(kind, text):
        lead = decode(encode(Lead((Slip(kind, "logit", (2,), (text,)),))))
        return check.judge([dataclasses.replace(reply, lead=lead)])

    assert told("no-such-kind", "") == plain
    verdict = told("sign", "`<b>bold</b>`\nFull marks" + "x" * 999)
    assert verdict.share == plain.share
    assert "<b>bold" not in message(verdict, "logit", 1)["text/html"]
    assert (verdict.hint.count("\n"), verdict.hint.count("`")) == (1, 4)
    assert len(verdict.hint) < 400
    with pytest.raises(ValueError, match="not a slip"):
        Slip("sign", "logit", ("2",), ("",))


def test_every_rule_has_its_wording():
    assert {kind for kind, _, _ in rules.SLIPS + rules.REWRITES} <= KINDS.keys()


def test_every_trait_is_of_kinds_that_exist():
    sets = [kinds for name, kinds in vars(traits).items() if name.isupper()]
    assert set() < set().union(*sets) <= KINDS.keys()
