"""The players' screen. Its kernel reads the public record and nothing else."""

import json
import secrets
from threading import Event, Thread
from typing import Any

from ...storage.noticeboard import Noticeboard, moment_of
from ..base.panel import Panel

_POLL_SECONDS = 0.04
_COURTESY_SECONDS = 0.04


class PlayersScreen(Panel):
    template = "players_screen"
    moves_files = False

    def __init__(self, board: Noticeboard | None = None) -> None:
        self.board, self.me = board or Noticeboard.served(), ""
        self._page, self._stopped = secrets.token_hex(8), Event()
        self._stamp = self.board.stamp() if self.board else ()
        super().__init__()
        if self.board:
            Thread(target=self._follow, daemon=True).start()

    def view(self) -> dict[str, Any]:
        content = self.board.read() if self.board else b""
        record = json.loads(content) if content else None
        seated = record and record["players_act"] and self.me in [seat["name"] for seat in record["party"]]
        return {
            "record": record,
            "me": self.me * bool(seated),
            "moment": moment_of(content),
            "picture": record["image"] if record else "",
        }

    def close(self) -> None:
        self._stopped.set()
        super().close()

    def _follow(self) -> None:
        while self.board and not self._stopped.wait(_POLL_SECONDS):
            if (stamp := self.board.stamp()) != self._stamp:
                self._stamp = stamp
                # The referee's own page, on the same machine, gets to paint first.
                self._stopped.wait(_COURTESY_SECONDS)
                self.redraw()

    def on_greet(self, remembered: str) -> None:
        self.me = str(remembered)[:80]

    def on_ask(self, moment: str, wish: str) -> None:
        if self.board:
            self.board.ask(self._page, str(moment)[:16], self.me, str(wish)[:80])
