"""The room key: the words for the area that the party is in, and what is there."""

from functools import lru_cache
from typing import Any

from ...basics.names import pick
from ...rules.model.heist import OFF_SITE
from ..base.markup import Layer, render
from ..base.traits import trait
from .game_panel import GamePanel
from .menus import Menus, opening


@lru_cache(maxsize=4)
def _options(areas: tuple[str, ...]) -> Layer:
    """There can be hundreds, which a turn need not send again."""
    return Layer.of(render("options", choices=areas))


class RoomKey(GamePanel):
    """It follows the chosen characters, unless another room is being read ahead."""

    template = "room_key"
    follows_focus = rehearses = True
    value_is = "area"

    def reset(self) -> None:
        self._ahead, self._from = "", list[str]()

    def _here(self) -> list[str]:
        """Where the chosen characters are. Once they move, the room that was read ahead is forgotten."""
        members = self.game.focus.leader(self.game.state), *(self.chosen() or self.game.state.party)
        here = list(dict.fromkeys(member.area for member in members))
        here.sort(key=lambda area: area == OFF_SITE)
        if here != self._from or self._ahead not in self.game.site.areas:
            self._ahead, self._from = "", here
        return here

    @trait
    def area(self) -> str:
        """The area that is being read."""
        here = self._here()
        return self._ahead or here[0]

    @area.setter
    def _set_area(self, name: str) -> None:
        if name != self.area:
            self.handle_read(pick(name, self.game.site.areas, "area"))

    def view(self) -> dict[str, Any]:
        site, here, area = self.game.site, self._here(), self.area
        menus = Menus(site, self.game.state, self.game.focus)
        return {
            "site": site,
            "areas": _options(tuple(site.areas)),
            "menu": menus.room_key(area) if area != OFF_SITE else None,
            "ahead": area not in here,
            "others": [each for each in here if each not in (area, OFF_SITE)],
            "ways_in": [opening(end, "area", end) for end in site.ways[OFF_SITE]],
        }

    def handle_read(self, value: str) -> None:
        self._ahead = value
