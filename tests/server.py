"""Start a JupyterLab that keeps to a scratch folder."""

import contextlib
import json
import os
import socket
import subprocess
import time
import urllib.request

TOKEN = "test"


@contextlib.contextmanager
def serving(command, cwd, home):
    """Run a command that starts JupyterLab. Yields its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "notebook-extension/tracker": {"windowingMode": "none"},  # so that every cell is drawn
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    }
    for name, values in settings.items():
        path = home / f".jupyter/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--LabApp.extension_manager=readonly", "--expose-app-in-browser"]
    variables = os.environ | {"HOME": str(home), "JUPYTER_TOKEN": TOKEN}
    address = f"http://127.0.0.1:{port}"
    with subprocess.Popen([*command, *options], cwd=cwd, env=variables) as server:
        try:
            while not _answers(address):
                assert server.poll() is None, "JupyterLab has stopped"
                time.sleep(0.2)
            yield address
        finally:
            server.terminate()


def fetch(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    return direct.open(f"{url}?token={TOKEN}", timeout=30)


def _answers(address):
    try:
        return fetch(f"{address}/api/status").status == 200
    except OSError:
        return False
