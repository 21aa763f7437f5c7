"""How many wrong answers are named: `python benchmarks/hints.py ANSWERS.json`.

The file is a list of {"exercise": id, "source": the text of the answer's cell}. Each is judged on
the visible cases, as its notebook would judge it if the earlier answers were right. Whether a hint
is true is for the reader to say. The answers are run in this process, with no sandbox.
"""

import argparse
import functools
import json
import linecache
import textwrap
import time
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

from autograde.course.cells import grade_id, read_notebook
from autograde.course.declarations import stock_declarations
from autograde.course.stock import STOCK
from coursekit.checks.notebook import run
from coursekit.checks.symptoms import VAGUE
from coursekit.checks.verdict import Verdict


@functools.cache
def model_answers() -> dict[str, str]:
    masters = (read_notebook(path) for path in STOCK.glob("source/*/*.ipynb"))
    return {grade_id(cell): cell.source for master in masters for cell in master.cells}


def run_cell(source: str, label: str, namespace: dict[str, Any]) -> None:
    linecache.cache[label] = len(source), None, source.splitlines(True), label  # as IPython does
    with warnings.catch_warnings(action="ignore"):
        exec(compile(source, label, "exec"), namespace)


def judged(exercise: str, source: str) -> tuple[Verdict, float]:
    """The verdict, and the processor's seconds that the check took."""
    check, namespace = stock_declarations().freeze(exercise), {"__name__": "__main__"}
    exec("import numpy as np\nimport sympy as sp", namespace)
    try:
        for loan in getattr(check, "loans", ()):
            run_cell(model_answers()[loan.name], f"<{loan.name}>", namespace)
        run_cell(source, "<answer>", namespace)
    except Exception as error:
        return Verdict(0.0, f"The cell stopped with {error!r}"), 0.0
    start = time.process_time()
    return run(check, namespace, passes=lambda earlier: True), time.process_time() - start


def category(verdict: Verdict) -> str:
    if verdict.passed:
        return "passed"
    if not verdict.hint:
        return "not named: no hint"
    return "not named: a symptom only" if verdict.mistake in VAGUE else "named"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path)
    counts, slowest = Counter(), 0.0
    for number, answer in enumerate(json.loads(parser.parse_args().answers.read_bytes()), 1):
        verdict, seconds = judged(answer["exercise"], answer["source"])
        counts[category(verdict)] += 1
        slowest = max(slowest, seconds)
        print(f"## {number}. {answer['exercise']}: {category(verdict)} ({seconds:.2f} s)")
        print(textwrap.indent(answer["source"].strip(), "    "))
        print(*filter(None, [verdict.problem, verdict.mistake, verdict.hint]), "", sep="\n")
    passed, named = counts["passed"], counts["named"]
    wrong = counts.total() - passed
    print(f"passed: {passed}\nnamed: {named} of {wrong} wrong ({named / (wrong or 1):.1%})")
    print(f"not named: {wrong - named}, of which {counts['not named: no hint']} got no hint at all")
    print(f"slowest check: {slowest:.2f} s")


if __name__ == "__main__":
    main()
