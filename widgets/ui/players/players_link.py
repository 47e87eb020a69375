"""The referee's side of the players' screen: its link, what it reveals, and a preview."""

import json
from typing import Any

from markupsafe import Markup

from ...live.broadcast import Broadcast
from ...live.game import Game
from ..base.panel import Download
from ..play.game_panel import GamePanel


class PlayersLink(GamePanel):
    template = "players_link"

    def __init__(self, broadcast: Broadcast | None = None) -> None:
        self.broadcast = broadcast or Broadcast(Game())
        super().__init__(self.broadcast.source)

    def view(self) -> dict[str, Any]:
        import segno

        board = self.broadcast.board
        link = board.link() if board else {"problem": "The players' screen is served only by the referee command."}
        code = segno.make(link["address"]).svg_inline(omitsize=True, light="#fff", border=3) if link.get("lan") else ""
        # From the very bytes that the players get, so that the preview cannot differ.
        record = json.loads(self.broadcast.content)
        return {
            "link": link,
            "code": Markup(code),
            "record": record,
            "picture": record["image"],
            "state": self.game.state,
            "heist": self.game.heist,
        }

    def on_export_log(self) -> Download:
        return Download("players-log.md", self.game.log_markdown(for_players=True))
