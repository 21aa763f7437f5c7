"""Say where a slip is and of what kind, and leave the mending to the student."""

from coursekit.checks.records import MOST_RIVALS, Slip

# A slip's id in the class report is its kind, after "slip-".
KINDS = {
    "and-binds-first": "Python works out `&` before any comparison, so each comparison beside it "
    "needs brackets.",
    "assignment": "An assignment is of the wrong kind. Should it replace the old value, or "
    "build on it?",
    "axis": "A sum, mean, maximum, softmax or the like runs over the wrong entries. Which axis "
    "should it run along, for every shape that the statement allows?",
    "axis-or-keepdims": "A sum, mean or maximum runs along the wrong axis, or does not keep that "
    "axis. Check each one for both, with every shape that the statement allows.",
    "best-not-kept": "A search compares each candidate with a best value that it never updates.",
    "best-so-far": "A search begins with a best value that every candidate may fail to beat.",
    "brackets": "An operation applies to too much of an expression, or too little. Compare with "
    "the formula, term by term: are brackets missing or misplaced, or does a term lack something?",
    "changes-argument": "An array that belongs to the caller is changed in place. `+=` and its "
    "like do that, and a second name for an array, or a slice of it, is not a copy.",
    "column-kept": "A product uses every column of a table, and one of them has no part in it.",
    "column-of-ones": "The parameters include an intercept, and the table that multiplies them has "
    "no column for it.",
    "comparison": "A comparison is not the one that is needed. Check its direction, and what "
    "should happen when the two sides are equal.",
    "complement": "A quantity and one minus that quantity have been mixed up.",
    "constant": "A number is off: a constant, an index or a fixed factor.",
    "count": "A factor of n is missing, misplaced or one too many. Is this a total or a mean, and "
    "which terms should be divided?",
    "count-from-labels": "A count is taken from the labels that happen to occur, and some class "
    "may have none.",
    "extra-step": "There is an operation or a term that does not belong.",
    "factor-of-2": "A factor of 2 is missing, or is there and should not be.",
    "fixed-value": "A fixed number stands where the value should depend on the arguments.",
    "function": "One function has been taken for another. Check what each one called here does.",
    "indentation": "A line is indented to the wrong depth. How often should it run, and when?",
    "index": "An index picks the wrong entries. Print what it selects, and the shape of that.",
    "integers-as-mask": "Integers are used as if they were True and False. As an index they pick "
    "positions, and `~` turns 0 and 1 into −1 and −2.",
    "keepdims": "A sum, mean or maximum leaves the wrong shape for what comes next. Should its "
    "axis be dropped, or kept with length 1?",
    "kind-of-product": "A product is of the wrong kind: entry by entry, matrix and outer products "
    "all differ.",
    "label-as-weight": "A label is used as a number, or as if it were a row of 0s and a 1. It is "
    "an index, and only says which column is the true class.",
    "largest-or-smallest": "The largest and the smallest have been mixed up.",
    "length": "A length is that of the wrong axis. Print the shape: do you need the number of "
    "rows, of columns or of entries?",
    "length-for-shape": "An array is made with one axis, though the input may have several.",
    "list-plus-array": "`+` between a list and an array adds entry by entry, and joins nothing.",
    "log-of-zero": "The logarithm of 0 is taken, which is −∞. Is the value truly 0, so that its "
    "term needs special care, or has it underflowed, so that it should never be formed?",
    "log-base": "A logarithm has the wrong base.",
    "loop-bound": "A loop or a range runs over the wrong things, or the wrong number of them. "
    "What should it count?",
    "loop-left": "The whole loop is left, where only one round should be skipped.",
    "lost-axis": "An array has one axis too few, so broadcasting lines it up with the wrong one. "
    "Print the shapes.",
    "mask-flattens": "Indexing a table by a mask of True and False gives one flat list of entries, "
    "so the rows are lost.",
    "mean-of-all": "A mean runs over every entry of a table. Should each row be summed first?",
    "mean-of-product": "A matrix product has already summed over the rows, so a mean of it "
    "averages something else.",
    "missing-absolute-value": "A value's sign counts here, where only its size should.",
    "missing-exponential": "A value is on the scale of logarithms, and is used as if it were not.",
    "missing-factor": "A factor or a divisor is missing. Compare with the formula, piece by piece.",
    "missing-logarithm": "A value is used as it is, where the formula needs it on the scale of "
    "logarithms.",
    "missing-logit": "A probability is used where log odds are needed.",
    "missing-normalisation": "Weights are used as probabilities, though they do not sum to 1.",
    "missing-sigmoid": "A score is used where a probability is needed.",
    "missing-sum": "Several values are left apart that should be combined into one.",
    "missing-term": "A term is missing. Compare with the formula, piece by piece.",
    "no-shift": "An exponential overflows or underflows on large scores.",
    "norm-not-squared": "A norm is the square root of a sum of squares. Is the root wanted?",
    "not-grouped": "A shape, or the arrays to be joined, must be given as one argument, in "
    "brackets of its own.",
    "off-by-one": "A range, an index or a count is off by one.",
    "operator": "An operator is not the one that the formula needs.",
    "order-of-steps": "Two steps are taken in the wrong order. Which belongs inside the other?",
    "patched-afterwards": "NaN or infinity is replaced once it has arisen, and by then the true "
    "value is lost.",
    "pieces-or-size": "`array_split` is told how many pieces to make, and not how long each is.",
    "python-for-numpy": "Something from plain Python is used on an array. It does not work "
    "entry by entry or along an axis, as NumPy's counterpart does.",
    "random-start": "An array starts from random numbers. Which start does the statement ask for?",
    "reordered": "Values are sorted, though the results should keep the order that was given.",
    "result-not-kept": "A value is computed and then thrown away.",
    "return-in-loop": "`return` is inside the loop, so the function ends in the first round.",
    "rounding": "A value is rounded where it should not be, or in the wrong direction.",
    "safety-margin": "A clip, or a small number added for safety, changes the result.",
    "shape-not-restored": "The entries are not put back into the shape of the input.",
    "shared-array": "An array is changed in place while its old values are still needed. A "
    "second name for an array, or a slice of it, is not a copy.",
    "shared-rows": "Multiplying a list repeats the very same row, so a change to one is a change "
    "to all.",
    "shuffle-gives-none": "`shuffle` rearranges its argument in place, and returns None.",
    "sign": "A sign is wrong. Check each plus and minus, the order of each subtraction, and how "
    "much each minus sign applies to.",
    "slice-end": "The second number of a slice is where it stops, and not how long it is.",
    "spare-axis": "An array has an axis of length 1 that it should not have. Print the shapes.",
    "starting-value": "An array is filled with the wrong values to begin with.",
    "sum-or-mean": "A sum and a mean have been mixed up.",
    "swapped-order": "Two things are swapped: check the order of arguments, indices and results.",
    "transpose": "Rows and columns are mixed up. Write down each shape, and see which axes meet.",
    "unused-argument": "The function never uses one of its arguments.",
    "unused-value": "A value is computed and never used. Was a later line meant to use it?",
    "upside-down": "A ratio or an exponent is upside down.",
    "value-or-position": "A value and the place where it occurs have been mixed up.",
    "variable": "One variable stands where another is needed. Check what each holds at that point.",
    "whole-numbers": "An array holds integers, so a fraction that is stored in it is cut off.",
    "with-replacement": "A random draw may take one item twice and another never. A shuffle takes "
    "each once.",
    "wrong-side-of-loop": "A value is set on the wrong side of a loop. Should it be set once, or "
    "afresh in each round?",
}


