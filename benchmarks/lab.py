"""`mlcourse lab` beside plain JupyterLab: `python benchmarks/lab.py`, on an idle machine.

Each is timed from its start until it serves its page, in a workspace that is up to date.
"""

import compileall
import os
import secrets
import socket
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
import urllib.request
from pathlib import Path

REPOSITORY = Path(__file__).parents[1]
PROGRAMS = Path(sysconfig.get_path("scripts"))
ROUNDS = 7
MOST = 1.3  # times plain JupyterLab


def seconds_to_start(command: list[str], folder: Path, home: Path) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    token = secrets.token_hex()
    variables = os.environ | {"HOME": str(home), "JUPYTER_TOKEN": token}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    start = time.perf_counter()
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            [PROGRAMS / command[0], *command[1:], *options],
            cwd=folder,
            env=variables,
            stdout=log,
            stderr=log,
        ) as server,
    ):
        try:
            while server.poll() is None:
                try:
                    direct.open(f"http://127.0.0.1:{port}/lab?token={token}").close()
                    return time.perf_counter() - start
                except OSError:
                    time.sleep(0.02)
        finally:
            server.terminate()
        log.seek(0)
        sys.exit(f"{' '.join(command)} stopped:\n{log.read().decode()}")


def main() -> None:
    compileall.compile_dir(REPOSITORY / "autograde", quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        home, workspace = Path(scratch), Path(scratch, "workspace")
        first = seconds_to_start(["mlcourse", "lab"], home, home)
        plain, ours = [], []
        for _ in range(ROUNDS):  # in turn, so that a slow spell falls on both
            plain.append(seconds_to_start(["jupyter-lab"], workspace, home))
            ours.append(seconds_to_start(["mlcourse", "lab"], home, home))
    base = statistics.median(plain)
    print("| Start | Seconds | Times plain JupyterLab |\n|---|--:|--:|")
    for name, seconds in (
        ("`jupyter-lab`", base),
        ("`mlcourse lab`, with nothing changed", statistics.median(ours)),
        ("`mlcourse lab`, the first time", first),
    ):
        print(f"| {name} | {seconds:.2f} | {seconds / base:.2f} |")
    if statistics.median(ours) > MOST * base:
        sys.exit(f"With nothing changed, it should start within {MOST} times plain JupyterLab.")


if __name__ == "__main__":
    main()
