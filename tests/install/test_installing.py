"""Outside the checkout, in new environments."""

import json
import re
import shlex
import subprocess
import sys
import zipfile

import pytest

from autograde.course.workspace import FIRST_PAGE
from tests.classroom import REPOSITORY, run
from tests.install.own_term import teach_a_term
from tests.server import fetch, serving

pytestmark = pytest.mark.install


def new_environment(folder):
    subprocess.run([sys.executable, "-m", "venv", folder / ".venv"], check=True)
    return folder / ".venv" / "bin"


def test_demo_lab_and_a_term_of_ones_own_work_from_a_wheel_and_from_a_git_url(tmp_path):
    programs = new_environment(tmp_path)
    pip = [programs / "python", "-m", "pip", "--quiet"]
    run(*pip, "wheel", "--no-deps", REPOSITORY, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    for number, origin in enumerate([wheel, f"git+{REPOSITORY.as_uri()}"]):
        (work := tmp_path / f"work-{number}").mkdir()
        run(*pip, "install", origin, "--constraint", REPOSITORY / "requirements.txt", cwd=work)
        assert "Graded 58;" in run(programs / "mlcourse", "demo", cwd=work).stdout
        with serving([programs / "mlcourse", "lab"], work, work / "home") as address:
            assert f"/lab/tree/{FIRST_PAGE}" in fetch(f"{address}/").url
            assert fetch(f"{address}/api/contents/assignments/ps5/ps5.ipynb").status == 200
        assert_answers_are_unreadable(programs, work / "demo")
        if origin == wheel:
            teach_a_term(programs, work)
        run(*pip, "uninstall", "--yes", "mlcourse", cwd=work)


def assert_answers_are_unreadable(programs, course):
    """Installed, the answers lie among the very libraries that student code may read."""
    (packages,) = programs.parent.glob("lib/*/site-packages")
    files = ["numpy/version.py", "mlcore/binary.py", "autograde/material/exercises/odds.py"]
    path = course / "submitted/student-001/ps1/ps1.ipynb"
    notebook = json.loads(path.read_text())
    notebook["cells"] += [
        {"cell_type": "code", "source": f"open('{packages / name}').close()"} for name in files
    ]
    path.write_text(json.dumps(notebook))
    run(programs / "mlcourse", "grade", "ps1", cwd=course)
    cells = json.loads((course / "autograded/student-001/ps1/ps1.ipynb").read_text())["cells"]
    errors = [[output["ename"] for output in cell["outputs"]] for cell in cells[-3:]]
    assert errors == [[], ["PermissionError"], ["PermissionError"]]


def test_the_handout_works_by_its_own_instructions(room, tmp_path):
    room.run("mlcourse", "handout", tmp_path / "handout.zip")
    zipfile.ZipFile(tmp_path / "handout.zip").extractall(folder := tmp_path / "course")
    instructions = re.search(r"```sh\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)
    *set_up, start = map(shlex.split, instructions[1].splitlines())
    for program, *arguments in set_up:
        run(sys.executable if program == "python3" else folder / program, *arguments, cwd=folder)
    python = folder / start[0]
    run(python, "-c", "import mlcore", cwd=tmp_path, fails=True)
    with serving([python, *start[1:]], folder, tmp_path / "home") as address:
        assert fetch(f"{address}/api/contents/assignments/ps1/ps1.ipynb").status == 200

    execute = [python, "-m", "nbconvert", "--execute", "--to=notebook", "--inplace"]
    optional = folder / "lessons/11_pytorch.ipynb"
    run(*execute, *(set(folder.glob("lessons/*.ipynb")) - {optional}), cwd=folder)
    assert "%pip install torch" in run(*execute, optional, cwd=folder, fails=True).stderr
    for assignment in room.course.assignments():
        path = folder / "assignments" / assignment / f"{assignment}.ipynb"
        path.write_text(json.dumps(room.solved(assignment)))
        run(*execute, path, cwd=folder)
        assert re.search(r"\b(\d+) of \1 points on the visible cases", path.read_text())
