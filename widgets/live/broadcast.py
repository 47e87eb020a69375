"""Keep the players' screen in step with the open game, and carry their requests to the rules."""

from contextlib import suppress
from dataclasses import asdict
from threading import Event, Thread

from ..rules.errors import RulesError
from ..storage.noticeboard import Noticeboard, encoded, moment_of
from .desk import Desk, game_of
from .game import Game
from .public_record import PublicRecord, granted, public_record
from .watchers import one_redraw, soon

_POLL_SECONDS = 0.04


class Broadcast:
    """With no noticeboard, as in a plain notebook, there is no players' screen and this only has the record."""

    def __init__(self, source: Desk | Game, board: Noticeboard | None = None) -> None:
        self.source, self.board = source, board or Noticeboard.served()
        self.problem = ""
        self._stopped = Event()
        source.watch(self._follow)
        self.publish()
        if self.board:
            Thread(target=self._listen, daemon=True).start()

    @property
    def game(self) -> Game:
        return game_of(self.source)

    @property
    def record(self) -> PublicRecord:
        return public_record(self.game.site, self.game.state)

    @property
    def content(self) -> bytes:
        return encoded(asdict(self.record))

    def _follow(self) -> None:
        soon(self.publish)

    def publish(self) -> None:
        # The referee's action is saved by now, so a failure here must not look like its failure.
        try:
            if self.board:
                self.board.publish(self.content)
            self.problem = ""
        except RulesError as error:
            self.problem = f"The players' screen is out of date. {error}"

    def hear_requests(self) -> None:
        with one_redraw(), suppress(RulesError):
            self.game.refresh()
            moment = moment_of(self.content)
            for who, wish in self.board.take_requests(moment) if self.board else ():
                # Once one request has been granted, the others of that moment are stale.
                if moment == moment_of(self.content) and (action := granted(self.record, who, wish)):
                    self.game.act(action)

    def stop(self) -> None:
        self._stopped.set()

    def _listen(self) -> None:
        while self.board and not self._stopped.wait(_POLL_SECONDS):
            if self.problem:
                soon(self.publish)
            if self.board.has_requests():
                self.hear_requests()
