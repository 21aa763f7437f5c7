"""How many planted copies the report finds in a simulated class: `python benchmarks/alike.py`."""

import ast
import itertools
import json
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from autograde.course.create import init_course
from autograde.course.directory import Course, open_course
from autograde.course.release import release
from autograde.files import write_whole
from autograde.grading.batch import grade
from autograde.pages.report import make_report
from autograde.sandbox.launcher import Launcher
from autograde.simulate.headlines import INDEPENDENT, QUESTION, REWORDED
from autograde.simulate.notebooks import filled_in, own_exercises, simulated_notebook

SIZE, COPIES = 300, 20
# What students say by themselves, the commonest first.
COMMENTS = [
    *("sigmoid", "compute the sigmoid", "apply the formula", "convert to odds", "log odds"),
    *("numerically stable", "from lesson 1", "works on arrays", "vectorised", "TODO check this"),
    *("avoid overflow for large z", "use the formula from the lecture", "back to a probability"),
    *("not sure about this", "elementwise", "matrix multiplication", "fixed the bug here"),
]
NAMES = ["result", "out", "prob", "ans", "value", "res", "y", "answer"]
KINDS = [
    "the whole notebook",
    "the same, with their own login",
    "renamed and reworded, with their own numbers",
    "renamed, with the other's numbers",
    "only the written answer, reworded",
]
Answers = dict[str, str]


def honest(course: Course, number: int) -> Answers:
    """A simulated student's answers, each function written in one of several usual ways."""
    rng = random.Random(number)
    cells = simulated_notebook(course, "ps1", number + 2)["cells"]  # 2 leaves it blank
    tagged = ((cell["metadata"]["nbgrader"], cell["source"]) for cell in cells)
    answers = {tags["grade_id"]: source for tags, source in tagged if tags["solution"]}
    for name, code in answers.items():
        code = code.partition("\n# simulated")[0]
        if f"def {name}(" in code and "NotImplementedError" not in code:
            answers[name] = restyled(code, rng)
    return answers | {QUESTION: INDEPENDENT[number - 1]}


def restyled(code: str, rng: random.Random) -> str:
    if rng.random() < 0.3:
        code = re.sub(r"\b1\b(?!\.)", "1.0", code, count=rng.randint(1, 3))
    if rng.random() < 0.4:
        code = re.sub(
            r"( +)return (.*)\s*\Z", r"\1{0} = \2\n\1return {0}".format(rng.choice(NAMES)), code
        )
    if rng.random() < 0.15:
        code = re.sub(r"(def .*\((\w+).*:\n)", r"\1    \2 = np.asarray(\2)\n", code, count=1)
    if rng.random() < 0.4:
        (comment,) = rng.choices(COMMENTS, [1 / rank**2 for rank in range(1, len(COMMENTS) + 1)])
        code = f"# {comment}\n{code}"
    return code


def renamed(code: str) -> str:
    """Without its comments, and with other names for its variables."""
    tree = ast.parse(code)
    own = {
        n.id
        for n in ast.walk(tree)
        if isinstance(getattr(n, "ctx", None), ast.Store) and isinstance(n, ast.Name)
    }
    own |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    return re.sub(
        r"(?<![.\w])\w+",
        lambda name: f"my_{name[0]}" if name[0] in own else name[0],
        ast.unparse(tree),
    )


def copied(kind: str, source: Answers, own: Answers, reworded: str, varied: set[str]) -> Answers:
    functions = {name: code for name, code in source.items() if f"def {name}(" in code}
    disguised = {name: renamed(code) for name, code in functions.items()}
    return [
        source,
        source | {"student": own["student"]},
        own | disguised | {QUESTION: reworded},
        own | disguised | {name: source[name] for name in varied},
        own | {QUESTION: reworded},
    ][KINDS.index(kind)]


def main() -> None:
    with Launcher() as launcher, tempfile.TemporaryDirectory() as scratch:
        init_course(root := Path(scratch))
        (root / "secret.json").write_text(json.dumps({"format": 1, "secret": "alike"}))
        release(course := open_course(root), "ps1")
        everyone = {number: honest(course, number) for number in range(1, SIZE + 1)}
        varied, planted = set(own_exercises(course, everyone[1], "anyone")), {}
        for number, kind in zip(range(1, COPIES + 1), itertools.cycle(KINDS)):
            copier = SIZE + 1 - number
            source, own = everyone[number], everyone[copier]
            everyone[copier] = copied(kind, source, own, REWORDED[number - 1], varied)
            planted[f"student-{number:03}", f"student-{copier:03}"] = kind
        for number, answers in everyone.items():
            path = course.folder("submitted", "ps1", f"student-{number:03}") / "ps1.ipynb"
            write_whole(path, json.dumps(filled_in(course, "ps1", answers)).encode())
        grade(course, "ps1", launcher)
        alike = make_report(course, "ps1").alike

    named = {pair for students in alike for pair in itertools.combinations(students, 2)}
    found = Counter(kind for pair, kind in planted.items() if pair in named)
    print("| Copied | Found |\n|---|--:|")
    print(*(f"| {kind} | {found[kind]} of {COPIES // len(KINDS)} |" for kind in KINDS), sep="\n")
    involved = {student for pair in planted for student in pair}
    print(f"\nInnocent pairs named: {len(named - planted.keys())}.")
    print(
        f"Innocent students named: {len({s for students in alike for s in students} - involved)}."
    )


if __name__ == "__main__":
    main()
