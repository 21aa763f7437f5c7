"""Lend a reference function to a student's answer, without letting it into their process.

A worker sends the arguments, and gets the values back. They are the student's choice and may ask
for endless work, so the reference runs in a process of its own, which can be killed.
"""

import contextlib
import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import psutil

from autograde.course.declarations import declarations
from autograde.sandbox.limits import MB, Limits
from coursekit.checks.records import decode, encode


class Lender:
    """It serves one notebook at a time."""

    def __init__(self, root: Path, limits: Limits) -> None:
        self._root, self._limits = root, limits
        self._process: subprocess.Popen[bytes] | None = None

    def prepare(self) -> None:
        """Start it before a student's clock does."""
        if self._process and self._process.poll() is None:
            return
        self.close()
        command = [sys.executable, "-P", "-m", __name__]
        command += [str(self._root), str(self._limits.memory_mb)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if not self._exchange(b""):
            raise ChildProcessError("the process that lends reference functions did not start")

    def __call__(self, name: str, arguments: Any) -> dict[str, Any]:
        self.prepare()
        assert self._process
        timer = threading.Timer(self._limits.cell_seconds, self._process.kill)
        timer.start()
        response = self._exchange(json.dumps([name, arguments]).encode() + b"\n")
        timer.cancel()
        if not response:
            self.close()
        return json.loads(response) if response else {"error": "it ran out of time or memory"}

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def _exchange(self, order: bytes) -> bytes:
        assert self._process and self._process.stdin and self._process.stdout
        with contextlib.suppress(OSError):
            self._process.stdin.write(order)
            self._process.stdin.flush()
        return self._process.stdout.readline()


def _serve(root: Path, memory_mb: float) -> None:
    responses = sys.stdout
    sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115 - for the process's life
    declared = declarations(root)
    if psutil.LINUX:
        most = int(psutil.Process().memory_info().data + memory_mb * MB)
        psutil.Process().rlimit(psutil.RLIMIT_DATA, (most, most))
    print("ready", file=responses, flush=True)
    for order in sys.stdin:
        try:
            name, arguments = json.loads(order)
            response = json.dumps({"value": encode(declared.call(name, decode(arguments)))})
        except Exception as error:  # only its kind: its text may quote the reference
            response = json.dumps({"error": f"it raised {type(error).__name__}"})
        print(response, file=responses, flush=True)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), float(sys.argv[2]))
