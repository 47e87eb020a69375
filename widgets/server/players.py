"""The players' server: a child process that serves their notebook, and stops when its parent does."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from threading import Thread
from time import sleep
from typing import Any

from ..storage.addresses import AddressFile
from ..storage.folders import DATA_VARIABLE, NOTEBOOKS
from ..storage.noticeboard import VARIABLE, Noticeboard
from .network import lan_addresses

MOST_PAGES = 16
_STOP_SECONDS = 15
_LOOK_SECONDS = 0.25
_NO_NETWORK = "This machine is on no local network, so phones cannot reach it."


class PlayersServer:
    """Whatever goes wrong with it ends up as a `problem` on the noticeboard, and never stops the referee."""

    def __init__(self, port: int, lan: bool, token: str, kept: AddressFile) -> None:
        self.port, self._token, self._kept = port, token, kept
        self.board = Noticeboard(Path(tempfile.mkdtemp(prefix="referee-players-")))
        os.environ[VARIABLE] = str(self.board.folder)
        self._hosts = lan_addresses() if lan else []
        self._lan_missing = lan and not self._hosts
        # It is not told where the saved games are. In a group of its own, it hears Ctrl+C only through its parent.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(port), "lan" if self._hosts else "local"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={name: value for name, value in os.environ.items() if name != DATA_VARIABLE},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._send_token()

    def _send_token(self) -> None:
        # Through the pipe, since other users of this machine can read a command line.
        with suppress(OSError, ValueError):
            if self._process.stdin:
                self._process.stdin.write(f"{self._token}\n".encode())

    def link(self) -> dict[str, Any]:
        """Wait for it to take the token or fail, and post which."""
        try:
            said = json.loads(self._process.stdout.readline() if self._process.stdout else "")
        except ValueError:
            said = {"problem": "it stopped at once; the terminal may say why"}
        link: dict[str, Any] = {"problem": f"The players' screen could not start: {said.get('problem')}."}
        if "port" in said:
            self.port = said["port"]
            hosts = self._hosts or ["127.0.0.1"]
            link = {
                "addresses": [f"http://{host}:{self.port}/?token={self._token}" for host in hosts],
                "lan": bool(self._hosts),
                "most": MOST_PAGES,
                "problem": _NO_NETWORK if self._lan_missing else "",
            }
        self.board.post_link(**link)
        return link

    def attend(self) -> None:
        """For as long as it runs, hand it each new token that the referee makes."""
        while self._process.poll() is None:
            if (kept := self._kept.read()) and kept.players != self._token:
                self._token = kept.players
                self._send_token()
                self.link()
            sleep(_LOOK_SECONDS)
        if self._process.returncode and self.board.folder.exists():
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


def _tell_parent(**news: object) -> None:
    print(json.dumps(news), flush=True)


def serve(port: int, lan: bool) -> None:
    from .voila_app import LOOPBACK, Server

    # Unbuffered, or Python could not exit while a thread waits on it.
    pipe = os.fdopen(sys.stdin.fileno(), "rb", buffering=0)
    tokens = (line.decode().strip() for line in pipe)
    if not (token := next(tokens, "")):
        return
    ip = "0.0.0.0" if lan else LOOPBACK
    server = Server(NOTEBOOKS / "players.ipynb", ip, port, token, MOST_PAGES, for_players=True)

    async def change_token(token: str) -> None:
        await server.change_token(token)
        _tell_parent(port=server.port)

    def obey_parent() -> None:
        for token in tokens:
            server.ioloop.add_callback(change_token, token)
        # The pipe closes however the parent ends, even if it is killed.
        shutil.rmtree(os.environ[VARIABLE], ignore_errors=True)
        server.ioloop.add_callback(server.ioloop.stop)

    def announce() -> None:
        _tell_parent(port=server.port)
        Thread(target=obey_parent, daemon=True).start()

    try:
        server.serve(announce)
    except (OSError, SystemExit) as error:
        _tell_parent(problem="no port was free" if isinstance(error, SystemExit) else str(error).rstrip("."))


if __name__ == "__main__":
    serve(int(sys.argv[1]), sys.argv[2] == "lan")
