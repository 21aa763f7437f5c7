"""A course with one short assignment of an instructor's own, quick to release and grade."""

import shutil

import nbformat

from autograde.course.create import init_course
from tests.classroom import Classroom, graded_cell

MODULE = """import numpy as np

from autograde.declare import FunctionExercise, Group, Mistake
from autograde.exercises.common import arrays

cube = FunctionExercise(
    id="cube",
    lesson=1,
    parameters=("z",),
    reference=lambda z: z**3,
    groups=[Group("rows", 1, arrays(3, 4))],
    tolerance=(1e-12, 0),
    mistakes=[Mistake("squares", lambda z: z**2, "That is the square.")],
)

two_cubes = FunctionExercise(
    id="two_cubes",
    lesson=1,
    parameters=("z",),
    reference=lambda z: z**3 + (z + 1) ** 3,
    groups=[Group("rows", 1, arrays(3, 4))],
    tolerance=(1e-9, 1e-9),
    lends=("cube",),
    mistakes=[],
)
"""
SQUARES = "def cube(z):\n    return z**2"
NEARLY = "def cube(z):\n    return z**3 * 1.000001"


def exercise(name, body, points):
    answer = f"def {name}(z):\n    ### BEGIN SOLUTION\n    return {body}\n    ### END SOLUTION"
    hidden = "### BEGIN HIDDEN TESTS\nfrom autograde.kernel import check\n### END HIDDEN TESTS"
    return [
        graded_cell("## {{number}}. Cubes ({{points}})", f"{name}-statement", kind="markdown"),
        graded_cell(answer, name, solution=True),
        graded_cell(f'{hidden}\ncheck("{name}")', f"{name}-test", points),
    ]


def small_course(root, launcher, names=("cube",)):
    """Not yet released. Its assignment is ps1, with a written answer `headline` of 3 points."""
    init_course(root)
    for folder in ("exercises", "lessons", "source"):
        shutil.rmtree(root / folder)
        (root / folder).mkdir()
    (root / "exercises/cubes.py").write_text(MODULE)
    bodies = {"cube": "np.multiply(z, np.square(z))", "two_cubes": "cube(z) + cube(z + 1)"}
    cells = [graded_cell("import numpy as np\nfrom coursekit import check", "setup")]
    for name in names:
        cells += exercise(name, bodies[name], 2)
    cells.append(graded_cell("Because it grows.", "headline", 3, solution=True, kind="markdown"))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    (root / "source/ps1").mkdir()
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
    nbformat.write(notebook, root / "source/ps1/ps1.ipynb")
    return Classroom(root, launcher)
