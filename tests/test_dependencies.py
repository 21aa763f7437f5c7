"""However they install it, students get the versions that the instructor grades with."""

import tomllib

import pytest
import yaml
from packaging.requirements import Requirement

from tests.classroom import REPOSITORY

HANDOUT = REPOSITORY / "autograde/course/handout_files"


def ranges(path):
    if path.suffix == ".toml":
        lines = tomllib.loads(path.read_text())["project"]["dependencies"]
    else:
        lines = yaml.safe_load(path.read_text())["dependencies"]
    required = [Requirement(line) for line in lines if isinstance(line, str)]
    return {package.name.removesuffix("-base"): package.specifier for package in required}


@pytest.mark.parametrize(
    "path",
    [REPOSITORY / "pyproject.toml", REPOSITORY / "environment.yml", HANDOUT / "environment.yml"],
    ids=["pip", "conda", "student's conda"],
)
def test_every_list_allows_the_same_versions_of_the_lessons_libraries(path):
    students = ranges(HANDOUT / "pyproject.toml")
    assert {name: ranges(path).get(name) for name in students} == students


def test_development_has_the_users_pins_and_users_have_no_development_tool():
    users, developers = (
        {(pin.name, pin.specifier) for pin in map(Requirement, path.read_text().splitlines())}
        for path in (REPOSITORY / "requirements.txt", REPOSITORY / "requirements-dev.txt")
    )
    assert users < developers
    assert not {name for name, _ in users} & {"hypothesis", "mypy", "playwright", "pytest", "ruff"}
