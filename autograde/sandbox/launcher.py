"""Start and stop workers: by forking a zygote, or as new programs where there is no fork."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from autograde.errors import UserError

# Slow libraries that the zygote imports once some notebook's code matches. It is a fixed list,
# because the zygote is not confined.
LIBRARIES = {
    "matplotlib.pyplot": r"matplotlib|seaborn|pylab|figures|\.plot\b",
    "pandas": r"pandas",
    "scipy.special": r"scipy|coursekit",  # a check may lend one of its functions
    "scipy.optimize": r"scipy.*optimize",
    "scipy.stats": r"scipy.*stats|def entropy",
    "sklearn.linear_model": r"sklearn",
    "sklearn.datasets": r"load_digits|sklearn.*datasets",
}


@dataclass(frozen=True)
class Worker:
    process: psutil.Process
    send: Callable[[bytes], object]
    responses: IO[bytes]

    def kill(self) -> None:
        with contextlib.suppress(psutil.Error):
            for process in [self.process, *self.process.children(recursive=True)]:
                process.kill()


class Launcher:
    """Make one early: the zygote then loads its libraries while the grader loads its own."""

    def __init__(self) -> None:
        self._home = tempfile.TemporaryDirectory(prefix="mlcourse-", ignore_cleanup_errors=True)
        self.scratch = Path(self._home.name).resolve()
        self._lock = threading.Lock()
        self._zygote = None
        self._is_used = False
        if hasattr(os, "fork") and sys.platform == "linux":  # macOS's libraries cannot survive one
            self._control, theirs = socket.socketpair()
            with theirs:
                self._zygote = self._python("zygote", stdin=theirs, stdout=subprocess.DEVNULL)

    def __enter__(self) -> "Launcher":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._home.cleanup()

    def stop(self) -> None:
        """The zygote kills its workers as it goes."""
        if self._zygote:
            self._control.shutdown(socket.SHUT_RDWR)
            if not self._is_used:
                self._zygote.kill()  # it may still be loading its libraries
            self._zygote.wait()

    def worker(self, code: str) -> contextlib.AbstractContextManager[Worker]:
        """A new process, for a notebook with this code. It is gone when the block ends."""
        return self._forked(code) if self._zygote else self._spawned()

    @contextlib.contextmanager
    def _forked(self, code: str) -> Iterator[Worker]:
        libraries = [name for name, sign in LIBRARIES.items() if re.search(sign, code)]
        ours, theirs = socket.socketpair()
        with theirs:
            pid = self._ask({"libraries": libraries}, theirs.fileno())
        try:
            with ours, ours.makefile("rb") as responses:
                yield Worker(psutil.Process(pid), ours.sendall, responses)
        finally:
            self._ask({"kill": pid})

    @contextlib.contextmanager
    def _spawned(self) -> Iterator[Worker]:
        with self._python("worker", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            orders, responses = child.stdin, child.stdout
            assert orders and responses
            worker = Worker(
                psutil.Process(child.pid),
                lambda data: (orders.write(data), orders.flush()),
                responses,
            )
            try:
                yield worker
            finally:
                worker.kill()
                with contextlib.suppress(OSError):
                    orders.close()

    def _ask(self, order: dict[str, Any], *descriptors: int) -> int:
        with self._lock:
            self._is_used = True
            try:
                socket.send_fds(self._control, [json.dumps(order).encode()], descriptors)
                return int(self._control.recv(64))
            except (OSError, ValueError):
                raise UserError(
                    "The process that runs notebooks has died; free some memory, and run this "
                    "again to go on from here."
                ) from None

    def _python(self, module: str, **streams: Any) -> subprocess.Popen[bytes]:
        """Python, with none of the instructor's variables but those that it needs to start."""
        needed = ("LD_LIBRARY_PATH", "SYSTEMROOT")
        environment = {name: os.environ[name] for name in needed if name in os.environ} | {
            "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path[1:])),
            "PYTHONUTF8": "1",
            "HOME": str(self.scratch),
            "USERPROFILE": str(self.scratch),
            # Matplotlib's list of fonts takes seconds to rebuild.
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "LOGNAME": "student",
            "JOBLIB_MULTIPROCESSING": "0",  # `n_jobs` then does the work in this one process
            "PYTHONWARNINGS": "ignore:joblib backend",  # and would say so, on stderr
            "NBGRADER_EXECUTION": "autograde",
            **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        }
        return subprocess.Popen(
            [sys.executable, "-P", "-c", f"from autograde.sandbox.{module} import main; main()"],
            env=environment,
            cwd=self.scratch,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # so that it outlives Ctrl-C for long enough to tidy up
            **streams,
        )
