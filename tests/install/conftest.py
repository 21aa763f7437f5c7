"""A Gradescope autograder, set up as Gradescope does it, in a folder of the tests' own."""

import shutil
import subprocess

import pytest

from tests.sandbox.kernels import in_a_container


@pytest.fixture(scope="session")
def autograder(new_classroom, public):
    """The course, and the folder that stands for /autograder."""
    room, root = new_classroom(), public / "autograder"
    room.mlcourse("gradescope", "ps1", public / "bundle.zip")
    shutil.unpack_archive(public / "bundle.zip", root / "source")
    (public / "bundle.zip").unlink()
    shutil.copyfile(root / "source/run_autograder", root / "run_autograder")
    (root / "run_autograder").chmod(0o755)
    subprocess.run(in_a_container("bash", root / "source/setup.sh"), cwd="/", check=True)
    return room, root
