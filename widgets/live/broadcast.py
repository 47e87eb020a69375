"""Keep the players' screen in step with the game that they follow, and carry their requests to the rules."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from itertools import count
from threading import Event, Thread

from ..basics.errors import RulesError
from ..storage.folders import stamp_of
from ..storage.following import Following
from ..storage.noticeboard import Noticeboard, Request, encoded
from .desk import Desk, game_of
from .game import Game
from .players_map import players_map
from .public_record import PublicRecord, granted, public_record
from .watchers import Watched, one_redraw, soon

_POLL_SECONDS = 0.04
# Requests are looked for at every poll, and the doings of other tabs at one in this many.
_POLLS_A_LOOK = 6


def _record(game: Game) -> PublicRecord:
    return public_record(game.site, game.state, game.told())


def _content(game: Game | None) -> bytes:
    return encoded(asdict(_record(game))) if game else b""


class Broadcast(Watched):
    """One tab's end of the players' screen. Watch it for what they see and which game they follow.

    With no noticeboard, as in a plain notebook, there is no players' screen and this only has the record.
    """

    def __init__(self, source: Desk | Game, board: Noticeboard | None = None) -> None:
        super().__init__()
        self.source, self.board = source, board or Noticeboard.served()
        self.problem = ""
        self._stopped = Event()
        self._desk = source if isinstance(source, Desk) and self.board else None
        self._open_id = self._desk.game_id if self._desk else ""
        self._choice: object = None
        self._seen: object = None
        if self.board:
            self._tab = self.board.sign_in()
            if self._desk and not self.followed_id and not self.game.state.replay:
                with suppress(RulesError):
                    self.bring_players()
            source.watch(self._follow)
            self.catch_up()
            Thread(target=self._listen, daemon=True).start()

    @property
    def game(self) -> Game:
        """The one that is open here, which the players may not be following."""
        return game_of(self.source)

    @property
    def record(self) -> PublicRecord:
        return _record(self.game)

    @property
    def content(self) -> bytes:
        return _content(self.game)

    @property
    def shown(self) -> bytes:
        """The very bytes that the players get."""
        return self.board.read() if self.board else self.content

    def picture(self, picture: str) -> bytes | None:
        """One of the rooms that the players get, cut from its floor's picture."""
        if self.board:
            return self.board.picture(picture)
        return players_map(self.game.site, self.game.state).pictures.get(picture)

    @property
    def followed_id(self) -> str:
        return Following(self._desk.folder).read() if self._desk else ""

    @property
    def players_are_here(self) -> bool:
        return not self._desk or self.followed_id == self._desk.game_id

    def followed_name(self) -> str:
        """Nothing if they follow no game, or one that cannot be opened."""
        if not self._desk or self.players_are_here:
            return self.game.name
        with suppress(RulesError), closing(self._desk.games.open(self.followed_id)) as save:
            return save.head().name
        return ""

    def bring_players(self) -> None:
        """From now on they follow the game that is open here."""
        if self._desk:
            Following(self._desk.folder).choose(self._desk.game_id)
        self.publish()

    def join_players(self) -> None:
        """Open here the game that they follow."""
        if self._desk:
            self._desk.resume(self.followed_id)

    @contextmanager
    def _followed(self) -> Iterator[Game | None]:
        if not self._desk or self.players_are_here:
            # Another tab may have deleted it.
            yield self.game if not (path := self.game.save.path) or path.exists() else None
        elif (game_id := self.followed_id) in self._desk.games.ids():
            # Never kept open, since Windows could then not delete it.
            with closing(self._desk.games.open(game_id)) as save:
                yield Game.of(save)
        else:
            yield None

    def _follow(self) -> None:
        if self._desk and self._desk.game_id != self._open_id:
            left, self._open_id = self._open_id, self._desk.game_id
            # The game that opens when another is deleted was not chosen.
            chosen = left in self._desk.games.ids() and not self.game.state.replay
            if chosen and self.board and self.board.is_alone(self._tab):
                with suppress(RulesError):  # They stay, and the banner offers the move.
                    Following(self._desk.folder).choose(self._open_id)
            soon(self.publish, last=True)
        elif self.players_are_here:
            soon(self.publish, last=True)

    def publish(self) -> None:
        # The referee's action is saved by now, so a failure here must not look like its failure.
        try:
            if self.board:
                with self._followed() as game:
                    self.board.publish(_content(game), players_map(game.site, game.state).pictures if game else {})
            self.problem = ""
        except RulesError as error:
            self.problem = f"The players' screen is out of date. {error}"
        self.changed()

    def catch_up(self) -> None:
        """With other tabs. If two have posted at once and the older record won, this also puts that right."""
        if not self.board:
            return
        followed, folder = self.followed_id, self._desk.games.folder if self._desk else None
        choice = folder and (followed, stamp_of(folder))
        posted = choice, folder and stamp_of(folder / f"{followed}.sqlite"), self.board.stamp(), self.board.link()
        seen = posted, stamp_of(self.board.seats.folder)
        if seen == self._seen and not self.problem:
            return
        with one_redraw():
            # A tab that is on another game leaves the posting of each step to those that made it.
            if self.players_are_here or choice != self._choice or self.problem:
                with suppress(RulesError):
                    self.game.refresh()
                self.publish()
            else:
                self.changed()
            self._choice, self._seen = choice, seen

    def hear_requests(self) -> None:
        if self.board:
            with one_redraw():
                self.board.judge_requests(self._grant)

    def _grant(self, request: Request) -> bool:
        with suppress(RulesError), self._followed() as game:
            if not (game and self.board):
                return False
            game.refresh()
            posting = self.board.posting()
            current = request.moment == posting.moment and posting.content == _content(game)
            if current and (action := granted(_record(game), request.who, request.wish)):
                game.act(action)
                self.publish()
                return True
        return False

    def stop(self) -> None:
        """Stop listening, as when its tab closes."""
        self._stopped.set()
        if self.board:
            self.board.sign_out(self._tab)

    def _listen(self) -> None:
        for poll in count(1):
            if self._stopped.wait(_POLL_SECONDS) or not self.board:
                return
            # A file can vanish while it is looked at, and the next poll looks again.
            with suppress(OSError):
                if self.board.has_requests():
                    self.hear_requests()
                if poll % _POLLS_A_LOOK == 0:
                    self.catch_up()
