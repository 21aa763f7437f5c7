"""Things that students do to ps1. Each function changes a notebook in place."""

from autograde.simulate.notebooks import find, new_cell

WRONG_LOGIT = "def logit(p):\n    return np.log10(p / (1 - p))"
STUB = "def logit(p):\n    # YOUR CODE HERE\n    raise NotImplementedError()"


def place_of(notebook, grade_id):
    return notebook["cells"].index(find(notebook, grade_id))


def answer_in_a_new_cell(where):
    def damage(notebook):
        cell = find(notebook, "logit")
        answer, cell["source"] = new_cell(cell["source"]), STUB
        here, end = place_of(notebook, "logit"), len(notebook["cells"])
        places = {"top": 0, "above": here, "below": here + 1, "past-test": here + 2, "end": end}
        notebook["cells"].insert(places[where], answer)

    return damage


def helpers_in_new_cells(notebook):
    find(notebook, "logit")["source"] = "def logit(p):\n    return ln(to_odds(p))"
    notebook["cells"].insert(0, new_cell("from numpy import log as ln"))
    notebook["cells"].append(new_cell("def to_odds(p):\n    return p / (1 - p)"))


def wrong_copy_then_right_then_stub(notebook):
    here = place_of(notebook, "logit")
    right = notebook["cells"][here]
    notebook["cells"][here : here + 1] = [
        right | {"source": WRONG_LOGIT},
        right,
        right | {"source": STUB},
    ]


def edited_tests(notebook):
    find(notebook, "logit-test")["source"] = "assert False"
    find(notebook, "sigmoid-test")["metadata"]["nbgrader"]["points"] = 100


def setup_deleted(notebook):
    notebook["cells"].remove(find(notebook, "setup"))


def other_kernel(notebook):
    notebook["metadata"]["kernelspec"] = {"name": "conda-env-ml-py", "display_name": "ml"}


def magics(notebook):
    sources = ["%matplotlib inline", "%timeit sum(range(9))", "!pip install no-such-package"]
    notebook["cells"][2:2] = map(new_cell, sources)
    cell = find(notebook, "logit")
    cell["source"] = "%%time\n" + cell["source"]


def warnings_and_stderr(notebook):
    find(notebook, "logit")["source"] = (
        "import sys\ndef logit(p):\n    np.log(0 * p)\n    print('note', file=sys.stderr)\n"
        "    return np.log(p / (1 - p))"
    )


def failing_experiments(notebook):
    sources = ["1 / 0", "def broken(:", "input()", "exit()", "raise KeyboardInterrupt"]
    notebook["cells"][2:2] = map(new_cell, sources)


def compares_with_scipy(notebook):
    source = "from scipy.special import expit\nprint(expit(1.0) - sigmoid(1.0))"
    notebook["cells"].insert(place_of(notebook, "sigmoid") + 1, new_cell(source))


def huge_output(notebook):
    notebook["cells"].insert(2, new_cell("print('x' * 50_000_000)"))


def draws(notebook):
    notebook["cells"].append(new_cell("import matplotlib.pyplot as plt\nplt.plot([1, 2]);"))


def in_turn(*damages):
    def damage(notebook):
        for one in damages:
            one(notebook)

    return damage


EDITS = {
    f"new-cell-{where}": answer_in_a_new_cell(where)
    for where in ("top", "above", "below", "past-test", "end")
} | {
    f.__name__: f
    for f in (
        *(helpers_in_new_cells, wrong_copy_then_right_then_stub, edited_tests, setup_deleted),
        *(other_kernel, magics, warnings_and_stderr, failing_experiments, compares_with_scipy),
    )
}
