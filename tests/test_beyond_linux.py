"""Every command but `grade` works on a Mac and on Windows, as far as Linux can show."""

import ast
import os
import sys
from contextlib import nullcontext
from pathlib import PureWindowsPath

import typer

from autograde import files
from autograde.cli import demo
from autograde.cli.app import app
from autograde.sandbox import launcher
from tests.classroom import REPOSITORY

MODULES = {"fcntl", "grp", "pty", "pwd", "resource", "termios", "py_landlock", "pyseccomp"}
CALLS = {
    *("fork", "getuid", "geteuid", "getgid", "chown", "killpg", "setsid", "getloadavg", "mkfifo"),
    *("sched_getaffinity", "statvfs", "uname", "SIGKILL", "SIGALRM", "SIGHUP", "alarm", "AF_UNIX"),
}
# Nothing reaches these without first asking whether this is Linux.
ONLY_ON_LINUX = {"confine", "files", "launcher", "users", "ways", "zygote"}
ARGUMENTS = {
    "collect": ["ps1", "download"],
    "extend": ["ps1", "student-001", "--days", "1"],
    "gradescope": ["ps1", "bundle.zip"],
    "settle": ["ps1", "student-001"],
}
# One is a server, and the other takes a minute. Their modules are read, like all the rest.
NOT_RUN = ("lab", "site")


def needs_of(path):
    """But for those that the file asks about with `hasattr`."""
    text, found = path.read_text(), set()
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Import(names):
                found |= {alias.name.partition(".")[0] for alias in names} & MODULES
            case ast.ImportFrom("os" | "signal" | "socket", names):
                found |= {alias.name for alias in names} & CALLS
            case ast.ImportFrom(str(module)):
                found |= {module.partition(".")[0]} & MODULES
            case ast.Attribute(ast.Name("os" | "signal" | "socket" as module), name):
                found |= set() if f'hasattr({module}, "{name}")' in text else {name} & CALLS
    return found


def test_only_the_sandbox_names_what_windows_lacks():
    folders = ("autograde", "course", "solutions")
    needy = {p for name in folders for p in (REPOSITORY / name).rglob("*.py") if needs_of(p)}
    assert {path.parent.name for path in needy} == {"sandbox"}
    assert {path.stem for path in needy} <= ONLY_ON_LINUX


def test_each_command_runs_without_it(small, monkeypatch):
    small.submit("student-001", small.solved())
    small.grade()
    (small.root / "download/student-002").mkdir(parents=True)
    (small.root / "download/student-002/ps1.ipynb").write_text("{}")
    monkeypatch.setattr(demo, "STUDENTS", 3)
    # Workers that are not forked are slow, and tests/sandbox tries them.
    monkeypatch.setattr(launcher, "Launcher", lambda: nullcontext(small.launcher))
    monkeypatch.setattr(sys, "platform", "darwin")
    for name in CALLS - {"statvfs"}:  # which shutil does without only on a real Windows
        monkeypatch.delattr(os, name, raising=False)
    for name in MODULES:
        monkeypatch.setitem(sys.modules, name, None)

    told = small.mlcourse("grade", "ps1", "--force", fails=True)
    assert all(words in told for words in ("not Linux", "Docker", "--no-sandbox"))
    printed = {}
    commands = typer.main.get_command(app).commands
    for name in sorted(commands, key=lambda name: name == "upgrade"):  # it adds the stock course
        required = [p.name for p in commands[name].params if p.required]
        usual = ["ps1" if parameter == "assignment" else f"{name}-out" for parameter in required]
        if name not in ("grade", *NOT_RUN):
            printed[name] = small.mlcourse(name, *ARGUMENTS.get(name, usual))
    assert "Verified" in printed["verify"]
    assert "no sandbox" in printed["demo"]
    assert "Graded 3;" in printed["demo"]


def test_work_graded_in_a_container_is_not_stale_to_windows(tmp_path, monkeypatch):
    """Its paths have other separators, and sort without regard to case."""
    for name in ("a.txt", "B.txt", "data/c.txt"):
        files.write_whole(tmp_path / name, name.encode())
    on_linux, kind = files.digest_of(tmp_path), type(tmp_path)
    monkeypatch.setattr(kind, "__lt__", lambda a, b: PureWindowsPath(a) < PureWindowsPath(b))
    monkeypatch.setattr(kind, "__bytes__", lambda path: bytes(PureWindowsPath(path)))
    assert files.digest_of(tmp_path) == on_linux
