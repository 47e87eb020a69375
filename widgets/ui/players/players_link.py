"""The referee's side of the players' screen: its link, what it reveals, and a preview."""

import json
from typing import Any
from urllib.parse import urlsplit

from markupsafe import Markup

from ...live.broadcast import Broadcast
from ...live.game import Game
from ...live.players_map import giveaways, known_areas
from ...rules.actions.table import Reveal
from ...storage.addresses import AddressFile
from ...storage.folders import data_folder
from ..base.errands import Errand, ErrandPanel
from ..base.panel import Notice
from ..base.traits import trait
from ..maps.overlay import SiteMap
from ..maps.site_map import add_party, bare_map
from ..play.exporting_logs import export_log
from ..play.game_panel import GamePanel
from .known_map import known_map


class PlayersLink(GamePanel, ErrandPanel):
    template = "players_link"
    value_is = "known_areas"

    def __init__(self, broadcast: Broadcast | None = None, **options: Any) -> None:
        self.broadcast = broadcast or Broadcast(Game())
        self.host = ""
        super().__init__(self.broadcast.source, **options)
        self.broadcast.watch(self.redraw)

    @trait
    def known_areas(self) -> tuple[str, ...]:
        """The areas that the players have seen or been shown."""
        known = known_areas(self.game.state)
        return tuple(area for area in self.game.site.areas if area in known)

    def view(self) -> dict[str, Any]:
        import segno

        board = self.broadcast.board
        link = board.link() if board else {"problem": "The players' screen is served only by the referee command."}
        addresses = {urlsplit(address).hostname: address for address in link.get("addresses", ())}
        address = addresses.get(self.host) or next(iter(addresses.values()), "")
        code = segno.make(address).svg_inline(omitsize=True, light="#fff", border=3) if link.get("lan") else ""
        known = known_areas(self.game.state)
        record = json.loads(shown) if (shown := self.broadcast.shown) else None
        party = [seat["name"] for seat in record["party"]] if record else []
        return {
            "link": link,
            "addresses": addresses,
            "address": address,
            "code": Markup(code),
            "record": record,
            "their_map": known_map(record) if record else None,
            "own_map": self._own_map(known),
            "known": known,
            "giveaways": giveaways(self.game.site, self.game.state),
            "seated": [name for name in party if board and board.seats.is_taken(name)],
            "here": self.broadcast.players_are_here,
            "followed": self.broadcast.followed_name(),
            "state": self.game.state,
            "heist": self.game.heist,
        }

    def _own_map(self, known: tuple[str, ...]) -> SiteMap:
        """The whole site, with fog over what the players have not seen."""
        site, state = self.game.site, self.game.state
        view = bare_map(site, state)
        add_party(view, state)
        for area in site.areas:
            if area not in known:
                view.tint(area, "fog")
        return view

    def picture(self, picture: str) -> bytes | None:
        return self.broadcast.picture(picture) or super().picture(picture)

    def handle_fog(self, kind: str, name: str, **_: object) -> None:
        """A click on a room, or on a token in it, reveals the room or covers it."""
        if kind in ("room", "member"):
            area = name if kind == "room" else self.game.state.member(name).area
            self.handle_act(kind="reveal", what="area", name=area, shown=area not in known_areas(self.game.state))

    def handle_plain_and_reveal(self, rooms: list[str]) -> None:
        self.game.act(*(Reveal("plain", room) for room in rooms), Reveal("map"))

    def handle_free(self, name: str) -> None:
        if self.broadcast.board:
            self.broadcast.board.seats.free(name)

    def handle_host(self, value: str) -> None:
        self.host = value

    def handle_new_link(self, sure: bool = False) -> None:
        if sure:
            AddressFile(data_folder()).renew_players_token()
        else:
            warning = "The old link will stop working, and every open players' page will need the new one."
            self.notice = Notice(warning, again=("Replace the link", "new_link", {"sure": True}))

    def handle_export_log(self) -> Errand:
        return export_log(self.game, "players-log.md", for_players=True)
