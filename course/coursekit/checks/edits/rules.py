"""Edits of an expression: the kind of slip, a pattern, and each thing that might have been meant.

In a pattern, a capital letter matches any expression, except for these:

    E   a value that is not a constant        N   a variable
    W   such a value, unless it is a factor   I   a whole number
    S   a number below 0.001                  L   the labels, y, or 1 - y

In a replacement, V stands for each variable in turn, and P for each parameter. `program` has
already written `x.sum()` and its like as `np.sum(x, axis=None, keepdims=False)`.

Earlier rules are preferred, so a slip that several would mend is called by the first one's name.
"""

from collections.abc import Iterator
from itertools import pairwise, permutations, product

Rule = tuple[str, str, str]

_REDUCED = "F(A, axis=X, keepdims=K)"
_AXES = ("-1", "0", "1")
_OF_SCIPY = ("softmax", "log_softmax", "logsumexp")


def _rules(kind: str, pattern: str, *replacements: str) -> list[Rule]:
    return [(kind, pattern, replacement) for replacement in replacements]


def _confused(kind: str, *forms: str) -> list[Rule]:
    return [(kind, written, meant) for written, meant in permutations(forms, 2)]


def _reductions(kind: str, *names: str) -> list[Rule]:
    return _confused(kind, *(_REDUCED.replace("F", f"np.{name}") for name in names))


def _regroupings() -> Iterator[Rule]:
    for x, y in product(("+", "-", "*", "/", "@", "**"), repeat=2):
        if x + y not in ("++", "+-", "**", "*/", "@@"):  # where brackets make no difference
            yield from _confused("brackets", f"(A {x} B) {y} C", f"A {x} (B {y} C)")
    for x in ("+", "-", "**"):
        yield from _confused("brackets", f"(-A) {x} B", f"-(A {x} B)")
    for x, call in product("+-*/", ("F({})", "F({}, axis=X, keepdims=K)")):
        whole, left, right = (call.format(inside) for inside in (f"A {x} B", "A", "B"))
        yield from _confused("brackets", whole, f"{left} {x} B")
        yield from _confused("brackets", whole, f"A {x} {right}")
    yield from (("brackets", f"A {x} B.astype(C)", f"(A {x} B).astype(C)") for x in (">", ">="))
    yield "brackets", "F(A > B)", "F(A) > B"
    yield from _confused("brackets", "F(A ** B, axis=X, keepdims=K)", f"{_REDUCED} ** B")


def _swapped_arguments() -> Iterator[Rule]:
    yield "swapped-order", "F(A, B)", "F(B, A)"
    yield "swapped-order", "np.where(C, A, B)", "np.where(C, B, A)"
    for count in range(3, 8):
        letters = "ABCDHJK"[:count]
        for a, b in pairwise(letters):
            swapped = letters.replace(a + b, b + a)
            yield "swapped-order", f"N({', '.join(letters)})", f"N({', '.join(swapped)})"


def _of_python() -> Iterator[Rule]:
    for name, axis, keep in product(("max", "min", "sum"), _AXES[:2], (True, False)):
        yield "python-for-numpy", f"{name}(A)", f"np.{name}(A, axis={axis}, keepdims={keep})"
    yield "python-for-numpy", "sum(A)", "np.sum(A)"
    for name in ("max", "min"):
        yield "python-for-numpy", f"{name}(A, B)", f"np.{name}imum(A, B)"
    for name in ("exp", "log", "log1p"):
        yield "python-for-numpy", f"math.{name}(A)", f"np.{name}(A)"
    yield "python-for-numpy", "A and B", "A & B"
    yield "python-for-numpy", "A if C else B", "np.where(C, A, B)"


def _of_groups() -> Iterator[Rule]:
    for name in ("zeros", "ones", "empty", "concatenate", "hstack", "vstack", "column_stack"):
        yield "not-grouped", f"np.{name}(A, B)", f"np.{name}((A, B))"
    yield "not-grouped", "np.zeros(A, B, C)", "np.zeros((A, B, C))"


