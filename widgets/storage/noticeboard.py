"""The folder that the referee's kernel and the players' kernels share. It holds nothing secret.

`public.json` is the public record, and `requests/` has at most one file for each players' page.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from time import time
from typing import Any

from .folders import write_file

VARIABLE = "REFEREE_NOTICEBOARD"
VERSION = 1
REQUEST_SECONDS = 5


def encoded(record: dict[str, Any]) -> bytes:
    return json.dumps({"version": VERSION, **record}, sort_keys=True).encode()


def moment_of(content: bytes) -> str:
    """A name for one state of the record. A request carries the one that its player was looking at."""
    return sha256(content).hexdigest()[:16]


class Noticeboard:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._record, self._requests, self._link = (folder / "public.json", folder / "requests", folder / "link.json")

    @classmethod
    def served(cls) -> "Noticeboard | None":
        """The one that the `referee` command set up, if it started this kernel."""
        return cls(Path(os.environ[VARIABLE])) if os.environ.get(VARIABLE) else None

    def read(self) -> bytes:
        try:
            return self._record.read_bytes()
        except OSError:
            return b""

    def stamp(self) -> tuple[int, ...]:
        try:
            status = self._record.stat()
        except OSError:
            return ()
        return status.st_mtime_ns, status.st_ino, status.st_size

    def publish(self, content: bytes) -> None:
        """A secret change leaves the file untouched, so not even its timing shows."""
        if content != self.read():
            write_file(self._record, content, durable=False)

    def ask(self, page: str, moment: str, who: str, wish: str) -> None:
        write_file(self._requests / f"{page}.json", json.dumps([moment, who, wish]).encode(), durable=False)

    def has_requests(self) -> bool:
        return any(self._requests.glob("*.json"))

    def take_requests(self, moment: str) -> Iterator[tuple[str, str]]:
        """Who wishes what at this moment. Others are left a while, for a referee's tab on another game."""
        for path in sorted(self._requests.glob("*.json")):
            with suppress(OSError, ValueError, TypeError):
                old = time() - path.stat().st_mtime > REQUEST_SECONDS
                asked_at, who, wish = json.loads(path.read_bytes()) if not old else ("", "", "")
                if old or asked_at == moment:
                    path.unlink()  # Of two tabs, only the one that removes it acts on it.
                    if not old:
                        yield who, wish

    def post_link(self, **link: object) -> None:
        write_file(self._link, json.dumps(link).encode(), durable=False)

    def link(self) -> dict[str, Any]:
        """The players' `address`, and `lan` if it is on the local network, or else the `problem`."""
        try:
            return dict(json.loads(self._link.read_bytes()))
        except (OSError, ValueError):
            return {}
