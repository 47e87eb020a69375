"""Prepare's hazards."""

from typing import Any

from ...authoring.catalogue import catalogue, placed
from ...basics.names import free_name
from ...basics.records import tidy_number
from ...rules.engine.harm import dangers
from ...rules.engine.senses import is_audible
from ...rules.engine.site import Site
from ...rules.model.heist import HARM_CLASSES, TRIGGERS
from .page import Page


def new_hazard(site: Site, offer: str, area: str) -> dict[str, Any]:
    """A row from the catalogue, or with no `offer` a blank stat block."""
    taken = [hazard.name for hazard in site.heist.hazards]
    if offer:
        return placed(catalogue().offers(site.rules)[offer], site, area, taken).data()
    return {"name": free_name("New hazard", taken), "area": area, "harm": "standard"}


class HazardsPage(Page):
    title = "Hazards"
    template = "hazards_page"
    part = "hazards"

    def view(self) -> dict[str, Any]:
        site = self.editor.site
        own_traps = {key: trap.name for key, trap in site.heist.traps.items()}
        return {
            "harms": {"": "no damage", "dice": "its own dice"} | own_traps | dangers(site.rules),
            "catalogue": list(catalogue().offers(site.rules)),
            "triggers": TRIGGERS,
            "usually_heard": lambda hazard: is_audible(site, hazard.but(audible=None)),
        }

    def changes(self, field: str, value: Any) -> dict[str, Any]:
        if field == "harm":
            chosen = {"damage": "1d6"} if value == "dice" else {"harm" if value in HARM_CLASSES else "trap": value}
            return {"harm": "", "damage": "", "trap": ""} | chosen
        return {field: tidy_number(value) if field in ("creatures", "inches") else value}

    def handle_add_hazard(self, offer: str, area: str) -> None:
        editor = self.editor
        self.add(editor.saved, new_hazard(editor.site, offer, editor.name_now("areas", area)))