def _of_labels() -> Iterator[Rule]:
    for labels in ("y", "y[:, None]", "y.reshape(-1, 1)"):
        for form in ("{} * B", "B * {}", "B - {}", "{} - B"):
            yield "label-as-weight", form.format(labels), form.format("np.eye(B.shape[1])[y]")
    for form in ("N[:, None] * B", "B * N[:, None]"):
        yield "label-as-weight", form, "B[np.arange(len(N)), N]"
    yield "label-as-weight", "y[N] * B", "B[y[N]]"
    yield "count-from-labels", "np.unique(y)", "np.arange(P.shape[-1])"
    for count in ("np.max(A, axis=X, keepdims=K) + 1", "len(np.unique(A))", "len(set(A))"):
        yield from _rules("count-from-labels", count, "P.shape[-1]", "len(P)", "P")
    yield "count-from-labels", "np.bincount(A)", "np.bincount(A, minlength=P * P)"


def _of_masks() -> Iterator[Rule]:
    yield "integers-as-mask", "~A", "A == 0"
    yield "integers-as-mask", "A[L]", "A[L == 1]"
    yield "integers-as-mask", "A[L, :]", "A[L == 1]"
    yield "mask-flattens", "A[A > 0]", "np.where(A > 0, A, 1)"
    for x, y in product(("==", ">", ">=", "<", "<="), repeat=2):
        yield "and-binds-first", f"A {x} B & C {y} D", f"(A {x} B) & (C {y} D)"


def _of_chance() -> Iterator[Rule]:
    yield "with-replacement", "A.choice(B, C)", "A.permutation(B)"
    yield "shuffle-gives-none", "A.shuffle(B)", "A.permutation(B)"
    for draw in ("standard_normal(B)", "normal(C, D, B)", "normal(C, D, size=B)", "normal(size=B)"):
        yield "random-start", f"A.{draw}", "np.zeros(B)"
    for name in ("rand", "randn"):
        yield "random-start", f"A.{name}(B)", "np.zeros(B)"
        yield "random-start", f"A.{name}(B, C)", "np.zeros((B, C))"


