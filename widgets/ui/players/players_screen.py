"""The players' screen. Its kernel reads the public record and nothing else."""

import json
from threading import Event, Thread
from typing import Any

from ...live.watchers import one_redraw
from ...storage.noticeboard import Noticeboard, Request, Ticket
from ..base.panel import Panel

_POLL_SECONDS = 0.04
_COURTESY_SECONDS = 0.04
# A refusal reads the same whatever its cause, which may be a secret.
_NOT_DONE = {
    "refused": "That tap came too late, so it was not carried out. This is how things stand now.",
    "unheard": "Nobody heard that tap: the referee's page is closed or busy. Tell the referee, or try again.",
}


class PlayersScreen(Panel):
    template = "players_screen"
    moves_files = False

    def __init__(self, board: Noticeboard | None = None) -> None:
        self.board, self.me = board or Noticeboard.served(), ""
        self._stopped = Event()
        self._stamp = self.board.stamp() if self.board else ()
        self._ticket: Ticket | None = None
        self._not_done = ""
        super().__init__()
        if self.board:
            Thread(target=self._follow, daemon=True).start()

    def view(self) -> dict[str, Any]:
        posting = self.board.posting() if self.board else None
        record = json.loads(posting.content) if posting and posting.content else None
        seated = record and record["players_act"] and self.me in [seat["name"] for seat in record["party"]]
        return {
            "record": record,
            "me": self.me if seated else "",
            "moment": posting.moment if posting else "",
            "picture": record["image"] if record else "",
            "waiting": self._ticket is not None,
            "not_done": self._not_done,
        }

    def close(self) -> None:
        self._stopped.set()
        super().close()

    def _follow(self) -> None:
        while self.board and not self._stopped.wait(_POLL_SECONDS):
            if (stamp := self.board.stamp()) != self._stamp:
                self._stamp, self._not_done = stamp, ""
                # The referee's own page, on the same machine, gets to paint first.
                self._stopped.wait(_COURTESY_SECONDS)
                self.redraw()
            self._collect_answer()

    def _collect_answer(self) -> None:
        with one_redraw():
            if self.board and self._ticket and (answer := self._ticket.answer()):
                # The change that overtook the tap must not also wipe the word of it.
                self._ticket, self._not_done, self._stamp = None, _NOT_DONE.get(answer, ""), self.board.stamp()
                self.redraw()

    def on_greet(self, remembered: str) -> None:
        self.me = str(remembered)[:80]

    def on_ask(self, moment: str, wish: str) -> None:
        self._collect_answer()
        if self.board and not self._ticket:
            self._not_done = ""
            self._ticket = self.board.ask(Request(str(moment)[:16], self.me, str(wish)[:80]))

    def on_dismiss(self) -> None:
        self._not_done = ""
