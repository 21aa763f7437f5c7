"""The Dockerfile's steps, without a container engine. GitHub's workflow builds the real image.

A folder stands for /private, and the Python of the Gradescope bundle for the base image's.
"""

import json
import os
import shutil
import subprocess
import zipfile

import pytest

from tests.classroom import PS1_AUTOMATIC, REPOSITORY, Classroom
from tests.sandbox.kernels import in_a_container

pytestmark = pytest.mark.install

INSTRUCTOR = 1234


def instructions(private):
    text = (REPOSITORY / "Dockerfile").read_text().replace("\\\n", "")
    lines = (line for line in text.splitlines() if line and not line.startswith("#"))
    return [line.replace("/private", str(private)).split(maxsplit=1) for line in lines]


def copy(source, target):
    """The whole context is what .dockerignore lets through."""
    ignored = (REPOSITORY / ".dockerignore").read_text().splitlines()
    names = [line[1:] for line in ignored if line.startswith("!")] if source == "." else [source]
    os.makedirs(target, exist_ok=True)  # noqa: PTH103
    subprocess.run(["cp", "-R", "--parents", *names, target], cwd=REPOSITORY, check=True)


def test_the_image_grades_a_mounted_course_and_leaves_its_files_the_instructors(
    autograder, room, public
):
    python, private = public / "base-image", public / "private"
    ours = shutil.ignore_patterns("autograde", "coursekit", "mlcore")
    shutil.copytree(autograder[1] / "python", python, True, ours, copy_function=os.link)
    environment = os.environ | {"PATH": f"{python}/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
    settings = {}
    for instruction, rest in instructions(private):
        if instruction == "RUN":
            subprocess.run(rest, shell=True, env=environment, check=True)
        elif instruction == "COPY":
            copy(*rest.split())
        else:
            settings[instruction] = rest
    assert settings.keys() == {"FROM", "WORKDIR", "ENTRYPOINT", "CMD"}

    room.submit("student-001", room.solved())
    room = Classroom(shutil.copytree(room.root, private / "course"), None)
    assert str(room.root) == settings["WORKDIR"]
    for path in [room.root, *room.root.rglob("*")]:
        os.chown(path, INSTRUCTOR, INSTRUCTOR)
        path.chmod(0o777)  # as Windows shows a mounted folder

    def docker_run(*arguments):
        command = in_a_container(*json.loads(settings["ENTRYPOINT"]), *arguments)
        return subprocess.run(command, cwd=room.root, env=environment, capture_output=True)

    done = docker_run("grade", "ps1")
    assert b"confined by a user id" in done.stdout, done.stderr
    assert room.results()["student-001"]["score"] == PS1_AUTOMATIC
    owners = {(path.stat().st_uid, path.stat().st_gid) for path in room.root.rglob("*")}
    assert owners == {(INSTRUCTOR, INSTRUCTOR)}
    assert (done.returncode, docker_run("grade", "ps99").returncode) == (0, 1)

    # This mlcourse came from a wheel, and packs the same engine as a checkout does.
    docker_run("gradescope", "ps1", "wheel.zip")
    room.mlcourse("gradescope", "ps1", "checkout.zip")
    assert contents(room.root / "wheel.zip") == contents(room.root / "checkout.zip")


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {entry.filename: entry.CRC for entry in archive.infolist()}
