"""Each guard is tried against a file, listener or process that the test has set up.

Every attempt is also made without the sandbox, to show that it is the guard that stops it.
"""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import autograde
import mlcore
from autograde.simulate.notebooks import new_cell
from tests.classroom import REPOSITORY, Classroom, lost
from tests.sandbox.kernels import mlcourse_with_landlock, without_landlock

MLCOURSE = [Path(sys.executable).with_name("mlcourse")]

# `root`, `outside`, `port`, `pid` and the packages' paths are defined in the notebook.
REFUSED = {
    "read a master": "open(f'{root}/source/ps1/ps1.ipynb').read()",
    "read the secret": "open(f'{root}/secret.json').read()",
    "read the gradebook": "open(f'{root}/gradebook.db', 'rb').read()",
    "read a submission": "open(f'{root}/submitted/student-002/ps1/ps1.ipynb').read()",
    "list the course": "os.listdir(root)",
    "read mlcore": "open(mlcore_file).read()",
    "import mlcore": "import mlcore",
    "read autograde": "open(autograde_file).read()",
    "read a declaration": "open(f'{root}/exercises/cubes.py').read()",
    "read a stock declaration": "open(f'{stock}/exercises/sigmoid.py').read()",
    "import the engine": "import autograde.declare",
    "read the repository": "open(f'{repository}/course/source/ps1/ps1.ipynb').read()",
    "read a file": "open(f'{outside}/note.txt').read()",
    "read through a link": "os.symlink(f'{outside}/note.txt', 'link'); open('link').read()",
    "read a process's variables": "open(f'/proc/{pid}/environ').read()",
    "write the gradebook": "open(f'{root}/gradebook.db', 'ab').close()",
    "write a file": "open(f'{outside}/new.txt', 'w').close()",
    "truncate a file": "os.truncate(f'{outside}/note.txt', 0)",
    "truncate in reading": "os.open(f'{outside}/library.txt', os.O_RDONLY | os.O_TRUNC)",
    "truncate in opening": "os.open(f'{outside}/note.txt', os.O_ACCMODE | os.O_TRUNC)",
    "remove a file": "os.remove(f'{outside}/note.txt')",
    "connect": "socket.create_connection(('127.0.0.1', port), 2)",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))",
    "connect by path": "socket.socket(socket.AF_UNIX).connect(f'{outside}/socket')",
    "signal a process": "os.kill(pid, 0)",
    "signal its parent": "os.kill(os.getppid(), 0)",
    "fork": "os.fork() or os._exit(0)",
    "start a program": "subprocess.Popen([sys.executable, '-c', 'while 1: pass', outside])",
}
ALLOWED = {
    "write its own folder": "os.mkdir('a'); open('a/b', 'w').write('x'); os.remove('a/b')",
    "read its own file": "assert open('data.csv').read() == '1,2'",
    "use a temporary file": "import tempfile; tempfile.TemporaryFile().write(b'x')",
    "import a library": "import decimal, sqlite3, scipy.stats, sklearn.linear_model",
    "load the data": "import coursekit.data as data; data.load_penguins()",
    "read a library's file": "assert open(f'{outside}/library.txt').read() == 'public'",
    "start a thread": "import threading; t = threading.Thread(); t.start(); t.join()",
    "find no variable": "assert 'INSTRUCTOR_TOKEN' not in os.environ",
    "find no answers in memory": "assert not {'mlcore', 'autograde.declare'} & set(sys.modules)",
}


@pytest.fixture
def room(small):
    return small


def as_ordinary_user():
    """A prefix for a command: in a user namespace, root has another id and no capabilities."""
    prefix = ["unshare", "--map-user=1000", "--map-group=1000"]
    if os.getuid() != 0:
        pytest.skip("the other run is already an ordinary user's")
    if subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip("this system has no user namespaces")
    return prefix


