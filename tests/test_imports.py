"""Imports go one way: autograde → coursekit, mlcore."""

import pytest

from autograde.repair.code import inspect_code
from tests.classroom import REPOSITORY, run


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("course/coursekit", {"autograde", "mlcore"}),
        ("solutions/mlcore", {"autograde", "coursekit"}),
    ],
)
def test_a_package_does_not_import_upwards_or_sideways(folder, forbidden):
    paths = (REPOSITORY / folder).rglob("*.py")
    imports = set().union(*(inspect_code(path.read_text()).imports for path in paths))
    assert "numpy" in imports
    assert not imports & forbidden


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("mlcore", {"sympy", "matplotlib", "scipy"}),
        ("autograde.lms.export", {"sympy", "IPython"}),
        ("autograde.grading.batch", {"sympy", "IPython"}),
        ("autograde.kernel", {"nbgrader", "nbformat"}),
        ("autograde.sandbox.zygote", {"mlcore", "autograde.declare", "autograde.course.secret"}),
    ],
)
def test_importing_does_not_load(tmp_path, module, absent):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = set(run("python", "-c", code, cwd=tmp_path).stdout.split())
    assert module in loaded
    assert not loaded & absent


def test_only_the_gradebook_holds_sql():
    paths = (REPOSITORY / "autograde").rglob("*.py")
    users = {p.parent.name for p in paths if "sqlalchemy" in inspect_code(p.read_text()).imports}
    assert users == {"gradebook"}
