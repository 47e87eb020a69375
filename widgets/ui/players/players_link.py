"""The referee's side of the players' screen: its link, what it reveals, and a preview."""

import json
from typing import Any
from urllib.parse import urlsplit

from markupsafe import Markup

from ...live.broadcast import Broadcast
from ...live.game import Game
from ...storage.addresses import AddressFile
from ...storage.folders import data_folder
from ..base.panel import Download, Notice
from ..play.game_panel import GamePanel


class PlayersLink(GamePanel):
    template = "players_link"

    def __init__(self, broadcast: Broadcast | None = None) -> None:
        self.broadcast = broadcast or Broadcast(Game())
        self.host = ""
        super().__init__(self.broadcast.source)
        self.broadcast.watch(self.redraw)

    def view(self) -> dict[str, Any]:
        import segno

        board = self.broadcast.board
        link = board.link() if board else {"problem": "The players' screen is served only by the referee command."}
        addresses = {urlsplit(address).hostname: address for address in link.get("addresses", ())}
        address = addresses.get(self.host) or next(iter(addresses.values()), "")
        code = segno.make(address).svg_inline(omitsize=True, light="#fff", border=3) if link.get("lan") else ""
        record = json.loads(shown) if (shown := self.broadcast.shown) else None
        return {
            "link": link,
            "addresses": addresses,
            "address": address,
            "code": Markup(code),
            "record": record,
            "picture": record["image"] if record else "",
            "here": self.broadcast.players_are_here,
            "followed": self.broadcast.followed_name(),
            "state": self.game.state,
            "heist": self.game.heist,
        }

    def on_host(self, value: str) -> None:
        self.host = value

    def on_new_link(self, sure: bool = False) -> None:
        if sure:
            AddressFile(data_folder()).renew_players_token()
        else:
            warning = "The old link will stop working, and every open players' page will need the new one."
            self.notice = Notice(warning, again=("Replace the link", "new_link", {"sure": True}))

    def on_export_log(self) -> Download:
        return Download("players-log.md", self.game.log_markdown(for_players=True))
