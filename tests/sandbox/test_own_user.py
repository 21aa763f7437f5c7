"""Without Landlock, root confines each worker by a user id and file permissions."""

import os
import re
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from autograde.errors import NoSandbox
from autograde.sandbox import access, users
from autograde.sandbox.limits import Limits
from autograde.sandbox.session import Runner, Step, Stopped
from autograde.sandbox.ways import OwnUser
from tests.classroom import REPOSITORY, Classroom
from tests.sandbox.test_limits import RUNAWAYS


def run(as_own_user, source, way=None, **limits):
    launcher, usual = as_own_user
    step = Step(0, "run", {"source": source})
    return Runner(launcher, Limits(**limits), way or usual).run([step], {})[step]


def printed(outputs):
    return "".join(output.get("text") or output["ename"] for output in outputs).strip()


@pytest.fixture
def folder(public):
    (folder := public / uuid.uuid4().hex).mkdir(mode=0o755)
    return folder


def test_grade_refuses_until_its_own_advice_is_followed(small, installed, folder):
    room = Classroom(shutil.copytree(small.root, folder / "a course"), None)
    room.submit("student-001", room.solved())
    (room.root / "submitted/student-001").rename(elsewhere := folder / "elsewhere")
    (room.root / "submitted/student-001").symlink_to(elsewhere)
    answers = [installed.packages / name for name in ("autograde", "mlcore")]
    for package in answers:
        package.chmod(0o755)  # as pip leaves them

    def grade():
        command = [*installed.mlcourse, "grade", "ps1"]
        return subprocess.run(command, cwd=room.root, capture_output=True, text=True)

    refused = grade()
    (advice,) = re.findall("chmod .*", refused.stderr)
    subprocess.run(advice, shell=True, check=True)
    assert refused.returncode == 1
    assert all(str(path) in advice for path in [*answers, room.root, elsewhere])
    assert room.results()["student-001"]["status"] == "ungraded"
    assert "confined by a user id for each notebook" in grade().stdout
    assert room.results()["student-001"]["score"] == 2


def test_in_a_checkout_all_is_private_but_coursekit_and_the_environment():
    private = list(map(Path, access.private_paths([])))

    def is_private(name):
        return any((REPOSITORY / name).is_relative_to(path) for path in private)

    assert all(map(is_private, ["course/source", "course/exercises", "solutions/mlcore", "tests"]))
    assert not is_private("course/coursekit")
    assert not any(Path(need).is_relative_to(p) for need in access.needed_paths() for p in private)


@pytest.mark.parametrize(
    ("name", "mode"), [("folder", 0o701), ("folder", 0o704), ("file", 0o604), ("file", 0o602)]
)
def test_any_right_to_something_private_is_refused(as_own_user, folder, name, mode):
    path = folder / name
    path.mkdir() if name == "folder" else path.touch()
    path.chmod(mode)
    way = OwnUser([str(path)], [])
    with pytest.raises(NoSandbox, match=f"chmod o-rwx {path}$"):
        run(as_own_user, "", way)
    folder.chmod(0o700)
    assert run(as_own_user, "", way) == []


def test_access_that_the_permissions_do_not_show_is_refused(as_own_user, folder, monkeypatch):
    """Docker Desktop shows whoever asks as the owner of a mounted folder."""
    monkeypatch.setattr(users, "IDS", users.IDS[-1:])
    (mount := folder / "mount").mkdir(mode=0o700)
    os.chown(mount, users.IDS[0], 0)
    with pytest.raises(NoSandbox, match=f"{mount} whatever its permissions say"):
        run(as_own_user, "", OwnUser([str(mount)], []))


def test_libraries_that_are_out_of_reach_are_named(as_own_user, folder):
    """Or every import would fail, and the whole class would score 0."""
    (library := folder / "lib").mkdir(mode=0o700)
    folder.chmod(0o700)
    with pytest.raises(NoSandbox, match=rf"chmod o\+x {folder}\n.*chmod -R o\+rX {library}$"):
        run(as_own_user, "", OwnUser([], [str(library)]))


def test_a_worker_has_no_other_workers_id_or_files(as_own_user):
    launcher, way = as_own_user
    with tempfile.TemporaryDirectory(dir=launcher.scratch) as other:
        Path(other, "work.txt").touch()
        with way.lodging(Path(other)) as orders:
            source = "import os\nprint(os.getuid(), os.geteuid(), os.getgid(), *os.getgroups())"
            (id,) = set(printed(run(as_own_user, source)).split())
            assert printed(run(as_own_user, f"open('{other}/work.txt')")) == "PermissionError"
    assert int(id) in set(users.IDS) - {orders["user"]}


def test_what_is_written_in_tmp_is_private_counted_and_removed(as_own_user):
    path = Path(tempfile.gettempdir(), uuid.uuid4().hex)
    source = (
        f"import os\nos.umask(0)\nopen('{path}', 'w')\nprint(os.stat('{path}').st_mode & 0o777)"
    )
    assert printed(run(as_own_user, source)) == str(0o600)
    assert not path.exists()
    source = f"""import os, time
os.mkdir('{path}')
for n in range(9): open(f'{path}/{{n}}', 'wb').write(bytes(10**6))
time.sleep(60)"""
    assert run(as_own_user, source, disk_mb=2) == Stopped("wrote more than 2 MB of files")
    assert not path.exists()


def test_an_id_that_already_owns_files_is_passed_over(as_own_user, monkeypatch):
    monkeypatch.setattr(users, "IDS", users.IDS[-3:-1])
    with tempfile.NamedTemporaryFile() as theirs:
        os.chown(theirs.name, users.IDS[0], 0)
        assert printed(run(as_own_user, "import os\nprint(os.getuid())")) == str(users.IDS[1])
        assert Path(theirs.name).exists()


@pytest.mark.parametrize("kind", ["loop", "crash", "memory", "disk"])
def test_the_limits_hold(as_own_user, kind):
    body, told = RUNAWAYS[kind]
    source = f"import numpy as np\ndef f():\n    {body}\nf()"
    assert told in run(as_own_user, source, cell_seconds=1, memory_mb=100, disk_mb=2).reason
