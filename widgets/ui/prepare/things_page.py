"""Prepare's things: keys, tools, lures, disguises and loot."""

from typing import Any

from ...basics.names import free_name
from ..base.coins import coins
from .page import Page


class ThingsPage(Page):
    title = "Things"
    template = "things_page"
    part = "things"

    def view(self) -> dict[str, Any]:
        return {"skills": self.editor.site.rules.skill_names}

    def changes(self, field: str, value: Any) -> dict[str, Any]:
        if field in ("fools", "lures"):
            return {field: self.editor.name_now("patrols", value)}
        if field == "value":
            return {field: coins(value)}
        return {field: value or 0} if field == "percent" else {field: value}

    def handle_add_thing(self, name: str, area: str) -> None:
        heist = self.editor.saved
        name = name.strip() or free_name("New thing", (thing.name for thing in heist.things))
        self.add(heist, {"name": name, "area": self.editor.name_now("areas", area)})
