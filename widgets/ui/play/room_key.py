"""The room key: the words for the area that the party is in, and what is there."""

from typing import Any

from ...rules.model.heist import OFF_SITE
from .game_panel import GamePanel
from .menus import Menus, opening


class RoomKey(GamePanel):
    """It follows the chosen characters, unless another room is being read ahead."""

    template = "room_key"
    follows_focus = True

    def reset(self) -> None:
        self._ahead, self._from = "", list[str]()

    def view(self) -> dict[str, Any]:
        site, state = self.game.site, self.game.state
        menus = Menus(site, state, self.game.focus)
        here = list(dict.fromkeys(member.area for member in menus.chosen or state.party))
        here.sort(key=lambda area: area == OFF_SITE)
        if here != self._from or self._ahead not in site.areas:
            self._ahead, self._from = "", here
        area = self._ahead or here[0]
        return {
            "site": site,
            "menu": menus.room_key(area) if area != OFF_SITE else None,
            "ahead": area not in here,
            "others": [each for each in here if each not in (area, OFF_SITE)],
            "ways_in": [opening(end, "area", end) for end in site.ways[OFF_SITE]],
        }

    def on_read(self, value: str) -> None:
        self._ahead = value
