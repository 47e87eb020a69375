"""A real JupyterLab, for browser tests."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from served import until

NOTEBOOKS = [sys.executable, "-m", "referee_widgets", "notebooks"]
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--IdentityProvider.token=t",
    "--expose-app-in-browser",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@contextmanager
def run_in_lab(page, notebook):
    """Open one of the notebooks that `referee notebooks` copies, and run all its cells."""
    pytest.importorskip("jupyterlab")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    names = ("_CONFIG", "_RUNTIME", "LAB_WORKSPACES")
    homes = {f"JUPYTER{name}_DIR": str(notebook.parent.parent / name) for name in names}
    command = [*NOTEBOOKS, str(notebook.parent), *OPTIONS, f"--port={port}"]
    with subprocess.Popen(command, env=os.environ | homes) as lab:
        try:
            until(lambda: any(each.laddr.port == port for each in psutil.Process(lab.pid).net_connections()))
            page.goto(f"http://127.0.0.1:{port}/lab/tree/{notebook.name}?token=t")
            page.get_by_text("| Idle").wait_for(timeout=60_000)
            page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
            yield
        finally:
            lab.terminate()
