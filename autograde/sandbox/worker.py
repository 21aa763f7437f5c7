"""The student's process: it runs cells and probes, and reports as lines of JSON.

The grader trusts nothing that comes from here, since the student's code could have written it.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import IO, Any

import numpy as np

from autograde.sandbox.limits import MB, Limits, disk_used
from autograde.sandbox.shell import Shell
from coursekit.checks import frozen  # noqa: F401 - it registers the checks for `decode`
from coursekit.checks.edits.search import with_lead
from coursekit.checks.probe import probe
from coursekit.checks.records import decode, encode

_dumps, _loads = json.JSONEncoder().encode, json.JSONDecoder().decode


def serve(shell: Shell, orders: IO[bytes], responses: IO[bytes]) -> None:
    def send(message: dict[str, Any]) -> None:
        responses.write(_dumps(message).encode() + b"\n")
        responses.flush()

    def lend(name: str, arguments: tuple[Any, ...]) -> Any:
        send({"borrow": name, "arguments": encode(arguments)})
        response = _loads(orders.readline().decode())
        if "error" in response:
            raise ValueError(f"A correct {name}() was called, but {response['error']}")
        value = decode(response["value"])
        return np.float64(value) if isinstance(value, float) else value

    setup = _loads(orders.readline().decode())
    folder, limits = Path(setup["folder"]), Limits(**setup["limits"])
    try:
        _move_in(folder)
        wrong = _confine(shell, folder, limits, setup["sandbox"]) if setup["sandbox"] else {}
    except Exception as error:
        return send({"failed": str(error) or type(error).__name__})
    if any(wrong.values()):
        return send({"permissions": wrong})
    send({"ready": True})

    most_disk = disk_used(folder) + limits.disk_mb * MB
    namespace = shell.user_ns
    snapshots: dict[int, dict[str, Any]] = {}
    failed = False
    for batch in orders:
        for step in _loads(batch.decode()):
            if step.get("continues") and failed:
                response: dict[str, Any] = {"outputs": []}
            elif "source" in step:
                response = {"outputs": shell.run(step["source"], limits.cell_output_kb * 1024)}
                failed = not shell.last_execution_succeeded
            else:
                # A hidden probe comes last, but sees the names as they were at its test cell.
                if step["cell"] in snapshots:
                    namespace.clear()
                    namespace.update(snapshots[step["cell"]])
                snapshots[step["cell"]] = dict(namespace)
                reply = probe(decode(step["request"]), namespace, lend)
                if "check" in step:
                    reply = with_lead(decode(step["check"]), reply, namespace, lend)
                response = {"reply": encode(reply)}
            # The grader watches the disk too, but only here is it clear which step filled it.
            send({"full": True} if disk_used(folder) > most_disk else response)


def _move_in(folder: Path) -> None:
    os.chdir(folder)
    for name in ("PYTHONPATH", "LD_LIBRARY_PATH", "XDG_CACHE_HOME"):
        os.environ.pop(name, None)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(folder)))
    tempfile.tempdir = str(folder)
    sys.path.insert(0, str(folder))
    np.random.seed()  # noqa: NPY002 - or every fork would draw the same numbers


def _confine(shell: Shell, folder: Path, limits: Limits, orders: Any) -> dict[str, list[str]]:
    from autograde.sandbox.confine import confine  # only Linux has what this imports

    shell.forbid_commands()
    sys.meta_path.insert(0, _NoReference())
    return confine(folder, orders, limits)


class _NoReference:
    """Each way hides its files, but Python takes a closed folder for an empty package."""

    def find_spec(self, name: str, *_: Any) -> None:
        if name == "mlcore":
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def main() -> None:
    """Serve one notebook over standard input and output, where there is no fork."""
    orders, responses = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):
        os.dup2(nowhere, descriptor)
    serve(Shell.start(), orders, responses)
    os._exit(0)