# Each puts right something that is there. Two of them together are still a likely story.
SLIPS: list[Rule] = [
    *_rules("shared-array", "N", "np.copy(N)"),
    *(
        ("shared-array", call.format("N"), call.format("np.copy(N)"))
        for call in ("F(A, out={})", "F(A, B, out={})", "F(A, out={}, where=B)")
    ),
    *_rules("shared-rows", "[A] * B", "list(map(list, [A] * B))"),
    *_rules("swapped-order", "(A, B)", "(B, A)"),
    *_rules("swapped-order", "[A, B]", "[B, A]"),
    *(("log-base", f"np.log{base}(A)", "np.log(A)") for base in (2, 10)),
    *_of_chance(),
    *_of_groups(),
    *_of_labels(),
    *_of_masks(),
    *_rules("list-plus-array", "[A] + B", "np.r_[A, B]"),
    *_rules("pieces-or-size", "np.array_split(A, B)", "np.split(A, range(B, len(A), B))"),
    *_rules("value-or-position", "A.fun", "A.x"),
    *_rules("keepdims", _REDUCED, *(f"F(A, axis=X, keepdims={k})" for k in (True, False))),
    *_rules("axis", _REDUCED, *(f"F(A, axis={x}, keepdims=K)" for x in (*_AXES, None))),
    *_rules("axis-or-keepdims", _REDUCED, "F(A, axis=-1, keepdims=True)"),
    *(("axis", f"{f}(A)", f"{f}(A, axis=-1)") for f in _OF_SCIPY),
    *(("axis", f"B.{f}(A)", f"B.{f}(A, axis=-1)") for f in _OF_SCIPY),
    *_rules("axis", "np.diff(A)", "np.diff(A, axis=0)"),
    *_rules("axis", "F(A, axis=X)", "F(A, axis=-1)", "F(A, axis=0)"),
    *_of_python(),
    *_reductions("largest-or-smallest", "max", "min"),
    *_reductions("largest-or-smallest", "argmax", "argmin"),
    *_confused("largest-or-smallest", "np.maximum(A, B)", "np.minimum(A, B)"),
    *_confused("largest-or-smallest", "max(A)", "min(A)"),
    *_confused("largest-or-smallest", "max(A, B)", "min(A, B)"),
    *_reductions("value-or-position", "max", "argmax"),
    *_reductions("value-or-position", "min", "argmin"),
    *(("value-or-position", f"{f}(A)", f"np.arg{f}(A)") for f in ("max", "min")),
    *_confused("comparison", "A > B", "A >= B", "A < B", "A <= B"),
    *_confused("comparison", "A == B", "A != B"),
    *_rules("off-by-one", "range(A)", "range(A + 1)", "range(A - 1)"),
    *_rules("off-by-one", "range(A, B)", "range(A - 1, B)", "range(A, B + 1)"),
    *(("off-by-one", f"F(A, axis=X, keepdims=K) {x} 1", _REDUCED) for x in "+-"),
    *_rules("off-by-one", "np.zeros(A)", "np.zeros(A + 1)"),
    *_rules("off-by-one", "np.zeros((A, B))", "np.zeros((A, B + 1))"),
    *(("off-by-one", f"{count} - 1", count) for count in ("N", "N[A]", "len(A)")),
    *(("off-by-one", f"A[{at}B {x} 1]", f"A[{at}B]") for at in ("", "C, ") for x in "+-"),
    *(("rounding", f"{f}(A)", "np.floor(A)") for f in ("round", "np.round", "np.ceil", "np.rint")),
    *(("rounding", floor, "-(-A // B)") for floor in ("A // B", "int(A / B)")),
    *_rules("off-by-one", "A[:, N]", "A[:, N - 1]"),
    *_rules("rounding", "np.round(A, I)", "A"),
    *_rules("rounding", "round(A, I)", "A"),
    *_rules("loop-bound", "range(A)", "range(len(P))", "range(P.shape[-1])"),
    *_rules("loop-bound", "range(len(A))", "np.ndindex(A.shape)"),
    *_rules("loop-bound", "range(A, B)", "range(B)"),
    *_rules("loop-bound", "range(len(A))", "A"),
    *_rules("upside-down", "A / B", "B / A"),
    *_rules("factor-of-2", "(A - B) / N", "(A - B) / (2 * N)"),
    *_rules("sign", "A - B", "B - A", "A + B"),
    *_rules("sign", "A + B", "A - B"),
    *_rules("sign", "-A", "A"),
    *_regroupings(),
    *_reductions("sum-or-mean", "sum", "mean"),
    *_confused("order-of-steps", "G(F(A, axis=X, keepdims=K))", "F(G(A), axis=X, keepdims=K)"),
    *_rules("order-of-steps", "G(F(A))", "F(G(A))"),
    *_rules("sign", "W", "-W"),
    *_rules("transpose", "A.T", "A"),
    *_rules("transpose", "A.T @ B", "B.T @ A"),
    *_rules("transpose", "A @ B", "A.T @ B", "A @ B.T", "B @ A", "B.T @ A", "B @ A.T"),
    *_confused("kind-of-product", "A * B", "A @ B"),
    *_rules("kind-of-product", "A @ B", "np.outer(A, B)"),
    *_rules("kind-of-product", "A * A", "np.outer(A, A)"),
    *_confused("operator", "A * B", "A / B"),
    *_rules("operator", "A * B", "B / A"),
    *_rules("operator", "A // B", "A / B"),
    *_rules("upside-down", "A ** B", "A ** (1 / B)"),
    *_rules("operator", "A ^ B", "A ** B"),
    *(("operator", f"(A {x} B) ^ C", f"A {x} B ** C") for x in "+-*/"),  # `^` binds last
    *(("operator", f"A ^ (B {x} C)", f"A ** B {x} C") for x in "+-*/"),
    *_confused("operator", "A & B", "A | B"),
    *_swapped_arguments(),
    *_rules("swapped-order", "A if C else B", "B if C else A"),
    *_rules("swapped-order", "A[B][C]", "A[C][B]"),
    *_rules("length", "len(A)", "A.size", "A.shape[-1]"),
    *_rules("length", "A.size", "len(A)"),
    *_confused("length", "A.shape[0]", "A.shape[1]"),
    *_rules("length", "A.shape[-1]", "A.shape[0]"),
    *_rules("off-by-one", "A[I]", "A[I - 1]"),
    *_rules("off-by-one", "A[I, :]", "A[I - 1]"),
    *_rules("length-for-shape", "np.zeros(len(A))", "np.zeros(np.shape(A))"),
    *_rules("mean-of-all", "np.mean(A * B, axis=None, keepdims=K)", "np.sum(A * B) / len(B)"),
    *_rules("mean-of-product", "np.mean(A @ B, axis=X, keepdims=K)", "A @ B / len(P)"),
    *_rules("off-by-one", "np.linspace(A, B, C)", "np.linspace(A, B, C + 1)"),
    *_rules("index", "A[:, B]", "A[B]", "A[np.arange(len(B)), B]"),
    *_rules("index", "A[B]", "A[:, B]", "A[:, [B]]", "A[np.arange(len(B)), B]"),
    *_rules("index", "A[B[C]]", "A[C, B[C]]"),
    *_rules("index", "A[:, :-1]", "A", "A[:, 1:]", "A[:, -1:]"),
    *_rules("slice-end", "A[N:B]", "A[N : N + B]"),
    *_rules("column-kept", "A @ N", "A @ N[:, 1:]"),
    *_rules("index", "A[1:]", "A[:, 1:]"),
    *_rules("index", "A[:, B:]", "A[:, B : B + 1]"),
    *_rules("index", "A[:-1]", "A[1:]"),
    *_rules("index", "A[-1]", "A[1:]"),
    *_rules("index", "A[:, -1]", "A[:, 1:]"),
    *_rules("lost-axis", "A[:, B]", "A[:, [B]]"),
    *_rules("spare-axis", "A.reshape(-1, 1)", "A"),
    *_rules("spare-axis", "A[:, None]", "A"),
    *_rules("spare-axis", "A[:, :1]", "A[:, 0]"),
    *_rules("safety-margin", "A + S", "A"),
    *_rules("safety-margin", "A - S", "A"),
    *_rules("safety-margin", "np.clip(A, B, C)", "A"),
    *_rules("safety-margin", "np.maximum(A, S)", "A"),
    *_rules("safety-margin", "S", "1e-300"),
    *_rules("patched-afterwards", "np.nan_to_num(A)", "A"),
    *(("patched-afterwards", f"np.{test}(A)", "False") for test in ("isnan", "isinf")),
    *_confused("starting-value", "np.ones(A)", "np.zeros(A)"),
    *_rules("starting-value", "np.empty(A)", "np.zeros(A)"),
    *_rules("whole-numbers", "np.zeros_like(A)", "np.zeros(np.shape(A))"),
    *_rules("whole-numbers", "np.full(A, I)", "np.full(A, float(I))"),
    *_rules("whole-numbers", "np.array(A)", "np.array(A, dtype=float)"),
    *_rules("whole-numbers", "F(A, dtype=int)", "F(A)"),
    *_rules("function", "np.max(A, axis=X, keepdims=K)", "np.maximum(A, X)"),
    *_rules("function", "np.mean(A, axis=X, keepdims=K)", "np.max(A, axis=X, keepdims=K)"),
    *_rules("function", "np.max(A, axis=X, keepdims=K)", "np.sum(A, axis=X, keepdims=K)"),
    *_rules("function", "np.maximum(A, axis=X, keepdims=K)", "np.max(A, axis=X, keepdims=K)"),
    *_rules("norm-not-squared", "np.linalg.norm(A)", "np.sum(A**2)"),
    *_rules("reordered", "np.sort(A)", "A"),
    *_rules("reordered", "np.sort(A)[::-1]", "A"),
    *_rules("reordered", "sorted(A, reverse=B)", "A"),
    *_confused("function", "np.log(A)", "np.log1p(A)"),
    *_confused("function", "np.log(A)", "np.exp(A)"),
    *_rules("function", "np.maximum(A, B)", "np.logaddexp(A, B)"),
    *_confused("function", "softmax(A)", "log_softmax(A)"),
    *_confused("function", "sigmoid(A)", "logit(A)"),
]

