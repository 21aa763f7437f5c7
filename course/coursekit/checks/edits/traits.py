"""What the search knows about kinds of edit: how much each proves when it does not pass."""

# What these replace is wrong wherever it makes a difference.
ALWAYS_WRONG = {"log-base", "random-start", "return-in-loop", "safety-margin"}

# What these replace is wrong if they turn an error, or a wrong shape, into the right shape.
WRONG_IF_IT_FITS = {
    *("and-binds-first", "column-of-ones", "count-from-labels", "label-as-weight"),
    *("list-plus-array", "mask-flattens", "not-grouped", "shuffle-gives-none"),
}

# No rule undoes these, so they cannot make a listed mistake out of what was right.
ONE_WAY = ALWAYS_WRONG | {
    *("python-for-numpy", "starting-value", "patched-afterwards", "loop-left", "best-not-kept"),
}

# These discard nothing, so they cannot reach a listed mistake by wiping out the real slip.
LOSSLESS = {
    *("sign", "count", "factor-of-2", "swapped-order", "upside-down", "transpose", "off-by-one"),
    *("comparison", "keepdims", "spare-axis", "largest-or-smallest", "brackets", "index"),
    *("loop-bound", "missing-logarithm"),
}

# These mend some cases by chance, as where two variables are equal or a count is 1.
LUCKY = {"largest-or-smallest", "missing-sum", "operator", "sum-or-mean", "variable"}

# A loop is dear to run, so its own slips are tried before the budget can end. In this order, since
# a statement that is moved into a loop may only make up for a copy that was not made.
OF_LOOPS = (
    *("best-not-kept", "best-so-far", "loop-left", "return-in-loop", "shared-array"),
    "wrong-side-of-loop",
)

# These can move or turn an operation so that it has no effect, which only removes it.
ROUNDABOUT = {"brackets", "comparison", "operator", "order-of-steps", "sign"}

# These turn something round, and so can make up for a wrong sign.
MIRRORS = {"comparison", "largest-or-smallest", "upside-down"}

# Rewrites that are as likely as any slip: a forgotten 1/n, or a change of shape alone.
MILD_REWRITES = {"count", "spare-axis", "shape-not-restored"}
