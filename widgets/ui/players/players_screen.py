"""The players' screen. Its kernel reads the public record and nothing else."""

import json
import secrets
from threading import Event, Thread
from typing import Any

from ...live.watchers import one_redraw
from ...storage.folders import stamp_of
from ...storage.noticeboard import Noticeboard, Posting, Request, Ticket
from ..base.panel import Panel
from ..base.traits import trait
from .known_map import known_map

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
    value_is = "round"

    def __init__(self, board: Noticeboard | None = None, **options: Any) -> None:
        self.board, self.me = board or Noticeboard.served(), ""
        self._phone = secrets.token_hex(16)
        self._stopped = Event()
        self._seating = stamp_of(self.board.seats.folder) if self.board else ()
        self._stamp = self.board.stamp() if self.board else ()
        self._ticket: Ticket | None = None
        self._not_done = ""
        super().__init__(**options)
        if self.board:
            Thread(target=self._follow, daemon=True).start()

    @trait
    def round(self) -> int:
        """The round on the players' screen, or 0 while there is no game."""
        record = self._posted()[1]
        return int(record["round"]) if record else 0

    def _posted(self) -> tuple[str, dict[str, Any] | None]:
        """The public record, after the moment that it is of."""
        posting = self.board.posting() if self.board else Posting()
        return posting.moment, json.loads(posting.content) if posting.content else None

    def view(self) -> dict[str, Any]:
        moment, record = self._posted()
        names = [seat["name"] for seat in record["party"]] if record and record["players_act"] else []
        seats = self.board.seats if self.board else None
        me = self.me if seats and self.me in names and seats.take_again(self.me, self._phone) else ""
        return {
            "record": record,
            "me": me,
            "taken": [name for name in names if seats and seats.is_taken(name) and not seats.holds(name, self._phone)],
            "moment": moment,
            "map": known_map(record, me) if record else None,
            "waiting": self._ticket is not None,
            "not_done": self._not_done,
        }

    def picture(self, picture: str) -> bytes | None:
        return self.board.picture(picture) if self.board else None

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
            if (seating := stamp_of(self.board.seats.folder)) != self._seating:
                self._seating = seating
                self.redraw()
            self._collect_answer()

    def _collect_answer(self) -> None:
        with one_redraw():
            if self.board and self._ticket and (answer := self._ticket.answer()):
                # The change that overtook the tap must not also wipe the word of it.
                self._ticket, self._not_done, self._stamp = None, _NOT_DONE.get(answer, ""), self.board.stamp()
                self.redraw()

    def handle_greet(self, remembered: str, phone: str = "") -> None:
        self.me, self._phone = str(remembered)[:80], str(phone)[:80] or self._phone

    def handle_pick(self, name: str) -> None:
        """A space is for just watching, and nothing is for picking again."""
        record = self._posted()[1]
        if not (self.board and record):
            return
        seats = self.board.seats
        if seats.holds(self.me, self._phone) and name != self.me:
            seats.free(self.me)
        self.me, self._not_done = str(name)[:80], ""
        if self.me in [seat["name"] for seat in record["party"]] and not seats.take(self.me, self._phone):
            self.me, self._not_done = "", f"Another phone has {self.me}. The referee can free them."

    def handle_ask(self, moment: str, wish: str) -> None:
        self._collect_answer()
        if self.board and not self._ticket:
            self._not_done = ""
            who = self.me if self.board.seats.holds(self.me, self._phone) else ""
            self._ticket = self.board.ask(Request(str(moment)[:16], who, str(wish)[:80]))

    def handle_dismiss(self) -> None:
        self._not_done = ""
