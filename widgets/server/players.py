"""The players' server: a child process that serves their notebook, and stops when its parent does."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from ipaddress import IPv4Address
from pathlib import Path
from threading import Thread
from typing import Any

from ..storage.folders import DATA_VARIABLE, NOTEBOOKS
from ..storage.noticeboard import VARIABLE, Noticeboard

MOST_PAGES = 16
_STOP_SECONDS = 15


def lan_addresses() -> list[str]:
    """This machine's private addresses, with the kind that home routers give out first."""
    import psutil

    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        each.address
        for name, entries in psutil.net_if_addrs().items()
        if name in up
        for each in entries
        if each.family.name == "AF_INET"
    ]
    usable = [ip for ip in map(IPv4Address, found) if not (ip.is_loopback or ip.is_link_local)]
    return [
        str(ip) for ip in sorted(usable, key=lambda ip: (not ip.is_private, ip.packed[0] != 192, ip.packed[0] != 10))
    ]


class PlayersServer:
    """Whatever goes wrong with it ends up as a `problem` on the noticeboard, and never stops the referee."""

    def __init__(self, port: int, lan: bool) -> None:
        self.board = Noticeboard(Path(tempfile.mkdtemp(prefix="referee-players-")))
        os.environ[VARIABLE] = str(self.board.folder)
        self._hosts = lan_addresses() if lan else []
        self._lan_missing = lan and not self._hosts
        # It is not told where the saved games are. In a group of its own, it hears Ctrl+C only through its parent.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(port), "lan" if self._hosts else "local"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={name: value for name, value in os.environ.items() if name != DATA_VARIABLE},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def link(self) -> dict[str, Any]:
        """Wait for it to listen or fail, and post which."""
        try:
            said = json.loads(self._process.stdout.readline() if self._process.stdout else "")
        except ValueError:
            said = {"problem": "it stopped at once; the terminal may say why"}
        link: dict[str, Any] = {"problem": f"The players' screen could not start: {said.get('problem')}."}
        if "token" in said:
            first, *others = (
                f"http://{host}:{said['port']}/?token={said['token']}" for host in self._hosts or ["127.0.0.1"]
            )
            link = {"address": first, "others": others, "lan": bool(self._hosts), "most": MOST_PAGES}
            link["problem"] = "This machine is on no local network, so phones cannot reach it." * self._lan_missing
            Thread(target=self._mourn, daemon=True).start()
        self.board.post_link(**link)
        return link

    def _mourn(self) -> None:
        if self._process.wait() and self.board.folder.exists():
            self.board.post_link(
                problem="The players' screen has stopped. Start the referee command again to bring it back."
            )

    def stop(self) -> None:
        if self._process.stdin:
            self._process.stdin.close()
        try:
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
        shutil.rmtree(self.board.folder, ignore_errors=True)


def serve(port: int, lan: bool) -> None:
    from .voila_app import LOOPBACK, Server

    server = Server(NOTEBOOKS / "players.ipynb", "0.0.0.0" if lan else LOOPBACK, port, MOST_PAGES, charts=False)

    def outlive_nobody() -> None:
        # The pipe closes however the parent ends, even if it is killed.
        os.read(sys.stdin.fileno(), 1)
        shutil.rmtree(os.environ[VARIABLE], ignore_errors=True)
        server.ioloop.add_callback(server.ioloop.stop)

    def announce() -> None:
        print(json.dumps({"port": server.port, "token": server.token}), flush=True)
        Thread(target=outlive_nobody, daemon=True).start()

    try:
        server.serve(announce)
    except (OSError, SystemExit) as error:
        print(
            json.dumps({"problem": "no port was free" if isinstance(error, SystemExit) else str(error).rstrip(".")}),
            flush=True,
        )


if __name__ == "__main__":
    serve(int(sys.argv[1]), sys.argv[2] == "lan")
