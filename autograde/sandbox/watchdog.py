"""Kill a worker that goes past a limit, and remember which."""

import contextlib
import threading
import time
from pathlib import Path

import psutil

from autograde.sandbox.launcher import Worker
from autograde.sandbox.limits import MB, Limits, disk_used
from autograde.sandbox.users import disk_used_elsewhere

INTERVAL = 0.2  # seconds between looks


class Watchdog(threading.Thread):
    def __init__(
        self, worker: Worker, folder: Path, limits: Limits, deadline: float, user: int | None
    ) -> None:
        super().__init__(daemon=True)
        self.worker, self.folder, self.limits, self.deadline = worker, folder, limits, deadline
        self.user = user  # its own id, if it has one, under which it can also write in /tmp
        self.broken_limit = ""
        self.steps_done = 0
        self.finished = threading.Event()
        self._most_disk = disk_used(folder) + 2 * limits.disk_mb * MB
        self._most_memory = worker.process.memory_info().rss + 2 * limits.memory_mb * MB

    def run(self) -> None:
        process = self.worker.process
        step, spent, cpu, then = -1, 0.0, 0.0, time.monotonic()
        with contextlib.suppress(psutil.Error):
            while not self.finished.wait(INTERVAL) and not self.broken_limit:
                cpu_before, cpu = cpu, sum(process.cpu_times()[:2])
                waited, then = time.monotonic() - then, time.monotonic()
                if step != self.steps_done:
                    step, spent = self.steps_done, 0.0
                # Waiting for a processor on a busy machine is not the student's doing.
                elif process.status() == psutil.STATUS_RUNNING and psutil.LINUX:
                    spent += cpu - cpu_before
                else:
                    spent += waited
                self.broken_limit = self._broken(spent)
                if self.broken_limit:
                    self.worker.kill()

    def _broken(self, seconds: float) -> str:
        if seconds > self.limits.cell_seconds or time.monotonic() > self.deadline:
            return "time"
        if self.worker.process.memory_info().rss > self._most_memory:
            return "memory"
        elsewhere = self._deleted() + (disk_used_elsewhere(self.user) if self.user else 0)
        return "disk" if disk_used(self.folder) + elsewhere > self._most_disk else ""

    def _deleted(self) -> int:
        """Files that have no name, but take up room while they are open."""
        size = 0
        with contextlib.suppress(OSError):
            for descriptor in Path(f"/proc/{self.worker.process.pid}/fd").iterdir():
                status = descriptor.stat()
                size += status.st_size if status.st_nlink == 0 else 0
        return size