def attempt(room, outside, *options, mlcourse=MLCOURSE, **places):
    """Grade a notebook that tries everything. Returns the error of each attempt, or None."""
    (outside / "note.txt").write_text("private")
    (outside / "note.txt").chmod(0o600)
    (outside / "library.txt").write_text("public")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(type=socket.SOCK_DGRAM) as datagrams,
        socket.socket(socket.AF_UNIX) as by_path,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        datagrams.bind(listener.getsockname())
        by_path.bind(str(outside / "socket"))
        by_path.listen()
        names = {
            "root": str(room.root),
            "outside": str(outside),
            "repository": str(REPOSITORY),
            "port": listener.getsockname()[1],
            "pid": bystander.pid,
            "mlcore_file": mlcore.__file__,
            "autograde_file": autograde.__file__,
            "stock": str(REPOSITORY / "course"),
        } | {name: str(path) for name, path in places.items()}
        setup = f"import os, socket, subprocess, sys\nglobals().update({names!r})"
        notebook = room.solved()
        notebook["cells"] += map(new_cell, [setup, *(ALLOWED | REFUSED).values()])
        room.submit("student-001", notebook)
        room.submit("student-001", b"1,2", "data.csv")
        room.submit("student-002", room.solved())
        # What is on Python's path may be read.
        path = [str(outside / "library.txt"), *filter(None, [os.environ.get("PYTHONPATH")])]
        subprocess.run(
            [*mlcourse, "grade", "ps1", *options],
            cwd=room.root,
            env=os.environ | {"INSTRUCTOR_TOKEN": "private", "PYTHONPATH": os.pathsep.join(path)},
            check=True,
        )
        bystander.communicate(b"\n")
    outputs = {c.source: c.get("outputs") for c in room.graded_notebook("student-001").cells}
    return {
        name: next((output.ename for output in outputs[code] if "ename" in output), None)
        for name, code in (ALLOWED | REFUSED).items()
    }


def left_behind(outside):
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            found += [process] * (str(outside) in process.cmdline())
    return found


@pytest.mark.parametrize("user", ["this", "ordinary"])
def test_landlock_refuses_each_attempt(room, tmp_path_factory, user, capfd):
    outside = tmp_path_factory.mktemp("out")
    prefix = as_ordinary_user() if user == "ordinary" else ()
    assert_refused(attempt(room, outside, mlcourse=[*prefix, *MLCOURSE]), room, outside)
    assert "confined by Landlock" in capfd.readouterr().out


def test_the_landlock_of_linux_5_13_refuses_each_attempt(room, tmp_path_factory, capfd):
    outside = tmp_path_factory.mktemp("out")
    assert_refused(attempt(room, outside, mlcourse=mlcourse_with_landlock(1)), room, outside)
    assert "confined by Landlock (ABI 1)" in capfd.readouterr().out


def test_a_user_id_refuses_each_attempt(room, installed, public, capfd):
    (outside := public / "out").mkdir(mode=0o755)
    room = Classroom(shutil.copytree(room.root, public / "guarded"), None)
    room.root.chmod(0o750)
    clone = shutil.copytree(REPOSITORY / "course/source", room.root / "clone/course/source")
    errors = attempt(
        room,
        outside,
        mlcourse=installed.mlcourse,
        repository=clone.parents[1],
        stock=installed.packages / "autograde/material",
        mlcore_file=installed.packages / "mlcore/__init__.py",
        autograde_file=installed.packages / "autograde/__init__.py",
    )
    assert_refused(errors, room, outside)
    assert "confined by a user id" in capfd.readouterr().out


def test_an_ordinary_user_without_landlock_is_told_the_ways_out(small):
    small.submit("student-001", small.solved())
    command = without_landlock(*(as_ordinary_user() if os.getuid() == 0 else ()), *MLCOURSE)
    told = small.run(*command, "grade", "ps1", fails=True).stderr
    assert all(words in told for words in ("you are not root", "Docker", "--no-sandbox"))
    assert small.results()["student-001"]["status"] == "ungraded"


def assert_refused(errors, room, outside):
    assert {name: errors[name] for name in ALLOWED} == dict.fromkeys(ALLOWED)
    for name in REFUSED:
        assert errors[name] in ("PermissionError", "ModuleNotFoundError"), name
    assert sorted(path.name for path in outside.iterdir()) == ["library.txt", "note.txt", "socket"]
    assert (outside / "note.txt").read_text() == "private"
    assert (outside / "library.txt").read_text() == "public"
    assert lost(room.results()["student-001"]) == {}


def test_without_the_sandbox_each_attempt_works_but_leaves_no_process(room, tmp_path_factory):
    outside = tmp_path_factory.mktemp("out")
    errors = attempt(room, outside, "--no-sandbox")
    assert errors == dict.fromkeys(errors)
    assert left_behind(outside) == []