DROP_COUNT: Rule = ("count", "A / len(B)", "A")
ADD_COUNT: Rule = ("count", "W", "W / len(P)")

# Each adds, removes or replaces something. There are many, so they are tried later.
REWRITES: list[Rule] = [
    DROP_COUNT,
    *_rules("count", "A * len(B)", "A"),
    ADD_COUNT,
    *_rules("no-shift", "np.exp(A)", "np.exp(A - np.max(A, axis=-1, keepdims=True))"),
    *_rules("missing-absolute-value", "np.exp(-A)", "np.exp(-abs(A))"),
    *_rules("complement", "1 - A", "A"),
    *(("factor-of-2", scaled, "A") for scaled in ("A / 2", "2 * A", "0.5 * A")),
    *_rules("extra-step", "F(A)", "A"),
    *_rules("extra-step", "F(A, B)", "A"),
    *_rules("extra-step", _REDUCED, "A"),
    *(("extra-step", f"A {x} B", kept) for x, kept in product(("+", "-", "*", "/", "**"), "AB")),
    *(("extra-step", f"A {x} B", kept) for x, kept in product("|&", "AB")),
    *_rules("extra-step", "A * B * (1 - B)", "A"),
    *_rules("extra-step", "A > B", "A"),
    *_rules("extra-step", "A >= B", "A"),
    *_rules("extra-step", "np.where(A > B, 1, 0)", "A"),
    *_rules("constant", "I", "I + 1", "I - 1", "-1", "0"),
    *_confused("operator", "A + B", "A * B"),
    *_confused("operator", "A - B", "A / B"),
    *_confused("operator", "A * 2", "A ** 2"),
    *_rules("missing-absolute-value", "A ** 2", "abs(A)"),
    *_rules("lost-axis", "E", "E[..., None]"),
    *_rules("transpose", "E", "E.T"),
    *_rules("variable", "N", "V"),
    *_rules("missing-logarithm", "E", "np.log(E)"),
    *_rules("missing-sigmoid", "E", "1 / (1 + np.exp(-E))"),
    *_rules("missing-exponential", "E", "np.exp(E)"),
    *_rules("complement", "E", "1 - E"),
    *_rules("factor-of-2", "W", "W * 2", "W / 2"),
    *_rules("missing-absolute-value", "E", "abs(E)"),
    *_rules("missing-logit", "N", "np.log(N / (1 - N))"),
    *_rules("spare-axis", "W", "np.squeeze(W, 0)", "np.squeeze(W, -1)"),
    *_rules("shape-not-restored", "W", "np.reshape(W, P.shape)"),
    *_rules("missing-sum", "W", "np.sum(W, axis=-1)", "np.sum(W, axis=0)", "np.mean(W)"),
    *_rules("missing-normalisation", "W", "W / np.sum(W, axis=-1, keepdims=True)"),
    *_rules("count", "W", "W * len(P)"),
    *_rules("fixed-value", "I", "P", "len(P)"),
    *_rules("missing-factor", "W", "W * V", "W / V", "W / P.shape[-1]"),
    *_rules("missing-term", "W", "W + V", "W - V", "W + 1", "W - 1"),
    *_rules("missing-factor", "E", "E ** 2"),
    *_rules("index", "N", "N[1:]"),
    *_rules("extra-step", "A[B]", "A"),
]
