"""Run notebooks from any thread, each with a lender to itself if its checks need one."""

import dataclasses
import queue
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograde.grading.lender import Lender
from autograde.sandbox.session import Response, Runner, Step


class Workers:
    def __init__(self, runner: Runner, root: Path, ignored_stderr: str = "") -> None:
        self.limits, self.require_room = runner.limits, runner.require_room
        self.ignored_stderr = ignored_stderr  # a pattern; such output costs a test no points
        self._runner, self._root = runner, root
        self._idle: queue.SimpleQueue[Lender] = queue.SimpleQueue()

    def run(self, steps: Sequence[Step], files: Mapping[Path, Path]) -> dict[Step, Response]:
        if not any(step.borrows for step in steps):
            return self._runner.run(steps, files)
        try:
            lender = self._idle.get_nowait()
        except queue.Empty:
            lender = Lender(self._root, self.limits)
        try:
            lender.prepare()
            return dataclasses.replace(self._runner, lend=lender).run(steps, files)
        finally:
            self._idle.put(lender)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()
