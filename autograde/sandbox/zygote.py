"""A process that imports the libraries once, and then forks a worker for each notebook.

It only ever learns the names of libraries and of processes, so a fork inherits nothing of the
course's or of another student's.
"""

import contextlib
import gc
import importlib
import json
import os
import signal
import socket

from autograde.sandbox.shell import Shell
from autograde.sandbox.worker import serve
from coursekit.checks.probe import probe
from coursekit.checks.records import Request


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    gc.set_threshold(20_000)  # a worker's life is short, and so it seldom has to collect
    shell = Shell.start()
    _warm_up(shell)
    workers: set[int] = set()
    try:
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 4096, 1)
            if not message:
                break  # the grader has finished, or has been killed
            order = json.loads(message)
            if "kill" in order:
                workers.remove(pid := order["kill"])
                _kill(pid)
            else:
                _import(order["libraries"])
                workers.add(pid := _fork(shell, control, descriptors[0]))
            control.sendall(b"%d" % pid)
    finally:
        for pid in workers:
            _kill(pid)
    os._exit(0)


def _warm_up(shell: Shell) -> None:
    """Whatever is imported or compiled on first use would otherwise be done again in every fork."""
    _import(["autograde.sandbox.confine", "coursekit.checks.notebook", "numpy.random"])
    for start in ("diff(log(e^z + e^-z), z)", "diff(log(1 + e^(3z - 2)), z)"):
        lines = f"{start}\n= tanh(z/2)/(1 - sigma(2z))^2  # any line will load SymPy's parts"
        probe(Request("route", "lines", symbols=("z",)), {"lines": lines})
    shell.run("def f():\n    raise ValueError\nf", 1000)
    shell.run("f()", 1000)
    shell.reset()
    _import(["scipy.special"])  # nearly always needed, and the grader is still starting


def _import(names: list[str]) -> None:
    for name in names:
        with contextlib.suppress(Exception):  # then the student's own import will say why
            importlib.import_module(name)
    gc.freeze()  # a collection would touch, and so copy, every page in every fork


def _fork(shell: Shell, control: socket.socket, channel: int) -> int:
    if pid := os.fork():
        os.close(channel)
        return pid
    try:
        control.close()
        os.setpgid(0, 0)
        serve(shell, os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb"))
    finally:
        os._exit(0)


def _kill(pid: int) -> None:
    for kill in (os.killpg, os.kill):  # without a sandbox, a worker may have children
        with contextlib.suppress(OSError):
            kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
