"""Run one notebook's steps in a worker. If a step kills it, run them again without that step."""

import contextlib
import json
import shutil
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograde.errors import Ungradable, UserError
from autograde.gradebook.status import Status
from autograde.sandbox.launcher import Launcher, Worker
from autograde.sandbox.limits import MB, Limits, can_write
from autograde.sandbox.users import refusal
from autograde.sandbox.watchdog import Watchdog
from autograde.sandbox.ways import Orders, Way, cannot_confine
from coursekit.checks.records import Reply, decode

LONGEST_REPLY = 50 * MB


@dataclass(frozen=True)
class Step:
    """Run a cell's source, or probe for its check."""

    cell: int
    kind: str  # "run", "probe" or "hidden probe"
    order: dict[str, Any] = field(compare=False)
    borrows: tuple[str, ...] = field(default=(), compare=False)  # references that it may call


@dataclass(frozen=True)
class Stopped:
    reason: str  # completes "The cell ..."


Response = list[dict[str, Any]] | Reply | Stopped


@dataclass(frozen=True)
class Runner:
    launcher: Launcher
    limits: Limits
    sandbox: Way | None
    lend: Callable[[str, Any], dict[str, Any]] | None = None

    def run(self, steps: Sequence[Step], files: Mapping[Path, Path]) -> dict[Step, Response]:
        """`files` says where each file of the working folder comes from."""
        try:
            return self._run(steps, files)
        except OSError:
            self.require_room(suspected=True)
            raise

    def require_room(self, suspected: bool) -> None:
        """No score may rest on a run that had less room for files than the limit promises."""
        scratch = self.launcher.scratch
        suspected = suspected or shutil.disk_usage(scratch).free < MB
        if suspected and not can_write(scratch, self.limits.disk_mb):
            raise Ungradable(
                Status.CHECKER_FAULT,
                f"The grader's temporary disk, at {scratch.parent}, is full; free some room or set "
                "TMPDIR, and grade again.",
            )

    def _run(self, steps: Sequence[Step], files: Mapping[Path, Path]) -> dict[Step, Response]:
        deadline = time.monotonic() + self.limits.notebook_seconds
        code = "\n".join(step.order.get("source", "") for step in steps)
        stopped: dict[Step, Response] = {}
        scratch = self.launcher.scratch
        while time.monotonic() < deadline:
            # Windows may hold on to a dead worker's files for a moment.
            with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as name:
                copy_files(files, folder := Path(name))
                with self._lodging(folder) as orders, self.launcher.worker(code) as worker:
                    self._set_up(worker, folder, orders)
                    watchdog = Watchdog(worker, folder, self.limits, deadline, orders.get("user"))
                    remaining = [step for step in steps if step not in stopped]
                    responses = self._attempt(worker, watchdog, remaining)
            fatal = {step: why for step, why in responses.items() if isinstance(why, Stopped)}
            if not fatal:
                return responses | stopped
            stopped |= fatal
        raise Ungradable(
            Status.TOO_SLOW,
            f"The notebook ran for over {self.limits.notebook_seconds:g} seconds in all, the "
            "limit c.Limits.notebook_seconds.",
        )

    def _lodging(self, folder: Path) -> contextlib.AbstractContextManager[Orders]:
        return self.sandbox.lodging(folder) if self.sandbox else contextlib.nullcontext({})

    def _attempt(
        self, worker: Worker, watchdog: Watchdog, steps: Sequence[Step]
    ) -> dict[Step, Response]:
        """Each step's response, up to the first that is `Stopped`."""
        watchdog.start()
        responses: dict[Step, Response] = {}
        try:
            # Hidden inputs are sent only once every output is in, so that none can show them.
            for hidden in (False, True):
                batch = [step for step in steps if (step.kind == "hidden probe") == hidden]
                _send(worker, [step.order | {"cell": step.cell} for step in batch])
                for step in batch:
                    response = self._receive(worker, step)
                    watchdog.steps_done += 1
                    if isinstance(response, str):
                        return responses | {step: self._stopped(watchdog.broken_limit or response)}
                    responses[step] = response
            return responses
        finally:
            watchdog.finished.set()

    def _set_up(self, worker: Worker, folder: Path, orders: Orders) -> None:
        setup = {"folder": str(folder), "limits": self.limits.as_dict(), "sandbox": orders}
        _send(worker, setup)
        greeting = json.loads(worker.responses.readline() or '{"failed": "its process died"}')
        if "permissions" in greeting:
            raise refusal(**greeting["permissions"])
        if "failed" in greeting and self.sandbox:
            raise cannot_confine(greeting["failed"])
        if "failed" in greeting:
            raise UserError(f"Notebooks cannot be run ({greeting['failed']}); reinstall mlcourse.")

    def _receive(self, worker: Worker, step: Step) -> Response | str:
        """A response, or the name of what went wrong."""
        # JSON may spend twelve bytes on a character.
        most = 13 * 1024 * self.limits.cell_output_kb + MB if step.kind == "run" else LONGEST_REPLY
        try:
            message = json.loads(worker.responses.readline(int(most)))
            while "borrow" in message:
                if self.lend and message["borrow"] in step.borrows:
                    _send(worker, self.lend(message["borrow"], message["arguments"]))
                else:
                    _send(worker, {"error": "it is not lent here"})
                message = json.loads(worker.responses.readline(int(most)))
            if "full" in message:
                return "disk"
            if step.kind == "run":
                outputs = [_output(item) for item in message["outputs"]]
                errors, response = [output.get("ename", "") for output in outputs], outputs
            elif isinstance(response := decode(message["reply"]), Reply):
                errors = [outcome.error for outcome in response.outcomes]
            else:
                return "death"
        except Exception:  # the student's code may have written anything
            return "death"
        # What was allocated may still be held, and would starve the cells that follow.
        return "memory" if any(error.endswith("MemoryError") for error in errors) else response

    def _stopped(self, cause: str) -> Stopped:
        reasons = {
            "time": f"ran for more than {self.limits.cell_seconds:g} seconds",
            "memory": f"needed more than {self.limits.memory_mb:g} MB of memory",
            "disk": f"wrote more than {self.limits.disk_mb:g} MB of files",
            "death": "made Python exit or crash",
        }
        return Stopped(reasons[cause])


def copy_files(files: Mapping[Path, Path], folder: Path) -> None:
    for name, origin in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(origin, folder / name)


def _send(worker: Worker, message: Any) -> None:
    with contextlib.suppress(OSError):  # the worker has died, which the next read will show
        worker.send(json.dumps(message).encode() + b"\n")


def _output(item: dict[str, Any]) -> dict[str, Any]:
    """A well-formed output, rebuilt from whatever arrived."""
    kind = item["output_type"]
    fields: dict[str, Any]
    if kind == "stream":
        fields = {"name": _text(item["name"]), "text": _text(item["text"])}
    elif kind == "error":
        fields = {key: _text(item[key]) for key in ("ename", "evalue")}
        fields["traceback"] = list(map(_text, item["traceback"]))
    elif kind in ("display_data", "execute_result"):
        data = {_text(mime): _text(value) for mime, value in item["data"].items()}
        fields = {"data": data, "metadata": dict(item["metadata"])}
    else:
        raise ValueError(kind)
    return {"output_type": kind} | fields


def _text(value: str) -> str:
    return value.encode(errors="replace").decode()
