"""The folder that the referee's kernels and the players' kernels share. It holds nothing secret.

`public` is the public record, under a line that names its moment. `requests/` has at most one file for each
players' page, whose suffix says how far it has got. `tabs/` has one for each page of the referee's.
`pictures/` has the rooms that the record shows, and `seats/` the characters that phones have taken.
"""

import json
import os
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from time import time, time_ns
from typing import Any, Literal

from .folders import Stamp, stamp_of, write_file
from .seats import Seats

VARIABLE = "REFEREE_NOTICEBOARD"
VERSION = 1
REQUEST_SECONDS = 3

Answer = Literal["granted", "refused", "unheard"]


def encoded(record: dict[str, Any]) -> bytes:
    return json.dumps({"version": VERSION, **record}, sort_keys=True).encode()


@dataclass(frozen=True)
class Posting:
    """Each has a `moment` of its own, even if an undo has brought back the same content."""

    moment: str = ""
    content: bytes = b""


@dataclass(frozen=True)
class Request:
    """`moment` is that of the posting that the player was looking at."""

    moment: str
    who: str
    wish: str


@dataclass(frozen=True)
class Ticket:
    """A request on its way, as the page that made it holds it."""

    path: Path
    deadline: float

    def answer(self) -> Answer | None:
        """What became of it, or None for now. Past its deadline it is withdrawn, so it cannot be heard late."""
        answer: Answer
        for answer in ("granted", "refused"):
            if _removed(self.path.with_suffix(f".{answer}")):
                return answer
        if time() > self.deadline and _removed(self.path):
            return "unheard"
        # The referee's kernel took it and then died.
        if time() > self.deadline + 3 * REQUEST_SECONDS:
            return "unheard"
        return None


def _removed(path: Path) -> bool:
    try:
        path.unlink()
    except OSError:
        return False
    return True


class Noticeboard:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._record, self._link = folder / "public", folder / "link.json"
        self._requests, self._tabs = folder / "requests", folder / "tabs"
        self._pictures, self.seats = folder / "pictures", Seats(folder / "seats")

    @classmethod
    def served(cls) -> "Noticeboard | None":
        """The one that the `referee` command set up, if it started this kernel."""
        return cls(Path(os.environ[VARIABLE])) if os.environ.get(VARIABLE) else None

    def posting(self) -> Posting:
        try:
            moment, _, content = self._record.read_bytes().partition(b"\n")
        except OSError:
            return Posting()
        return Posting(moment.decode(), content)

    def read(self) -> bytes:
        return self.posting().content

    def stamp(self) -> Stamp:
        return stamp_of(self._record)

    def publish(self, content: bytes, pictures: Mapping[str, bytes] | None = None) -> None:
        """A secret change leaves the file untouched, so not even its timing shows."""
        if content != self.read():
            posted, wanted = self._posted_pictures(), pictures or {}
            for picture in wanted.keys() - posted:
                write_file(self._pictures / picture, wanted[picture], durable=False)
            for picture in posted - wanted.keys():
                _removed(self._pictures / picture)
            write_file(self._record, secrets.token_hex(8).encode() + b"\n" + content, durable=False)

    def _posted_pictures(self) -> set[str]:
        return {path.name for path in self._pictures.glob("*") if not path.suffix}

    def picture(self, picture: str) -> bytes | None:
        with suppress(OSError):
            return (self._pictures / picture).read_bytes() if picture in self._posted_pictures() else None
        return None

    def ask(self, request: Request) -> Ticket:
        path = self._requests / f"{time_ns()}-{secrets.token_hex(4)}.asked"
        write_file(path, json.dumps(astuple(request)).encode(), durable=False)
        return Ticket(path, time() + REQUEST_SECONDS)

    def has_requests(self) -> bool:
        return any(self._requests.glob("*.asked"))

    def judge_requests(self, grant: Callable[[Request], bool]) -> None:
        """Answer each, oldest first. Renaming one claims it, so however many tabs listen it is judged once."""
        for path in sorted(self._requests.glob("*.asked")):
            with suppress(OSError, ValueError, TypeError):
                taken = path.rename(path.with_suffix(".taken"))
                # An old one was left by a page that has gone, or it would have been withdrawn.
                fresh = time() - taken.stat().st_mtime <= REQUEST_SECONDS
                granted = fresh and grant(Request(*json.loads(taken.read_bytes())))
                taken.rename(taken.with_suffix(".granted" if granted else ".refused"))

    def sign_in(self) -> str:
        """Count a page of the referee's as open, until it signs out or its process ends."""
        tab = f"{os.getpid()}-{secrets.token_hex(4)}"
        with suppress(OSError):
            self._tabs.mkdir(exist_ok=True)
            (self._tabs / tab).touch()
        return tab

    def sign_out(self, tab: str) -> None:
        _removed(self._tabs / tab)

    def is_alone(self, tab: str) -> bool:
        from psutil import pid_exists

        return not any(path.name != tab and pid_exists(int(path.name.split("-")[0])) for path in self._tabs.glob("*-*"))

    def post_link(self, **link: object) -> None:
        write_file(self._link, json.dumps(link).encode(), durable=False)

    def link(self) -> dict[str, Any]:
        """The players' `addresses`, likeliest first, and `lan` if they are on the local network; or the `problem`."""
        try:
            return dict(json.loads(self._link.read_bytes()))
        except (OSError, ValueError):
            return {}