def told(slip: Slip, cause: str) -> list[str]:
    """The cause and where to look. Where several lines would do, none is said to be wrong."""
    if not slip.rivals:
        maybe = "A change there would do, but it may only make up for a slip on another line."
        return [cause, f"Look at {place(slip)}", *[maybe] * slip.may_be_elsewhere]
    everyone = [slip, *slip.rivals[:MOST_RIVALS]]
    others = dict.fromkeys(
        KINDS[one.kind] for one in everyone if one.kind in KINDS.keys() - {slip.kind}
    )
    numbers: dict[str, set[int]] = {}
    for one in everyone:
        numbers.setdefault(one.function, set()).update(one.numbers[:3])
    where = " and ".join(_lines_of(function, lines) for function, lines in numbers.items())
    return [
        f"One possible cause: {cause}" if others else cause,
        *(f"Another: {other}" for other in others),
        f"The values cannot tell which line holds it. Follow it through {where}, counting `def` "
        "as line 1. Not all of them need be wrong.",
    ]


def _lines_of(function: str, numbers: set[int]) -> str:
    *most, last = map(str, sorted(numbers))
    listed = f"lines {', '.join(most)} and {last}" if most else f"line {last}"
    return f"{listed} of {_quoted(function)}"


def place(slip: Slip) -> str:
    """Lines are counted from `def`."""
    lines = zip(slip.numbers[:3], slip.texts, strict=False)
    return ", and ".join(f"line {n} of {_quoted(slip.function)}: {_quoted(t)}" for n, t in lines)


def _quoted(text: str) -> str:
    """The text is the student's, so it cannot end its quotation."""
    plain = "".join(c if c.isprintable() and c != "`" else " " for c in text)
    return f"`{plain[:120]}{'…' * (len(plain) > 120)}`"
