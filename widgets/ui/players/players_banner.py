"""A line that shows only while the players follow another game than the open one, and offers to put that right."""

from typing import Any

from ...live.broadcast import Broadcast
from ...live.game import Game
from ..base.panel import Panel
from ..base.traits import trait


class PlayersBanner(Panel):
    template = "players_banner"
    value_is = "apart"

    def __init__(self, broadcast: Broadcast | None = None, **options: Any) -> None:
        self.broadcast = broadcast or Broadcast(Game())
        super().__init__(**options)
        self.broadcast.watch(self.redraw)

    @trait
    def apart(self) -> bool:
        """Whether the players follow another game than the open one."""
        return not self.broadcast.players_are_here

    def view(self) -> dict[str, Any]:
        apart = self.apart
        return {"apart": apart, "followed": self.broadcast.followed_name() if apart else ""}

    def handle_bring_players(self) -> None:
        self.broadcast.bring_players()

    def handle_join_players(self) -> None:
        self.broadcast.join_players()
